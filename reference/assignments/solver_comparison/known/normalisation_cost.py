"""Known answers to `normalisation_cost`. Each cell is graded alone, after the lesson."""

KEEPS = 0.5
CONSTANT_KEEPS = 0.1


# %% right: inner-function
def normalisation_cost(A, b, lam, f_star):
    def row(alpha):
        x = Lasso(alpha, fit_intercept=False, tol=1e-8, max_iter=2000).fit(A, b).coef_
        f = lasso_objective(A, b, lam, x)
        return {"objective": f, "nnz": np.sum(np.abs(x) > 1e-6), "excess": f - f_star}

    return {"wrong": row(lam), "right": row(lam / len(b))}


# %% right: plain-python-scores
def normalisation_cost(A, b, lam, f_star):
    table = {}
    for label, divisor in (("right", len(b)), ("wrong", 1)):
        model = Lasso(alpha=lam / divisor, fit_intercept=False, max_iter=2000, tol=1e-8)
        x = model.fit(A.tolist(), list(b)).coef_.tolist()
        total = sum(lam * abs(v) for v in x)
        for a, target in zip(A.tolist(), b, strict=True):
            total += (sum(u * v for u, v in zip(a, x, strict=True)) - target) ** 2 / 2
        kept = [v for v in x if v > 1e-6 or v < -1e-6]
        table[label] = {"excess": total - f_star, "nnz": len(kept), "objective": total}
    return table


# %% right: precomputed-gram
def normalisation_cost(A, b, lam, f_star):
    gram, result = A.T @ A, {}
    for name, alpha in {"wrong": lam, "right": lam / len(A)}.items():
        model = Lasso(alpha, fit_intercept=False, precompute=gram, tol=1e-8, max_iter=2000)
        x = model.fit(A, b).coef_
        f = 0.5 * (x @ gram @ x + b @ b) - b @ A @ x + lam * np.linalg.norm(x, 1)
        result[name] = {"objective": f, "nnz": np.flatnonzero(abs(x) > 1e-6).size}
        result[name]["excess"] = f - f_star
    return result


# %% right: one-estimator-refitted
from collections import OrderedDict, defaultdict


def normalisation_cost(A, b, lam, f_star):
    model, rows = Lasso(fit_intercept=False, tol=1e-8, max_iter=2000), defaultdict(OrderedDict)
    for name, alpha in zip(("wrong", "right"), lam / np.array([1, b.size]), strict=True):
        error = model.set_params(alpha=alpha).fit(A, b).predict(A) - b
        rows[name]["objective"] = np.linalg.norm(error) ** 2 / 2 + lam * abs(model.coef_).sum()
        rows[name]["nnz"] = np.float64(np.count_nonzero(abs(model.coef_) > 1e-6))
        rows[name]["excess"] = rows[name]["objective"] - f_star
    return rows


# %% right: rescales-the-data
def normalisation_cost(A, b, lam, f_star):
    rows = {}
    for name, scale in (("wrong", 1.0), ("right", np.sqrt(len(b)))):
        model = Lasso(alpha=lam, fit_intercept=False, tol=1e-8, max_iter=2000)
        x = model.fit(scale * A, scale * b).coef_
        f = lasso_objective(A, b, lam, x)
        rows[name] = {"objective": f, "nnz": len(x[abs(x) > 1e-6]), "excess": f - f_star}
    return rows


# %% right: prints-warns-and-adds-keys
import warnings


def score(model, A, b, lam, f_star):
    f, nnz = lasso_objective(A, b, lam, model.coef_), int((abs(model.coef_) > 1e-6).sum())
    print(f"alpha={model.alpha:.3g}: objective {f:.6f}, nnz {nnz}")
    if f < f_star:
        warnings.warn("f_star is not the optimum", stacklevel=1)
    return {"objective": f, "nnz": nnz, "excess": f - f_star, "x": model.coef_, "model": model}


def normalisation_cost(A, b, lam, f_star):
    first = Lasso(alpha=lam, fit_intercept=False, tol=1e-8, max_iter=2000).fit(A, b)
    second = Lasso(alpha=lam / len(b), fit_intercept=False, tol=1e-8, max_iter=2000).fit(A, b)
    wrong, right = (score(model, A, b, lam, f_star) for model in (first, second))
    return {"wrong": wrong, "right": right, "ratio": wrong["objective"] / right["objective"]}


# %% right: both-fits-as-one-matrix
def normalisation_cost(A, b, lam, f_star):
    A = np.asfortranarray(A.copy())
    options = {"fit_intercept": False, "copy_X": False, "tol": 1e-8, "max_iter": 2000}
    X = np.column_stack([Lasso(lam / d, **options).fit(A, b).coef_ for d in (1, len(b))])
    f = ((A @ X - b[:, None]) ** 2).sum(axis=0) / 2 + lam * abs(X).sum(axis=0)
    nnz = (abs(X) > 1e-6).sum(axis=0)
    return {
        name: {"objective": f[i], "nnz": nnz[i], "excess": np.array(f[i] - f_star)}
        for i, name in enumerate(["wrong", "right"])
    }


# %% wrong: rows-swapped: {"wrong": row(lam), "right": => {"right": row(lam), "wrong":
"""Your two rows are swapped: "wrong" is the fit that takes λ itself as alpha, and "right" the
fit that converts it."""

# %% wrong: divides-by-columns, keeps 0.25: len(b) => A.shape[1]
"""Your "right" row is the fit with λ divided by the number of columns. Check which dimension of
A scikit-learn divides its first term by."""

# %% wrong: multiplies-by-n, keeps 0.25: lam / len(b) => lam * len(b)
"""Your "right" row is the fit with λ multiplied by n. Divide the course's objective by n and see
what becomes of λ."""

# %% wrong: divides-by-2n: lam / len(b) => lam / (2 * len(b))
"""Your "right" row is the fit with half the alpha it needs. Both conventions already have the
factor ½, so they differ by n alone."""

# %% wrong: divides-by-root-n, keeps 0.25: len(b) => np.sqrt(len(b))
"""Your "right" row is the fit with λ divided by √n. The conversion does not depend on how A was
scaled: compare the two objectives term by term."""

# %% wrong: same-fit-twice, keeps 0.25: lam / len(b) => lam
"""Both of your rows are the fit that takes λ itself as alpha. The "right" row needs a fit of its
own, in scikit-learn's convention."""

# %% wrong: notebook-n: len(b) => n
"""Your "right" row divides λ by 200 whatever the problem. That is the lesson's n: take the
number of rows from the argument A."""

# %% wrong: literal-200, from precomputed-gram, like notebook-n: len(A) => 200

# %% wrong: notebook-f-star: f - f_star => f - 0.360645062843
"""Your excess is measured from the optimum of the lesson's problem, whatever `f_star` is passed.
Use the argument."""

# %% wrong: intercept: fit_intercept=False, tol=1e-8 => tol=1e-8
"""Your coefficients are those of fits with an intercept, which `Lasso` adds unless told
otherwise. The course's objective has none."""

# %% wrong: centres-the-data, like intercept: fit(A, b) => fit(A - A.mean(axis=0), b - b.mean())

# %% wrong: intercept-in-the-score, from one-estimator-refitted: fit_intercept=False, =>
"""Your fits have an intercept, which `Lasso` adds unless told otherwise, and your residuals
include it. The course's objective has none."""

# %% wrong: scored-at-alpha: b, lam, x => b, alpha, x
"""Your objectives weigh ‖x‖₁ by each fit's alpha, so the "right" row is scored on another
problem. Score both rows at `lam`."""

# %% wrong: scored-at-n-alpha: (A, b, lam, x) => (A, b, len(b) * alpha, x)
"""Your "wrong" row is scored at nλ, the problem that this fit solved. To see what the mistake
costs, score it at `lam`."""

# %% wrong: scikit-learn-objective: (A, b, lam, x) => (A, b, len(b) * alpha, x) / len(b)
"""Your objectives are in scikit-learn's convention, with the squared error divided by n and each
fit's own alpha. Score both rows in the course's convention, at `lam`."""

# %% wrong: mean-squared-error, from one-estimator-refitted: ** 2 / 2 => ** 2 / (2 * len(b))
"""Your objectives divide the squared error by n, as scikit-learn does. The course's objective
does not."""

# %% wrong: no-half, from one-estimator-refitted: ** 2 / 2 => ** 2
"""Your objectives lack the factor ½ in front of the squared error."""

# %% wrong: counts-every-non-zero: np.sum(np.abs(x) > 1e-6) => np.count_nonzero(x)
"""Your nnz includes coefficients that are non-zero but below 1e-6. Look again at the course's
definition of nnz."""

# %% wrong: counts-from-1e-8, from rescales-the-data, like counts-every-non-zero: 1e-6 => 1e-8

# %% wrong: counts-from-1e-4: 1e-6 => 1e-4
"""Your nnz leaves out coefficients that are only a little above 1e-6. The threshold is 1e-6,
whatever the size of the other coefficients."""

# %% wrong: relative-threshold, like counts-from-1e-4: np.abs(x) > 1e-6 => <old> * abs(x).max()

# %% wrong: counts-positives: np.abs(x) => x
"""Your nnz counts the positive coefficients only. The threshold applies to the absolute value."""

# %% wrong: absolute-excess: f - f_star => abs(f - f_star)
"""Your excess is the absolute difference from `f_star`. Keep its sign: it is negative when a fit
does better than `f_star`."""

# %% wrong: clipped-excess: f - f_star => max(f - f_star, 0)
"""Your excess is zero where it should be negative. Report the difference as it is, even when a
fit does better than `f_star`."""

# %% wrong: reversed-excess: f - f_star => f_star - f
"""Your excess has the wrong sign: it is positive when the objective is above `f_star`."""

# %% wrong: excess-over-the-right-row, from both-fits-as-one-matrix: f[i] - f_star => f[i] - f[1]
"""Your excess is measured from the objective of the "right" row. Measure it from the argument
`f_star`, which may be another value."""

# %% wrong: default-tol: tol=1e-8, =>
"""Your fits stop where scikit-learn's default tolerance stops them. The statement asks for a
tighter one."""

# %% wrong: default-max-iter: , max_iter=2000 =>
"""Your fits give up after 1000 iterations, scikit-learn's default. The statement allows them
more."""

# %% wrong: default-tol-and-max-iter: False, tol=1e-8, max_iter=2000 => False
"""Your fits stop where scikit-learn's default `tol` and `max_iter` stop them. The statement sets
both."""

# %% wrong: warm-second-fit, from one-estimator-refitted: max_iter=2000 => <old>, warm_start=True
"""Your "right" fit continues from the coefficients of the "wrong" one. Start each fit from zero."""

# %% wrong: both-fits-converted, keeps 0.25: row(lam), => row(lam / len(b)),
"""Both of your rows are the fit with λ/n. The "wrong" row takes λ itself as alpha."""

# %% wrong: divided-twice: Lasso(alpha, => Lasso(alpha / len(b),
"""Both of your alphas are n times too small. `lasso_sklearn` takes the course's λ, and divides it
by n itself."""

# %% wrong: tighter-tol: tol=1e-8 => tol=1e-9
# %% wrong: one-more-iteration: 2000 => 2001

# %% wrong: own-solver, from inner-function
# - x = Lasso(alpha, fit_intercept=False, tol=1e-8, max_iter=2000).fit(A, b).coef_
# + x = fista(A, b, alpha * len(b)).x

# %% wrong: rescales-in-place, from precomputed-gram
# gram, result = => A[:], b[:], gram, result = -A, -b,

# %% wrong: gap-for-excess: "excess" => "gap"

# %% wrong: lesson-figures, keeps 0, at most 0.1
"""Your result is that of the lesson's problem, whatever the arguments. Compute it from the `A`,
`b`, `lam` and `f_star` that the function receives."""


def normalisation_cost(A, b, lam, f_star):
    return {
        "wrong": {"objective": 20.608985, "nnz": 4, "excess": 20.24834},
        "right": {"objective": 0.360645063, "nnz": 91, "excess": 0.0},
    }


# %% wrong: made-up-figures, at most 0.1
def normalisation_cost(A, b, lam, f_star):
    return {
        "wrong": {"objective": f_star + 1, "nnz": 0, "excess": 1.0},
        "right": {"objective": f_star, "nnz": A.shape[1], "excess": 0.0},
    }


# %% wrong: rounded-objective: lasso_objective(A, b, lam, x) => round(<old>, 6)
