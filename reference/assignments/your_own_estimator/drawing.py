"""The instances that the three exercises' checks share."""

from functools import cache

import numpy as np

from autograder.checks.instances import design

from . import lesson

# Right answers agree to about 1e-15 on these short runs. Single precision does not reach this.
TOLERANCE = 1e-8


def classification(
    rng: np.random.Generator, n: int, p: int, density: float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """Rows of entries near 1 in size, and noisy labels. A third are 1, and so is the first."""
    A = design(rng, n, p) * np.sqrt(n) * (rng.permutation(n * p).reshape(n, p) < density * n * p)
    scores = A[:, 0] - A[:, 1] + rng.logistic(size=n)
    order = np.roll(np.arange(n), -np.argmax(scores))
    return A[order], (scores > np.quantile(scores, 2 / 3)).astype(int)[order]


@cache
def tumours() -> tuple[np.ndarray, np.ndarray]:
    """The lesson's A, and the diagnoses as words."""
    X, _, diagnoses, _ = lesson.load_tumours()
    return (X - X.mean(axis=0)) / X.std(axis=0), diagnoses
