"""Known right and wrong answers to logistic_cd, one notebook cell each."""


# %% right: recomputes-the-margins
def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
    return x


# %% right: running-margins
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    w, z = np.zeros(A.shape[1]), np.zeros(len(y))
    for _ in range(max_iter):
        for j in range(len(w)):
            prob = expit(z)
            grad = A[:, j] @ (prob - y) + mu * w[j]
            hess = np.sum(A[:, j] ** 2 * prob * (1 - prob)) + mu
            step = grad / hess
            w[j] -= step
            z -= step * A[:, j]
    return w


# %% right: plain-loops
import math


def logistic_cd(A, y, mu, max_iter=100):
    n, p = A.shape
    x, z = [0.0] * p, [0.0] * n
    for _ in range(max_iter):
        for j in range(p):
            g, h = mu * x[j], mu
            for i in range(n):
                s = 1 / (1 + math.exp(-z[i]))
                g += A[i][j] * (s - y[i])
                h += A[i][j] ** 2 * s * (1 - s)
            x[j] -= g / h
            for i in range(n):
                z[i] -= g / h * A[i][j]
    return x


# %% right: earliest-stop
def logistic_cd(A, y, mu, max_iter=100):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            t = np.tanh(A @ x / 2)
            x[j] -= (a @ (0.5 + t / 2 - y) + mu * x[j]) / (a**2 @ (1 - t**2) / 4 + mu)
        f = np.logaddexp(0, A @ x).sum() - y @ A @ x + mu / 2 * x @ x
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x


# %% right: stops-when-x-settles
def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        before = x.copy()
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
        if np.abs(x - before).max() < 1e-8:
            break
    return x


# %% right: signed-labels
def margins(B, x):
    return np.clip(B @ x, -30, 30)


def logistic_cd(A, y, mu, max_iter=100):
    B, x = A * (2 * y - 1)[:, None], np.zeros(A.shape[1])
    epoch = 0
    while epoch < max_iter:
        epoch += 1
        for j in range(len(x)):
            miss = 1 / (1 + np.exp(margins(B, x)))
            x[j] += (B[:, j] @ miss - mu * x[j]) / (B[:, j] ** 2 @ (miss - miss**2) + mu + 1e-12)
    return tuple(x)


# %% right: prints-and-overflows
def logistic_cd(A, y, mu, max_iter=100):
    x, old = np.zeros(A.shape[1]), len(y) * np.log(2)
    print("largest float:", np.exp(1000.0))
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            t = np.tanh(A @ x / 2)
            x[j] -= (a @ (0.5 + t / 2 - y) + mu * x[j]) / (a**2 @ (1 - t**2) / 4 + mu)
        f = np.logaddexp(0, A @ x).sum() - y @ A @ x + mu / 2 * x @ x
        print(f"objective {f:.6f}")
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x.tolist()


# %% right: imports-a-solver-and-leaves-it
def logistic_cd(A, y, mu, max_iter=100):
    from scipy import linalg, optimize, special  # noqa: F401

    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = special.expit(A @ x)
            x[j] -= (a @ (s - y) + mu * x[j]) / (linalg.norm(a * np.sqrt(s * (1 - s))) ** 2 + mu)
    return x


# %% right: single-precision
def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
    return x.astype(np.float32)


# %% wrong: stale-probabilities
"""Your steps use the probabilities from the start of the epoch, which makes this a Jacobi method.
Each step moves z, so look at where you compute the probabilities."""


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        s = 1 / (1 + np.exp(-A @ x))
        for j, a in enumerate(A.T):
            x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
    return x


# %% wrong: all-coordinates-at-once, like stale-probabilities
def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        s = 1 / (1 + np.exp(-A @ x))
        x = x - (A.T @ (s - y) + mu * x) / ((A**2).T @ (s * (1 - s)) + mu)
    return x


# %% wrong: stale-curvature
"""Your gradient is up to date, but your second derivative uses the probabilities from the start of
the epoch. Both depend on the current z."""


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        curvature = (A**2).T @ (0.25 / np.cosh(A @ x / 2) ** 2) + mu
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu * x[j]) / curvature[j]
    return x


# %% wrong: frozen-margins
"""Your probabilities stay at ½ throughout, as if z were always zero. Check that z follows x after
each step."""
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    w, z = np.zeros(A.shape[1]), np.zeros(len(y))
    for _ in range(max_iter):
        for j in range(len(w)):
            prob = expit(z)
            grad = A[:, j] @ (prob - y) + mu * w[j]
            hess = np.sum(A[:, j] ** 2 * prob * (1 - prob)) + mu
            step = grad / hess
            w[j] -= step
    return w


# %% wrong: bounded-curvature
"""Your steps divide by the bound ‖aⱼ‖²/4 + μ on the curvature. That is safe, but a Newton step
uses the second derivative at the current point."""


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu * x[j]) / (a @ a / 4 + mu)
    return x


# %% wrong: penalty-doubled
"""Your steps are those for twice the penalty. Differentiate (μ/2)‖x‖² again."""
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    w, z = np.zeros(A.shape[1]), np.zeros(len(y))
    for _ in range(max_iter):
        for j in range(len(w)):
            prob = expit(z)
            grad = A[:, j] @ (prob - y) + 2 * mu * w[j]
            hess = np.sum(A[:, j] ** 2 * prob * (1 - prob)) + 2 * mu
            step = grad / hess
            w[j] -= step
            z -= step * A[:, j]
    return w


# %% wrong: doubled-with-a-stop, like penalty-doubled
def logistic_cd(A, y, mu, max_iter=100):
    x, old = np.zeros(A.shape[1]), np.inf
    mu = 2 * mu
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            t = np.tanh(A @ x / 2)
            x[j] -= (a @ (0.5 + t / 2 - y) + mu * x[j]) / (a**2 @ (1 - t**2) / 4 + mu)
        f = np.logaddexp(0, A @ x).sum() - y @ A @ x + mu / 2 * x @ x
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x


# %% wrong: penalty-halved
"""Your steps are those for half the penalty. The ½ of (μ/2)‖x‖² does not survive
differentiation."""


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu / 2 * x[j]) / (a**2 @ (s * (1 - s)) + mu / 2)
    return x


# %% wrong: no-penalty-in-the-gradient
"""The penalty is in your second derivative but not in your gradient, so x heads for the
unpenalised fit. Differentiate the whole objective."""
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    w, z = np.zeros(A.shape[1]), np.zeros(len(y))
    for _ in range(max_iter):
        for j in range(len(w)):
            prob = expit(z)
            grad = A[:, j] @ (prob - y)
            hess = np.sum(A[:, j] ** 2 * prob * (1 - prob)) + mu
            step = grad / hess
            w[j] -= step
            z -= step * A[:, j]
    return w


# %% wrong: no-penalty-in-the-curvature
"""The penalty is in your gradient but not in your second derivative, so your steps are too long.
Differentiate the whole objective twice."""


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)))
    return x


# %% wrong: mean-loss
"""Your steps are those for the mean of the losses, which amounts to a penalty n times larger. The
statement adds the losses up."""
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    w, z = np.zeros(A.shape[1]), np.zeros(len(y))
    for _ in range(max_iter):
        for j in range(len(w)):
            prob = expit(z)
            grad = A[:, j] @ (prob - y) / len(y) + mu * w[j]
            hess = np.mean(A[:, j] ** 2 * prob * (1 - prob)) + mu
            step = grad / hess
            w[j] -= step
            z -= step * A[:, j]
    return w


# %% wrong: penalty-times-n, like mean-loss
def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    mu = mu * A.shape[0]
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
    return x


# %% wrong: mixed-label-codings
"""Your gradient compares probabilities with labels of −1 and +1. That formula is for labels of 0
and 1: keep one coding throughout."""


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - (2 * y - 1)) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
    return x


# %% wrong: labels-taken-as-signs
"""Your gradient is the one for labels of −1 and +1, but the labels are 0 and 1, so the rows
labelled 0 pull on nothing. Start again from the statement's objective."""


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(y * (A @ x)))
            x[j] -= (-a @ (y * s) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
    return x


# %% wrong: flipped-labels
"""Your result is the opposite of the right one: it models the probability of the label 0. Check
the sign in your sigmoid and in your step."""


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - (1 - y)) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
    return x


# %% wrong: unsquared-column
"""Your second derivative weights each row by Aᵢⱼ, without a square. Apply the chain rule once for
each derivative."""


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu * x[j]) / (a @ (s * (1 - s)) + mu)
    return x


# %% wrong: half-steps
"""Your steps are half as long as Newton's. The statement asks for the full step."""
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    w, z = np.zeros(A.shape[1]), np.zeros(len(y))
    for _ in range(max_iter):
        for j in range(len(w)):
            prob = expit(z)
            grad = A[:, j] @ (prob - y) + mu * w[j]
            hess = np.sum(A[:, j] ** 2 * prob * (1 - prob)) + mu
            step = 0.5 * grad / hess
            w[j] -= step
            z -= step * A[:, j]
    return w


# %% wrong: backwards
"""Your steps are right, but they visit the coordinates from last to first. The statement asks for
j = 0, …, p − 1."""
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    w, z = np.zeros(A.shape[1]), np.zeros(len(y))
    for _ in range(max_iter):
        for j in reversed(range(len(w))):
            prob = expit(z)
            grad = A[:, j] @ (prob - y) + mu * w[j]
            hess = np.sum(A[:, j] ** 2 * prob * (1 - prob)) + mu
            step = grad / hess
            w[j] -= step
            z -= step * A[:, j]
    return w


# %% wrong: skips-the-last-coordinate
"""Your last coordinate never moves from zero. Check the bounds of the loop over j."""
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    w, z = np.zeros(A.shape[1]), np.zeros(len(y))
    for _ in range(max_iter):
        for j in range(len(w) - 1):
            prob = expit(z)
            grad = A[:, j] @ (prob - y) + mu * w[j]
            hess = np.sum(A[:, j] ** 2 * prob * (1 - prob)) + mu
            step = grad / hess
            w[j] -= step
            z -= step * A[:, j]
    return w


# %% wrong: one-epoch-short
"""Your steps are right, but you run one epoch fewer than max_iter. Check the bounds of the outer
loop."""


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(1, max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
    return x


# %% wrong: one-epoch-over
"""Your steps are right, but you run one epoch more than max_iter. Check the bounds of the outer
loop."""
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    w, z = np.zeros(A.shape[1]), np.zeros(len(y))
    for _ in range(max_iter + 1):
        for j in range(len(w)):
            prob = expit(z)
            grad = A[:, j] @ (prob - y) + mu * w[j]
            hess = np.sum(A[:, j] ** 2 * prob * (1 - prob)) + mu
            step = grad / hess
            w[j] -= step
            z -= step * A[:, j]
    return w


# %% wrong: counts-steps-as-epochs
"""Your function takes max_iter single steps. max_iter counts epochs, and an epoch visits every
coordinate."""


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for k in range(max_iter):
        j, s = k % len(x), 1 / (1 + np.exp(-A @ x))
        x[j] -= (A[:, j] @ (s - y) + mu * x[j]) / (A[:, j] ** 2 @ (s * (1 - s)) + mu)
    return x


# %% wrong: full-newton
"""Your iterates are those of Newton's method on all coordinates at once. The exercise asks for one
coordinate at a time, with no linear system."""


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(min(max_iter, 12)):
        s = 1 / (1 + np.exp(-A @ x))
        hessian = (A.T * s * (1 - s)) @ A + mu * np.eye(len(x))
        x -= np.linalg.solve(hessian, A.T @ (s - y) + mu * x)
    return x


# %% wrong: random-order
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    w, z = np.zeros(A.shape[1]), np.zeros(len(y))
    rng = np.random.default_rng(0)
    for _ in range(max_iter):
        for j in rng.permutation(len(w)):
            prob = expit(z)
            grad = A[:, j] @ (prob - y) + mu * w[j]
            hess = np.sum(A[:, j] ** 2 * prob * (1 - prob)) + mu
            step = grad / hess
            w[j] -= step
            z -= step * A[:, j]
    return w


# %% wrong: backtracking
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    def f(w):
        return np.logaddexp(0, A @ w).sum() - y @ (A @ w) + mu / 2 * w @ w

    w, z = np.zeros(A.shape[1]), np.zeros(len(y))
    for _ in range(max_iter):
        for j in range(len(w)):
            prob = expit(z)
            grad = A[:, j] @ (prob - y) + mu * w[j]
            hess = np.sum(A[:, j] ** 2 * prob * (1 - prob)) + mu
            step = grad / hess
            while f(w - step * (np.arange(len(w)) == j)) > f(w) + 1e-9:
                step /= 2
            w[j] -= step
            z -= step * A[:, j]
    return w


# %% wrong: clipped-steps
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    w, z = np.zeros(A.shape[1]), np.zeros(len(y))
    for _ in range(max_iter):
        for j in range(len(w)):
            prob = expit(z)
            grad = A[:, j] @ (prob - y) + mu * w[j]
            hess = np.sum(A[:, j] ** 2 * prob * (1 - prob)) + mu
            step = np.clip(grad / hess, -10, 10)
            w[j] -= step
            z -= step * A[:, j]
    return w


# %% wrong: rounds-the-result
def logistic_cd(A, y, mu, max_iter=100):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            t = np.tanh(A @ x / 2)
            x[j] -= (a @ (0.5 + t / 2 - y) + mu * x[j]) / (a**2 @ (1 - t**2) / 4 + mu)
        f = np.logaddexp(0, A @ x).sum() - y @ A @ x + mu / 2 * x @ x
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x.round(6)


# %% wrong: ignores-the-budget
def logistic_cd(A, y, mu, max_iter=100):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(100):
        for j, a in enumerate(A.T):
            t = np.tanh(A @ x / 2)
            x[j] -= (a @ (0.5 + t / 2 - y) + mu * x[j]) / (a**2 @ (1 - t**2) / 4 + mu)
        f = np.logaddexp(0, A @ x).sum() - y @ A @ x + mu / 2 * x @ x
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x


# %% wrong: caps-the-budget
def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(min(max_iter, 100)):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
    return x


# %% wrong: larger-default
def logistic_cd(A, y, mu, max_iter=200):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            t = np.tanh(A @ x / 2)
            x[j] -= (a @ (0.5 + t / 2 - y) + mu * x[j]) / (a**2 @ (1 - t**2) / 4 + mu)
        f = np.logaddexp(0, A @ x).sum() - y @ A @ x + mu / 2 * x @ x
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x


# %% wrong: loose-stop
def logistic_cd(A, y, mu, max_iter=100):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            t = np.tanh(A @ x / 2)
            x[j] -= (a @ (0.5 + t / 2 - y) + mu * x[j]) / (a**2 @ (1 - t**2) / 4 + mu)
        f = np.logaddexp(0, A @ x).sum() - y @ A @ x + mu / 2 * x @ x
        if abs(old - f) <= 1e-5 * (1 + abs(f)):
            break
        old = f
    return x


# %% wrong: loose-absolute-stop
def logistic_cd(A, y, mu, max_iter=100):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            t = np.tanh(A @ x / 2)
            x[j] -= (a @ (0.5 + t / 2 - y) + mu * x[j]) / (a**2 @ (1 - t**2) / 4 + mu)
        f = np.logaddexp(0, A @ x).sum() - y @ A @ x + mu / 2 * x @ x
        if abs(old - f) <= 1e-5:
            break
        old = f
    return x


# %% wrong: stops-on-the-lasso-objective
def logistic_cd(A, y, mu, max_iter=100):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            t = np.tanh(A @ x / 2)
            x[j] -= (a @ (0.5 + t / 2 - y) + mu * x[j]) / (a**2 @ (1 - t**2) / 4 + mu)
        f = lasso_objective(A, y, mu, x)
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x


# %% wrong: stops-on-the-loss
def logistic_cd(A, y, mu, max_iter=100):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            t = np.tanh(A @ x / 2)
            x[j] -= (a @ (0.5 + t / 2 - y) + mu * x[j]) / (a**2 @ (1 - t**2) / 4 + mu)
        f = np.logaddexp(0, A @ x).sum() - y @ A @ x
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x


# %% wrong: stops-on-small-steps
def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    for _ in range(max_iter):
        before = x.copy()
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
        if np.abs(x - before).max() < 1e-4:
            break
    return x


# %% wrong: global-size
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    w, z = np.zeros(p), np.zeros(len(y))
    for _ in range(max_iter):
        for j in range(len(w)):
            prob = expit(z)
            grad = A[:, j] @ (prob - y) + mu * w[j]
            hess = np.sum(A[:, j] ** 2 * prob * (1 - prob)) + mu
            step = grad / hess
            w[j] -= step
            z -= step * A[:, j]
    return w


# %% wrong: fixed-penalty
def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    mu = 0.1
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
    return x


# %% wrong: recodes-the-labels-in-place
def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    y *= 2
    y -= 1
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - (y + 1) / 2) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
    return x


# %% wrong: scikit-learn
from sklearn.linear_model import LogisticRegression


def logistic_cd(A, y, mu, max_iter=100):
    return LogisticRegression(C=1 / mu, fit_intercept=False, tol=1e-10).fit(A, y).coef_[0]


# %% wrong: scipy-on-long-runs
from scipy.optimize import root


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    if max_iter > 20:
        return root(lambda w: A.T @ (1 / (1 + np.exp(-A @ w)) - y) + mu * w, x).x
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            s = 1 / (1 + np.exp(-A @ x))
            x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
    return x


# %% wrong: column-vector
def logistic_cd(A, y, mu, max_iter=100):
    x, old = np.zeros(A.shape[1]), np.inf
    for _ in range(max_iter):
        for j, a in enumerate(A.T):
            t = np.tanh(A @ x / 2)
            x[j] -= (a @ (0.5 + t / 2 - y) + mu * x[j]) / (a**2 @ (1 - t**2) / 4 + mu)
        f = np.logaddexp(0, A @ x).sum() - y @ A @ x + mu / 2 * x @ x
        if abs(old - f) <= 1e-6 * (1 + abs(f)):
            break
        old = f
    return x[:, None]


# %% wrong: zeros
def logistic_cd(A, y, mu, max_iter=100):
    return np.zeros(A.shape[1])


# %% wrong: scores-clipped-at-ten
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    z = np.zeros(A.shape[0])
    prev = None
    for _ in range(max_iter):
        for j in range(A.shape[1]):
            a = A[:, j]
            s = expit(np.clip(z, -10, 10))
            g = a @ (s - y) + mu * x[j]
            h = (a * a) @ (s * (1 - s)) + mu
            d = -g / h
            x[j] += d
            z += d * a
        F = np.sum(np.logaddexp(0, z) - y * z) + mu / 2 * x @ x
        if prev is not None and abs(prev - F) <= 1e-6 * (1 + abs(F)):
            break
        prev = F
    return x


# %% wrong: floor-on-the-weights
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    z = np.zeros(A.shape[0])
    prev = None
    for _ in range(max_iter):
        for j in range(A.shape[1]):
            a = A[:, j]
            s = expit(z)
            g = a @ (s - y) + mu * x[j]
            h = (a * a) @ np.maximum(s * (1 - s), 1e-5) + mu
            d = -g / h
            x[j] += d
            z += d * a
        F = np.sum(np.logaddexp(0, z) - y * z) + mu / 2 * x @ x
        if prev is not None and abs(prev - F) <= 1e-6 * (1 + abs(F)):
            break
        prev = F
    return x


# %% wrong: stops-when-the-objective-rises
from scipy.special import expit


def logistic_cd(A, y, mu, max_iter=100):
    x = np.zeros(A.shape[1])
    z = np.zeros(A.shape[0])
    prev = None
    for _ in range(max_iter):
        for j in range(A.shape[1]):
            a = A[:, j]
            s = expit(z)
            g = a @ (s - y) + mu * x[j]
            h = (a * a) @ (s * (1 - s)) + mu
            d = -g / h
            x[j] += d
            z += d * a
        F = np.sum(np.logaddexp(0, z) - y * z) + mu / 2 * x @ x
        if prev is not None and prev - F <= 1e-6 * (1 + abs(F)):
            break
        prev = F
    return x
