"""What is compared with noteshift. Each gives an AUROC and an F1."""

import random

import numpy as np
import pandas as pd
from sklearn.metrics import f1_score, roc_auc_score

Pair = tuple[float, float]
LABELS = 100


def measured(
    notes: pd.DataFrame, threshold: float, chances: pd.Series | None = None
) -> Pair:
    """The metrics of the notes' labels, or those expected from their chances."""
    chance = np.asarray(notes.label if chances is None else chances, dtype=float)
    labels, scores = np.repeat([1, 0], len(notes)), np.tile(notes.score, 2)
    weights = np.concatenate([chance, 1 - chance])
    return (
        float(roc_auc_score(labels, scores, sample_weight=weights)),
        float(f1_score(labels, scores >= threshold, sample_weight=weights)),
    )


def cbpe(reference: pd.DataFrame, current: pd.DataFrame, threshold: float) -> Pair:
    """NannyML's own confidence-based performance estimation."""
    import nannyml

    nannyml.disable_usage_logging()

    def columns(notes: pd.DataFrame) -> pd.DataFrame:
        return notes[["score", "label"]].assign(
            alert=(notes.score >= threshold).astype(int)
        )

    estimator = nannyml.CBPE(
        metrics=["roc_auc", "f1"],
        y_pred="alert",
        y_pred_proba="score",
        y_true="label",
        problem_type="classification_binary",
        chunk_number=1,
    )
    result = estimator.fit(columns(reference)).estimate(
        columns(current).drop(columns="label")
    )
    row = result.filter(period="analysis").to_df().iloc[0]
    return float(row["roc_auc", "value"]), float(row["f1", "value"])


def pape(reference: pd.DataFrame, current: pd.DataFrame, threshold: float) -> Pair:
    """Our implementation of PAPE, which NannyML's open package lacks: CBPE, calibrated with importance weights."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.isotonic import IsotonicRegression
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import cross_val_predict

    words = TfidfVectorizer(min_df=2, sublinear_tf=True).fit_transform(
        [*reference.text, *current.text]
    )
    is_current = np.arange(words.shape[0]) >= len(reference)
    chance = cross_val_predict(
        LogisticRegression(), words, is_current, cv=3, method="predict_proba"
    )[~is_current, 1]
    calibration = IsotonicRegression(out_of_bounds="clip")
    calibration.fit(
        reference.score, reference.label, sample_weight=chance / (1 - chance)
    )
    return measured(current, threshold, calibration.predict(current.score))


def random_labels(current: pd.DataFrame, threshold: float) -> list[Pair]:
    """The metrics of 20 random samples. One with a single class has no AUROC, and is drawn again."""
    rng, pairs = random.Random(0), list[Pair]()
    while len(pairs) < 20:
        sample = current.iloc[rng.sample(range(len(current)), LABELS)]
        if sample.label.nunique() == 2:
            pairs.append(measured(sample, threshold))
    return pairs
