"""The random streams and the regression problems behind the instances."""

import numpy as np

from reference.hidden import hidden_rng


def stream(label: str, fixed: bool = False) -> np.random.Generator:
    """Diagnoses use a `fixed` stream, so that the known mistakes differ whatever the secret."""
    return np.random.default_rng(0) if fixed else hidden_rng(f"faster-solvers/{label}")


def regression(
    rng: np.random.Generator, n: int, p: int, correlation: float = 0.0, spread: float = 1.0
) -> tuple[np.ndarray, np.ndarray]:
    """A and b. The columns have norms between 1/spread and spread, and four of them explain b."""
    own, shared = rng.standard_normal((n, p)), rng.standard_normal((n, 1))
    A = np.sqrt(1 - correlation) * own + np.sqrt(correlation) * shared
    A /= np.linalg.norm(A, axis=0)
    b = A[:, rng.choice(p, 4, replace=False)] @ rng.standard_normal(4)
    return A * spread ** rng.uniform(-1, 1, p), b + 0.05 * rng.standard_normal(n)
