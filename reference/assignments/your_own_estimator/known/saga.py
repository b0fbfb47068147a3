"""Known right and wrong answers to saga, one notebook cell each."""

KEEPS = 0.5
CONSTANT_KEEPS = 0.1


# %% right: a-dense-row-at-a-time
def saga(A, y, lam, rng, n_epochs=20):
    n, p = A.shape
    t = 4 / (3 * A.power(2).sum(axis=1).max())
    x, memory, values = np.zeros(p), [0.5 - label for label in y], []
    for _ in range(n_epochs):
        for i in rng.integers(0, n, n):
            a = A[[i]].toarray().ravel()
            s = 1 / (1 + np.exp(-a @ x)) - y[i]
            u = x - t * ((s - memory[i]) * a + np.array(memory) @ A / n)
            x, memory[i] = u - np.clip(u, -t * lam, t * lam), s
        values.append(logistic_loss(A, y, x) + lam * abs(x).sum())
    return [list(x), np.array(values)]


# %% right: one-draw-a-step, from model
# rng.integers(n, size=n): => (rng.integers(n) for _ in range(n)):

# %% right: mean-afresh-each-epoch, from model
# history.append( => mean = A.T @ table / n; history.append(

# %% wrong: table-of-zeros, from model: table = 0.5 - y => table = np.zeros(n)
"""Your table starts at zero. Fill it with the slopes at x = 0, and compute ḡ from it."""

# %% wrong: mean-of-zeros, from model, keeps 0: mean = A.T @ table / n => mean = np.zeros(p)
"""Your x never leaves zero. The first move is due to ḡ alone: start it at the table's gradient."""

# %% wrong: table-negated, from model: table = 0.5 - y => table = y - 0.5
"""Your table starts at y − ½. The slope at x = 0 is ½ − y."""

# %% wrong: table-never-written, from model, keeps 0.25: table[i] = slope => pass
"""You never store the new slope in the table, so ḡ takes in the same news again and again."""

# %% wrong: mean-never-updated, from model, keeps 0.25: mean[columns] += change / n => pass
"""Your ḡ stays at its first value. Add the change in row i's term, over n, before you set mᵢ."""

# %% wrong: mean-updated-first, from model: x[columns] -= step * change => <old> * (1 + 1 / n)
"""You update ḡ before you use it, which counts the row's news twice. Take the step first."""

# %% wrong: mean-overwritten, from model: += change / n => += change + change / n
"""Your whole correction ends up in ḡ. In NumPy, `v = mean` makes no copy."""

# %% wrong: sag, from model, keeps 0.25: x[columns] -= step * change => <old> / n
"""You step along the updated ḡ alone, which is SAG. SAGA gives the correction its full weight."""

# %% wrong: plain-sgd, from model, keeps 0.25
"""Your steps are those of plain SGD. Subtract the row's old term, and add ḡ."""
# x -= step * mean => pass
# x[columns] -= step * change => x[columns] -= step * slope * values

# %% wrong: update-not-divided, from model: += change / n => += change
"""Your update of ḡ lacks its division by n: ḡ is a mean over the rows."""

# %% wrong: mean-on-the-row-only, from model: x -= step * mean => x[columns] -= step * mean[columns]
"""You apply ḡ only in the columns that the row stores. It moves every entry of x."""

# %% wrong: threshold-on-the-row-only, from model
"""You threshold only the columns that the row stores. Threshold every entry of x at each step."""
# x = soft_threshold(x, => x[columns] = soft_threshold(x[columns],

# %% wrong: step-on-the-row-only, from mean-on-the-row-only
"""Your step touches only the columns that the row stores. ḡ and the threshold act on all of x."""
# x = soft_threshold(x, => x[columns] = soft_threshold(x[columns],

# %% wrong: threshold-without-the-step, from model: step * lam => lam
"""You threshold at λ. The proximal operator of a step t thresholds at tλ."""

# %% wrong: quarter-missing, from model: .max() / 4 => .max()
"""Your step is four times too short: the curvature of a row's loss is at most ‖aᵢ‖²/4."""

# %% wrong: third-missing, from model: 1 / (3 * L_max) => 1 / L_max
"""Your step is three times too long. It should be 1 / (3 L_max)."""

# %% wrong: norms-of-the-columns, from model: axis=1 => axis=0
"""Your L_max comes from the columns of A. It is about the rows: sum along `axis=1`."""

# %% wrong: norm-not-squared, from model: .max() / 4 => .max() ** 0.5 / 4
"""Your L_max uses the norm of a row, and should use its square."""

# %% wrong: shuffles, from model: rng.integers(n, size=n): => rng.permutation(n):
"""You visit the rows in a random permutation. Draw them with `rng.integers(n, size=n)`."""

# %% wrong: in-order, from model: rng.integers(n, size=n): => range(n):
"""You visit the rows in order. Draw them with `rng.integers(n, size=n)`."""

# %% wrong: one-draw-for-all, from model
"""You use the same draw for every epoch. Begin each epoch with a new one."""
# table = 0.5 - y => table, rows = 0.5 - y, rng.integers(n, size=n)
# rng.integers(n, size=n): => rows:

# %% wrong: own-generator, from model
"""You draw from a generator of your own. Use the `rng` that you are given."""
# rng.integers(n, size=n): => own.integers(n, size=n):
# table = 0.5 - y => table, own = 0.5 - y, np.random.default_rng(42)

# %% wrong: values-ignored, from model
"""You treat every stored entry as 1, which suits only the digits. Multiply by the row's values."""
# change = (slope - table[i]) * values => change = slope - table[i]
# values @ x[columns] => x[columns].sum()

# %% wrong: history-without-the-penalty, from model
"""Your x is right, but your history holds the loss alone. Add the penalty."""
# logistic_objective(A, y, lam, x) => logistic_loss(A, y, x)

# %% wrong: history-from-the-start, from model: np.zeros(p), [] => np.zeros(p), [np.log(2)]
"""Your x is right, but your history begins with F(0). Record one value after each epoch."""

# %% wrong: stops-early, from model
# history.append(logistic_objective(A, y, lam, x)) => <old>
# +         if len(history) > 1 and abs(history[-1] - history[-2]) < 1e-12:
# +             break

# %% wrong: dense-copy, from model, at most 0.75: (A * A).sum => (A.toarray() ** 2).sum

# %% wrong: table-of-gradients, from model, at most 0.75
# table = 0.5 - y => table, gradients = 0.5 - y, np.zeros((n, p))

# %% wrong: table-in-the-labels, from model, at most 0.75
# table = 0.5 - y => table, y = np.asarray(y, dtype=float), y.copy(); table[:] = 0.5 - y


# %% wrong: asks-scikit-learn, at most 0
def saga(A, y, lam, rng, n_epochs=20):
    x = sklearn_logistic(lam or 0.01, len(y), solver="saga", fit_intercept=False).fit(A, y).coef_[0]
    return x, [logistic_objective(A, y, lam, x)] * n_epochs


# %% wrong: zeros, like mean-of-zeros, at most 0.1
def saga(A, y, lam, rng, n_epochs=20):
    return np.zeros(A.shape[1]), [np.log(2)] * n_epochs
