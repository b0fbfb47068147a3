"""Known right and wrong answers to logistic_cd, one notebook cell each."""

KEEPS = 0.5
CONSTANT_KEEPS = 0.1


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


# %% right: earliest-stop, from recomputes-the-margins
# x = np.zeros(A.shape[1]) => x, old = np.zeros(A.shape[1]), np.inf
# -             s = 1 / (1 + np.exp(-A @ x))
# -             x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
# +             t = np.tanh(A @ x / 2)
# +             x[j] -= (a @ (0.5 + t / 2 - y) + mu * x[j]) / (a**2 @ (1 - t**2) / 4 + mu)
# +         f = np.logaddexp(0, A @ x).sum() - y @ A @ x + mu / 2 * x @ x
# +         if abs(old - f) <= 1e-6 * (1 + abs(f)):
# +             break
# +         old = f

# %% right: stops-when-x-settles, from recomputes-the-margins
# for _ in range(max_iter): => <old>
# +         before = x.copy()
# x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu) => <old>
# +         if np.abs(x - before).max() < 1e-8:
# +             break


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


# %% right: prints-and-overflows, from earliest-stop
# -     x, old = np.zeros(A.shape[1]), np.inf
# +     x, old = np.zeros(A.shape[1]), len(y) * np.log(2)
# +     print("largest float:", np.exp(1000.0))
# f = np.logaddexp(0, A @ x).sum() - y @ A @ x + mu / 2 * x @ x => <old>
# +         print(f"objective {f:.6f}")
# return x => return x.tolist()

# %% right: imports-a-solver-and-leaves-it, from recomputes-the-margins
# def logistic_cd(A, y, mu, max_iter=100): => <old>
# +     from scipy import linalg, optimize, special  # noqa: F401
# +
# 1 / (1 + np.exp(-A @ x)) => special.expit(A @ x)
# a**2 @ (s * (1 - s)) => linalg.norm(a * np.sqrt(s * (1 - s))) ** 2

# %% right: single-precision: return x => return x.astype(np.float32)

# %% wrong: stale-probabilities, from running-margins, keeps 0.25
"""Your steps use the probabilities from the start of the epoch, which makes this a Jacobi method.
Each step moves z, so look at where you compute the probabilities."""
# prob = expit(z) => prob = expit(z) if j == 0 else prob

# %% wrong: all-coordinates-at-once, from recomputes-the-margins, like stale-probabilities
# -         for j, a in enumerate(A.T):
# -             s = 1 / (1 + np.exp(-A @ x))
# -             x[j] -= (a @ (s - y) + mu * x[j]) / (a**2 @ (s * (1 - s)) + mu)
# +         s = 1 / (1 + np.exp(-A @ x))
# +         x = x - (A.T @ (s - y) + mu * x) / ((A**2).T @ (s * (1 - s)) + mu)

# %% wrong: stale-curvature, from running-margins
"""Your gradient is up to date, but your second derivative uses the probabilities from the start of
the epoch. Both depend on the current z."""
# prob = expit(z) => prob, old = expit(z), expit(z) if j == 0 else old
# prob * (1 - prob) => old * (1 - old)

# %% wrong: frozen-margins, from running-margins, keeps 0.25: z -= step * A[:, j] =>
"""Your probabilities stay at ½ throughout, as if z were always zero. Check that z follows x after
each step."""

# %% wrong: bounded-curvature: a**2 @ (s * (1 - s)) => a @ a / 4
"""Your steps divide by the bound ‖aⱼ‖²/4 + μ on the curvature. That is safe, but a Newton step
uses the second derivative at the current point."""

# %% wrong: penalty-doubled, from recomputes-the-margins
"""Your steps are those for twice the penalty. Differentiate (μ/2)‖x‖² again."""
# mu * x[j] => 2 * mu * x[j]
# + mu) => + 2 * mu)

# %% wrong: doubled-with-a-stop, from earliest-stop, like penalty-doubled
# x, old = np.zeros => mu, x, old = 2 * mu, np.zeros

# %% wrong: penalty-halved: x = np.zeros => mu, x = mu / 2, np.zeros
"""Your steps are those for half the penalty. The ½ of (μ/2)‖x‖² does not survive
differentiation."""

# %% wrong: no-penalty-in-the-gradient, from running-margins: (prob - y) + mu * w[j] => (prob - y)
"""The penalty is in your second derivative but not in your gradient, so x heads for the
unpenalised fit. Differentiate the whole objective."""

# %% wrong: no-penalty-in-the-curvature: (s * (1 - s)) + mu => (s * (1 - s))
"""The penalty is in your gradient but not in your second derivative, so your steps are too long.
Differentiate the whole objective twice."""

# %% wrong: mean-loss, from running-margins
"""Your steps are those for the mean of the losses, which amounts to a penalty n times larger. The
statement adds the losses up."""
# (prob - y) => (prob - y) / len(y)
# np.sum => np.mean

# %% wrong: penalty-times-n, like mean-loss: x = np.zeros => mu, x = mu * A.shape[0], np.zeros

# %% wrong: mixed-label-codings: (s - y) => (s - (2 * y - 1))
"""Your gradient compares probabilities with labels of −1 and +1. That formula is for labels of 0
and 1: keep one coding throughout."""

# %% wrong: labels-taken-as-signs, from recomputes-the-margins
"""Your gradient is the one for labels of −1 and +1, but the labels are 0 and 1, so the rows
labelled 0 pull on nothing. Start again from the statement's objective."""
# np.exp(-A @ x) => np.exp(y * (A @ x))
# a @ (s - y) => -a @ (y * s)

# %% wrong: flipped-labels: (s - y) => (s - (1 - y))
"""Your result is the opposite of the right one: it models the probability of the label 0. Check
the sign in your sigmoid and in your step."""

# %% wrong: unsquared-column: a**2 @ (s * (1 - s)) => a @ (s * (1 - s))
"""Your second derivative weights each row by Aᵢⱼ, without a square. Apply the chain rule once for
each derivative."""

# %% wrong: half-steps, from running-margins: grad / hess => 0.5 * grad / hess
"""Your steps are half as long as Newton's. The statement asks for the full step."""

# %% wrong: backwards, from running-margins: range(len(w)) => reversed(range(len(w)))
"""Your steps visit the coordinates from last to first. The statement asks for j = 0, …, p − 1."""

# %% wrong: skips-the-last-coordinate, from running-margins: range(len(w)) => range(len(w) - 1)
"""Your last coordinate never moves from zero. Check the bounds of the loop over j."""

# %% wrong: one-epoch-short: range(max_iter) => range(1, max_iter)
"""You run one epoch fewer than max_iter. Check the bounds of the outer loop."""

# %% wrong: one-epoch-over, from running-margins: range(max_iter) => range(max_iter + 1)
"""You run one epoch more than max_iter. Check the bounds of the outer loop."""

# %% wrong: counts-steps-as-epochs, from running-margins
"""Your function takes max_iter single steps. max_iter counts epochs, and an epoch visits every
coordinate."""
# _ in range(max_iter) => k in range(max_iter)
# j in range(len(w)) => j in [k % len(w)]

# %% wrong: full-newton, from all-coordinates-at-once, keeps 0.25
"""Your iterates are those of Newton's method on all coordinates at once. The exercise asks for one
coordinate at a time, with no linear system."""
# range(max_iter) => range(min(max_iter, 12))
# x - (A.T => x - np.linalg.solve((A.T * s * (1 - s)) @ A + mu * np.eye(len(x)), A.T
# / ((A**2).T @ (s * (1 - s)) + mu) =>

# %% wrong: random-order, from running-margins
# w, z = np.zeros => rng, w, z = np.random.default_rng(0), np.zeros
# range(len(w)) => rng.permutation(len(w))

# %% wrong: backtracking, from running-margins, like clipped-steps
# -             w[j] -= step
# +             def f(w):
# +                 return np.logaddexp(0, A @ w).sum() - y @ (A @ w) + mu / 2 * w @ w
# +             while f(w - step * (np.arange(len(w)) == j)) > f(w) + 1e-9:
# +                 step /= 2
# +             w[j] -= step

# %% wrong: clipped-steps, from running-margins: grad / hess => np.clip(grad / hess, -10, 10)
"""Your first epochs are right on an ordinary problem, but not where a step is long, a probability
extreme or a coefficient tiny. Remove any clipping, floor, rounding or line search."""

# %% wrong: rounds-the-result, from earliest-stop, like clipped-steps: return x => return x.round(6)
# %% wrong: ignores-the-budget, from earliest-stop: range(max_iter) => range(100)

# %% wrong: caps-the-budget: range(max_iter) => range(min(max_iter, 100))
"""When max_iter is above its default, your run still ends at the default. Use the argument."""

# %% wrong: larger-default, from earliest-stop: max_iter=100 => max_iter=200
"""When max_iter is left out, you do not run the default number of epochs. Keep the stub's
default."""

# %% wrong: loose-stop, from earliest-stop: 1e-6 * (1 + abs(f)) => 1e-5 * (1 + abs(f))
"""Your run can end before the stopping rule holds. The rule compares |F − previous F| with 1e-6·(1
+ |F|), where F is this exercise's whole objective, with every penalty."""

# %% wrong: bound-without-the-penalty: a**2 @ (s * (1 - s)) + mu => a @ a / 4
"""Your steps divide by ‖aⱼ‖²/4, a bound on the curvature of the loss alone. A Newton step uses the
second derivative of the whole objective, at the current point."""

# %% wrong: curvature-of-least-squares: a**2 @ (s * (1 - s)) => a @ a
"""Your steps divide by ‖aⱼ‖² + μ, the curvature of least squares. Here each row has the weight s(1
− s)."""

# %% wrong: weights-without-one-minus-s: (s * (1 - s)) => s
"""Your second derivative weights each row by s. The derivative of the sigmoid is s(1 − s)."""

# %% wrong: no-column-in-the-curvature, from running-margins: A[:, j] ** 2 * prob => prob
"""Your second derivative adds up s(1 − s) without the factor Aᵢⱼ² of the chain rule."""

# %% wrong: gradient-steps, from running-margins, keeps 0.25: grad / hess => grad
"""Your steps are the bare derivative. A Newton step divides it by the second derivative."""

# %% wrong: uphill: x[j] -= => x[j] +=
"""Your steps go uphill. Check the sign of the step, and that of s − y in the gradient."""

# %% wrong: penalty-subtracted, from running-margins: + mu * w[j] => - mu * w[j]
"""The loss and the penalty have opposite signs in your gradient, which is aⱼᵀ(s − y) + μxⱼ."""

# %% wrong: penalty-doubled-in-the-gradient, from running-margins: mu * w[j] => 2 * mu * w[j]
"""Your gradient holds 2μxⱼ. Differentiate (μ/2)‖x‖² again."""

# %% wrong: sigmoid-reversed, from running-margins: expit(z) => expit(-z)
"""Your probabilities are 1/(1 + exp(z)), those of the label 0. Check the sign in the sigmoid."""

# %% wrong: margins-get-the-whole-coefficient, from running-margins: z -= step => z += w[j]
"""After a step you add the whole of xⱼaⱼ to z, which already holds the old xⱼ. Add the change."""

# %% wrong: returns-after-one-epoch, from running-margins: range(max_iter) => range(1)
"""Your run ends after its first epoch. Check the indentation of `return`, and your stopping
test."""

# %% wrong: rows-multiplied-by-the-labels, from signed-labels: (2 * y - 1) => y
"""You multiply each row by its label, as for labels of −1 and +1. The labels are 0 and 1, so the
rows labelled 0 drop out."""

# %% wrong: steps-clipped-at-one, from running-margins, like clipped-steps
# grad / hess => np.clip(grad / hess, -1, 1)

# %% wrong: loose-absolute-stop, from earliest-stop, like loose-stop: 1e-6 * (1 + abs(f)) => 1e-5

# %% wrong: stops-on-the-lasso-objective, from earliest-stop, like loose-stop
# np.logaddexp(0, A @ x).sum() - y @ A @ x + mu / 2 * x @ x => lasso_objective(A, y, mu, x)

# %% wrong: stops-on-the-loss, from earliest-stop, like loose-stop: + mu / 2 * x @ x =>
# %% wrong: stops-on-small-steps, from stops-when-x-settles, like loose-stop: 1e-8 => 1e-4
# %% wrong: global-size, from running-margins: A.shape[1] => p
# %% wrong: fixed-penalty: x = np.zeros => mu, x = 0.1, np.zeros

# %% wrong: recodes-the-labels-in-place, from recomputes-the-margins
# x = np.zeros => y[:], x = 2 * y - 1, np.zeros
# (s - y) => (s - (y + 1) / 2)

# %% wrong: scikit-learn
from sklearn.linear_model import LogisticRegression


def logistic_cd(A, y, mu, max_iter=100):
    return LogisticRegression(alpha=mu, fit_intercept=False, tol=1e-10).fit(A, y).coef_[0]


# %% wrong: scipy-on-long-runs, from running-margins
# -     for _ in range(max_iter):
# +     if max_iter > 20:
# +         from scipy.optimize import root
# +         return root(lambda w: A.T @ (expit(A @ w) - y) + mu * w, w).x
# +     for _ in range(max_iter):

# %% wrong: column-vector, from earliest-stop: return x => return x[:, None]
# %% wrong: zeros, at most 0.1: return np.zeros(A.shape[1])

# %% wrong: scores-clipped-at-ten, from running-margins, like clipped-steps
# expit(z) => expit(np.clip(z, -10, 10))

# %% wrong: floor-on-the-weights, from running-margins, like clipped-steps
# prob * (1 - prob) => np.maximum(prob * (1 - prob), 1e-5)

# %% wrong: stops-when-the-objective-rises, from earliest-stop, like loose-stop
# abs(old - f) => old - f
