"""Tells whether clinical notes have shifted, how, and whether that hurts a model.

    shift = noteshift.explain(notes_2019, notes_2024, text="note")
    print(shift)
    shift.to_pandas()

Notes are a pandas or Polars frame, an Arrow table, a list of strings, or a path. Each
function takes the flags of the `noteshift` command as keyword arguments.
"""

from noteshift import gem, monitor
from noteshift._cells import InputWarning
from noteshift._native import VERSION as __version__
from noteshift._native import Error
from noteshift._results import Impact, Result, Shift, Trend
from noteshift._workflows import explain, impact, trend

__all__ = [
    "Error",
    "Impact",
    "InputWarning",
    "Result",
    "Shift",
    "Trend",
    "__version__",
    "explain",
    "gem",
    "impact",
    "monitor",
    "trend",
]
