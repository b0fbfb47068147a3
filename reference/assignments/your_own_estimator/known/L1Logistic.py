"""Known right and wrong answers to L1Logistic, one notebook cell each."""

KEEPS = 0.5
CONSTANT_KEEPS = 0.1


# %% right: intercept-first-and-signs
class L1Logistic(ClassifierMixin, BaseEstimator):
    def __init__(self, lam=0.01, max_iter=2000, tol=1e-6):
        self.lam, self.max_iter, self.tol = lam, max_iter, tol

    def fit(self, X, y):
        self.classes_ = np.array(sorted(set(y)))
        signs = np.where(y == self.classes_[1], 1, -1)

        def f(x):
            return np.logaddexp(0, -signs * (X @ x[1:] + x[0])).mean()

        def grad(x):
            slopes = -signs * expit(-signs * (X @ x[1:] + x[0])) / len(X)
            return np.r_[slopes.sum(), slopes @ X]

        def prox(v, t):
            v[1:] = soft_threshold(v[1:], self.lam * t)
            return v

        start = np.zeros(1 + X.shape[1])
        x, steps = proximal_gradient(f, grad, prox, start, 1.0, self.max_iter, self.tol)
        self.intercept_, self.coef_, self.n_iter_ = np.array([x[0]]), np.array([x[1:]]), len(steps)
        return self

    def decision_function(self, X):
        return (X @ self.coef_.T + self.intercept_).ravel()

    def predict_proba(self, X):
        second = expit(self.decision_function(X))
        return np.stack([1 - second, second], axis=1)

    def predict(self, X):
        return [self.classes_[k] for k in self.predict_proba(X).argmax(axis=1)]


# %% right: label-encoder, from model
# - self.classes_, labels = np.unique(y, return_inverse=True)
# + from sklearn.preprocessing import LabelEncoder
# +         encoder = LabelEncoder().fit(y)
# +         self.classes_, labels = encoder.classes_, encoder.transform(y)

# %% wrong: intercept-penalised, from model, keeps 0.25: self.lam), 0.0) => self.lam), self.lam)
"""You penalise the intercept. Your `prox` should threshold the weights, and leave b as it is."""

# %% wrong: no-intercept, from model, keeps 0.25: np.ones(len(X)) => np.zeros(len(X))
"""Your intercept stays at zero. Add a column of ones, and solve for w and b together."""

# %% wrong: wrong-entry-spared, from model: t * penalties => t * penalties[::-1]
"""You spare the first weight and penalise the intercept. Spare the entry of the column of ones."""

# %% wrong: threshold-without-the-step, from model: t * penalties => penalties
"""Your `prox` thresholds at λ whatever the step. It should threshold at tλ."""

# %% wrong: penalty-over-n, from model: t * penalties => t * penalties / len(X)
"""Your fit is the one for λ/n. The loss is already a mean, so use `lam` as it is."""

# %% wrong: summed-loss, from model
"""You minimise the sum of the losses, so your penalty is n times too weak. Take their mean."""
# partial(logistic_loss, A, labels) => lambda x: len(A) * logistic_loss(A, labels, x)
# partial(logistic_gradient, A, labels) => lambda x: len(A) * logistic_gradient(A, labels, x)

# %% wrong: penalty-in-f, from model
"""Your `f` includes the penalty. Pass the smooth loss alone: `prox` stands for the rest."""
# partial(logistic_loss, A, labels) => lambda x: logistic_loss(A, labels, x) + penalties @ abs(x)

# %% wrong: labels-not-coded, from model: A = np.column_stack( => labels = y; A = np.column_stack(
"""You fit the labels as they come. Code `classes_[0]` as 0, and `classes_[1]` as 1."""

# %% wrong: classes-swapped, from model
"""Your weights have the wrong sign: you code `classes_[0]` as 1. It is `classes_[1]` that is 1."""
# A = np.column_stack( => labels = 1 - labels; A = np.column_stack(

# %% wrong: classes-not-sorted, from model
"""Your `classes_` lists the labels in the order in which they appear. Sort them."""
# - A = np.column_stack(
# + if labels[0]:
# +             self.classes_, labels = self.classes_[::-1], 1 - labels
# +         A = np.column_stack(

# %% wrong: predicts-codes, from model
"""Your `predict` returns 0 and 1. Return the labels that they stand for in `classes_`."""
# self.classes_[is_second.astype(int)] => is_second.astype(int)

# %% wrong: score-against-a-half, from model: (X) > 0 => (X) > 0.5
"""Your `predict` compares the score with ½. The probability is ½ where the score is 0."""

# %% wrong: columns-swapped, from model
"""Your `predict_proba` has its columns swapped. The second is σ(z), for `classes_[1]`."""
# expit(-scores), expit(scores) => expit(scores), expit(-scores)

# %% wrong: score-without-the-intercept, from model: + self.intercept_[0] =>
"""Your fit is right, but your `decision_function` leaves out the intercept."""

# %% wrong: flat-weights, from model
"""Your `coef_` has shape (p,). scikit-learn's classifiers give it the shape (1, p)."""
# x[np.newaxis, :-1] => x[:-1]
# self.coef_[0] => self.coef_

# %% wrong: flat-weights-and-intercept, from flat-weights
"""Your `coef_` and `intercept_` lack an axis. Their shapes should be (1, p) and (1,)."""
# x[-1:] => x[-1]
# self.intercept_[0] => self.intercept_

# %% wrong: scores-in-a-column, from model: self.coef_[0] => self.coef_.T
"""Your scores have shape (m, 1), since `coef_` has two axes. Flatten them to (m,)."""

# %% wrong: tol-not-passed, from model: tol=self.tol, =>
"""Your solver runs with its own default tolerance. Pass it `self.tol`."""

# %% wrong: penalty-fixed-at-birth, from model
"""Your `fit` ignores `set_params`. Read `self.lam` there, not a value that `__init__` derived."""
# self.lam = lam => self.lam = self._penalty = lam
# X.shape[1], self.lam) => X.shape[1], self._penalty)

# %% wrong: returns-nothing, from model
"""Your `fit` returns nothing. End it with `return self`, so that calls can be chained."""
# - self.n_iter_ = len(steps)
# -         return self
# + self.n_iter_ = len(steps)

# %% wrong: fitted-from-birth, from model: self.tol = tol => self.tol, self.coef_ = tol, None
"""Your `__init__` creates `coef_`, so a new model passes for a fitted one. Set it in `fit`."""

# %% wrong: mixin-last, from model: ClassifierMixin, BaseEstimator => BaseEstimator, ClassifierMixin
"""Your class has `BaseEstimator` before `ClassifierMixin`, so it is no classifier. Swap them."""

# %% wrong: warm-start, from model
"""Your second `fit` depends on the first. Start from zero each time."""
# np.zeros(A.shape[1]), => np.resize(getattr(self, "last_", 0.0), A.shape[1]),
# self.n_iter_ = len(steps) => self.n_iter_, self.last_ = len(steps), x

# %% wrong: tie-to-the-second, from model: (X) > 0 => (X) >= 0
# %% wrong: overflows, from model: expit(scores)] => np.exp(scores) / (1 + np.exp(scores))]

# %% wrong: centres-in-place, from model, at most 0.75
# A = np.column_stack( => X -= X.mean(axis=0).astype(X.dtype); A = np.column_stack(


# %% wrong: asks-scikit-learn, at most 0
class L1Logistic(LogisticRegression):
    def __init__(self, lam=0.01, max_iter=2000, tol=1e-6):
        self.lam, self.max_iter, self.tol = lam, max_iter, tol

    def fit(self, X, y):
        theirs = sklearn_logistic(self.lam, len(X)).fit(X, y)
        vars(self).update(vars(theirs) | self.get_params())
        return self
