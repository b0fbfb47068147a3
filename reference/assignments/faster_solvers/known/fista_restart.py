"""Known right and wrong answers to fista_restart, one notebook cell each."""

KEEPS = 0.5
CONSTANT_KEEPS = 0.1


# %% right: edits-the-lesson
def fista_restart(A, b, lam, max_iter=500, tol=1e-8):
    step = 1 / np.linalg.norm(A, 2) ** 2
    x = v = np.zeros(A.shape[1])
    t, history = 1.0, []
    for _ in range(max_iter):
        gradient = A.T @ (A @ v - b)
        x_new = soft_threshold(v - step * gradient, step * lam)
        t_new = (1 + np.sqrt(1 + 4 * t**2)) / 2
        restart = np.dot(v - x_new, x_new - x) > 0
        v = x_new + (t - 1) / t_new * (x_new - x)
        if restart:
            t_new, v = 1.0, x_new
        settled = np.abs(x_new - x).max() < tol * (1 + np.abs(x).max())
        x, t = x_new, t_new
        history.append(lasso_objective(A, b, lam, x))
        if settled:
            break
    return LassoResult(x, len(history), history)


# %% right: gram-form
def fista_restart(A, b, lam, max_iter=500, tol=1e-8):
    G, c = A.T @ A, A.T @ b
    L = np.linalg.eigvalsh(G)[-1]
    w, momentum, t, values = np.zeros(len(c)), np.zeros(len(c)), 1, []
    for k in range(1, max_iter + 1):
        y = w + momentum
        z = y - (G @ y - c) / L
        old, w = w, z - np.clip(z, -lam / L, lam / L)
        values.append(np.sum((A @ w - b) ** 2) / 2 + lam * np.sum(abs(w)))
        if max(abs(w - old)) < tol * (1 + max(abs(old))):
            return w, k, np.array(values)
        if (y - w) @ (w - old) > 0:
            t, momentum = 1, 0 * w
        else:
            s = 0.5 + (0.25 + t * t) ** 0.5
            t, momentum = s, (t - 1) / s * (w - old)
    return w, max_iter, np.array(values)


# %% right: plain-loops
def fista_restart(A, b, lam, max_iter=500, tol=1e-8):
    n, p = A.shape
    L = np.linalg.svd(A, compute_uv=False)[0] ** 2
    x, v, t, history = [0.0] * p, [0.0] * p, 1.0, []

    def residual(u):
        return [sum(A[i, j] * u[j] for j in range(p)) - b[i] for i in range(n)]

    while len(history) < max_iter:
        r, new = residual(v), []
        for j in range(p):
            z = v[j] - sum(A[i, j] * r[i] for i in range(n)) / L
            new.append(max(z - lam / L, 0) + min(z + lam / L, 0))
        history.append(sum(e * e for e in residual(new)) / 2 + lam * sum(map(abs, new)))
        d = [new[j] - x[j] for j in range(p)]
        done = max(map(abs, d)) < tol * (1 + max(map(abs, x)))
        if sum((v[j] - new[j]) * d[j] for j in range(p)) > 0:
            t, v = 1.0, list(new)
        else:
            following = (1 + (1 + 4 * t * t) ** 0.5) / 2
            v = [new[j] + (t - 1) / following * d[j] for j in range(p)]
            t = following
        x = new
        if done:
            break
    return [x, len(history), history]


# %% right: chains-fresh-runs
def fista_restart(A, b, lam, max_iter=500, tol=1e-8):
    x, history, norm = np.zeros(A.shape[1]), [], np.linalg.norm
    while True:
        for v, x_new in fista_steps(A, b, lam, x):
            previous, x = x, x_new
            history.append(lasso_objective(A, b, lam, x))
            small = norm(x - previous, np.inf) < tol * (1 + norm(previous, np.inf))
            if small or len(history) == max_iter:
                return LassoResult(x, len(history), history)
            if np.inner(v - x, x - previous) > 0:
                break


# %% right: table-of-weights
def fista_restart(A, b, lam, max_iter=500, tol=1e-8):
    ts = [1.0]
    for _ in range(max_iter):
        ts.append((1 + np.hypot(1, 2 * ts[-1])) / 2)
    L = np.linalg.norm(A @ A.T, 2)
    xs, age = [np.zeros(A.shape[1])] * 2, 0
    for _ in range(max_iter):
        weight = (ts[age - 1] - 1) / ts[age] if age else 0.0
        v = xs[-1] + weight * (xs[-1] - xs[-2])
        xs.append(soft_threshold(L * v + (b - A @ v) @ A, lam) / L)
        age = 0 if np.sum((xs[-1] - v) * (xs[-1] - xs[-2])) < 0 else age + 1
        if np.all(abs(xs[-1] - xs[-2]) < tol + tol * abs(xs[-2]).max()):
            break
    return xs[-1], np.int64(len(xs) - 2), tuple(lasso_objective(A, b, lam, x) for x in xs[2:])


# %% right: a-class-that-prints
class Accelerator:
    def __init__(self, size):
        self.x, self.v, self.t = np.zeros(size), np.zeros(size), 1.0

    def accept(self, point):
        move = point - self.x
        cosine = (self.v - point) @ move / np.linalg.norm(move) / np.linalg.norm(self.v - point)
        self.x, self.v = point, point.copy()
        if cosine > 0:
            print("restart")
            self.t = 1.0
        else:
            before, self.t = self.t, (1 + np.sqrt(1 + 4 * self.t**2)) / 2
            self.v += move * (before - 1) / self.t
        return np.abs(move).max()


def fista_restart(A, b, lam, max_iter=500, tol=1e-8):
    state, rate, log = Accelerator(A.shape[1]), np.linalg.norm(A, ord=2) ** -2, []
    for _ in range(max_iter):
        limit = tol * (1 + np.abs(state.x).max())
        forward = state.v - rate * A.T.dot(A.dot(state.v) - b)
        change = state.accept(soft_threshold(forward, rate * lam))
        log.append(lasso_objective(A, b, lam, state.x))
        if change < limit:
            break
    return LassoResult(x=state.x, n_iter=len(log), history=log)


# %% wrong: plain-fista, keeps 0.25
"""Your iterates are those of plain FISTA: no restart ever takes effect. Evaluate the test
before v and x are overwritten, and let it reset both t and v."""


def fista_restart(A, b, lam, max_iter=500, tol=1e-8):
    return fista(A, b, lam, max_iter, tol)


# %% wrong: tests-after-moving-x, from edits-the-lesson, like plain-fista
# np.dot(v - x_new, x_new - x) => np.dot(v - x_new, x_new - x_new)

# %% wrong: test-reversed, from gram-form, keeps 0.25: (y - w) => (w - y)
"""Your iterates are those of ISTA: the momentum is dropped at every iteration. Check the sign
of the restart test, and that t can grow between restarts."""

# %% wrong: resets-t-alone: t_new, v = 1.0, x_new => t_new = 1.0
"""Your iterates are those of a restart that resets t but still extrapolates once more. Set v to
x_new as well."""

# %% wrong: resets-v-alone: t_new, v = 1.0, x_new => v = x_new
"""Your iterates are those of a restart that skips one extrapolation while t goes on growing.
Set t back to 1 as well."""

# %% wrong: updates-t-after-the-reset, from table-of-weights: age = 0 => age = 1
"""Your iterates are those of a restart after which t is 1.618, not 1. The reset replaces the
usual update of t, and must not be followed by it."""

# %% wrong: watches-the-objective, from chains-fresh-runs
"""Your iterates are those of a restart whenever the objective rises. That is the paper's other
scheme: this exercise asks for the test on (v − x_new)ᵀ(x_new − x)."""
# np.inner(v - x, x - previous) > 0 => len(history) > 1 and history[-1] > history[-2]

# %% wrong: tests-the-smooth-gradient: np.dot(v - x_new, x_new - x) => gradient @ (x_new - x)
"""Your iterates are those of a test on the gradient of the squared error, which ignores the
penalty. Use v − x_new in its place."""

# %% wrong: takes-the-step-back, from edits-the-lesson
"""Your iterates are those of a restart from the old x, which throws the last step away. Keep
x_new."""
# 1.0, x_new => 1.0, x
# t = x_new => t = x if restart else x_new

# %% wrong: frobenius-step, from a-class-that-prints: A, ord=2 => A
"""Your iterates are those of the step 1/‖A‖² with the Frobenius norm, which is needlessly
short. The spectral norm is `np.linalg.norm(A, 2)`."""

# %% wrong: threshold-not-scaled, from gram-form: lam / L, lam / L => lam, lam
"""Your iterates are those of a soft threshold at λ. The threshold is λ times the step."""

# %% wrong: history-starts-at-zero, from gram-form
"""Your history opens with the objective at the starting point. It should hold one value for
each iteration, and no other."""
# np.zeros(len(c)), 1, [] => np.zeros(len(c)), 1, [b @ b / 2]

# %% wrong: counts-from-zero, from gram-form: return w, k => return w, k - 1
"""When the stopping rule ends the run, your n_iter is one short. Count the last iteration too."""

# %% wrong: absolute-tolerance, from table-of-weights: tol + tol * abs(xs[-2]).max() => tol
"""Your run ends where ‖x_new − x‖∞ falls below tol itself. The rule compares it with tol·(1 +
‖x‖∞)."""

# %% wrong: never-stops, from chains-fresh-runs: small or =>
"""Your run goes on to max_iter after the stopping rule holds."""

# %% wrong: no-stop-on-a-restart: if settled: => if settled and not restart:
"""Your run goes on when the stopping rule holds at a restart. Test the rule at every iteration."""

# %% wrong: norm-of-the-new-point, from gram-form: abs(old) => abs(w)
"""Your stopping rule has ‖x_new‖∞ on its right. It takes the x from before the iteration."""

# %% wrong: guards-the-test, from a-class-that-prints
# cosine > 0 => cosine > 0 and np.linalg.norm(move) > 1e-9

# %% wrong: default-of-fista: max_iter=500 => max_iter=2000
"""When max_iter is left out, you run more than 500 iterations. Keep the stub's default."""

# %% wrong: momentum-from-a-counter, from table-of-weights
"""Your iterates are those of the momentum (k − 1)/(k + 2). It is a sound variant, but the statement
asks for FISTA's (t − 1)/t_new."""
# (ts[age - 1] - 1) / ts[age] => (age - 1) / (age + 2)

# %% wrong: momentum-one-step-ahead, from edits-the-lesson
"""Your iterates are those of the momentum k/(k + 3). It is a sound variant, but the statement asks
for FISTA's (t − 1)/t_new."""
# (1 + np.sqrt(1 + 4 * t**2)) / 2 => t + 1
# (t - 1) / t_new => t / (t + 3)

# %% wrong: momentum-after-updating-t: (t - 1) / t_new => (t_new - 1) / t_new
"""Your momentum is (t_new − 1)/t_new. Its numerator takes the t from before the update."""

# %% wrong: t-not-squared: 4 * t**2 => 4 * t
"""Your update of t has 4t under the root, where FISTA's has 4t²."""

# %% wrong: gradient-at-x: A @ v - b => A @ x - b
"""Your steps start from v but take the gradient at x. FISTA takes it at v."""

# %% wrong: step-not-squared: np.linalg.norm(A, 2) ** 2 => np.linalg.norm(A, 2)
"""Your iterates are those of the step 1/‖A‖₂. The step is 1/‖A‖₂²."""

# %% wrong: history-at-v: (A, b, lam, x)) => (A, b, lam, v))
"""Your history holds the objective at the extrapolated point v. Record it at x_new."""

# %% wrong: history-one-behind, from gram-form
"""Your history holds the objective before each iteration. Record it at x_new."""
# np.sum((A @ w - b) ** 2) / 2 + lam * np.sum(abs(w)) => lasso_objective(A, b, lam, old)

# %% wrong: stops-after-overwriting-x: np.abs(x_new - x).max() => np.abs(x_new - x_new).max()
"""With a positive tol, your run ends after one iteration. Is x already overwritten when you compare
it with x_new?"""

# %% wrong: euclidean-stop, from chains-fresh-runs
"""Your run ends where the stopping rule holds in the Euclidean norm. The rule uses the largest
absolute entry."""
# previous, np.inf) < tol * (1 + norm(previous, np.inf)) => previous) < tol * (1 + norm(previous))

# %% wrong: fixed-period, from chains-fresh-runs
# np.inner(v - x, x - previous) > 0 => len(history) % 50 == 0

# %% wrong: uses-the-notebook-p: A.shape[1] => p

# %% wrong: negates-b-in-place, from gram-form
# -     G, c = A.T @ A, A.T @ b
# +     b *= -1
# +     G, c = A.T @ A, -A.T @ b
# A @ w - b => A @ w + b


# %% wrong: calls-scikit-learn
def fista_restart(A, b, lam, max_iter=500, tol=1e-8):
    x = Lasso(alpha=lam / len(b), fit_intercept=False, tol=1e-12, max_iter=10**5).fit(A, b).coef_
    return x, 1, [lasso_objective(A, b, lam, x)]


# %% wrong: zeros, at most 0.1
def fista_restart(A, b, lam, max_iter=500, tol=1e-8):
    return np.zeros(A.shape[1]), max_iter, [0.0] * max_iter
