"""Known answers to `tolerance_sweep`. Each cell is graded alone, after the lesson."""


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


# %% wrong: alpha-is-lam
"""Your fits take λ itself as alpha, so they solve the problem for nλ. Convert it to
scikit-learn's convention, as in the previous exercise."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    def row(tol):
        model = Lasso(lam, fit_intercept=False, tol=tol, max_iter=2000)
        seconds, _ = median_time(lambda: model.fit(A, b))
        f = lasso_objective(A, b, lam, model.coef_)
        cost = {"tol": tol, "seconds": seconds, "n_iter": model.n_iter_}
        return cost | {"objective": f, "excess": f - f_star}

    return [row(tol) for tol in tols]


# %% wrong: alpha-is-lam-in-a-loop, like alpha-is-lam
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    rows = []
    for tol in tols:
        start = time.time()
        fit = Lasso(lam, fit_intercept=False, tol=tol, max_iter=2000).fit(A, b)
        row = {"tol": tol, "seconds": time.time() - start, "n_iter": fit.n_iter_}
        f = 0.5 * np.sum((b - A @ fit.coef_) ** 2) + lam * np.abs(fit.coef_).sum()
        rows.append({**row, "objective": f, "excess": f - f_star})
    return rows


# %% wrong: divides-by-columns
"""Your fits divide λ by the number of columns. Check which dimension of A scikit-learn divides
its first term by."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    rows = []
    for tol in tols:
        start = time.time()
        fit = Lasso(lam / A.shape[1], fit_intercept=False, tol=tol, max_iter=2000).fit(A, b)
        row = {"tol": tol, "seconds": time.time() - start, "n_iter": fit.n_iter_}
        f = 0.5 * np.sum((b - A @ fit.coef_) ** 2) + lam * np.abs(fit.coef_).sum()
        rows.append({**row, "objective": f, "excess": f - f_star})
    return rows


# %% wrong: notebook-n
"""Your fits divide λ by 200 whatever the problem. That is the lesson's n: take the number of
rows from the argument A."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    model, table = Lasso(alpha=lam / n, fit_intercept=False, max_iter=2000), []
    for tol in tols:
        seconds, _ = median_time(lambda tol=tol: model.set_params(tol=tol).fit(A, b), 1)
        value = lasso_objective(A, b, lam, model.coef_)
        table.append({"tol": tol, "seconds": seconds, "n_iter": model.n_iter_})
        table[-1].update(objective=value, excess=value - f_star)
    return table


# %% wrong: intercept
"""Your fits have an intercept, which `Lasso` adds unless told otherwise. The course's objective
has none."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    model, table = Lasso(alpha=lam / len(A), max_iter=2000), []
    for tol in tols:
        seconds, _ = median_time(lambda tol=tol: model.set_params(tol=tol).fit(A, b), 1)
        value = lasso_objective(A, b, lam, model.coef_)
        table.append({"tol": tol, "seconds": seconds, "n_iter": model.n_iter_})
        table[-1].update(objective=value, excess=value - f_star)
    return table


# %% wrong: warm-start
"""Each of your fits continues from the previous one, so n_iter counts only the extra iterations.
Every tolerance needs a fit that starts from zero."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    model, table = (
        Lasso(alpha=lam / len(A), fit_intercept=False, max_iter=2000, warm_start=True),
        [],
    )
    for tol in tols:
        seconds, _ = median_time(lambda tol=tol: model.set_params(tol=tol).fit(A, b), 1)
        value = lasso_objective(A, b, lam, model.coef_)
        table.append({"tol": tol, "seconds": seconds, "n_iter": model.n_iter_})
        table[-1].update(objective=value, excess=value - f_star)
    return table


# %% wrong: warm-repeats
"""Your n_iter is that of a fit that starts from an earlier solution at the same tolerance. Every
timed repeat has to start from zero."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    def row(tol):
        model = Lasso(lam / len(b), fit_intercept=False, tol=tol, max_iter=2000, warm_start=True)
        seconds, _ = median_time(lambda: model.fit(A, b))
        f = lasso_objective(A, b, lam, model.coef_)
        cost = {"tol": tol, "seconds": seconds, "n_iter": model.n_iter_}
        return cost | {"objective": f, "excess": f - f_star}

    return [row(tol) for tol in tols]


# %% wrong: tol-not-passed
"""Every row is the same fit, at scikit-learn's default tolerance. Each row's tolerance has to
reach its `Lasso`."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    rows = []
    for tol in tols:
        start = time.time()
        fit = Lasso(lam / A.shape[0], fit_intercept=False, max_iter=2000).fit(A, b)
        row = {"tol": tol, "seconds": time.time() - start, "n_iter": fit.n_iter_}
        f = 0.5 * np.sum((b - A @ fit.coef_) ** 2) + lam * np.abs(fit.coef_).sum()
        rows.append({**row, "objective": f, "excess": f - f_star})
    return rows


# %% wrong: tol-fixed-at-1e-8
"""Every row is the same fit, at tol=1e-8. Each row's tolerance has to reach its `Lasso`."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    def row(tol):
        model = Lasso(lam / len(b), fit_intercept=False, tol=1e-8, max_iter=2000)
        seconds, _ = median_time(lambda: model.fit(A, b))
        f = lasso_objective(A, b, lam, model.coef_)
        cost = {"tol": tol, "seconds": seconds, "n_iter": model.n_iter_}
        return cost | {"objective": f, "excess": f - f_star}

    return [row(tol) for tol in tols]


# %% wrong: default-max-iter
"""Your fits give up after 1000 iterations, scikit-learn's default. The statement allows them
more."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    def row(tol):
        model = Lasso(lam / len(b), fit_intercept=False, tol=tol)
        seconds, _ = median_time(lambda: model.fit(A, b))
        f = lasso_objective(A, b, lam, model.coef_)
        cost = {"tol": tol, "seconds": seconds, "n_iter": model.n_iter_}
        return cost | {"objective": f, "excess": f - f_star}

    return [row(tol) for tol in tols]


# %% wrong: reports-the-cap
"""Your n_iter is always 2000, the number of iterations allowed. Report the number that the
fitted model ran."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    model, table = Lasso(alpha=lam / len(A), fit_intercept=False, max_iter=2000), []
    for tol in tols:
        seconds, _ = median_time(lambda tol=tol: model.set_params(tol=tol).fit(A, b), 1)
        value = lasso_objective(A, b, lam, model.coef_)
        table.append({"tol": tol, "seconds": seconds, "n_iter": model.max_iter})
        table[-1].update(objective=value, excess=value - f_star)
    return table


# %% wrong: one-iteration-more
"""Your n_iter is one more than scikit-learn reports. Its count needs no correction."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    rows = []
    for tol in tols:
        start = time.time()
        fit = Lasso(lam / A.shape[0], fit_intercept=False, tol=tol, max_iter=2000).fit(A, b)
        row = {"tol": tol, "seconds": time.time() - start, "n_iter": fit.n_iter_ + 1}
        f = 0.5 * np.sum((b - A @ fit.coef_) ** 2) + lam * np.abs(fit.coef_).sum()
        rows.append({**row, "objective": f, "excess": f - f_star})
    return rows


# %% wrong: loosest-first
"""Your rows are sorted from the loosest tolerance to the tightest. Keep the order in which
`tols` gives them."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    def row(tol):
        model = Lasso(lam / len(b), fit_intercept=False, tol=tol, max_iter=2000)
        seconds, _ = median_time(lambda: model.fit(A, b))
        f = lasso_objective(A, b, lam, model.coef_)
        cost = {"tol": tol, "seconds": seconds, "n_iter": model.n_iter_}
        return cost | {"objective": f, "excess": f - f_star}

    return [row(tol) for tol in sorted(tols, reverse=True)]


# %% wrong: sorts-in-place, like loosest-first
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    model, table = Lasso(alpha=lam / len(A), fit_intercept=False, max_iter=2000), []
    if isinstance(tols, list):
        tols.sort(reverse=True)
    for tol in tols:
        seconds, _ = median_time(lambda tol=tol: model.set_params(tol=tol).fit(A, b), 1)
        value = lasso_objective(A, b, lam, model.coef_)
        table.append({"tol": tol, "seconds": seconds, "n_iter": model.n_iter_})
        table[-1].update(objective=value, excess=value - f_star)
    return table


# %% wrong: tightest-first
"""Your rows are sorted from the tightest tolerance to the loosest. Keep the order in which
`tols` gives them."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    rows = []
    for tol in sorted(tols):
        start = time.time()
        fit = Lasso(lam / A.shape[0], fit_intercept=False, tol=tol, max_iter=2000).fit(A, b)
        row = {"tol": tol, "seconds": time.time() - start, "n_iter": fit.n_iter_}
        f = 0.5 * np.sum((b - A @ fit.coef_) ** 2) + lam * np.abs(fit.coef_).sum()
        rows.append({**row, "objective": f, "excess": f - f_star})
    return rows


# %% wrong: no-half
"""Your objectives lack the factor ½ in front of the squared error."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    rows = []
    for tol in tols:
        start = time.time()
        fit = Lasso(lam / A.shape[0], fit_intercept=False, tol=tol, max_iter=2000).fit(A, b)
        row = {"tol": tol, "seconds": time.time() - start, "n_iter": fit.n_iter_}
        f = np.sum((b - A @ fit.coef_) ** 2) + lam * np.abs(fit.coef_).sum()
        rows.append({**row, "objective": f, "excess": f - f_star})
    return rows


# %% wrong: scikit-learn-objective
"""Your objectives are n times too small: they are in scikit-learn's convention. Score each fit
in the course's."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    model, table = Lasso(alpha=lam / len(A), fit_intercept=False, max_iter=2000), []
    for tol in tols:
        seconds, _ = median_time(lambda tol=tol: model.set_params(tol=tol).fit(A, b), 1)
        value = lasso_objective(A, b, lam, model.coef_) / len(A)
        table.append({"tol": tol, "seconds": seconds, "n_iter": model.n_iter_})
        table[-1].update(objective=value, excess=value - f_star)
    return table


# %% wrong: scored-at-alpha
"""Your objectives weigh ‖x‖₁ by alpha. Only the fit takes alpha: score it at `lam`."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    def row(tol):
        model = Lasso(lam / len(b), fit_intercept=False, tol=tol, max_iter=2000)
        seconds, _ = median_time(lambda: model.fit(A, b))
        f = lasso_objective(A, b, model.alpha, model.coef_)
        cost = {"tol": tol, "seconds": seconds, "n_iter": model.n_iter_}
        return cost | {"objective": f, "excess": f - f_star}

    return [row(tol) for tol in tols]


# %% wrong: absolute-excess
"""Your excess is the absolute difference from `f_star`. Keep its sign: it is negative when a fit
does better than `f_star`."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    def row(tol):
        model = Lasso(lam / len(b), fit_intercept=False, tol=tol, max_iter=2000)
        seconds, _ = median_time(lambda: model.fit(A, b))
        f = lasso_objective(A, b, lam, model.coef_)
        cost = {"tol": tol, "seconds": seconds, "n_iter": model.n_iter_}
        return cost | {"objective": f, "excess": abs(f - f_star)}

    return [row(tol) for tol in tols]


# %% wrong: clipped-excess
"""Your excess is zero where it should be negative. Report the difference as it is, even when a
fit does better than `f_star`."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    rows = []
    for tol in tols:
        start = time.time()
        fit = Lasso(lam / A.shape[0], fit_intercept=False, tol=tol, max_iter=2000).fit(A, b)
        row = {"tol": tol, "seconds": time.time() - start, "n_iter": fit.n_iter_}
        f = 0.5 * np.sum((b - A @ fit.coef_) ** 2) + lam * np.abs(fit.coef_).sum()
        rows.append({**row, "objective": f, "excess": max(0, f - f_star)})
    return rows


# %% wrong: reversed-excess
"""Your excess has the wrong sign: it is positive when the objective is above `f_star`."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    model, table = Lasso(alpha=lam / len(A), fit_intercept=False, max_iter=2000), []
    for tol in tols:
        seconds, _ = median_time(lambda tol=tol: model.set_params(tol=tol).fit(A, b), 1)
        value = lasso_objective(A, b, lam, model.coef_)
        table.append({"tol": tol, "seconds": seconds, "n_iter": model.n_iter_})
        table[-1].update(objective=value, excess=f_star - value)
    return table


# %% wrong: notebook-f-star
"""Your excess is measured from the optimum of the lesson's problem, whatever `f_star` is passed.
Use the argument."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    def row(tol):
        model = Lasso(lam / len(b), fit_intercept=False, tol=tol, max_iter=2000)
        seconds, _ = median_time(lambda: model.fit(A, b))
        f = lasso_objective(A, b, lam, model.coef_)
        cost = {"tol": tol, "seconds": seconds, "n_iter": model.n_iter_}
        return cost | {"objective": f, "excess": f - 0.360645062843}

    return [row(tol) for tol in tols]


# %% wrong: duality-gap-as-excess
"""Your excess is scikit-learn's duality gap. The excess is another quantity: it compares the
objective with `f_star`."""


def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    rows = []
    for tol in tols:
        start = time.time()
        fit = Lasso(lam / A.shape[0], fit_intercept=False, tol=tol, max_iter=2000).fit(A, b)
        row = {"tol": tol, "seconds": time.time() - start, "n_iter": fit.n_iter_}
        f = 0.5 * np.sum((b - A @ fit.coef_) ** 2) + lam * np.abs(fit.coef_).sum()
        rows.append({**row, "objective": f, "excess": fit.dual_gap_})
    return rows


# %% wrong: ignores-tols
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    rows = []
    for tol in (1e-4, 1e-6, 1e-8):
        start = time.time()
        fit = Lasso(lam / A.shape[0], fit_intercept=False, tol=tol, max_iter=2000).fit(A, b)
        row = {"tol": tol, "seconds": time.time() - start, "n_iter": fit.n_iter_}
        f = 0.5 * np.sum((b - A @ fit.coef_) ** 2) + lam * np.abs(fit.coef_).sum()
        rows.append({**row, "objective": f, "excess": f - f_star})
    return rows


# %% wrong: drops-repeats
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    def row(tol):
        model = Lasso(lam / len(b), fit_intercept=False, tol=tol, max_iter=2000)
        seconds, _ = median_time(lambda: model.fit(A, b))
        f = lasso_objective(A, b, lam, model.coef_)
        cost = {"tol": tol, "seconds": seconds, "n_iter": model.n_iter_}
        return cost | {"objective": f, "excess": f - f_star}

    return [row(tol) for tol in dict.fromkeys(tols)]


# %% wrong: other-default-tols
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-9)):
    model, table = Lasso(alpha=lam / len(A), fit_intercept=False, max_iter=2000), []
    for tol in tols:
        seconds, _ = median_time(lambda tol=tol: model.set_params(tol=tol).fit(A, b), 1)
        value = lasso_objective(A, b, lam, model.coef_)
        table.append({"tol": tol, "seconds": seconds, "n_iter": model.n_iter_})
        table[-1].update(objective=value, excess=value - f_star)
    return table


# %% wrong: tol-floored
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    rows = []
    for tol in tols:
        start = time.time()
        fit = Lasso(lam / A.shape[0], fit_intercept=False, tol=max(tol, 1e-8), max_iter=2000).fit(
            A, b
        )
        row = {"tol": tol, "seconds": time.time() - start, "n_iter": fit.n_iter_}
        f = 0.5 * np.sum((b - A @ fit.coef_) ** 2) + lam * np.abs(fit.coef_).sum()
        rows.append({**row, "objective": f, "excess": f - f_star})
    return rows


# %% wrong: larger-cap
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    model, table = Lasso(alpha=lam / len(A), fit_intercept=False, max_iter=10_000), []
    for tol in tols:
        seconds, _ = median_time(lambda tol=tol: model.set_params(tol=tol).fit(A, b), 1)
        value = lasso_objective(A, b, lam, model.coef_)
        table.append({"tol": tol, "seconds": seconds, "n_iter": model.n_iter_})
        table[-1].update(objective=value, excess=value - f_star)
    return table


# %% wrong: negative-seconds
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    rows = []
    for tol in tols:
        start = time.time()
        fit = Lasso(lam / A.shape[0], fit_intercept=False, tol=tol, max_iter=2000).fit(A, b)
        row = {"tol": tol, "seconds": start - time.time(), "n_iter": fit.n_iter_}
        f = 0.5 * np.sum((b - A @ fit.coef_) ** 2) + lam * np.abs(fit.coef_).sum()
        rows.append({**row, "objective": f, "excess": f - f_star})
    return rows


# %% wrong: whole-seconds
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    def row(tol):
        model = Lasso(lam / len(b), fit_intercept=False, tol=tol, max_iter=2000)
        seconds, _ = median_time(lambda: model.fit(A, b))
        f = lasso_objective(A, b, lam, model.coef_)
        cost = {"tol": tol, "seconds": int(seconds), "n_iter": model.n_iter_}
        return cost | {"objective": f, "excess": f - f_star}

    return [row(tol) for tol in tols]


# %% wrong: constant-seconds
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    def row(tol):
        model = Lasso(lam / len(b), fit_intercept=False, tol=tol, max_iter=2000)
        seconds, _ = 0.01, model.fit(A, b)
        f = lasso_objective(A, b, lam, model.coef_)
        cost = {"tol": tol, "seconds": seconds, "n_iter": model.n_iter_}
        return cost | {"objective": f, "excess": f - f_star}

    return [row(tol) for tol in tols]


# %% wrong: empties-the-list
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    rows = []
    for tol in tols:
        start = time.time()
        fit = Lasso(lam / A.shape[0], fit_intercept=False, tol=tol, max_iter=2000).fit(A, b)
        row = {"tol": tol, "seconds": time.time() - start, "n_iter": fit.n_iter_}
        f = 0.5 * np.sum((b - A @ fit.coef_) ** 2) + lam * np.abs(fit.coef_).sum()
        rows.append({**row, "objective": f, "excess": f - f_star})
    if isinstance(tols, list):
        tols.clear()
    return rows


# %% wrong: made-up-figures
def tolerance_sweep(A, b, lam, f_star, tols=(1e-4, 1e-6, 1e-8)):
    return [
        {"tol": t, "seconds": t, "n_iter": 2000, "objective": f_star + t, "excess": t} for t in tols
    ]
