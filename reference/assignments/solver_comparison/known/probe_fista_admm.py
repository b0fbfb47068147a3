"""Known answers to `probe_fista_admm`. Each cell is graded alone, after the lesson."""

KEEPS = 0.5
CONSTANT_KEEPS = 0.1


# %% right: median-of-three
def probe_fista_admm(p_list=(500, 2000), n=200, k=30, noise_level=0.01, seed=0):
    rng = np.random.default_rng(seed)

    def row(p):
        A, b, lam, _ = make_lasso_problem(rng, n, p, k, noise_level)
        t1, first = median_time(lambda: fista(A, b, lam))
        t2, second = median_time(lambda: admm(A, b, lam))
        counts = {"fista_iter": first.n_iter, "admm_iter": second.n_iter}
        return {"p": p, "fista_seconds": t1, "admm_seconds": t2, **counts}

    return [row(p) for p in p_list]


# %% right: loop-over-the-solvers
def probe_fista_admm(p_list=(500, 2000), n=200, k=30, noise_level=0.01, seed=0):
    rng, rows = np.random.default_rng(seed), []
    for p in p_list:
        A, b, lam, _ = make_lasso_problem(rng, n=n, p=p, k=k, noise_level=noise_level)
        rows.append({"p": p})
        for name, solve in [("fista", fista), ("admm", admm)]:
            start = time.time()
            rows[-1][name + "_iter"] = solve(A, b, lam).n_iter
            rows[-1][name + "_seconds"] = time.time() - start
    return rows


# %% right: three-clock-readings
def probe_fista_admm(p_list=(500, 2000), n=200, k=30, noise_level=0.01, seed=0):
    rng, table = np.random.default_rng(seed), []
    for size in p_list:
        problem = make_lasso_problem(rng, n, size, k, noise_level)[:3]
        t0, (_, i, _), t1 = time.perf_counter(), fista(*problem), time.perf_counter()
        (_, j, _), t2 = admm(*problem), time.perf_counter()
        times = {"fista_seconds": t1 - t0, "admm_seconds": t2 - t1}
        table.append(dict(times, p=size, fista_iter=i, admm_iter=j))
    return table


# %% right: own-generator
def probe_fista_admm(p_list=(500, 2000), n=200, k=30, noise_level=0.01, seed=0):
    generator, out = np.random.Generator(np.random.PCG64(seed)), []
    for p in p_list:
        A, truth = generator.normal(size=(n, p)) * n**-0.5, np.zeros(p)
        where = generator.choice(p, k, replace=False)
        truth[where] = generator.normal(size=k)
        b = A.dot(truth) + generator.normal(0, noise_level, n)
        lam, row = 5 * noise_level * (2 * np.log(p) / n) ** 0.5, {"p": p}
        for solver in (admm, fista):
            start = time.process_time()
            row[f"{solver.__name__}_iter"] = len(solver(A, b, lam).history)
            row[f"{solver.__name__}_seconds"] = time.process_time() - start
        out.append(row)
    return out


# %% right: problems-first-as-numpy-scalars
from functools import partial


def probe_fista_admm(p_list=(500, 2000), n=200, k=30, noise_level=0.01, seed=0):
    draw = partial(make_lasso_problem, np.random.default_rng(seed), n, k=k, noise_level=noise_level)
    problems = [draw(p) for p in np.array(p_list)]
    rows = tuple({"p": np.int64(problem.A.shape[1])} for problem in problems)
    for name, solver in {"admm": admm, "fista": fista}.items():
        for row, (A, b, lam, _) in zip(rows, problems, strict=True):
            seconds, result = median_time(partial(solver, A, b, lam), repeats=1)
            row |= {name + "_seconds": np.float32(seconds), name + "_iter": np.float64(result[1])}
    return rows


# %% right: defaults-spelled-out
from collections import OrderedDict


def timed(solver, problem, **options):
    start = time.perf_counter_ns()
    result = solver(problem.A, problem.b, problem.lam, **options)
    return (time.perf_counter_ns() - start) * 1e-9, result.n_iter


def probe_fista_admm(p_list=(500, 2000), n=200, k=30, noise_level=0.01, seed=0):
    stream, rows = np.random.default_rng(seed=seed), []
    for p in list(p_list):
        problem, row = make_lasso_problem(stream, n, p, k, noise_level), OrderedDict(p=p)
        row["fista_seconds"], row["fista_iter"] = timed(fista, problem, max_iter=2000, tol=1e-8)
        row["admm_seconds"], row["admm_iter"] = timed(admm, problem, rho=1.0, max_iter=500)
        rows.append(row)
    return rows


# %% right: prints-rounds-the-time-and-adds-keys
def probe_fista_admm(p_list=(500, 2000), n=200, k=30, noise_level=0.01, seed=0):
    def rows(rng):
        for p in p_list:
            A, b, lam, x_true = make_lasso_problem(rng, n, p, k, noise_level)
            row = {"p": p, "n": n, "x_true": x_true}
            for name, solver in (("fista", fista), ("admm", admm)):
                start = time.monotonic()
                row[name] = solver(A, b, lam)
                row[f"{name}_seconds"] = round(time.monotonic() - start, 4)
                row[f"{name}_iter"] = row[name].n_iter
            print(p, row["fista_iter"], row["admm_iter"])
            yield row

    return list(rows(np.random.default_rng(seed)))


# %% wrong: generator-restarted, from loop-over-the-solvers
"""Your generator starts again from the seed for every size, so only the first problem is the
expected one. One generator serves all the sizes in turn."""
# make_lasso_problem(rng => make_lasso_problem(np.random.default_rng(seed)

# %% wrong: generator-inside-the-loop, from three-clock-readings, like generator-restarted
# make_lasso_problem(rng => make_lasso_problem(np.random.default_rng(seed)

# %% wrong: one-seed-a-size, from three-clock-readings
"""Each size has a generator of its own, seeded with the next integer. One generator serves all
the sizes in turn."""
# make_lasso_problem(rng => make_lasso_problem(np.random.default_rng(seed + len(table))

# %% wrong: seed-always-0, from loop-over-the-solvers
"""Your problems are drawn with seed 0, whatever `seed` is passed. Use the argument."""
# np.random.default_rng(seed) => np.random.default_rng(0)

# %% wrong: seed-always-42, from three-clock-readings
"""Your problems are drawn with the lesson's seed, 42, whatever `seed` is passed. Use the
argument."""
# np.random.default_rng(seed) => np.random.default_rng(42)

# %% wrong: default-seed-42, from three-clock-readings: seed=0 => seed=42
"""When `seed` is left out, your problems are drawn with seed 42. Compare your default with the
statement's, and check that 0 is treated as a seed."""

# %% wrong: zero-is-no-seed, from loop-over-the-solvers, like default-seed-42
# np.random.default_rng(seed) => np.random.default_rng(seed or 42)

# %% wrong: ignores-n, from loop-over-the-solvers: n=n, p=p => p=p
"""Your problems have 200 rows, whatever `n` is passed. Hand it on to `make_lasso_problem`."""

# %% wrong: ignores-k, from loop-over-the-solvers
"""Your problems have 30 true non-zeros, whatever `k` is passed. Hand it on to
`make_lasso_problem`."""
# k=k, noise_level=noise_level => noise_level=noise_level

# %% wrong: ignores-noise-level, from three-clock-readings: k, noise_level => k
"""Your problems have a noise level of 0.01, whatever `noise_level` is passed. Hand it on to
`make_lasso_problem`."""

# %% wrong: n-and-p-swapped, from three-clock-readings: n, size => size, n
"""Your problems have p rows and n columns. Check the order of the arguments of
`make_lasso_problem`."""

# %% wrong: one-problem-a-solver, from three-clock-readings
"""Your two solvers run on different problems, drawn one after the other. A fair comparison draws
one problem for each size and gives it to both."""
# admm(*problem) => admm(*make_lasso_problem(rng, n, size, k, noise_level)[:3])

# %% wrong: draws-while-timing, from median-of-three
"""Each timed repeat draws a new problem, so your solvers run on different data. Draw one problem
for each size, before you start timing."""
# A, b, lam, _ = make => draw = lambda: make
# fista(A, b, lam) => fista(*draw()[:3])
# admm(A, b, lam) => admm(*draw()[:3])

# %% wrong: counts-swapped, from three-clock-readings
"""Your FISTA and ADMM counts are each under the other solver's key."""
# fista_iter=i, admm_iter=j => fista_iter=j, admm_iter=i

# %% wrong: solvers-swapped, from loop-over-the-solvers, like counts-swapped
# ("fista", fista), ("admm", admm) => ("fista", admm), ("admm", fista)

# %% wrong: fista-count-twice, from three-clock-readings: admm_iter=j => admm_iter=i
"""Your "admm_iter" repeats the count of FISTA. Take it from the result of `admm`."""

# %% wrong: lam-divided-by-n, from loop-over-the-solvers
"""Your solvers are given λ/n. That conversion is for scikit-learn alone: `fista` and `admm` use
the course's convention."""
# solve(A, b, lam).n_iter => solve(A, b, lam / n).n_iter

# %% wrong: notebook-lam, from loop-over-the-solvers: A, b, lam, _ => A, b, _, _
"""Your solvers are given the λ of the lesson's problem. Each problem that you draw comes with
its own."""

# %% wrong: one-iteration-fewer, from loop-over-the-solvers
"""Your counts are one short. A solver's history has one entry for each iteration, and none for
the starting point."""
# solve(A, b, lam).n_iter => len(solve(A, b, lam).history) - 1

# %% wrong: sizes-sorted, from three-clock-readings: in p_list => in sorted(p_list)
"""You go through the sizes in increasing order, which also changes the problem that each one
draws. Keep the order of `p_list`."""

# %% wrong: fista-tol-1e-6, from three-clock-readings: fista(*problem) => fista(*problem, tol=1e-6)
"""Your FISTA counts are those for tol=1e-6. Run `fista` with its own defaults."""

# %% wrong: reports-the-caps, keeps 0, at most 0.1
"""Your "fista_iter" is always 2000 and your "admm_iter" always 500, the numbers of iterations
allowed. Report the numbers that the solvers ran."""


def probe_fista_admm(p_list=(500, 2000), n=200, k=30, noise_level=0.01, seed=0):
    row = {"fista_seconds": 0.5, "fista_iter": 2000, "admm_seconds": 0.1, "admm_iter": 500}
    return [{"p": p, **row} for p in p_list]


# %% wrong: passes-only-p, from loop-over-the-solvers: n=n, p=p, k=k, noise_level=noise_level => p=p
"""Your problems have the default n, k and noise level, whatever is passed. Hand them on to
`make_lasso_problem`."""

# %% wrong: larger-fista-cap, from three-clock-readings
# fista(*problem) => fista(*problem, max_iter=5000)

# %% wrong: larger-admm-cap, from three-clock-readings
# admm(*problem) => admm(*problem, max_iter=2000)

# %% wrong: other-rho, from three-clock-readings: admm(*problem) => admm(*problem, rho=0.9)
# %% wrong: other-default-sizes, from loop-over-the-solvers: 500, 2000 => 500, 2000, 4000
# %% wrong: other-default-n, from three-clock-readings: n=200 => n=100
# %% wrong: other-default-k, from three-clock-readings: k=30 => k=20

# %% wrong: other-default-noise-level, from loop-over-the-solvers
# noise_level=0.01 => noise_level=0.02

# %% wrong: drops-repeats, from three-clock-readings
"""You give one row for a size that appears twice. Each entry of `p_list` gets its row."""
# size in p_list => size in dict.fromkeys(p_list)

# %% wrong: reports-n-as-p, from loop-over-the-solvers: {"p": p} => {"p": len(A)}

# %% wrong: one-clock-for-both, from three-clock-readings
# t1 - t0, "admm_seconds": t2 - t1 => t2 - t0, "admm_seconds": t2 - t0

# %% wrong: negative-seconds, from three-clock-readings: t2 - t1 => t1 - t2

# %% wrong: empties-the-list, from loop-over-the-solvers
# return rows => return (isinstance(p_list, list) and p_list.clear()) or rows
