"""Known right and wrong answers to gap_safe_screen, one notebook cell each."""

KEEPS = 0.5
CONSTANT_KEEPS = 0.1


# %% right: as-stated
def gap_safe_screen(A, b, lam, x):
    r = b - A @ x
    largest = np.abs(A.T @ r).max()
    theta = r if largest <= lam else r * lam / largest
    gap = lasso_objective(A, b, lam, x) - (b @ theta - theta @ theta / 2)
    radius = np.sqrt(2 * max(gap, 1e-12 * (b @ b)))
    return np.abs(A.T @ theta) + radius * np.linalg.norm(A, axis=0) < lam


# %% right: units-of-the-paper
def gap_safe_screen(A, b, lam, x):
    residual = b - A.dot(x)
    dual = residual / max(lam, np.linalg.norm(A.T.dot(residual), np.inf))
    value = 0.5 * np.sum(b**2) - 0.5 * lam**2 * np.sum((dual - b / lam) ** 2)
    gap = 0.5 * np.sum(residual**2) + lam * np.linalg.norm(x, 1) - value
    rho = np.sqrt(2 * np.maximum(gap, 1e-12 * np.sum(b**2))) / lam
    return abs(A.T.dot(dual)) < 1 - rho * np.sqrt(np.sum(A**2, axis=0))


# %% right: plain-loops
def gap_safe_screen(A, b, lam, x):
    rows, columns = range(len(b)), range(len(x))
    r = [b[i] - sum(A[i][j] * x[j] for j in columns) for i in rows]
    c = [abs(sum(A[i][j] * r[i] for i in rows)) for j in columns]
    s = lam / max(c) if max(c) > lam else 1.0
    gap = sum((1 + s * s) * r[i] ** 2 / 2 - s * b[i] * r[i] for i in rows) + lam * sum(map(abs, x))
    gap = max(gap, 1e-12 * sum(value**2 for value in b))
    return [s * c[j] + (2 * gap * sum(A[i][j] ** 2 for i in rows)) ** 0.5 < lam for j in columns]


# %% right: distance-to-each-face
def gap_safe_screen(A, b, lam, x):
    G = max(lasso_duality_gap(A, b, lam, x), np.linalg.norm(1e-6 * b) ** 2)
    scores = np.abs((A @ x - b) @ A)
    scores *= min(1, lam / scores.max())
    distances = (lam - scores) / np.linalg.norm(A.T, axis=1)
    return distances > (2 * G) ** 0.5


# %% right: gram-form
def gap_safe_screen(A, b, lam, x):
    gram, c, energy = A.T @ A, A.T @ b, b @ b
    pull = c - gram @ x
    scale = 1 / max(1, abs(pull).max() / lam)
    misfit = energy - 2 * c @ x + x @ gram @ x
    gap = (1 - scale) ** 2 * misfit / 2 + lam * abs(x).sum() - scale * pull @ x
    slack = lam - scale * abs(pull)
    return (slack > 0) & (slack**2 > 2 * max(gap, energy / 1e12) * np.diag(gram))


# %% right: farthest-points-of-the-ball
def ball(A, b, lam, x):
    centre = b - A @ x
    if (peak := max(abs(A.T @ centre))) > lam:
        centre *= lam / peak
    return centre, np.sqrt(2 * np.clip(lasso_duality_gap(A, b, lam, x), 1e-12 * b.dot(b), None))


def gap_safe_screen(A, b, lam, x):
    centre, radius = ball(A, b, lam, x)
    verdicts = np.ones(len(x), dtype=int)
    for j, a in enumerate(A.T):
        reach = radius * a / (np.linalg.norm(a) or 1)
        if a @ (centre + reach) >= lam or a @ (centre - reach) <= -lam:
            verdicts[j] = 0
    print(verdicts.sum(), "columns discarded")
    return verdicts


# %% wrong: marks-the-survivors, from distance-to-each-face
"""Your mask is True for the columns that the rule keeps. It should be True for those that it
discards."""
# distances > (2 * G) => distances <= (2 * G)

# %% wrong: radius-without-the-two: 2 * max(gap, 1e-12 * (b @ b)) => max(gap, 1e-12 * (b @ b))
"""Your mask is that of the radius √G, which is too small to be safe. The radius is √(2G)."""

# %% wrong: two-outside-the-root, from distance-to-each-face: (2 * G) ** 0.5 => 2 * G**0.5
"""Your mask is that of the radius 2√G, which keeps more columns than it needs to. The radius is
√(2G)."""

# %% wrong: radius-without-the-root, from distance-to-each-face: (2 * G) ** 0.5 => 2 * G
"""Your mask is that of the radius 2G. The gap bounds a squared distance, so take the square
root."""

# %% wrong: mixes-two-conventions: np.sqrt(2 * max(gap, 1e-12 * (b @ b))) => <old> / lam
"""Your mask is that of the radius √(2G)/λ. That radius belongs to the paper's dual point θ/λ,
whose correlations are compared with 1. Ours is √(2G)."""

# %% wrong: assumes-unit-columns, from units-of-the-paper
"""Your mask is that of a test that takes every column to have norm 1. Multiply the radius by
‖aⱼ‖."""
# rho * np.sqrt(np.sum(A**2, axis=0)) => rho

# %% wrong: squared-norms, from gram-form: np.diag(gram) => np.diag(gram) ** 2
"""Your mask is that of a test with ‖aⱼ‖² in place of ‖aⱼ‖."""

# %% wrong: one-face-only, from farthest-points-of-the-ball: or a @ (centre - reach) <= -lam =>
"""Your mask is that of a test on aⱼᵀθ without its absolute value, which loses columns with a
negative coefficient."""

# %% wrong: centred-on-the-residual, from plain-loops: s * c[j] => c[j]
"""Your mask is that of a ball centred on the residual itself. Its centre is θ, the residual
scaled down to meet the dual constraint."""

# %% wrong: scales-the-residual-up: r if largest <= lam else r * lam => r * lam
"""Your mask is that of a θ that is always rescaled to ‖Aᵀθ‖∞ = λ. A residual that is already
feasible stays as it is."""

# %% wrong: no-floor: 1e-12 * (b @ b) => 0
"""Your mask discards too much where the gap is lost in rounding. Raise the gap to at least
1e-12·‖b‖²."""

# %% wrong: absolute-floor, from units-of-the-paper: 1e-12 * np.sum(b**2) => 1e-12
"""Your floor on the gap is too low for a large b, and too high for a small one. It is
1e-12·‖b‖²."""

# %% wrong: spares-non-zero-entries, from gram-form: (slack > 0) => (x == 0) & (slack > 0)
"""Your mask keeps every column on which x is not zero. The rule speaks of the solution, and may
discard those too."""

# %% wrong: zeros-of-x, keeps 0: return x == 0
"""Your mask marks the zeros of x. That is not safe: a coordinate that is zero now may be needed
later."""

# %% wrong: adds-the-floor, from plain-loops
# max(gap, 1e-12 * sum(value**2 for value in b)) => gap + 1e-12 * sum(value**2 for value in b)

# %% wrong: spares-null-columns, from farthest-points-of-the-ball
# a @ (centre + reach) => not a.any() or a @ (centre + reach)

# %% wrong: divides-by-zero, from plain-loops
# lam / max(c) if max(c) > lam else 1.0 => min(1.0, float(lam) / float(max(c)))

# %% wrong: returns-indices, from distance-to-each-face
# distances > (2 * G) ** 0.5 => np.flatnonzero(distances > (2 * G) ** 0.5)

# %% wrong: zeroes-x-in-place, from farthest-points-of-the-ball
# print(verdicts.sum(), "columns discarded") => x[verdicts == 1] = 0

# %% wrong: solves-the-problem: return certified_solution(A, b, lam) == 0
# %% wrong: discards-nothing, at most 0: return np.zeros(len(x), dtype=bool)
# %% wrong: discards-everything, at most 0.1: return np.ones(len(x), dtype=bool)
# %% wrong: floor-not-squared, like absolute-floor: (b @ b) => np.linalg.norm(b)

# %% wrong: floor-as-a-ceiling: max(gap, => min(abs(gap),
"""Your mask is that of the smaller of the gap and its floor. G is the larger of the two."""

# %% wrong: compares-with-one: axis=0) < lam => axis=0) < 1
"""Your test compares with 1, as the paper does for θ/λ. With our θ, compare with λ."""

# %% wrong: dual-point-of-the-paper, from units-of-the-paper: < 1 - rho => < lam - lam * rho
"""Your test takes the paper's dual point, r/max(λ, ‖Aᵀr‖∞), with our radius and threshold. Our θ is
λ times that point."""

# %% wrong: residual-never-scaled: r if largest <= lam else r * lam / largest => r
"""Your mask is that of θ = r, even where ‖Aᵀr‖∞ > λ. Such a θ is not feasible, so its gap bounds
nothing: scale it down."""
