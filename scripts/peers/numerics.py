"""The MMD test, the linear probe and a benchmark trial."""

from functools import partial
from pathlib import Path

import numpy as np
from measure import Row, Run, timed
from numpy.typing import NDArray

PERMUTATIONS = 999
SAME_LOSS = 1.0001


def shifted(run: Run, rows: int, width: int) -> tuple[NDArray[np.float32], Path]:
    """Vectors with a few strong directions and many weak ones, whose first half is moved a little."""
    rng = np.random.default_rng(0)
    vectors = rng.standard_normal((rows, width))
    vectors[: rows // 2] += rng.standard_normal(width) / np.sqrt(width)
    rotation = np.linalg.qr(rng.standard_normal((width, width)))[0]
    matrix = ((vectors / np.sqrt(np.arange(1, width + 1))) @ rotation).astype("<f4")
    path = run.folder / "matrix.f32"
    matrix.tofile(path)
    return matrix, path


def mmd(run: Run) -> Row:
    from alibi_detect import __version__
    from alibi_detect.cd import MMDDrift

    side = run.size(1000)
    matrix, path = shifted(run, 2 * side, 384)
    ours, estimate = run.ours("mmd", path, 384, PERMUTATIONS)

    def test() -> float:
        detector = MMDDrift(
            matrix[:side], "pytorch", n_permutations=PERMUTATIONS, device="cpu"
        )
        return float(detector.predict(matrix[side:])["data"]["distance"])

    theirs, distance = timed(test)
    return Row(
        f"MMD test, {side:,} + {side:,}, {PERMUTATIONS} permutations",
        ours,
        f"Alibi Detect {__version__}, PyTorch",
        theirs,
        f"MMD² {estimate:.3g} against {distance:.3g}",
    )


def probe(run: Run) -> Row:
    from sklearn import __version__
    from sklearn.linear_model import LogisticRegression

    rows = 2 * run.size(5000)
    matrix, path = shifted(run, rows, 768)
    signs = np.where(np.arange(rows) < rows // 2, 1, -1)

    def loss(intercept: float, coefficients: list[float]) -> float:
        weights = np.array(coefficients, np.float64)
        margins = signs * (matrix @ weights + intercept)
        return float(np.logaddexp(0, -margins).sum() + weights @ weights / 2)

    ours, intercept, *weights = run.ours("probe", path, 768)
    target = loss(intercept, weights)
    # Each solver stops at the loosest tolerance that reaches our loss, and the fastest counts.
    fits = []
    for solver in ("lbfgs", "newton-cg", "newton-cholesky"):
        for digits in range(2, 9):
            model = LogisticRegression(solver=solver, tol=10.0**-digits, max_iter=1000)
            fit = partial(model.fit, matrix, signs)
            reached = loss(fit().intercept_[0], model.coef_[0])
            if reached <= target * SAME_LOSS:
                fits.append((timed(fit, 3)[0], solver, reached))
                break
    if not fits:
        raise SystemExit(f"compare: scikit-learn did not reach the loss {target}")
    theirs, solver, reached = min(fits)
    peer = f"scikit-learn {__version__}, {solver}"
    remarks = f"loss {target:.2f} against {reached:.2f}"
    return Row(f"Linear probe, {rows:,} × 768", ours, peer, theirs, remarks)


def trial(run: Run) -> Row:
    trials = run.size(20)
    [ours] = run.ours("trial", run.notes, trials)
    remarks = f"mean of {trials}, from stored lexical embeddings"
    return Row("One benchmark trial, mean difference", ours, "None", None, remarks)
