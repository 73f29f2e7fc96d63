"""Whatever holds notes, as a table that the compiled part can read."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from noteshift._cells import Cells, NoTextForm


class Columns:
    """Named columns, each converted only if it is read."""

    def __init__(self, names: Iterable[Any], values: Sequence[Any]) -> None:
        self.names = [str(name).encode(errors="replace").decode() for name in names]
        self.values = values
        self.mended: dict[str, int] = {}

    def column(self, index: int) -> object:
        """An Arrow stream of one column, or its cells, or None if it has no text form."""
        values = self.values[index]
        if _is(values, "pandas", "Series", "Index"):
            values = values.array
        if _is(values, "pandas.arrays", "ArrowExtensionArray"):
            values = values.__arrow_array__()
        if _is(values, "pyarrow", "Array", "ChunkedArray"):
            return _of_pyarrow(values)
        if _is(values, "polars", "Series") and _has_arrow_form(values.dtype):
            is_zoned = getattr(values.dtype, "time_zone", None)
            return (
                values.dt.replace_time_zone(None) if is_zoned else values
            ).to_frame()
        cells = Cells()
        try:
            return cells.of(values)
        except NoTextForm:
            return None
        finally:
            self.mended[self.names[index]] = cells.mended


def table(notes: Any, argument: str, text: object) -> tuple[str, object]:
    """What messages call `notes`, and the table. Bare texts are the column `text`."""
    columns: object
    name = "the {}" if argument == "notes" else "{} " + argument
    if _is(notes, "pandas", "DataFrame"):
        own = [values for _, values in notes.items()]
        columns = _with_index(list(notes.columns), own, notes.index)
    elif _is(notes, "pandas", "Series"):
        columns = _with_index([text], [notes], notes.index)
    elif _is(notes, "polars", "DataFrame"):
        columns = Columns(notes.columns, notes.get_columns())
    elif _is(notes, "pyarrow", "Table", "RecordBatch"):
        columns = Columns(notes.schema.names, notes.columns)
    elif isinstance(notes, Mapping) and all(map(_is_column, notes.values())):
        columns = Columns(notes, [_kept(values) for values in notes.values()])
    elif _is(notes, "polars", "Series") or _is(
        notes, "pyarrow", "Array", "ChunkedArray"
    ):
        columns = Columns([text], [notes])
    elif hasattr(notes, "__arrow_c_stream__"):
        columns = notes
    elif _is_column(notes):
        return name.format("list"), Columns([text], [list(notes)])
    else:
        raise TypeError(
            f"`{argument}` must be a data frame, an Arrow table, a list of strings or "
            f"a path, not {type(notes).__name__}"
        )
    return name.format("frame"), columns


def _is(value: object, module: str, *types: str) -> bool:
    """Imports nothing, since a value of a module's type shows that the module is loaded."""
    found = (getattr(sys.modules.get(module), name, ()) for name in types)
    return isinstance(value, tuple(found))


def _is_column(values: object) -> bool:
    return isinstance(values, Iterable) and not isinstance(
        values, (str, bytes, Mapping)
    )


def _kept(values: Any) -> Any:
    """A column may be read twice, which an iterator cannot."""
    return values if hasattr(values, "__len__") else list(values)


def _with_index(names: list[Any], values: list[Any], index: Any) -> Columns:
    """An index is data only if it has a name, as after `set_index`."""
    for level, name in enumerate(index.names):
        if name is not None and name not in names:
            names.append(name)
            values.append(index.get_level_values(level))
    return Columns(names, values)


def _has_arrow_form(polars_type: object) -> bool:
    return not any(name in str(polars_type) for name in ("Object", "Null", "Int128"))


def _of_pyarrow(values: Any) -> object:
    import pyarrow
    import pyarrow.compute

    if getattr(values.type, "tz", None):
        values = pyarrow.compute.local_timestamp(values)
    return pyarrow.table([values], names=["values"])
