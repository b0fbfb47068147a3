"""Known answers to `tolerance_sweep`. Each cell is graded alone, after the lesson."""

KEEPS = 0.5
CONSTANT_KEEPS = 0.1


# %% right: median-of-three
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    def row(tol):
        model = Lasso(lam / len(b), fit_intercept=False, tol=tol, max_iter=2000)
        seconds, _ = median_time(lambda: model.fit(A, b))
        f = lasso_objective(A, b, lam, model.coef_)
        cost = {"tol": tol, "seconds": seconds, "n_iter": model.n_iter_}
        return cost | {"objective": f, "excess": f - f_star}

    return [row(tol) for tol in tols]


# %% right: wall-clock-loop
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    rows = []
    for tol in tols:
        start = time.time()
        fit = Lasso(lam / A.shape[0], fit_intercept=False, tol=tol, max_iter=2000).fit(A, b)
        row = {"tol": tol, "seconds": time.time() - start, "n_iter": fit.n_iter_}
        f = 0.5 * np.sum((b - A @ fit.coef_) ** 2) + lam * np.abs(fit.coef_).sum()
        rows.append({**row, "objective": f, "excess": f - f_star})
    return rows


# %% right: one-estimator-refitted
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    model, table = Lasso(alpha=lam / len(A), fit_intercept=False, max_iter=2000), []
    for tol in tols:
        seconds, _ = median_time(lambda tol=tol: model.set_params(tol=tol).fit(A, b), 1)
        value = lasso_objective(A, b, lam, model.coef_)
        table.append({"tol": tol, "seconds": seconds, "n_iter": model.n_iter_})
        table[-1].update(objective=value, excess=value - f_star)
    return table


# %% right: precomputed-gram
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    keys, out = ("tol", "seconds", "n_iter", "objective", "excess"), ()
    for tol in np.array(tols):
        model = Lasso(lam / b.size, fit_intercept=False, precompute=True, tol=tol, max_iter=2000)
        start = time.process_time()
        f = lasso_objective(A, b, lam, model.fit(A, b).coef_)
        values = np.array([tol, time.process_time() - start, model.n_iter_, f, f - f_star])
        out += (dict(zip(keys, values, strict=True)),)
    return out


# %% right: each-distinct-tolerance-once
from collections import OrderedDict


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    found = {}
    for tol in sorted(set(tols)):
        model = Lasso(alpha=lam / len(b), fit_intercept=False, max_iter=2000, tol=tol)
        start = time.perf_counter_ns()
        model.fit(A, b)
        row = found[tol] = OrderedDict(seconds=(time.perf_counter_ns() - start) / 1e9, tol=tol)
        row["objective"] = np.linalg.norm(model.predict(A) - b) ** 2 / 2
        row["objective"] += lam * np.linalg.norm(model.coef_, 1)
        row.update(n_iter=np.int32(model.n_iter_), excess=row["objective"] - f_star)
    return [found[tol] for tol in tols]


# %% right: prints-rounds-the-time-and-adds-keys
import timeit
from functools import partial


def measure(A, b, lam, f_star, tol):
    model = Lasso(alpha=lam / len(b), fit_intercept=False, tol=tol, max_iter=2000)
    seconds = round(min(timeit.repeat(partial(model.fit, A, b), number=1, repeat=2)), 4)
    f = lasso_objective(A, b, lam, model.coef_)
    print(f"{tol:.0e} {seconds} s, {model.n_iter_} iterations")
    extras = {"model": model, "unit": "epochs", "gap": model.dual_gap_}
    return dict(
        extras, tol=tol, seconds=seconds, n_iter=model.n_iter_, objective=f, excess=f - f_star
    )


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    return list(map(partial(measure, A, b, lam, f_star), tols))


# %% right: recursive-on-rescaled-data
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    if len(tols) == 0:
        return []
    root, start = np.sqrt(len(b)), time.monotonic()
    fit = Lasso(lam, fit_intercept=False, tol=tols[0], max_iter=2000).fit(root * A, root * b)
    head = {"tol": tols[0], "seconds": time.monotonic() - start, "n_iter": fit.n_iter_}
    head["objective"] = lasso_objective(A, b, lam, fit.coef_)
    head["excess"] = head["objective"] - f_star
    return [head, *tolerance_sweep(A, b, lam, f_star, tols[1:])]


# %% wrong: alpha-is-lam: lam / len(b) => lam
"""Your fits take λ itself as alpha, so they solve the problem for nλ. Convert it to
scikit-learn's convention, as in the previous exercise."""

# %% wrong: alpha-is-lam-in-a-loop, from wall-clock-loop, like alpha-is-lam: lam / A.shape[0] => lam

# %% wrong: divides-by-columns, from wall-clock-loop: A.shape[0] => A.shape[1]
"""Your fits divide λ by the number of columns. Check which dimension of A scikit-learn divides
its first term by."""

# %% wrong: notebook-n, from one-estimator-refitted: lam / len(A) => lam / n
"""Your fits divide λ by 200 whatever the problem. That is the lesson's n: take the number of
rows from the argument A."""

# %% wrong: intercept, from one-estimator-refitted
"""Your fits have an intercept, which `Lasso` adds unless told otherwise. The course's objective
has none."""
# fit_intercept=False, max_iter=2000 => max_iter=2000

# %% wrong: warm-start, from one-estimator-refitted: max_iter=2000 => max_iter=2000, warm_start=True
"""Each of your fits continues from the previous one, so n_iter counts only the extra iterations.
Every tolerance needs a fit that starts from zero."""

# %% wrong: warm-repeats: max_iter=2000 => max_iter=2000, warm_start=True
"""Your n_iter is that of a fit that starts from an earlier solution at the same tolerance. Every
timed repeat has to start from zero."""

# %% wrong: tol-not-passed, from wall-clock-loop, keeps 0.25: tol=tol, =>
"""Every row is the same fit, at scikit-learn's default tolerance. Each row's tolerance has to
reach its `Lasso`."""

# %% wrong: tol-fixed-at-1e-8, keeps 0.25: tol=tol => tol=1e-8
"""Every row is the same fit, at tol=1e-8. Each row's tolerance has to reach its `Lasso`."""

# %% wrong: default-max-iter: , max_iter=2000 =>
"""Your fits give up after 1000 iterations, scikit-learn's default. The statement allows them
more."""

# %% wrong: reports-the-cap, from one-estimator-refitted: model.n_iter_ => model.max_iter
"""Your n_iter is always 2000, the number of iterations allowed. Report the number that the
fitted model ran."""

# %% wrong: one-iteration-more, from wall-clock-loop: fit.n_iter_ => fit.n_iter_ + 1
"""Your n_iter is one more than scikit-learn reports. Its count needs no correction."""

# %% wrong: loosest-first: tol in tols => tol in sorted(tols, reverse=True)
"""Your rows are sorted from the loosest tolerance to the tightest. Keep the order in which
`tols` gives them."""

# %% wrong: sorts-in-place, from one-estimator-refitted, like loosest-first
# tol in tols => tol in (isinstance(tols, list) and tols.sort(reverse=True)) or tols

# %% wrong: tightest-first, from wall-clock-loop: tol in tols => tol in sorted(tols)
"""Your rows are sorted from the tightest tolerance to the loosest. Keep the order in which
`tols` gives them."""

# %% wrong: no-half, from wall-clock-loop
"""Your objectives lack the factor ½ in front of the squared error."""
# 0.5 * np.sum((b - A @ fit.coef_) ** 2) => np.sum((b - A @ fit.coef_) ** 2)

# %% wrong: scikit-learn-objective, from one-estimator-refitted
"""Your objectives are n times too small: they are in scikit-learn's convention. Score each fit
in the course's."""
# lasso_objective(A, b, lam, model.coef_) => lasso_objective(A, b, lam, model.coef_) / len(A)

# %% wrong: scored-at-alpha: lam, model.coef_ => model.alpha, model.coef_
"""Your objectives weigh ‖x‖₁ by alpha. Only the fit takes alpha: score it at `lam`."""

# %% wrong: absolute-excess: f - f_star => abs(f - f_star)
"""Your excess is the absolute difference from `f_star`. Keep its sign: it is negative when a fit
does better than `f_star`."""

# %% wrong: clipped-excess, from wall-clock-loop: f - f_star => max(0, f - f_star)
"""Your excess is zero where it should be negative. Report the difference as it is, even when a
fit does better than `f_star`."""

# %% wrong: reversed-excess, from one-estimator-refitted: value - f_star => f_star - value
"""Your excess has the wrong sign: it is positive when the objective is above `f_star`."""

# %% wrong: notebook-f-star: f - f_star => f - 0.360645062843
"""Your excess is measured from the optimum of the lesson's problem, whatever `f_star` is passed.
Use the argument."""

# %% wrong: duality-gap-as-excess, from wall-clock-loop: f - f_star => fit.dual_gap_
"""Your excess is scikit-learn's duality gap. The excess is another quantity: it compares the
objective with `f_star`."""

# %% wrong: ignores-tols, from wall-clock-loop: tol in tols => tol in (1e-4, 1e-6, 1e-8)

# %% wrong: drops-repeats: tol in tols => tol in dict.fromkeys(tols)
"""You give one row for a tolerance that appears twice. Each entry of `tols` gets its row."""

# %% wrong: other-default-tols, from one-estimator-refitted: 1e-6, 1e-8 => 1e-6, 1e-9
# %% wrong: tol-floored, from wall-clock-loop: tol=tol => tol=max(tol, 1e-8)

# %% wrong: larger-cap, from one-estimator-refitted: max_iter=2000 => max_iter=10_000
"""Your fits run on past 2000 iterations. The statement sets max_iter=2000."""

# %% wrong: divided-twice: lam / len(b) => lam / len(b) ** 2
"""Your alpha is λ/n². `lasso_sklearn` takes the course's λ, and divides it by n itself."""

# %% wrong: own-solver, from wall-clock-loop, keeps 0.25
"""Your rows are those of the lesson's `lasso_cd`. The exercise measures scikit-learn's `Lasso`,
whose tolerance means something else."""
# - fit = Lasso(lam / A.shape[0], fit_intercept=False, tol=tol, max_iter=2000).fit(A, b)
# + fit = Lasso()
# +         fit.coef_, fit.n_iter_, _ = lasso_cd(A, b, lam, tol=tol)

# %% wrong: negative-seconds, from wall-clock-loop: time.time() - start => start - time.time()
# %% wrong: whole-seconds: seconds, "n_iter" => int(seconds), "n_iter"
# %% wrong: constant-seconds: median_time(lambda: model.fit(A, b)) => 0.01, model.fit(A, b)

# %% wrong: empties-the-list, from wall-clock-loop
# return rows => return (isinstance(tols, list) and tols.clear()) or rows


# %% wrong: made-up-figures, at most 0.1
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    return [
        {"tol": t, "seconds": t, "n_iter": 2000, "objective": f_star + t, "excess": t} for t in tols
    ]
