"""`explain`, `trend` and `impact`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from noteshift import _models
from noteshift._call import Call
from noteshift._keywords import documented
from noteshift._results import Impact, Shift, Trend

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from noteshift import _options
    from noteshift._options import Notes
    from noteshift._progress import Tick


@documented("explain")
def explain(
    a: Notes = None,
    b: Notes = None,
    *,
    progress: bool | Tick | None = None,
    **options: Unpack[_options.Explain],
) -> Shift:
    """Tells whether two sets of notes differ, which notes show it, and how.

    `a`, `b` and `score` are each a pandas or Polars frame, an Arrow table, a list of
    strings or a path. `encoder` may also be a function from a list of texts to their
    vectors, a sentence-transformers model, or a pair of arrays with a row for each note.
    `progress` is True, False, or a function of a task, its steps done and their total.
    """
    call = Call("explain", options)
    call.take_encoder(a, b)
    call.options["score"] = call.notes("score", options.get("score"))
    return Shift(*call.run([call.notes("a", a), call.notes("b", b)], progress))


@documented("trend")
def trend(
    notes: Notes = None,
    *,
    progress: bool | Tick | None = None,
    **options: Unpack[_options.Trend],
) -> Trend:
    """Tells when the notes changed, and which findings rose or fell.

    `notes`, `encoder` and `progress` are as for `explain`, with one array for a pair.
    """
    call = Call("trend", options)
    call.take_encoder(notes)
    return Trend(*call.run([call.notes("notes", notes)], progress))


@documented("impact")
def impact(
    reference: Notes = None,
    current: Notes = None,
    *,
    model: Any = None,
    progress: bool | Tick | None = None,
    **options: Unpack[_options.Impact],
) -> Impact:
    """Estimates how a model does on `current`, from the labels of `reference` alone.

    The model must not have been trained on `reference`. Give the column of its scores as
    `prediction`, or the `model` itself: a scikit-learn classifier of texts, or a function
    from a list of texts to a score for each, or to a row with one for each class in
    sorted order. The notes, `encoder` and `progress` are as for `explain`.
    """
    call = Call("impact", options)
    call.take_encoder(reference, current)
    call.request.model = None if model is None else _models.model(model)
    names = [call.notes("reference", reference), call.notes("current", current)]
    return Impact(*call.run(names, progress))
