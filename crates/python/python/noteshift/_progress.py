"""Progress on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

Tick = Callable[[str, int, int], object]
"""Hears of a task, the steps that it has done, and their total, which is 0 if unknown."""

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.2


class _Line:
    """One line that is written over, which terminals and notebooks both show."""

    def __init__(self, quiet_seconds: float) -> None:
        self._start = time.monotonic()
        self._due = self._start + quiet_seconds
        self._width = 0

    def __call__(self, task: str, done: int, total: int) -> None:
        now = time.monotonic()
        if now >= self._due:
            share = f": {min(done / total, 1):.0%}" if total else ""
            self._draw(f"{task}{share} ({now - self._start:.0f} s)")
            self._due = now + _REDRAW_SECONDS

    def clear(self) -> None:
        if self._width:
            self._draw("", end="\r")

    def _draw(self, text: str, end: str = "") -> None:
        print(f"\r{text:{self._width}}", end=end, file=sys.stderr, flush=True)
        self._width = len(text)


@contextmanager
def shown(progress: bool | Tick | None) -> Iterator[Tick]:
    """By default, progress shows after a second, if a person may be watching."""
    if callable(progress):
        yield progress
    elif progress or (progress is None and _is_watched()):
        line = _Line(0 if progress else _QUIET_SECONDS)
        try:
            yield line
        finally:
            line.clear()
    else:
        yield lambda task, done, total: None


def _is_watched() -> bool:
    return "ipykernel" in sys.modules or (
        sys.stderr is not None and sys.stderr.isatty()
    )
