"""Prints scikit-learn's figures for seeded predictions, which the outcome tests compare with.

python scripts/reference/metrics.py > crates/eval/tests/outcome/fixtures/metrics.json
"""

import json
from typing import Any

import numpy as np
import sklearn
from numpy.typing import NDArray
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression

Array = NDArray[Any]
NOTES = 80


def per_class(truth: Array, scores: Array, predicted: Array) -> dict[str, float | None]:
    figures = metrics.precision_recall_fscore_support(
        truth, predicted, average="binary", zero_division=np.nan
    )
    return {
        **{
            name: None if np.isnan(x) else x
            for name, x in zip(["precision", "recall", "f1"], figures)
        },
        "auroc": metrics.roc_auc_score(truth, scores) if truth.any() else None,
        "auprc": metrics.average_precision_score(truth, scores)
        if truth.any()
        else None,
    }


def case(kind: str, truth: Array, scores: Array) -> dict[str, Any]:
    scored = truth.any(axis=0)
    if kind == "multi_class":
        classes, choices = truth.argmax(axis=1), scores.argmax(axis=1)
        predicted = np.eye(truth.shape[1], dtype=bool)[choices]
        auroc = metrics.roc_auc_score(classes, scores, multi_class="ovo")
        f1 = metrics.f1_score(classes, choices, average="macro")
        brier = metrics.brier_score_loss(classes, scores, scale_by_half=False)
    else:
        predicted = scores >= 0.5
        auroc = metrics.roc_auc_score(truth[:, scored], scores[:, scored])
        f1 = metrics.f1_score(truth[:, scored], predicted[:, scored], average="macro")
        brier = metrics.brier_score_loss(truth.ravel(), scores.ravel())
    columns = list(zip(truth.T, scores.T, predicted.T))
    if kind == "binary":
        columns.append((~truth[:, 0], -scores[:, 0], ~predicted[:, 0]))
    observed, mean_predicted = calibration_curve(
        truth.ravel(), scores.ravel(), n_bins=10
    )
    return {
        "kind": kind,
        "labels": [np.flatnonzero(row).tolist() for row in truth],
        "scores": scores.tolist(),
        "labels_scored": int(scored.sum()),
        "auroc": auroc,
        "auprc": metrics.average_precision_score(truth[:, scored], scores[:, scored]),
        "f1": f1,
        "brier": brier,
        "calibration": np.stack([mean_predicted, observed], axis=1).tolist(),
        "classes": [per_class(*column) for column in columns],
    }


def cases(rng: np.random.Generator) -> list[dict[str, Any]]:
    # Scores are in 32nds, so that there are ties and every one is exact in 32 bits.
    def noisy(truth: Array) -> Array:
        return np.asarray(rng.binomial(32, rng.beta(1 + 2 * truth, 3 - truth)) / 32)

    binary = rng.random((NOTES, 1)) < 0.3
    several = rng.random((NOTES, 4)) < [0.5, 0.2, 0.04, 0.0]
    one_of = np.eye(3, dtype=bool)[rng.choice(3, NOTES, p=[0.6, 0.3, 0.1])]
    shares = (
        np.array([rng.multinomial(32, rng.dirichlet(1 + row)) for row in one_of]) / 32
    )
    return [
        case("binary", binary, noisy(binary)),
        case("multi_label", several, noisy(several)),
        case("multi_class", one_of, shares),
    ]


def regression(rng: np.random.Generator) -> dict[str, Any]:
    """Logistic regression at a penalty of 0.3, on vectors scaled as the probe scales them."""
    classes = rng.choice(3, NOTES, p=[0.5, 0.3, 0.2])
    vectors = np.round(
        (rng.normal(size=(NOTES, 4)) + np.eye(4)[classes]) * [1, 5, 0.5, 2] + 3, 2
    )
    variances = vectors.var(axis=0)
    scaled = (vectors - vectors.mean(axis=0)) / np.sqrt(
        (variances + variances.mean()) * len(variances) / 2
    )

    def fit(labels: Array) -> Array:
        return np.asarray(
            LogisticRegression(C=1 / 0.3, tol=1e-10)
            .fit(scaled, labels)
            .predict_proba(scaled)
        )

    return {
        "vectors": vectors.tolist(),
        "classes": classes.tolist(),
        "multi_class": fit(classes).round(6).tolist(),
        "multi_label": np.stack(
            [fit(classes == label)[:, 1] for label in range(3)], axis=1
        )
        .round(6)
        .tolist(),
    }


def main() -> None:
    rng = np.random.default_rng(0)
    print(
        json.dumps(
            {
                "scikit_learn": sklearn.__version__,
                "cases": cases(rng),
                "regression": regression(rng),
            }
        )
    )


if __name__ == "__main__":
    main()
