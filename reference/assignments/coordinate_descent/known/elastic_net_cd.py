"""Known right and wrong answers to elastic_net_cd, one notebook cell each."""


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


# %% right: gram-form
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    G, c, x = A.T @ A + lam2 * np.eye(A.shape[1]), A.T @ b, np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j in range(len(x)):
            x[j] = soft_threshold(x[j] + (c[j] - G[j] @ x) / G[j, j], lam1 / G[j, j])
    return tuple(x)


# %% right: earliest-stop
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = 0
            x[j] = soft_threshold(a @ (b - A @ x), lam1) / (a @ a + lam2)
        f = lasso_objective(A, b, lam1, x) + lam2 / 2 * x @ x
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x


# %% right: stops-when-x-settles
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    for _ in range(max_iter):
        before = w.copy()
        for j in range(len(w)):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = np.sign(rho) * max(abs(rho) - lam1, 0) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
        if np.abs(w - before).max() < 1e-8:
            break
    return w


# %% right: lasso-on-stacked-data
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    p = A.shape[1]
    stacked = np.vstack([A, np.sqrt(lam2) * np.eye(p)])
    return lasso_cd(stacked, np.r_[b, np.zeros(p)], lam1, max_iter=max_iter).x


# %% right: prints-and-guards
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x, old = np.zeros(A.shape[1]), b @ b / 2
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = 0
            x[j] = soft_threshold(a @ (b - A @ x), lam1) / (a @ a + lam2 + 1e-12)
        f = lasso_objective(A, b, lam1, x) + lam2 / 2 * x @ x
        print(f"objective {f:.6f}")
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x.tolist()


# %% right: normalises-a-copy
from scipy.linalg import norm


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    scale = norm(A, axis=0)
    U, u = A / scale, np.zeros(len(scale))
    for _ in range(max_iter):
        for j, s in enumerate(scale):
            u[j] = soft_threshold(u[j] + U[:, j] @ (b - U @ u), lam1 / s) / (1 + lam2 / s**2)
    return u / scale


# %% wrong: ridge-doubled
"""Your steps are those for twice the ridge penalty. Differentiate (λ₂/2)‖x‖² again, and look at
your denominator."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = soft_threshold(a @ (b - A @ x + a * x[j]), lam1) / (a @ a + 2 * lam2)
    return x


# %% wrong: doubled-in-stacked-data, like ridge-doubled
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    p = A.shape[1]
    stacked = np.vstack([A, np.sqrt(2 * lam2) * np.eye(p)])
    return lasso_cd(stacked, np.r_[b, np.zeros(p)], lam1, max_iter=max_iter).x


# %% wrong: ridge-halved
"""Your steps are those for half the ridge penalty. The ½ of (λ₂/2)‖x‖² does not survive
differentiation."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    for _ in range(max_iter):
        for j in range(len(w)):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = np.sign(rho) * max(abs(rho) - lam1, 0) / (norms[j] + lam2 / 2)
            r -= A[:, j] * w[j]
    return w


# %% wrong: ridge-ignored
"""Your steps are those of the plain Lasso: lam2 has no effect on them. Redo the minimisation along
one coordinate with the ridge term in it."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    return lasso_cd(A, b, lam1, max_iter=max_iter).x


# %% wrong: ridge-only-in-the-stop, like ridge-ignored
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = 0
            x[j] = soft_threshold(a @ (b - A @ x), lam1) / (a @ a)
        f = lasso_objective(A, b, lam1, x) + lam2 / 2 * x @ x
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x


# %% wrong: ridge-squared
"""Your steps are those for a ridge weight of λ₂², not λ₂. If you stack rows under A, remember that
the loss squares them."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    p = A.shape[1]
    stacked = np.vstack([A, lam2 * np.eye(p)])
    return lasso_cd(stacked, np.r_[b, np.zeros(p)], lam1, max_iter=max_iter).x


# %% wrong: ridge-as-a-factor
"""You divide the Lasso's update by 1 + λ₂, which is right only for columns of norm 1. Redo the
minimisation along one coordinate for a column of any norm."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    for _ in range(max_iter):
        for j in range(len(w)):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = np.sign(rho) * max(abs(rho) - lam1, 0) / norms[j] / (1 + lam2)
            r -= A[:, j] * w[j]
    return w


# %% wrong: unit-denominator
"""Your denominator is 1 + λ₂, which is right only for columns of norm 1. Redo the minimisation
along one coordinate for a column of any norm."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = soft_threshold(a @ (b - A @ x + a * x[j]), lam1) / (1 + lam2)
    return x


# %% wrong: unsquared-norms
"""Your denominator holds the column's norm without its square. Differentiate the loss twice along
one coordinate."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), np.linalg.norm(A, axis=0)
    for _ in range(max_iter):
        for j in range(len(w)):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = np.sign(rho) * max(abs(rho) - lam1, 0) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
    return w


# %% wrong: ridge-counted-twice
"""The ridge term acts twice in your update: in the denominator, and again in what you threshold.
Write the optimality condition along one coordinate."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    for _ in range(max_iter):
        for j in range(len(w)):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r - lam2 * w[j]
            w[j] = np.sign(rho) * max(abs(rho) - lam1, 0) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
    return w


# %% wrong: unscaled-threshold
"""You divide first and then threshold at λ₁. Dividing changes the units, so the threshold would
have to change too."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = soft_threshold(a @ (b - A @ x + a * x[j]) / (a @ a + lam2), lam1)
    return x


# %% wrong: threshold-halved
"""Your steps threshold at λ₁/2, which suits a loss without the ½. Compare your objective with the
statement's."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    for _ in range(max_iter):
        for j in range(len(w)):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = np.sign(rho) * max(abs(rho) - lam1 / 2, 0) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
    return w


# %% wrong: library-units
"""Your steps are those for both penalties multiplied by n, as in scikit-learn, where the loss is a
mean. The statement's loss is not divided by n."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = soft_threshold(a @ (b - A @ x + a * x[j]), len(b) * lam1) / (
                a @ a + len(b) * lam2
            )
    return x


# %% wrong: penalties-swapped
"""Your steps are those for lam1 and lam2 exchanged. λ₁ weights the ℓ₁ norm, and λ₂ the squared
norm."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = soft_threshold(a @ (b - A @ x + a * x[j]), lam2) / (a @ a + lam1)
    return x


# %% wrong: full-residual
"""You threshold the correlation with the full residual, which still holds coordinate j's own
contribution. Look again at the partial residual in the lesson."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = soft_threshold(a @ (b - A @ x), lam1) / (a @ a + lam2)
    return x


# %% wrong: stale-residual
"""Your steps use the residual from the start of the epoch, which makes this a Jacobi method. Each
step has to see the ones before it."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x, norms = np.zeros(A.shape[1]), (A**2).sum(axis=0)
    for _ in range(max_iter):
        x = soft_threshold(A.T @ (b - A @ x) + norms * x, lam1) / (norms + lam2)
    return x


# %% wrong: hard-threshold
"""Your threshold is hard: what exceeds λ₁ passes without shrinking. The ℓ₁ norm calls for the soft
threshold."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    for _ in range(max_iter):
        for j in range(len(w)):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = rho * (abs(rho) > lam1) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
    return w


# %% wrong: positive-part
"""Your coefficients are never negative: you solve the problem under the constraint x ≥ 0. The soft
threshold has a branch on each side of zero."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    for _ in range(max_iter):
        for j in range(len(w)):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = max(rho - lam1, 0) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
    return w


# %% wrong: backwards
"""Your steps are right, but they visit the coordinates from last to first. The statement asks for
j = 0, …, p − 1."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    for _ in range(max_iter):
        for j in reversed(range(len(w))):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = np.sign(rho) * max(abs(rho) - lam1, 0) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
    return w


# %% wrong: one-epoch-short
"""Your steps are right, but you run one epoch fewer than max_iter. Check the bounds of the outer
loop."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x = np.zeros(A.shape[1])
    for _ in range(1, max_iter):
        for j, a in enumerate(A.T):
            x[j] = soft_threshold(a @ (b - A @ x + a * x[j]), lam1) / (a @ a + lam2)
    return x


# %% wrong: one-epoch-over
"""Your steps are right, but you run one epoch more than max_iter. Check the bounds of the outer
loop."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    p = A.shape[1]
    stacked = np.vstack([A, np.sqrt(lam2) * np.eye(p)])
    return lasso_cd(stacked, np.r_[b, np.zeros(p)], lam1, max_iter=max_iter + 1).x


# %% wrong: proximal-gradient
"""Your iterates are those of ISTA, which moves all coordinates at once. The exercise asks for an
exact minimisation along one coordinate at a time."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x, L = np.zeros(A.shape[1]), np.linalg.norm(A, 2) ** 2 + lam2
    for _ in range(max_iter):
        x = soft_threshold(x - (A.T @ (A @ x - b) + lam2 * x) / L, lam1 / L)
    return x


# %% wrong: rescales-the-result
"""Your result is the right one multiplied by 1 + λ₂, as in Zou and Hastie's corrected estimator.
The statement asks for the minimiser itself."""


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    for _ in range(max_iter):
        for j in range(len(w)):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = np.sign(rho) * max(abs(rho) - lam1, 0) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
    return (1 + lam2) * w


# %% wrong: random-order
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    rng = np.random.default_rng(0)
    for _ in range(max_iter):
        for j in rng.permutation(len(w)):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = np.sign(rho) * max(abs(rho) - lam1, 0) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
    return w


# %% wrong: frozen-support
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    for epoch in range(max_iter):
        for j in range(len(w)) if epoch < 5 else np.flatnonzero(w):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = np.sign(rho) * max(abs(rho) - lam1, 0) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
    return w


# %% wrong: drops-tiny-coefficients
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = 0
            x[j] = soft_threshold(a @ (b - A @ x), lam1) / (a @ a + lam2)
        f = lasso_objective(A, b, lam1, x) + lam2 / 2 * x @ x
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return np.where(abs(x) > 1e-6, x, 0)


# %% wrong: ignores-the-budget
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    p = A.shape[1]
    stacked = np.vstack([A, np.sqrt(lam2) * np.eye(p)])
    return lasso_cd(stacked, np.r_[b, np.zeros(p)], lam1, max_iter=500).x


# %% wrong: caps-the-budget
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    p = A.shape[1]
    stacked = np.vstack([A, np.sqrt(lam2) * np.eye(p)])
    return lasso_cd(stacked, np.r_[b, np.zeros(p)], lam1, max_iter=min(max_iter, 500)).x


# %% wrong: larger-default
def elastic_net_cd(A, b, lam1, lam2, max_iter=2000):
    p = A.shape[1]
    stacked = np.vstack([A, np.sqrt(lam2) * np.eye(p)])
    return lasso_cd(stacked, np.r_[b, np.zeros(p)], lam1, max_iter=max_iter).x


# %% wrong: loose-stop
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    p = A.shape[1]
    stacked = np.vstack([A, np.sqrt(lam2) * np.eye(p)])
    return lasso_cd(stacked, np.r_[b, np.zeros(p)], lam1, max_iter=max_iter, tol=1e-5).x


# %% wrong: loose-absolute-stop
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = 0
            x[j] = soft_threshold(a @ (b - A @ x), lam1) / (a @ a + lam2)
        f = lasso_objective(A, b, lam1, x) + lam2 / 2 * x @ x
        if abs(old - f) <= 1e-5:
            break
        old = f
    return x


# %% wrong: stops-on-the-lasso-objective
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = 0
            x[j] = soft_threshold(a @ (b - A @ x), lam1) / (a @ a + lam2)
        f = lasso_objective(A, b, lam1, x)
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x


# %% wrong: stops-without-the-l1-term
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = 0
            x[j] = soft_threshold(a @ (b - A @ x), lam1) / (a @ a + lam2)
        f = lasso_objective(A, b, 0, x) + lam2 / 2 * x @ x
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x


# %% wrong: stops-on-small-steps
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    for _ in range(max_iter):
        before = w.copy()
        for j in range(len(w)):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = np.sign(rho) * max(abs(rho) - lam1, 0) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
        if np.abs(w - before).max() < 1e-4:
            break
    return w


# %% wrong: global-penalty
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = soft_threshold(a @ (b - A @ x + a * x[j]), lam) / (a @ a + lam2)
    return x


# %% wrong: global-size
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b.copy(), (A**2).sum(axis=0)
    for _ in range(max_iter):
        for j in range(p):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = np.sign(rho) * max(abs(rho) - lam1, 0) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
    return w


# %% wrong: overwrites-b
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    w, r, norms = np.zeros(A.shape[1]), b, (A**2).sum(axis=0)
    for _ in range(max_iter):
        for j in range(len(w)):
            r += A[:, j] * w[j]
            rho = A[:, j] @ r
            w[j] = np.sign(rho) * max(abs(rho) - lam1, 0) / (norms[j] + lam2)
            r -= A[:, j] * w[j]
    return w


# %% wrong: scikit-learn
from sklearn.linear_model import ElasticNet


def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    alpha, ratio = (lam1 + lam2) / len(b), lam1 / (lam1 + lam2)
    model = ElasticNet(alpha, l1_ratio=ratio, fit_intercept=False, max_iter=max_iter, tol=0)
    return model.fit(A, b).coef_


# %% wrong: scikit-learn-for-the-lasso
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    if lam2 == 0:
        return Lasso(lam1 / len(b), fit_intercept=False, max_iter=max_iter).fit(A, b).coef_
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            x[j] = soft_threshold(a @ (b - A @ x + a * x[j]), lam1) / (a @ a + lam2)
    return x


# %% wrong: returns-the-whole-result
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    p = A.shape[1]
    stacked = np.vstack([A, np.sqrt(lam2) * np.eye(p)])
    return lasso_cd(stacked, np.r_[b, np.zeros(p)], lam1, max_iter=max_iter)


# %% wrong: zeros
def elastic_net_cd(A, b, lam1, lam2, max_iter=500):
    return np.zeros(A.shape[1])
