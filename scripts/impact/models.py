"""Trains the benchmark's models, and keeps their scores."""

import json
from collections.abc import Callable
from pathlib import Path

from cases import Note, Setting

Model = Callable[[list[str]], list[float]]


def tfidf(train: list[Note]) -> Model:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    model = make_pipeline(
        TfidfVectorizer(min_df=2, sublinear_tf=True),
        LogisticRegression(C=4, max_iter=1000),
    )
    model.fit([note.text for note in train], [note.label for note in train])
    return lambda texts: list(model.predict_proba(texts)[:, 1])


def boosted(train: list[Note]) -> Model:
    """Gradient-boosted trees on whether a note has each common run of four characters."""
    import lightgbm
    from sklearn.feature_extraction.text import CountVectorizer

    runs = CountVectorizer(
        analyzer="char",
        ngram_range=(4, 4),
        max_features=4000,
        binary=True,
        dtype="float32",
    )
    notes = lightgbm.Dataset(
        runs.fit_transform([note.text for note in train]),
        [note.label for note in train],
    )
    settings = {
        "objective": "binary",
        "num_leaves": 12,
        "feature_fraction": 0.3,
        "seed": 0,
        "num_threads": 1,
        "verbose": -1,
    }
    trees = lightgbm.train(settings, notes, num_boost_round=100)
    return lambda texts: list(trees.predict(runs.transform(texts)))


MODELS = {"tfidf": tfidf, "boosted": boosted}


def scores(setting: Setting, kind: str, work: Path) -> dict[str, list[float]]:
    """The scores of the reference and of each case. The model is trained only if `work` lacks them."""
    path = work / f"{kind}-{setting.name}.json"
    if not path.exists():
        model = MODELS[kind](setting.train)
        sets = {"reference": setting.reference} | {
            case.name: case.notes for case in setting.cases
        }
        scored = {
            name: [round(x, 6) for x in model([note.text for note in notes])]
            for name, notes in sets.items()
        }
        work.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(scored))
    return dict(json.loads(path.read_text()))
