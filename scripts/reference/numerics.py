"""Writes the values that the numerics are tested against. Needs numpy, scipy and scikit-learn.

Usage: python scripts/reference/numerics.py > crates/math/tests/fixtures/reference.json
"""

import json

import numpy as np
from scipy.spatial.distance import pdist
from sklearn.decomposition import PCA
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel

COUNT_A, COUNT_B = 12, 18


def main() -> None:
    rows = np.random.default_rng(0).normal(size=(COUNT_A + COUNT_B, 4)) * [3, 2, 1, 0.5]
    rows[:COUNT_A] += 1
    rows = rows.round(2)
    in_a = np.arange(len(rows)) < COUNT_A

    logistic = LogisticRegression(C=0.5, tol=1e-12, max_iter=10_000).fit(rows, in_a)
    sigma = float(np.median(pdist(rows)))
    kernel = rbf_kernel(rows, gamma=0.5 / sigma**2)
    own = [kernel[in_a][:, in_a], kernel[~in_a][:, ~in_a]]
    across = 2 * kernel[in_a][:, ~in_a].mean()
    off_diagonal = [block[~np.eye(len(block), dtype=bool)] for block in own]
    values = {
        "rows": rows.ravel().tolist(),
        "weights": logistic.coef_[0].tolist(),
        "intercept": logistic.intercept_.tolist(),
        "probabilities": logistic.predict_proba(rows)[:, 1].tolist(),
        "components": PCA(2).fit_transform(rows).ravel().tolist(),
        "sigma": [sigma],
        "first_kernel_row": kernel[0].tolist(),
        "mmd_biased": [sum(block.mean() for block in own) - across],
        "mmd_unbiased": [sum(block.mean() for block in off_diagonal) - across],
    }
    print(
        json.dumps(
            {name: np.round(value, 7).tolist() for name, value in values.items()}
        )
    )


if __name__ == "__main__":
    main()
