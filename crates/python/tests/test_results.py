"""How results and progress are shown, and the manual's code."""

import os
import pickle
import re
from html.parser import HTMLParser
from pathlib import Path

import noteshift
import pandas as pd
import pytest
from conftest import FOOTER, letters, ward

MANUAL = Path(__file__).parents[3] / "docs/python.md"


def elements(html):
    found = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append(
        (tag, dict(attributes))
    )
    parser.feed(html)
    return found


def test_a_notebook_gets_one_sandboxed_frame_in_which_notes_are_text(sides):
    a, b = sides
    b["text"] = b.text.str.replace("measles", 'measles "></iframe><img src=x>&lt;i&gt;')
    shift = noteshift.explain(a, b, keep_markup=True, names=["-old", "<img src=y>"])
    [(tag, attributes)] = elements(shift._repr_html_())
    assert (tag, attributes["sandbox"], attributes["srcdoc"]) == (
        "iframe",
        "",
        shift.to_html(),
    )
    assert "&lt;img src=x&gt;" in shift.to_html()
    assert "&lt;img src=y&gt;" in shift.to_html()
    assert not {"img", "iframe", "script"} & {
        tag for tag, _ in elements(shift.to_html())
    }


def test_a_result_prints_as_the_summary_and_can_be_kept(sides):
    shift = pickle.loads(pickle.dumps(noteshift.explain(*sides)))
    assert repr(shift) == str(shift)
    assert str(shift).startswith("The notes shifted")
    assert (
        shift.p_value < 0.05
        and shift.size["low"] > 0.2
        and "measles" in shift.explanation
    )


@pytest.mark.parametrize(
    ("library", "method"),
    [("pandas", "to_pandas"), ("polars", "to_polars"), ("pyarrow", "to_arrow")],
)
def test_the_table_has_its_columns_even_with_no_findings(sides, library, method):
    pytest.importorskip(library)
    shift, same = noteshift.explain(*sides), noteshift.explain(sides[0], sides[0])
    full, empty = getattr(shift, method)(), getattr(same, method)()
    assert (full.shape, empty.shape) == ((len(shift.findings), 13), (0, 13))
    assert str(full["a_minus_b_low"][0]) == str(shift.findings[0]["interval"]["low"])


def test_progress_shows_only_where_it_is_wanted(sides, capfd):
    steps = []
    noteshift.explain(
        *sides, encoder=letters, progress=lambda *step: steps.append(step)
    )
    assert {("Encoding notes", 0, 160), ("Encoding notes", 160, 160)} <= set(steps)
    noteshift.explain(*sides)
    assert capfd.readouterr() == ("", "")
    noteshift.explain(*sides, progress=True)
    shown = capfd.readouterr()
    assert (
        not shown.out and "Encoding notes: " in shown.err and shown.err.endswith(" \r")
    )


def run_the_manual(notes, folder, monkeypatch):
    pytest.importorskip("sklearn")
    monkeypatch.chdir(folder)
    notes.to_csv("notes.csv", index=False)
    names = {}
    for code in re.findall(r"```python\n(.*?)```", MANUAL.read_text(), re.DOTALL):
        exec(code, names)  # noqa: S102
    from sklearn.metrics import roc_auc_score

    new = notes[notes.year == 2003]
    truth = roc_auc_score(
        new.hospitalized, names["model"].predict_proba(new.text)[:, 1]
    )
    assert names["harm"].to_dict()["basis"] == "estimated"
    estimate = names["harm"].current["auroc"]
    assert estimate["low"] < truth < estimate["high"] < estimate["low"] + 0.15
    return names["shift"], names["harm"]


def test_the_manual_finds_a_planted_footer_and_its_harm(tmp_path, monkeypatch):
    years = [ward(600, year % 10).assign(year=year) for year in (2001, 2002, 2003)]
    years[2].loc[::2, "text"] += FOOTER
    notes = pd.concat(years).rename(columns={"admitted": "hospitalized"})
    shift, harm = run_the_manual(notes, tmp_path, monkeypatch)
    assert (shift.verdict, harm.verdict) == ("shifted", "hurt")


@pytest.mark.skipif("NOTESHIFT_DATA" not in os.environ, reason="needs NOTESHIFT_DATA")
def test_the_manual_on_real_data(tmp_path, monkeypatch):
    notes = pd.read_csv(Path(os.environ["NOTESHIFT_DATA"], "vaers/bench.csv.gz"))
    shift, _ = run_the_manual(notes, tmp_path, monkeypatch)
    assert any("smallpox" in finding["label"] for finding in shift.findings)
