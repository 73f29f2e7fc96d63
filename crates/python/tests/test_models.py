"""The user's own encoders and models."""

import noteshift
import numpy as np
import pandas as pd
import pytest
from conftest import FOOTER, letters, risk, ward
from noteshift import monitor

QUICK = {"resamples": 100, "no_findings": True}


class Sentences:
    """As in sentence-transformers, calling it is not encoding."""

    def __call__(self, features):
        raise AssertionError

    def encode(self, texts):
        return np.asfortranarray(letters(texts), dtype=np.float32)


def but_encoder(result):
    found = result.to_dict()
    del found["settings"]["encoder"]
    return found


def test_the_same_vectors_give_the_same_result_however_they_come(sides):
    a, b = (side.assign(vector=letters(side.text)) for side in sides)
    expected = but_encoder(noteshift.explain(a, b, encoder=letters))
    assert expected != but_encoder(noteshift.explain(a, b))
    x, y = np.array(letters(a.text)), np.array(letters(b.text))
    for options in [
        {"encoder": Sentences()},
        {"encoder": (x, y)},
        {"encoder": [x.tolist(), pd.DataFrame(y)]},
        {"encoder": np.vstack([x, y])},
        {"embeddings": (x, y)},
        {"embedding_column": "vector"},
    ]:
        assert but_encoder(noteshift.explain(a, b, **options)) == expected, list(
            options
        )


def test_a_trend_takes_a_function_or_an_array(months):
    array = np.array(letters(months.text))
    of_function, of_array = (
        noteshift.trend(months, by="quarter", encoder=own) for own in (letters, array)
    )
    assert but_encoder(of_function) == but_encoder(of_array)


def test_a_monitor_keeps_to_its_encoder(tmp_path, months):
    new = ward(60, 13, 0.6, "2024-01")
    monitor.init(tmp_path / "own", months, encoder=letters)
    assert (
        monitor.check(tmp_path / "own", new, encoder=letters).to_dict()["periods"][0][
            "rows"
        ]
        == 60
    )
    with pytest.raises(noteshift.Error, match="give it again"):
        monitor.check(tmp_path / "own", new)
    monitor.init(tmp_path / "lexical", months)
    with pytest.raises(noteshift.Error, match="has an encoder already"):
        monitor.check(tmp_path / "lexical", new, encoder=letters)


def test_a_model_gives_the_figures_of_its_scores_and_reads_the_mended_notes():
    a, b, read = ward(300, 1), ward(300, 2), set()
    b.loc[::2, "text"] += FOOTER

    def model(texts):
        read.update(texts)
        return [[1 - score, score] for score in risk(texts)]

    harm = noteshift.impact(a, b, model=model, label="admitted", **QUICK)
    a, b = (side.assign(risk=risk(side.text)) for side in (a, b))
    of_columns = noteshift.impact(a, b, prediction="risk", label="admitted", **QUICK)
    assert (harm.reference, harm.current) == (of_columns.reference, of_columns.current)
    mended = read - {*a.text, *b.text}
    assert len(mended) > 100 and not any("Tick" in text for text in mended)
    with pytest.raises(
        noteshift.Error, match="does not give the reference's notes the scores"
    ):
        noteshift.impact(
            a,
            b,
            model=lambda texts: [0.5] * len(texts),
            prediction="risk",
            label="admitted",
        )


def test_a_model_reads_notes_as_they_came():
    a, b, read = ward(100, 1), ward(100, 2), set()
    b["text"] = "<html><body><p>" + b.text + "</p></body></html>"
    noteshift.impact(
        a,
        b,
        model=lambda texts: read.update(texts) or risk(texts),
        label="admitted",
        **QUICK,
    )
    assert set(b.text) <= read


@pytest.mark.parametrize(
    ("classes", "truth"),
    [
        (["yes", "no"], ["no", "yes"]),
        ([True, False], [0, 1]),
        (["Ward", "home"], ["home", "ward"]),
    ],
)
def test_a_models_classes_tell_which_score_is_which(classes, truth):
    class Model:
        classes_ = np.array(classes)

        def predict_proba(self, texts):
            return np.array([[score, 1 - score] for score in risk(texts)])

    a, b = (ward(200, seed) for seed in (1, 2))
    a["outcome"] = [truth[admitted] for admitted in a.admitted]
    for model in (Model(), Model().predict_proba):
        assert (
            noteshift.impact(a, b, model=model, label="outcome", **QUICK).reference[
                "auroc"
            ]["value"]
            > 0.8
        )


@pytest.mark.parametrize("holds_lists", [False, True])
def test_several_labels_are_scored_in_sorted_order(holds_lists):
    a, b = ward(300, 1), ward(300, 2)

    def names(text):
        found = [sign for sign in ("rash", "cough") if sign in text] or ["other"]
        return found if holds_lists else found[0]

    def model(texts):
        return [
            [
                0.9 if sign in names(text) else 0.05
                for sign in ("cough", "other", "rash")
            ]
            for text in texts
        ]

    a["signs"] = [names(text) for text in a.text]
    harm = noteshift.impact(a, b, model=model, label="signs", **QUICK)
    assert harm.reference["auroc"]["value"] == 1
