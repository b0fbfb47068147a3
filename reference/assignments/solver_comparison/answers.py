"""The model answers. Each is copied alone into its cell, so it uses only the lesson's names."""

import time
from collections.abc import Sequence
from typing import Any

import numpy as np
from sklearn.linear_model import Lasso

from reference.problems import make_lasso_problem
from reference.solvers.admm import admm
from reference.solvers.lasso import lasso_objective
from reference.solvers.proximal import fista


def normalisation_cost(
    A: np.ndarray, b: np.ndarray, lam: float, f_star: float
) -> dict[str, dict[str, Any]]:
    """Measure what it costs to hand λ to scikit-learn as `alpha`.

    Fit `Lasso` (no intercept, tol=1e-8, max_iter=2000) twice: with `alpha=lam`, which is
    wrong, and with `alpha=lam/n`, which is right. Score both fits at `lam`.

    Args:
        A: the design, of shape (n, p).
        b: the observations, of shape (n,).
        lam: the penalty λ in ½‖Ax − b‖² + λ‖x‖₁.
        f_star: the value that the excess is measured from.

    Returns:
        `{"wrong": row, "right": row}`, where a row is a dict with the keys
        "objective": ½‖Ax − b‖² + λ‖x‖₁ at the fitted x,
        "nnz": the number of entries with |x| > 1e-6,
        "excess": the objective minus `f_star`.
    """
    ### BEGIN SOLUTION
    rows = {}
    for name, alpha in (("wrong", lam), ("right", lam / A.shape[0])):
        x = Lasso(alpha=alpha, fit_intercept=False, tol=1e-8, max_iter=2000).fit(A, b).coef_
        objective = lasso_objective(A, b, lam, x)
        nnz = int(np.sum(np.abs(x) > 1e-6))
        rows[name] = {"objective": objective, "nnz": nnz, "excess": objective - f_star}
    return rows
    ### END SOLUTION


def tolerance_sweep(
    A: np.ndarray,
    b: np.ndarray,
    lam: float,
    f_star: float,
    tols: Sequence[float] = (1e-4, 1e-6, 1e-8),
) -> list[dict[str, Any]]:
    """Measure what each of scikit-learn's tolerances costs and what it buys.

    For each tolerance, solve the problem with a fresh `Lasso` (no intercept, max_iter=2000).

    Args:
        A: the design, of shape (n, p).
        b: the observations, of shape (n,).
        lam: the penalty λ in ½‖Ax − b‖² + λ‖x‖₁.
        f_star: the value that the excess is measured from.
        tols: the values of `tol` to try.

    Returns:
        A list with one dict for each entry of `tols`, in the order given, with the keys
        "tol": the tolerance,
        "seconds": the time that the fit took,
        "n_iter": the number of iterations that scikit-learn reports,
        "objective": ½‖Ax − b‖² + λ‖x‖₁ at the fitted x,
        "excess": the objective minus `f_star`.
    """
    ### BEGIN SOLUTION
    rows = []
    for tol in tols:
        model = Lasso(alpha=lam / A.shape[0], fit_intercept=False, tol=tol, max_iter=2000)
        start = time.perf_counter()
        model.fit(A, b)
        seconds = time.perf_counter() - start
        objective = lasso_objective(A, b, lam, model.coef_)
        rows.append(
            {
                "tol": tol,
                "seconds": seconds,
                "n_iter": int(model.n_iter_),
                "objective": objective,
                "excess": objective - f_star,
            }
        )
    return rows
    ### END SOLUTION


def probe_fista_admm(
    p_list: Sequence[int] = (500, 2000),
    n: int = 200,
    k: int = 30,
    noise_level: float = 0.01,
    seed: int = 0,
) -> list[dict[str, Any]]:
    """Measure how FISTA and ADMM scale with the number of columns.

    One `np.random.default_rng(seed)` serves all the sizes in turn. For each size, draw one
    problem with `make_lasso_problem`, and run `fista` and `admm` on it with their defaults.

    Args:
        p_list: the numbers of columns to try.
        n: the number of rows.
        k: the number of non-zero true coefficients.
        noise_level: the standard deviation of the noise.
        seed: the seed of the random generator.

    Returns:
        A list with one dict for each entry of `p_list`, in the order given, with the keys
        "p": the number of columns,
        "fista_seconds", "admm_seconds": the time that each solver took,
        "fista_iter", "admm_iter": the number of iterations that each solver ran.
    """
    ### BEGIN SOLUTION
    rng = np.random.default_rng(seed)
    rows = []
    for p in p_list:
        A, b, lam, _ = make_lasso_problem(rng, n, p, k, noise_level)
        row: dict[str, Any] = {"p": p}
        for name, solver in (("fista", fista), ("admm", admm)):
            start = time.perf_counter()
            result = solver(A, b, lam)
            row[f"{name}_seconds"] = time.perf_counter() - start
            row[f"{name}_iter"] = result.n_iter
        rows.append(row)
    return rows
    ### END SOLUTION
