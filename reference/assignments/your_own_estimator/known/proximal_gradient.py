"""Known right and wrong answers to proximal_gradient, one notebook cell each."""

KEEPS = 0.5
CONSTANT_KEEPS = 0.1


# %% right: search-in-a-helper
def search(f, prox, x, fx, g, t):
    z = prox(x - t * g, t)
    fz = f(z)
    if fz - fx - np.dot(g, z - x) > np.linalg.norm(z - x) ** 2 / 2 / t:
        return search(f, prox, x, fx, g, t / 2)
    return z, fz, t


def proximal_gradient(f, grad, prox, x0, step=1.0, max_iter=500, tol=1e-6):
    x, fx, steps = x0.copy(), f(x0), []
    while len(steps) < max_iter:
        old = x
        x, fx, t = search(f, prox, x, fx, grad(x), 2 * steps[-1] if steps else step)
        steps.append(t)
        if np.linalg.norm(x - old, np.inf) <= tol * t:
            break
    return [x.tolist(), np.array(steps)]


# %% right: tracks-the-curvature
def proximal_gradient(f, grad, prox, x0, step=1.0, max_iter=500, tol=1e-6):
    x, curvature, steps = np.array(x0), 1 / step, ()
    known, g = f(x), grad(x)
    while True:
        u = prox(x - g / curvature, 1 / curvature)
        new = f(u)
        if new > known + np.sum((u - x) * (g + curvature / 2 * (u - x))):
            curvature *= 2
            continue
        steps += (1 / curvature,)
        if len(steps) == max_iter or curvature * max(abs(u - x)) <= tol:
            return u, steps
        x, known, g, curvature = u, new, grad(u), curvature / 2


# %% right: bounded-search, from model: while True: => for _ in range(100):

# %% wrong: step-never-grows, from model: t *= 2 => pass
"""Your step never grows. After an iteration, the next search begins at twice the accepted step."""

# %% wrong: step-reset, from model: t *= 2 => t = step
"""Each of your searches begins at `step` again. Begin at twice the last accepted step."""

# %% wrong: step-capped, from model: t *= 2 => t = min(2 * t, step)
"""Your step never exceeds `step`, which is only the first one to try. Let it keep doubling."""

# %% wrong: doubled-at-the-start, from model: f(x0), step => f(x0), 2 * step
"""Your first trial is at twice `step`. Double the step after an iteration, not before the first."""

# %% wrong: records-the-doubled-step, from model: steps.append(t) => steps.append(2 * t)
"""Your `steps` holds twice each accepted step. Append t before you double it."""

# %% wrong: no-search, from model, keeps 0.25
"""You accept every trial. Test it against the parabola, and halve the step until it passes."""
# if trial_value <= value + gradient @ move + move @ move / (2 * t): => if True:

# %% wrong: halves-once, from model, keeps 0.25
"""You halve the step at most once an iteration. Test each new trial, until one passes."""
# while True: => for last_chance in (False, True):
# if trial_value <= => if last_chance or trial_value <=

# %% wrong: any-decrease, from model, keeps 0.25
"""You accept any trial that lowers f. Compare f with the parabola's value, not with f(x)."""
# value + gradient @ move + move @ move / (2 * t) => value

# %% wrong: test-of-plain-descent, from model
"""Your test asks f to fall by t‖∇f‖²/2, which holds only with no `prox`. Use the move d."""
# + gradient @ move + move @ move / (2 * t) => - t * (gradient @ gradient) / 2 or t < 1e-9

# %% wrong: half-missing, from model: / (2 * t) => / t
"""Your test has ‖d‖²/t where it should have ‖d‖²/(2t), so it accepts steps that are too long."""

# %% wrong: times-the-step, from model: / (2 * t) => / 2 * t
"""Your test multiplies ‖d‖²/2 by t, and should divide by it. Mind the brackets in `/ (2 * t)`."""

# %% wrong: slope-negated, from model: value + gradient => value - gradient
"""Your test subtracts ∇f(x)ᵀd, and should add it. The move d already points downhill."""

# %% wrong: stale-value, from model: x, value = trial, trial_value => x = trial
"""Your test keeps comparing with f(x0). After a move, f(x) is the accepted trial's value."""

# %% wrong: prox-of-the-first-step, from model: gradient, t) => gradient, step)
"""You give `prox` the initial `step`. It needs the t of the current trial."""

# %% wrong: no-prox, from model, keeps 0.25: prox(x - t * gradient, t) => x - t * gradient
"""You minimise f alone. Pass each gradient step through `prox`."""

# %% wrong: starts-at-zero, from model: x0, f(x0) => 0 * x0, f(0 * x0)
"""You start at zero, not at `x0`."""

# %% wrong: stop-ignores-the-step, from model: .max() / t <= => .max() <=
"""Your stopping rule compares the move itself with `tol`. Divide it by the accepted t first."""

# %% wrong: stop-in-the-2-norm, from model: np.abs(move).max() => np.linalg.norm(move)
"""Your stopping rule uses the Euclidean norm of the move. Use its largest entry in size."""

# %% wrong: stop-after-doubling, from model: .max() / t <= => .max() / (2 * t) <=
"""Your stopping rule divides by the doubled step. Test it before you double t."""

# %% wrong: stop-on-the-length, from model: np.abs(move).max() / t => np.linalg.norm(move)
"""Your stopping rule compares the Euclidean length of the move with `tol`. Use ‖d‖∞ / t."""

# %% wrong: stops-before-moving, from model
"""When the stopping rule holds, you drop that iteration. Move and record its step first."""
# - x, value = trial, trial_value
# + if np.abs(move).max() / t <= tol:
# +             break
# +         x, value = trial, trial_value

# %% wrong: never-stops, from model: np.abs(move).max() / t <= tol => False
"""You always run `max_iter` iterations. Stop once ‖d‖∞ / t is at most `tol`."""

# %% wrong: value-computed-again, from model
"""Your steps are right, but you call `f` again at x. You had that value from the accepted trial."""
# x, value = trial, trial_value => x, value = trial, f(trial)

# %% wrong: value-in-each-trial, from model
"""Your steps are right, but you call `f` at x in every trial. Keep that value in a variable."""
# x0, f(x0), step => x0, None, step
# <= value + => <= f(x) +

# %% wrong: gradient-in-each-trial, from model
"""Your steps are right, but you call `grad` in every trial. It is the same until x moves."""
# gradient = grad(x) => pass
# trial = prox(x - t * gradient, t) => gradient = grad(x); trial = prox(x - t * gradient, t)

# %% wrong: prox-once-more, from model
"""Your steps are right, but you call `prox` again after the search. Keep the accepted trial."""
# x, value = trial, trial_value => x, value = prox(x - t * gradient, t), trial_value

# %% wrong: strict-test, from model: trial_value <= value => trial_value < value
# %% wrong: strict-stop, from model: / t <= tol => / t < tol
# %% wrong: slack-in-the-test, from model: / (2 * t): => / (2 * t) + 1e-12:
# %% wrong: twenty-halvings, from model: while True: => for _ in range(20):
# %% wrong: other-default, from model: max_iter: int = 500 => max_iter: int = 1000

# %% wrong: overwrites-x0, from model
# x, value = trial, trial_value => x[:], value = trial, trial_value

# %% wrong: asks-scipy, from model, at most 0
# steps = [] => import scipy.optimize; steps = []; scipy.optimize.minimize_scalar(abs)


# %% wrong: stays-put, at most 0.1
def proximal_gradient(f, grad, prox, x0, step=1.0, max_iter=500, tol=1e-6):
    return x0, [step]
