"""Known right and wrong answers to warm_start_epochs, one notebook cell each."""

KEEPS = 0.5
CONSTANT_KEEPS = 0.1


# %% right: one-loop
def warm_start_epochs(A, b, alphas):
    x, warm, cold = None, 0, 0
    for alpha in sorted(alphas, reverse=True):
        x, epochs, _ = lasso_cd(A, b, len(b) * alpha, x0=x, max_iter=500)
        warm += epochs
        cold += lasso_cd(A, b, len(b) * alpha, max_iter=500).n_iter
    return {"warm": warm, "cold": cold}


# %% right: reuses-the-first-fit
def warm_start_epochs(A, b, alphas):
    lams = A.shape[0] * np.sort(alphas)[::-1]
    cold = [lasso_cd(A, b, lam, max_iter=500) for lam in lams]
    warm = cold[:1]
    for lam in lams[1:]:
        warm.append(lasso_cd(A, b, lam, warm[-1].x, max_iter=500))
    return {"warm": sum(fit.n_iter for fit in warm), "cold": sum(fit.n_iter for fit in cold)}


# %% right: two-passes
def warm_start_epochs(A, b, alphas):
    totals = {}
    for mode in ("warm", "cold"):
        start, totals[mode] = np.zeros(A.shape[1]), 0
        for alpha in -np.sort(-np.asarray(alphas)):
            fit = lasso_cd(A, b, alpha * A.shape[0], start, 500)
            totals[mode] += len(fit.history)
            if mode == "warm":
                start = fit.x
    return totals


# %% right: recursive
def walk(A, b, lams, x0, keep):
    if not lams:
        return 0
    fit = lasso_cd(A, b, lams[-1], x0=x0, max_iter=500)
    return fit.n_iter + walk(A, b, lams[:-1], fit.x if keep else None, keep)


def warm_start_epochs(A, b, alphas):
    lams = sorted(alpha * len(A) for alpha in alphas)
    return {"cold": walk(A, b, lams, None, False), "warm": walk(A, b, lams, None, True)}


# %% right: counter-with-extras
from collections import Counter


def warm_start_epochs(A, b, alphas):
    totals, x = Counter(), None
    for i in np.argsort(alphas)[::-1]:
        fits = [lasso_cd(A, b, alphas[i] * b.size, x0, 500, 1e-6) for x0 in (x, None)]
        totals.update(warm=fits[0].n_iter, cold=fits[1].n_iter, fits=2)
        x = fits[0].x
        print(alphas[i], totals)
    return totals


# %% right: numpy-integers
def warm_start_epochs(A, b, alphas):
    epochs, x, left = [], None, list(alphas)
    while left:
        lam = len(b) * left.pop(int(np.argmax(left)))
        x, warm, _ = lasso_cd(A, b, lam, x, max_iter=500)
        epochs.append((warm, lasso_cd(A, b, lam, max_iter=500)[1]))
    return dict(zip(("warm", "cold"), np.sum(epochs, axis=0), strict=True))


# %% right: plain-loops
def descend(A, b, lam, x):
    r, old = b - A @ x, np.inf
    for epoch in range(1, 501):
        for j in range(len(x)):
            size = sum(a * a for a in A[:, j])
            rho = sum(A[i, j] * r[i] for i in range(len(b))) + size * x[j]
            new = soft_threshold(rho, lam) / size
            r, x[j] = r - (new - x[j]) * A[:, j], new
        f = lasso_objective(A, b, lam, x)
        if abs(f - old) <= 1e-6 * (1 + abs(f)):
            return epoch
        old = f
    return 500


def warm_start_epochs(A, b, alphas):
    lams, x = [len(b) * alpha for alpha in sorted(alphas, reverse=True)], np.zeros(A.shape[1])
    return {
        "warm": sum(descend(A, b, lam, x) for lam in lams),
        "cold": sum(descend(A, b, lam, np.zeros(len(x))) for lam in lams),
    }


# %% right: plots-the-counts, from reuses-the-first-fit
import matplotlib.pyplot as plt  # noqa: F401
# warm[-1].x, max_iter=500)) => <old>
# +     if len(lams) > 4:
# +         plt.plot(lams, [fit.n_iter for fit in warm])
# +         plt.show()

# %% wrong: alphas-as-lambdas, from reuses-the-first-fit: A.shape[0] * =>
"""Your totals are those for λ = α. The alphas are in scikit-learn's units, whose loss is divided
by n, while lasso_cd takes the course's λ."""

# %% wrong: unconverted-in-two-passes, from two-passes, like alphas-as-lambdas
# alpha * A.shape[0] => alpha

# %% wrong: divides-by-n, from reuses-the-first-fit
"""Your totals are those for λ = α/n, so the conversion goes the wrong way. Compare scikit-learn's
objective with the course's."""
# A.shape[0] * np.sort(alphas)[::-1] => np.sort(alphas)[::-1] / A.shape[0]

# %% wrong: multiplies-by-p, from two-passes: A.shape[0] => A.shape[1]
"""Your totals are those for λ = pα, with the number of columns. scikit-learn divides its loss by
the number of rows."""

# %% wrong: global-size, from reuses-the-first-fit: A.shape[0] => n
"""Your totals are those for λ = 200α, whatever the size of A. 200 is the n of the lesson's
problem: take n from the A that you are given."""

# %% wrong: unsorted: sorted(alphas, reverse=True) => alphas
"""Your warm starts follow the alphas in the order given. They can come in any order, and the walk
goes from the largest to the smallest."""

# %% wrong: increasing, from reuses-the-first-fit: np.sort(alphas)[::-1] => np.sort(alphas)
"""Your warm starts go from the smallest α to the largest. The walk goes the other way, from the
sparsest solution."""

# %% wrong: increasing-in-one-loop, like increasing: alphas, reverse=True => alphas

# %% wrong: reversed: sorted(alphas, reverse=True) => alphas[::-1]
"""Your warm starts follow the alphas in reverse, which is decreasing only if they came in
increasing order. They can come in any order."""

# %% wrong: never-warm, keeps 0.25: x0=x, =>
"""Your warm total is the cold one, as if every fit started at zero. Check that each solution
reaches the next fit as x0."""

# %% wrong: start-never-updated, from two-passes, like never-warm: start = fit.x => pass

# %% wrong: never-cold, from two-passes, keeps 0.25: mode == "warm" => True
"""Your cold total is the warm one, as if those fits too started from the previous solution. Check
what they receive as x0."""

# %% wrong: swapped: "warm": warm, "cold": cold => "warm": cold, "cold": warm
"""Each of your totals is under the other's key."""

# %% wrong: starts-from-cold-solutions, from reuses-the-first-fit
"""Your warm fits start from the solutions of the cold fits, which are close to the warm ones but
not the same. Keep the two walks apart."""
# warm[-1].x => cold[len(warm) - 1].x

# %% wrong: starts-from-the-first-solution, from reuses-the-first-fit: warm[-1].x => warm[0].x
"""All your warm fits start from the solution for the largest α. The starting point has to move
along the path."""

# %% wrong: first-warm-fit-left-out, from reuses-the-first-fit: fit in warm => fit in warm[1:]
"""Your warm total leaves out the first fit. It starts at zero, but its epochs count in both
totals."""

# %% wrong: last-fit-only, from one-loop
"""Your counts are those of the last fit alone. The statement asks for the totals over the whole
grid."""
# warm += epochs => warm = epochs
# cold += => cold =

# %% wrong: one-short-each, from two-passes: len(fit.history) => <old> - 1
"""You count one epoch too few for each fit. n_iter already is the number of epochs that were
run."""

# %% wrong: one-over-each, from two-passes: len(fit.history) => <old> + 1
"""You count one epoch too many for each fit. n_iter already is the number of epochs that were
run."""

# %% wrong: default-cap, from two-passes: start, 500 => start
"""A fit that needs more than 500 epochs runs on. Check the max_iter that each call of lasso_cd
receives."""

# %% wrong: drops-repeats, from reuses-the-first-fit
"""Your totals leave out a repeated α. Every value of the grid gets its fit, so sort the alphas
without merging them."""
# np.sort(alphas)[::-1] => np.unique(alphas)[::-1]

# %% wrong: cold-fits-uncapped, from reuses-the-first-fit, like default-cap
# lam, max_iter=500 => lam

# %% wrong: gives-up-at-the-cap, from two-passes
# totals[mode] += len(fit.history) => <old>
# +             if fit.n_iter == 500:
# +                 break

# %% wrong: lower-cap, from two-passes: start, 500 => start, 499

# %% wrong: tighter-tolerance, from two-passes: start, 500 => start, 500, 1e-8
"""Your totals are those for tol=1e-8. Leave lasso_cd's tolerance at its default."""

# %% wrong: skips-null-solutions, from reuses-the-first-fit
"""Your totals leave out a penalty whose solution is zero. That fit takes epochs like any other."""
# np.sort(alphas)[::-1] => np.sort([a for a in alphas if len(b) * a <= abs(A.T @ b).max()])[::-1]

# %% wrong: multiplies-by-2n, from two-passes: alpha * A.shape[0] => 2 * <old>
"""Your totals are those for λ = 2nα. Both objectives have the factor ½, so they differ by n
alone."""

# %% wrong: converts-for-warm-fits-only: len(b) * alpha, max_iter => alpha, max_iter
"""Your cold total is the one for λ = α. Both walks need the penalty in the course's units."""

# %% wrong: rounds-the-alphas, from reuses-the-first-fit
# np.sort(alphas)[::-1] => np.sort(np.round(alphas, 6))[::-1]

# %% wrong: sorts-in-place: sorted(alphas, reverse=True) => alphas.sort() or alphas[::-1]
# %% wrong: returns-a-pair: {"warm": warm, "cold": cold} => warm, cold
# %% wrong: figures-of-the-lesson, at most 0.1: return {"warm": 121, "cold": 3250}
