"""Known right and wrong answers to select_second_order, one notebook cell each."""

KEEPS = 0.5
CONSTANT_KEEPS = 0.1


# %% right: index-arrays
def select_second_order(K, y, C, alpha, slopes):
    up, low = movable(y, C, alpha)
    i = np.flatnonzero(up)[slopes[up].argmax()]
    js = np.flatnonzero(low & (slopes < slopes[i]))
    eta = K[i, i] + K[js, js] - 2 * K[i, js]
    eta[eta <= 0] = 1e-12
    return i, js[np.argmax((slopes[i] - slopes[js]) ** 2 / eta)]


# %% right: plain-loops
def select_second_order(K, y, C, alpha, slopes):
    i = j = None
    for t in range(len(y)):
        rises = alpha[t] < C if y[t] == 1 else alpha[t] > 0
        if rises and (i is None or slopes[t] > slopes[i]):
            i = t
    best = 0
    for t in range(len(y)):
        falls = alpha[t] > 0 if y[t] == 1 else alpha[t] < C
        if not falls or slopes[t] >= slopes[i]:
            continue
        curvature = K[i][i] + K[t][t] - 2 * K[i][t]
        if curvature <= 0:
            curvature = 1e-12
        gain = (slopes[i] - slopes[t]) ** 2 / curvature
        if gain > best:
            best, j = gain, t
    return [i, j]


# %% right: max-with-a-key
def select_second_order(K, y, C, alpha, slopes):
    i, _ = select_first_order(K, y, C, alpha, slopes)

    def promise(t):
        return (slopes[i] - slopes[t]) ** 2 / (2 * max(K[i, i] - 2 * K[t, i] + K[t, t], 1e-12))

    can_fall = movable(y, C, alpha)[1]
    return i, max((t for t, s in enumerate(slopes) if can_fall[t] and s < slopes[i]), key=promise)


# %% right: notation-of-the-paper
def select_second_order(K, y, C, alpha, slopes):
    Q = np.outer(y, y) * K
    I_up = ((y > 0) & (alpha < C)) | ((y < 0) & (alpha > 0))
    I_low = ((y < 0) & (alpha < C)) | ((y > 0) & (alpha > 0))
    i = np.nanargmax(np.where(I_up, slopes, np.nan))
    a = Q[i, i] + np.diag(Q) - 2 * y[i] * y * Q[i]
    b = slopes[i] - slopes
    decrease = -b * b / np.where(a > 0, a, 1e-12)
    return np.array([i, np.nanargmin(np.where(I_low & (b > 0), decrease, np.nan))])


# %% right: table-of-all-pairs
def select_second_order(K, y, C, alpha, slopes):
    beta, ceiling = y * alpha, np.maximum(C * y, 0)
    distances = np.add.outer(K.diagonal(), K.diagonal()) - 2 * K
    table = np.subtract.outer(slopes, slopes) / np.sqrt(np.maximum(distances, 1e-12))
    table[:, beta <= ceiling - C] = 0
    i = next(t for t in np.argsort(-slopes, kind="stable") if beta[t] < ceiling[t])
    return int(i), int(table[i].argmax())


# %% right: sorts-tuples
def select_second_order(K, y, C, alpha, slopes):
    rising, falling = (np.nonzero(mask)[0].tolist() for mask in movable(y, C, alpha))
    _, i = sorted((-slopes[t], t) for t in rising)[0]
    ranking = []
    for t in falling:
        drop, eta = slopes[i] - slopes[t], K[i, i] + K[t, t] - K[i, t] - K[t, i]
        if drop > 0:
            ranking.append(((eta if eta > 1e-12 else 1e-12) / drop**2, t))
    print(len(ranking), "candidates")
    return i, sorted(ranking)[0][1]


# %% wrong: first-order, keeps 0.25: return select_first_order(K, y, C, alpha, slopes)
"""Your pairs are the maximal violating pairs of first-order selection. The choice of j must
weigh each violation against the curvature η."""

# %% wrong: violation-not-squared, from index-arrays
"""Your j maximises (sᵢ − sⱼ)/η, which is the length of the step. The gain has the violation
squared."""
# (slopes[i] - slopes[js]) ** 2 / eta => (slopes[i] - slopes[js]) / eta

# %% wrong: smallest-gain, from notation-of-the-paper: decrease = -b => decrease = b
"""Your j is the candidate with the smallest gain. The paper minimises the gain's negative; we
maximise the gain itself."""

# %% wrong: labels-in-the-curvature, from notation-of-the-paper: y[i] * y * Q[i] => Q[i]
"""Your pairs are those of the curvature Kᵢᵢ + Kⱼⱼ − 2yᵢyⱼKᵢⱼ. Written with K, the curvature
holds no labels."""

# %% wrong: curvature-without-the-two, from sorts-tuples: K[i, t] - K[t, i] => K[i, t]
"""Your pairs are those of the curvature Kᵢᵢ + Kⱼⱼ − Kᵢⱼ. The last term has a factor 2."""

# %% wrong: assumes-a-unit-diagonal, from max-with-a-key
"""Your pairs are those of the curvature 2 − 2Kᵢⱼ, which holds only for kernels such as the RBF.
Read the diagonal of K."""
# K[i, i] - 2 * K[t, i] + K[t, t] => 2 - 2 * K[t, i]

# %% wrong: any-slope, from max-with-a-key
"""Your j can have a larger slope than i. Squaring hides the sign of the violation, so keep only
the candidates with sⱼ < sᵢ."""
# t, s in enumerate(slopes) if can_fall[t] and s < slopes[i] => t in range(len(y)) if can_fall[t]

# %% wrong: partner-ignores-the-bounds, from table-of-all-pairs
"""Your j is chosen among all the indices, even those that a bound prevents from falling."""
# -     table[:, beta <= ceiling - C] = 0

# %% wrong: bounds-ignore-the-labels: movable(y, C, alpha) => alpha < C, alpha > 0
"""Your pairs are those obtained if α < C meant “can rise” and α > 0 “can fall”. It is the
product yα that moves, so the two swap for the label −1."""

# %% wrong: ties-to-the-last, from plain-loops
"""On a tie, you take the largest index. Take the smallest."""
# slopes[t] > slopes[i] => slopes[t] >= slopes[i]
# gain > best => gain >= best

# %% wrong: skips-flat-pairs: eta[eta <= 0] = 1e-12 => eta[eta <= 0] = np.inf
"""Your pairs are those obtained by passing over the candidates with η ≤ 0. They stay in the
running, with τ = 1e-12 in place of η."""

# %% wrong: absolute-curvature, from sorts-tuples
"""Your pairs are those obtained with |η| where the curvature is negative. Replace it by τ =
1e-12."""
# eta if eta > 1e-12 else 1e-12 => abs(eta) or 1e-12

# %% wrong: pair-reversed, from plain-loops: return [i, j] => return [j, i]
"""You return the two indices in the wrong order. The one that rises comes first."""

# %% wrong: assumes-c-is-one, from table-of-all-pairs
"""Your pairs are those for C = 1, whatever C is passed. Use the argument."""
# C * y, 0 => y, 0
# ceiling - C => ceiling - 1

# %% wrong: large-tau, from max-with-a-key: K[t, t], 1e-12 => K[t, t], 1e-8
"""Your pairs differ from the rule's where the curvature is tiny or not positive. Replace η by
exactly τ = 1e-12 there, and add nothing to it elsewhere."""

# %% wrong: divides-by-a-null-curvature, like large-tau: eta <= 0 => eta < 0

# %% wrong: tolerant-bounds: movable(y, C, alpha) => movable(y, C - 2e-8, alpha - 1e-8)
"""Your pairs differ from the rule's when α is a hair from a bound, or when the violation or the
kernel is tiny. Compare exactly, with no tolerance."""

# %% wrong: ignores-small-violations, from plain-loops: slopes[t] >= slopes[i] => <old> - 1e-3

# %% wrong: position-among-candidates, from index-arrays
"""Your j is a position in the list of candidates. Map it back to an index of the whole problem."""
# js[np.argmax( => np.argmax(
# / eta)] => / eta)

# %% wrong: first-index-ignores-the-bounds, from index-arrays
"""Your i has the largest slope of all, even when a bound prevents it from rising."""
# np.flatnonzero(up)[slopes[up].argmax()] => slopes.argmax()

# %% wrong: masks-swapped: up, low = => low, up =
"""You take i among the indices that can fall, and j among those that can rise. It is the other way
round."""

# %% wrong: curvature-added, from sorts-tuples: - K[i, t] - K[t, i] => + 2 * K[i, t]
"""Your pairs are those of the curvature Kᵢᵢ + Kⱼⱼ + 2Kᵢⱼ. The last term is subtracted."""

# %% wrong: gain-times-the-curvature: ** 2 / eta => ** 2 * eta
"""Your j maximises (sᵢ − sⱼ)²·η. The gain divides by the curvature."""

# %% wrong: masks-the-slopes-in-place, from index-arrays
# eta[eta <= 0] = 1e-12 => eta[eta <= 0], slopes[slopes > slopes[i]] = 1e-12, 0

# %% wrong: consults-libsvm, from max-with-a-key
# can_fall = movable => _, can_fall = SVC(C=C, kernel="precomputed", max_iter=1).fit(K, y), movable

# %% wrong: first-two-points, at most 0.1: return 0, 1

# %% wrong: ignores-tiny-violations, from notation-of-the-paper, like tolerant-bounds
# np.nanargmin => np.argmin
# (b > 0), decrease, np.nan => (b > 1e-8), decrease, np.inf
