"""Python's values as the text of cells, spelled as they are when they come from Arrow."""

import datetime
import numbers
from collections.abc import Iterable, Mapping
from typing import Any

# By name, so that pandas and NumPy need not be there. NaN and NaT differ from themselves.
_MISSING_TYPES = {"NoneType", "NAType", "MaskedConstant"}


class InputWarning(UserWarning):
    """Something was left out or changed, or should make a reader doubt a result."""


class NoTextForm(Exception):
    """A value, such as a dict, cannot be a cell."""


class Cells:
    """Converts one column, and counts the cells that it had to mend."""

    def __init__(self) -> None:
        self.mended = 0

    def of(self, values: Iterable[Any]) -> list[Any]:
        """A text or None for each value; or, if any is a list, a list of those for each."""
        cells = [self._cell(value) for value in values]
        if any(isinstance(cell, list) for cell in cells):
            return [[cell] if isinstance(cell, str) else cell for cell in cells]
        return cells

    def _cell(self, value: Any) -> str | list[str | None] | None:
        if isinstance(value, str):
            return self.text(value)
        if isinstance(value, (set, frozenset)):
            value = sorted(value, key=str)
        if isinstance(value, (list, tuple)) or getattr(value, "ndim", 0) > 0:
            return [self.text(item) for item in value]
        return self.text(value)

    def text(self, value: Any) -> str | None:
        """One value's text, or None if it is missing."""
        if isinstance(value, str):
            return value if value.isascii() else self._without_surrogates(value)
        if isinstance(value, (Mapping, list, tuple)) or getattr(value, "ndim", 0) > 0:
            raise NoTextForm
        if is_missing(value):
            return None
        if type(value).__name__ in ("bool", "bool_"):
            return str(value).lower()
        if isinstance(value, numbers.Real):
            return str(value).removesuffix(".0")
        if isinstance(value, datetime.datetime):
            return value.replace(tzinfo=None).isoformat()
        if isinstance(value, (bytes, bytearray)):
            try:
                return value.decode()
            except UnicodeDecodeError:
                raise NoTextForm from None
        if str(value) == object.__repr__(value):
            raise NoTextForm
        return self.text(str(value))

    def _without_surrogates(self, text: str) -> str:
        try:
            text.encode()
        except UnicodeEncodeError:
            self.mended += 1
            return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return text


def is_missing(value: Any) -> bool:
    """Whether a single value is None, NaN, NA or NaT."""
    return type(value).__name__ in _MISSING_TYPES or bool(value != value)  # noqa: PLR0124
