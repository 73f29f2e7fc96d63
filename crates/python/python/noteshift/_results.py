"""What the functions return."""

import json
from typing import Any, ClassVar, Generic, TypeVar, cast

from noteshift import _native

Record = dict[str, Any]
"""An object of the JSON."""
_Value = TypeVar("_Value")


class Result:
    """Prints as the command's summary, and shows as its page in a notebook."""

    # The list of the JSON that is the table, and its columns, as KEY or NAME=KEY.KEY.
    _rows: ClassVar[str] = ""
    _columns: ClassVar[str] = ""

    def __init__(self, summary: str, json: str, page: str) -> None:
        self._summary, self._json, self._page = summary, json, page

    def __repr__(self) -> str:
        return self._summary

    def _repr_html_(self) -> str:
        return _native.framed(self._page)

    def to_dict(self) -> Any:
        """What the command prints with `--json`."""
        return json.loads(self._json)

    def to_html(self) -> str:
        """The page, as a whole file. It is as private as the notes."""
        return self._page

    def to_pandas(self) -> Any:
        """The table of findings, causes, alerts or codes, as a pandas frame."""
        import pandas

        return pandas.DataFrame(self._table())

    def to_polars(self) -> Any:
        """The same table as a Polars frame."""
        import polars

        return polars.DataFrame(self._table(), strict=False)

    def to_arrow(self) -> Any:
        """The same table as a pyarrow table."""
        import pyarrow

        return pyarrow.table(self._table())

    def _items(self) -> list[Record]:
        return list(self.to_dict()[self._rows])

    def _table(self) -> dict[str, list[Any]]:
        items = self._items()
        columns = (column.partition("=") for column in self._columns.split())
        return {
            name: [_at(own, path or name) for own in items] for name, _, path in columns
        }


def _at(item: Any, path: str) -> Any:
    for key in path.split("."):
        item = None if item is None else item.get(key)
    return item


class Field(Generic[_Value]):
    """An attribute that is the JSON's field of the same name."""

    def __init__(self, doc: str) -> None:
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, result: Result | None, owner: type) -> _Value:
        return cast(_Value, self if result is None else result.to_dict()[self._name])


class _Tested(Result):
    _rows = "findings"
    verdict = Field[str]("`shifted`, `no_shift_found` or `too_few_notes`.")
    p_value = Field[float]("The p-value behind the verdict.")
    size = Field[Record](
        "The share of notes that would have to change: `value`, `low` and `high`."
    )
    findings = Field[list[Record]](
        "The findings and then the leads, each with its evidence."
    )


class Shift(_Tested):
    """Whether two sets of notes differ, and how. Its table has a row for each finding."""

    _columns = """about kind label more_in confirmed p_value unit value_a value_b
        a_minus_b_low=interval.low a_minus_b_high=interval.high novelty definition"""
    explanation = Field[str]("The difference, in a few sentences.")


class Trend(_Tested):
    """When the notes changed. Its table has a row for each finding."""

    _columns = """about kind label direction pattern onset=onset.period confirmed
        p_value unit before=value_a after=value_b definition"""


class Impact(Result):
    """What a shift does to a model. Its table has a row for each cause."""

    _rows = "causes"
    _columns = """about kind label title blame worst unit reference current
        harm_auroc=harm.auroc.value harm_auprc=harm.auprc.value
        harm_precision=harm.precision.value harm_recall=harm.recall.value
        harm_f1=harm.f1.value"""
    verdict = Field[str]("`hurt`, `holds` or `unclear`.")
    reference = Field[Record](
        "Each metric on the reference, such as `auroc`, with `value`, `low` and `high`."
    )
    current = Field[Record](
        "Each metric on the current notes, which is estimated unless all have labels."
    )
    causes = Field[list[Record]](
        "The changes in the notes that do harm, the most harmful first."
    )
