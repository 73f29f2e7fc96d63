"""Every way of holding the same notes gives the same result."""

import datetime

import noteshift
import numpy as np
import pandas as pd
import pytest
from conftest import unnamed
from pytest import importorskip


class Stream:
    """A table of some other library."""

    def __init__(self, table):
        self.__arrow_c_stream__ = table.__arrow_c_stream__


def arrow(frame):
    return importorskip("pyarrow").Table.from_pandas(frame, preserve_index=False)


def polars(frame):
    return importorskip("polars").from_arrow(arrow(frame))


def chunked(frame):
    table = arrow(frame)
    return importorskip("pyarrow").concat_tables([table[:7], table[7:7], table[7:]])


def polars_categories(frame):
    pl = importorskip("polars")
    return polars(frame).with_columns(
        pl.col("site", "text").cast(pl.Categorical), pl.col("id").cast(pl.Int128)
    )


FORMS = {
    "object": lambda frame: frame.astype(object),
    "nullable": lambda frame: frame.convert_dtypes(),
    "categories": lambda frame: frame.astype("category"),
    "float ids": lambda frame: frame.astype({"id": float, "patient_id": "float32"}),
    "arrow-backed": lambda frame: arrow(frame).to_pandas(types_mapper=pd.ArrowDtype),
    "shuffled index": lambda frame: frame.set_axis([5, 3] * (len(frame) // 2)),
    "ids as index": lambda frame: frame.set_index(["patient_id", "id"]),
    "unread objects": lambda frame: frame.assign(
        extra=[object(), {1: 2}] * (len(frame) // 2)
    ),
    "dict": lambda frame: frame.to_dict("list"),
    "pyarrow": chunked,
    "record batch": lambda frame: arrow(frame).to_batches()[0],
    "stream": lambda frame: Stream(chunked(frame)),
    "polars": polars,
    "polars categories": polars_categories,
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_in_any_form_reads_as_its_file_does(command, sides, form):
    a, b = sides
    a.loc[3:5, "text"], b.loc[:9, "site"], b.loc[0, "text"] = (
        None,
        None,
        "Fièvre, 39 °C 🙂",
    )
    expected = command("explain a.csv b.csv --adjust site --json", a=a, b=b)
    assert expected["a"]["skipped"] == 3
    found = noteshift.explain(FORMS[form](a), FORMS[form](b), adjust="site")
    assert unnamed(found) == unnamed(expected)


@pytest.mark.parametrize(
    "form",
    [
        list,
        iter,
        np.array,
        pd.Series,
        lambda texts: importorskip("polars").Series(texts),
        lambda texts: importorskip("pyarrow").array(texts),
    ],
)
def test_bare_texts_are_numbered_from_one(command, sides, form):
    a, b = (side[["text"]] for side in sides)
    found = noteshift.explain(form(list(a.text)), form(list(b.text)))
    assert unnamed(found) == unnamed(command("explain a.csv b.csv --json", a=a, b=b))


def test_every_kind_of_missing_value_is_missing(sides):
    missing = [
        None,
        float("nan"),
        np.float32("nan"),
        pd.NA,
        pd.NaT,
        np.datetime64("NaT", "s"),
    ]
    a, b = (side.astype(object) for side in sides)
    a["text"] = pd.Series([*missing, 404, b"Bytes.", *a.text[8:]], dtype=object)
    b["patient_id"] = pd.Series([*missing * 2, *range(68)], dtype=object)
    found = noteshift.explain(a, b, score=list(a.text)).to_dict()
    assert (found["a"]["notes"], found["a"]["skipped"], len(found["scores"])) == (
        74,
        6,
        80,
    )
    b["patient_id"] = [None] * 12 + [str(number) for number in range(68)]
    assert found["b"] == noteshift.explain(a, b).to_dict()["b"]


@pytest.mark.parametrize(
    "hold", [pd.DataFrame, FORMS["object"], FORMS["arrow-backed"], arrow, polars]
)
@pytest.mark.parametrize("zone", [None, "Pacific/Auckland"])
def test_a_time_belongs_to_the_day_on_its_own_clock(sides, hold, zone):
    notes = pd.concat(sides, ignore_index=True)
    times = ["2023-12-31 23:30"] * 80 + ["2024-01-01 00:30"] * 79 + [None]
    notes["date"] = pd.to_datetime(times).tz_localize(zone)
    with pytest.warns(noteshift.InputWarning, match="1 have no value"):
        found = noteshift.explain(hold(notes), split="date=2024").to_dict()
    assert (found["a"]["notes"], found["b"]["notes"]) == (80, 79)


@pytest.mark.parametrize(
    "values",
    [
        [datetime.date(2023, 5, 1), datetime.date(2024, 5, 1)],
        pd.period_range("2023-12", "2024-01", freq="M"),
        pd.cut([1, 70], [0, 18, 99]),
        [False, True],
    ],
)
def test_other_values_can_part_the_notes(sides, values):
    notes = pd.concat(sides).assign(side=pd.Series(values).repeat(80).array)
    finding = noteshift.explain(notes, split="side").findings[0]
    assert (finding["label"], finding["more_in"]) == ("measles", "b")


def test_a_lone_surrogate_is_replaced_and_counted(sides):
    a, b = (list(side.text) for side in sides)
    with pytest.warns(noteshift.InputWarning, match="2 values in `text` of list b"):
        found = noteshift.explain(a, [*b, "Cut \ud83d", "Odd \udcff byte"])
    assert (
        found.to_dict()
        == noteshift.explain(a, [*b, "Cut \ufffd", "Odd \ufffd byte"]).to_dict()
    )
