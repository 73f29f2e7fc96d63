"""Learns what is ordinary for a feed of notes, and checks each new period against it.

The state is a folder, which the `noteshift monitor` command can also use.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from noteshift._call import Call
from noteshift._keywords import documented, text
from noteshift._results import Field, Record, Result

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from noteshift import _options
    from noteshift._options import Encoder, Notes, Path
    from noteshift._progress import Tick

__all__ = ["Alerts", "accept", "check", "init", "mute", "report", "unmute"]


class Alerts(Result):
    """A check, or the monitor as it stands. Its table has a row for each alert."""

    _rows = "alerts"
    _columns = """id about kind label status since ended title direction unit ordinary
        value latest"""
    alerts = Field[list[Record]](
        "Those that a check raised; or, for any other call, all so far."
    )


@documented("monitor init")
def init(
    folder: Path,
    notes: Notes,
    *,
    progress: bool | Tick | None = None,
    **options: Unpack[_options.MonitorInit],
) -> Alerts:
    """Learns the baseline from past notes, and keeps it and the settings in `folder`.

    `notes`, `encoder` and `progress` are as for `noteshift.trend`.
    """
    call = Call("monitor init", options)
    call.take_encoder(notes)
    return Alerts(
        *call.run([text("folder", folder), call.notes("notes", notes)], progress)
    )


@documented("monitor check")
def check(
    folder: Path,
    notes: Notes,
    *,
    encoder: Encoder = None,
    progress: bool | Tick | None = None,
    **options: Unpack[_options.MonitorOutputs],
) -> Alerts:
    """Checks a new period, and adds it to the history. An alert raises no exception.

    If `init` had a function or an array as its `encoder`, give the same function here, or
    these notes' array.
    """
    call = Call(
        "monitor check", options if encoder is None else {**options, "encoder": encoder}
    )
    call.take_encoder(notes)
    return Alerts(
        *call.run([text("folder", folder), call.notes("notes", notes)], progress)
    )


@documented("monitor report")
def report(folder: Path, **options: Unpack[_options.MonitorOutputs]) -> Alerts:
    """The open alerts and the history."""
    return Alerts(*Call("monitor report", options).run([text("folder", folder)], False))


def accept(folder: Path, alert: int) -> Alerts:
    """Takes the change of the alert with this `id` as the new normal."""
    return _answer("accept", folder, alert)


def mute(folder: Path, alert: int) -> Alerts:
    """Hears no more of the alert with this `id`, now or if it comes again."""
    return _answer("mute", folder, alert)


def unmute(folder: Path, alert: int) -> Alerts:
    """Undoes `mute`."""
    return _answer("unmute", folder, alert)


def _answer(word: str, folder: Path, alert: int) -> Alerts:
    positionals = [text("folder", folder), text("alert", alert)]
    return Alerts(*Call(f"monitor {word}", {}).run(positionals, False))
