"""Known right and wrong answers to elastic_net_cd, one notebook cell each."""

KEEPS = 0.5
CONSTANT_KEEPS = 0.1


# %% right: recomputes-the-residual
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = soft_threshold(a @ (b - A @ x + a * x[j]), lam1) / (a @ a + lam2)
    return x


# %% right: running-residual
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    for _ in range(max_iter):
        for j in range(len(w)):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = np.sign(rho) * max(abs(rho) - lam1, 0) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
    return w


# %% right: plain-loops
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    n, p = A.shape
    x, r = [0.0] * p, list(b)
    for _ in range(max_iter):
        for j in range(p):
            rho = sum(A[i][j] * (r[i] + A[i][j] * x[j]) for i in range(n))
            size = sum(A[i][j] ** 2 for i in range(n)) + lam2
            new = (max(rho - lam1, 0) + min(rho + lam1, 0)) / size
            for i in range(n):
                r[i] -= A[i][j] * (new - x[j])
            x[j] = new
    return x


# %% right: gram-form, from recomputes-the-residual
# x = np. => G, c, x = A.T @ A + lam2 * np.eye(A.shape[1]), A.T @ b, np.
# j, a in enumerate(A.T) => j in range(len(x))
# - x[j] = soft_threshold(a @ (b - A @ x + a * x[j]), lam1) / (a @ a + lam2)
# + x[j] = soft_threshold(x[j] + (c[j] - G[j] @ x) / G[j, j], lam1 / G[j, j])
# return x => return tuple(x)

# %% right: earliest-stop, from recomputes-the-residual
# x = np.zeros(A.shape[1]) => x, old = np.zeros(A.shape[1]), np.inf
# -             x[j] = soft_threshold(a @ (b - A @ x + a * x[j]), lam1) / (a @ a + lam2)
# +             x[j] = 0
# +             x[j] = soft_threshold(a @ (b - A @ x), lam1) / (a @ a + lam2)
# +         f = lasso_objective(A, b, lam1, x) + lam2 / 2 * x @ x
# +         if abs(old - f) <= 1e-6 * (1 + abs(f)):
# +             break
# +         old = f

# %% right: stops-when-x-settles, from running-residual
# for _ in range(max_iter): => <old>
# +         before = w.copy()
# r -= A[:, j] * w[j] => <old>
# +         if np.abs(w - before).max() < 1e-8:
# +             break


# %% right: lasso-on-stacked-data
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    p = A.shape[1]
    stacked = np.vstack([A, np.sqrt(lam2) * np.eye(p)])
    return lasso_cd(stacked, np.r_[b, np.zeros(p)], lam1, max_iter=max_iter).x


# %% right: prints-and-guards, from earliest-stop
# np.zeros(A.shape[1]), np.inf => np.zeros(A.shape[1]), b @ b / 2
# a + lam2 => a + lam2 + 1e-12
# f = lasso_objective(A, b, lam1, x) + lam2 / 2 * x @ x => <old>
# +         print(f"objective {f:.6f}")
# return x => return x.tolist()

# %% right: normalises-a-copy
from scipy.linalg import norm


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    scale = norm(A, axis=0)
    U, u = A / scale, np.zeros(len(scale))
    for _ in range(max_iter):
        for j, s in enumerate(scale):
            u[j] = soft_threshold(u[j] + U[:, j] @ (b - U @ u), lam1 / s) / (1 + lam2 / s**2)
    return u / scale


# %% wrong: ridge-doubled: + lam2 => + 2 * lam2
"""Your steps are those for twice the ridge penalty. Differentiate (λ₂/2)‖x‖² again, and look at
your denominator."""

# %% wrong: doubled-in-stacked-data, from lasso-on-stacked-data, like ridge-doubled
# np.sqrt(lam2) => np.sqrt(2 * lam2)

# %% wrong: ridge-halved, from running-residual: norms[j] + lam2 => norms[j] + lam2 / 2
"""Your steps are those for half the ridge penalty. The ½ of (λ₂/2)‖x‖² does not survive
differentiation."""

# %% wrong: ridge-ignored, keeps 0.25: return lasso_cd(A, b, lam1, max_iter=max_iter).x
"""Your steps are those of the plain Lasso: lam2 has no effect on them. Redo the minimisation along
one coordinate with the ridge term in it."""

# %% wrong: ridge-only-in-the-stop, from earliest-stop, like ridge-ignored: a @ a + lam2 => a @ a

# %% wrong: ridge-squared, from lasso-on-stacked-data: np.sqrt(lam2) => lam2
"""Your steps are those for a ridge weight of λ₂², not λ₂. If you stack rows under A, remember that
the loss squares them."""

# %% wrong: ridge-as-a-factor, from running-residual: (norms[j] + lam2) => norms[j] / (1 + lam2)
"""You divide the Lasso's update by 1 + λ₂, which is right only for columns of norm 1. Redo the
minimisation along one coordinate for a column of any norm."""

# %% wrong: unit-denominator: a @ a + lam2 => 1 + lam2
"""Your denominator is 1 + λ₂, which is right only for columns of norm 1. Redo the minimisation
along one coordinate for a column of any norm."""

# %% wrong: unsquared-norms, from running-residual: (A**2).sum(axis=0) => np.linalg.norm(A, axis=0)
"""Your denominator holds the column's norm without its square. Differentiate the loss twice along
one coordinate."""

# %% wrong: ridge-counted-twice, from running-residual: A[:, j] @ r => A[:, j] @ r - lam2 * w[j]
"""The ridge term acts twice in your update: in the denominator, and again in what you threshold.
Write the optimality condition along one coordinate."""

# %% wrong: unscaled-threshold: , lam1) / (a @ a + lam2) => / (a @ a + lam2), lam1)
"""You divide first and then threshold at λ₁. Dividing changes the units, so the threshold would
have to change too."""

# %% wrong: threshold-halved, from running-residual: - lam1 => - lam1 / 2
"""Your steps threshold at λ₁/2, which suits a loss without the ½. Compare your objective with the
statement's."""

# %% wrong: library-units: lam1) / (a @ a + lam2) => len(b) * lam1) / (a @ a + len(b) * lam2)
"""Your steps are those for both penalties multiplied by n, as in scikit-learn, where the loss is a
mean. The statement's loss is not divided by n."""

# %% wrong: penalties-swapped: lam1) / (a @ a + lam2) => lam2) / (a @ a + lam1)
"""Your steps are those for lam1 and lam2 exchanged. λ₁ weights the ℓ₁ norm, and λ₂ the squared
norm."""

# %% wrong: full-residual: b - A @ x + a * x[j] => b - A @ x
"""You threshold the correlation with the full residual, which still holds coordinate j's own
contribution. Look again at the partial residual in the lesson."""

# %% wrong: stale-residual: b - A @ x => (r := b - A @ x if j == 0 else r)
"""Your steps use the residual from the start of the epoch, which makes this a Jacobi method. Each
step has to see the ones before it."""

# %% wrong: hard-threshold, from running-residual
"""Your threshold is hard: what exceeds λ₁ passes without shrinking. The ℓ₁ norm calls for the soft
threshold."""
# np.sign(rho) * max(abs(rho) - lam1, 0) => rho * (abs(rho) > lam1)

# %% wrong: positive-part, from running-residual
"""Your coefficients are never negative: you solve the problem under the constraint x ≥ 0. The soft
threshold has a branch on each side of zero."""
# np.sign(rho) * max(abs(rho) - lam1, 0) => max(rho - lam1, 0)

# %% wrong: backwards, from running-residual: range(len(w)) => reversed(range(len(w)))
"""Your steps visit the coordinates from last to first. The statement asks for j = 0, …, p − 1."""

# %% wrong: one-epoch-short: range(max_iter) => range(1, max_iter)
"""You run one epoch fewer than max_iter. Check the bounds of the outer loop."""

# %% wrong: one-epoch-over, from lasso-on-stacked-data: max_iter=max_iter => <old> + 1
"""You run one epoch more than max_iter. Check the bounds of the outer loop."""

# %% wrong: proximal-gradient, from recomputes-the-residual, keeps 0.25
"""Your iterates are those of ISTA, which moves all coordinates at once. The exercise asks for an
exact minimisation along one coordinate at a time."""
# x = np.zeros(A.shape[1]) => x, L = np.zeros(A.shape[1]), np.linalg.norm(A, 2) ** 2 + lam2
# -         for j, a in enumerate(A.T):
# -             x[j] = soft_threshold(a @ (b - A @ x + a * x[j]), lam1) / (a @ a + lam2)
# +         x = soft_threshold(x - (A.T @ (A @ x - b) + lam2 * x) / L, lam1 / L)

# %% wrong: rescales-the-result, from running-residual: return w => return (1 + lam2) * w
"""Your result is the right one multiplied by 1 + λ₂, as in Zou and Hastie's corrected estimator.
The statement asks for the minimiser itself."""

# %% wrong: random-order, from running-residual
# w, r, norms = => rng, w, r, norms = np.random.default_rng(0),
# range(len(w)) => rng.permutation(len(w))

# %% wrong: frozen-support, from running-residual
"""Your first epochs are right, but later ones are not those of the method. Every epoch visits every
coordinate, even one that has been zero for long."""
# _ in range(max_iter) => epoch in range(max_iter)
# range(len(w)) => range(len(w)) if epoch < 5 else np.flatnonzero(w)

# %% wrong: drops-tiny-coefficients, from earliest-stop
"""Your first epochs are right on an ordinary problem, but not where one coefficient is tiny and
another is large. Remove any rounding, cut-off or clipping."""
# return x => return np.where(abs(x) > 1e-6, x, 0)

# %% wrong: ignores-the-budget, from lasso-on-stacked-data: max_iter=max_iter => max_iter=500

# %% wrong: caps-the-budget, from lasso-on-stacked-data
"""When max_iter is above its default, your run still ends at the default. Use the argument."""
# max_iter=max_iter => max_iter=min(max_iter, 500)

# %% wrong: larger-default, from lasso-on-stacked-data: max_iter=500 => max_iter=2000
"""When max_iter is left out, you do not run the default number of epochs. Keep the stub's
default."""

# %% wrong: loose-stop, from lasso-on-stacked-data: max_iter=max_iter => <old>, tol=1e-5
"""Your run can end before the stopping rule holds. The rule compares |F − previous F| with 1e-6·(1
+ |F|), where F is this exercise's whole objective, with every penalty."""

# %% wrong: normalised-and-never-rescaled, from recomputes-the-residual
"""Your result is the one for columns scaled to norm 1, which is another problem: the penalties then
weigh each coefficient differently. Work with A as it is given."""
# x = np.zeros => A, x = A / np.linalg.norm(A, axis=0), np.zeros

# %% wrong: normalised-and-rescaled, from normalises-a-copy
"""You scale the columns to norm 1 and scale x back, but leave the penalties as they are, which
solves another problem. Work with A as it is given."""
# lam1 / s) / (1 + lam2 / s**2) => lam1) / (1 + lam2)

# %% wrong: unit-column-in-the-correlation: a @ (b - A @ x + a * x[j]) => a @ (b - A @ x) + x[j]
"""You threshold aⱼᵀr + xⱼ, which is right only for columns of norm 1. The partial residual gives
aⱼᵀr + ‖aⱼ‖²xⱼ."""

# %% wrong: unit-columns-throughout, from unit-column-in-the-correlation: a @ a + lam2 => 1 + lam2
"""Your update is the one for columns of norm 1. ‖aⱼ‖² belongs both in what you threshold and in the
denominator."""

# %% wrong: ridge-in-the-numerator: , lam1) / (a @ a + lam2) => - lam2 * x[j], lam1) / (a @ a)
"""You subtract λ₂xⱼ, at the old xⱼ, from what you threshold. In the exact minimiser the ridge term
is in the denominator."""

# %% wrong: ridge-in-the-correlation: , lam1) / => + lam2 * x[j], lam1) /
"""You threshold aⱼᵀr + (‖aⱼ‖² + λ₂)xⱼ. The ridge term belongs in the denominator alone."""

# %% wrong: residual-never-updated: b - A @ x => b
"""Your residual stays equal to b throughout. Update it after each step."""

# %% wrong: residual-updated-the-wrong-way: b - A @ x => b + A @ x
"""Your residual moves the wrong way: it is b + Ax. Check the sign in its update."""

# %% wrong: residual-reversed: b - A @ x => A @ x - b
"""Your steps use Ax − b where the update calls for the residual b − Ax."""

# %% wrong: returns-after-one-epoch, from running-residual: range(max_iter) => range(1)
"""Your run ends after its first epoch. Check the indentation of `return`, and your stopping
test."""

# %% wrong: loose-absolute-stop, from earliest-stop, like loose-stop: 1e-6 * (1 + abs(f)) => 1e-5
# %% wrong: stops-on-the-lasso-objective, from earliest-stop, like loose-stop: + lam2 / 2 * x @ x =>

# %% wrong: stops-without-the-l1-term, from earliest-stop, like loose-stop
# (A, b, lam1, x) => (A, b, 0, x)

# %% wrong: stops-on-small-steps, from stops-when-x-settles, like loose-stop: 1e-8 => 1e-4
# %% wrong: global-penalty: lam1) / => lam) /
# %% wrong: global-size, from running-residual: range(len(w)) => range(p)
# %% wrong: overwrites-b, from running-residual: b.copy() => b

# %% wrong: scikit-learn
from sklearn.linear_model import ElasticNet


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    alpha, ratio = (lam1 + lam2) / len(b), lam1 / (lam1 + lam2)
    model = ElasticNet(alpha, l1_ratio=ratio, fit_intercept=False, max_iter=max_iter, tol=0)
    return model.fit(A, b).coef_


# %% wrong: scikit-learn-for-the-lasso, from recomputes-the-residual
# -     return x
# +     if lam2 == 0:
# +         return Lasso(lam1 / len(b), fit_intercept=False, max_iter=max_iter).fit(A, b).coef_
# +     return x

# %% wrong: returns-the-whole-result, from lasso-on-stacked-data: max_iter).x => max_iter)
# %% wrong: zeros, at most 0.1: return np.zeros(A.shape[1])
