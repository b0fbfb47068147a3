# %% right: through-the-svd
def ridge(A, b, mu):
    U, s, Vt = np.linalg.svd(A, full_matrices=False)
    return Vt.T @ (s / (s**2 + mu) * (U.T @ b))


# %% wrong: penalty-doubled
"""Your result is the solution for twice the penalty. Differentiate (μ/2)‖x‖² again."""


def ridge(A, b, mu):
    return np.linalg.solve(A.T @ A + 2 * mu * np.eye(A.shape[1]), A.T @ b)
