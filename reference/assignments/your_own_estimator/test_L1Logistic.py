from contextlib import suppress
from functools import cache
from pkgutil import resolve_name

import numpy as np
import pytest
from scipy.special import expit

from autograder.checks import Instances, example_code, require
from reference import rules

from .answers import L1Logistic
from .drawing import TOLERANCE, classification, tumours
from .lesson import sklearn_logistic

pytestmark = pytest.mark.exercise(
    "L1Logistic", given=["proximal_gradient"], rules=[rules.leaves_its_arguments_unchanged]
)
hidden = Instances("estimator")

FIT = """
model = L1Logistic(lam=lam, max_iter=max_iter, tol=tol)
model.fit(X, y)
{"coef_": model.coef_, "intercept_": model.intercept_, "n_iter_": model.n_iter_}
"""
PREDICT = """
model = L1Logistic(max_iter=3)
model.set_params(lam=lam)
model.fit(X, y)
{name: getattr(model, name)(X) for name in ("decision_function", "predict_proba", "predict")}
"""
CONTRACT = """
from sklearn.base import is_classifier
model = L1Logistic(lam=lam, max_iter=2)
facts = {"is_classifier": is_classifier(model), "has_coef_before_fit": hasattr(model, "coef_")}
facts["fit_returns_self"] = model.fit(X, y) is model
model.fit(X, y)
facts | {"coef_after_two_fits": model.coef_}
"""
SMALL = np.array([[2.0, 0.0], [0.0, -1.0], [1.0, 3.0], [0.5, 1.0], [-1.0, 2.0]])
EXAMPLES = [
    example_code(FIT, X=SMALL, y=np.array([1, 0, 1, 1, 0]), lam=0.05, max_iter=1, tol=0.001),
    example_code(FIT, X=SMALL, y=np.array([1, 0, 1, 1, 0]), lam=0.15, max_iter=9, tol=0.04),
    example_code(FIT, X=SMALL, y=np.array([4, 7, 7, 4, 7]), lam=0.05, max_iter=3, tol=0.001),
    example_code(PREDICT, X=SMALL, y=np.array([7, 4, 7, 7, 4]), lam=0.25),
    example_code(CONTRACT, X=SMALL, y=np.array([1, 0, 1, 1, 0]), lam=0.05),
]
WORDS = np.array(["ham", "spam"])


@hidden.labelled("{n}")
def uneven(rng, n=13, p=4):
    """Columns that are neither centred nor of one scale."""
    X, y = classification(rng, n, p)
    X = (X + rng.uniform(0.3, 1, p)) * rng.uniform(0.5, 2, p)
    model = L1Logistic(0.05, 3).fit(X, y)
    require(abs(model.intercept_[0]) > 0.05 and len(set(model.predict(X))) == 2)
    return X, y


@hidden
def solvable(rng):
    """A problem solved in few iterations, whose solution has an intercept and a null weight."""
    X, y = classification(rng, 30, 3)
    model = L1Logistic(0.1, 12, 1e-4).fit(X, y)
    require(abs(model.intercept_[0]) > 0.3 and np.abs(model.coef_).max() > 0.1)
    require(model.n_iter_ < 12 and not model.coef_.all())
    return X, y, weights_of(sklearn_logistic(0.1, len(y), solver="saga", tol=1e-9).fit(X, y))


def weights_of(model):
    return np.append(model.coef_, model.intercept_)


def weights(expect, model, p):
    """The weights and then the intercept. Their shapes are another check's business."""
    parts = []
    for name, shapes in [("coef_", [(1, p), (p,), (p, 1)]), ("intercept_", [(1,), ()])]:
        value = getattr(model, name)
        shape = value.shape if isinstance(value, np.ndarray) else ()
        parts.append(expect.array(value, shape if shape in shapes else shapes[0], f"`{name}`"))
    return np.append(*parts)


def fit(answer, X, y, **parameters):
    model = answer(**parameters)
    model.fit(X, y)
    return model


def method(expect, model, X, y, **parameters):
    wanted = L1Logistic(**parameters).fit(X, y)
    found = weights(expect, model, X.shape[1])
    expect.close("The vector (w, b)", found, weights_of(wanted), TOLERANCE)
    return wanted


def test_stores_its_parameters(answer, expect):
    """Its constructor stores the parameters unchanged, and sets nothing that `fit` learns."""
    expect.close("The default parameters", answer().get_params(), L1Logistic().get_params())
    model = answer(lam=2, max_iter=7, tol=0)
    held = expect.mapping(answer.imported("builtins.vars")(model), ["lam", "max_iter", "tol"])
    found = [repr(held[name]) for name in ("lam", "max_iter", "tol")]
    expect.that(found == ["2", "7", "0"], "A parameter is not stored as it was given.")
    expect.that(len(held) == 3, "Before `fit`, your model holds more than its three parameters.")
    is_classifier = answer.imported("sklearn.base.is_classifier")(model) is True
    expect.that(is_classifier, "scikit-learn does not take your model for a classifier.")


def test_sets_its_attributes(answer, expect):
    """Its `fit` returns the model, whose attributes have scikit-learn's shapes."""
    X, y = uneven()
    parameters = {"lam": 0.05, "max_iter": 9, "tol": 10.0}
    model = answer(**parameters)
    expect.that(model.fit(X, y) is model, "`fit` should return `self`.")
    expect.array(model.coef_, (1, X.shape[1]), "`coef_`")
    expect.array(model.intercept_, (1,), "`intercept_`")
    expect.close("`classes_`", model.classes_, [0, 1])
    expect.close("The result of `get_params`", model.get_params(), parameters)


@pytest.mark.public
@pytest.mark.weight(2)
def test_follows_the_method_on_the_tumours(answer, expect):
    """On the lesson's tumours, it is right after two iterations."""
    method(expect, fit(answer, *tumours(), max_iter=2), *tumours(), max_iter=2)


@pytest.mark.weight(3)
def test_agrees_with_scikit_learn(answer, expect):
    """It finds the weights and the intercept that scikit-learn finds."""
    X, y, wanted = solvable()
    model = fit(answer, X, y, lam=0.1, max_iter=20, tol=1e-4)
    expect.close("The vector (w, b)", weights(expect, model, 3), wanted, 0.02)


@pytest.mark.weight(2)
def test_spares_the_intercept(answer, expect):
    """Under a huge penalty, the weights vanish and the intercept gives the share of each class."""
    X, y = uneven()
    wanted = np.append(np.zeros(X.shape[1]), np.log(y.mean() / (1 - y.mean())))
    model = fit(answer, X, y, lam=50.0, max_iter=20, tol=1e-3)
    expect.close("The vector (w, b)", weights(expect, model, X.shape[1]), wanted, 0.02)


def test_hands_over_its_options(answer, expect):
    """Its solver stops by `tol` or by `max_iter`, and `n_iter_` counts the iterations."""
    X, y, _ = solvable()
    for options in ({"tol": 0.02, "max_iter": 12}, {"tol": 0.0, "max_iter": 2}):
        wanted = L1Logistic(0.1, **options).fit(X, y).n_iter_
        count = expect.integer(fit(answer, X, y, lam=0.1, **options).n_iter_, "`n_iter_`")
        expect.equal("`n_iter_`", count, wanted)


@pytest.mark.weight(2)
def test_accepts_any_two_labels(answer, expect):
    """It sorts any two labels into `classes_`, and predicts in those labels."""
    X, y = uneven()
    for labels in (np.array([-1, 1]), np.array([3, 10]), WORDS):
        model = fit(answer, X, labels[y], lam=0.05, max_iter=3)
        expect.close("`classes_`", model.classes_, labels)
        wanted = method(expect, model, X, labels[y], lam=0.05, max_iter=3)
        expect.close("The result of `predict`", model.predict(X), wanted.predict(X))


@pytest.mark.weight(3)
def test_predicts_from_its_weights(answer, expect, rng):
    """Its scores, probabilities and labels follow from its weights, on new rows of any size."""
    model = fit(answer, *uneven(), lam=0.05, max_iter=3)
    *w, b = weights(expect, model, 4)
    expect.that(np.any(w), "All your weights are zero.")
    for X in (rng.standard_normal((30, 4)), rng.standard_normal((1, 4)), 1e6 * np.eye(4) - 1e5):
        z = X @ w + b
        expect.close("The result of `decision_function`", model.decision_function(X), z)
        expect.close("The result of `predict_proba`", model.predict_proba(X), expit(np.c_[-z, z]))
        expect.close("The result of `predict`", model.predict(X), (z > 0).astype(int))


@pytest.mark.weight(0.5)
def test_breaks_a_tie(answer, expect):
    """On a score of zero, it predicts the first class."""
    X, y = np.array([[1], [1]]), np.array([1, 0])
    expect.close("The result of `predict`", fit(answer, X, y).predict(X), [0, 0])


@pytest.mark.weight(1.5)
def test_starts_afresh(answer, expect):
    """A second `fit` forgets the first, and obeys `set_params`, on integers or on wide data."""
    X, y = uneven()
    model = fit(answer, X, y, lam=0.2, max_iter=1)
    for data in [((3 * X).astype(int), 1 - y), uneven(6, 9)]:
        model.set_params(lam=0.03, max_iter=2)
        model.fit(data[0], WORDS[data[1]])
        method(expect, model, *data, lam=0.03, max_iter=2)
    expect.close("`classes_`", model.classes_, WORDS)


def search_with(estimator, imported):
    """The results of a search over two penalties, by the tools that `imported` gives."""
    X, y = uneven()
    scaler = imported("sklearn.preprocessing.StandardScaler")()
    pipeline = imported("sklearn.pipeline.Pipeline")([("scale", scaler), ("model", estimator)])
    # One fold shows as much as five would.
    fold = np.arange(len(y) - 2), np.arange(len(y))
    options = {"scoring": "neg_log_loss", "cv": [fold], "refit": False, "error_score": "raise"}
    search = imported("sklearn.model_selection.GridSearchCV")
    return search(pipeline, {"model__lam": [0.2, 0.02]}, **options).fit(X, WORDS[y]).cv_results_


@cache
def scores_of_the_model():
    return search_with(L1Logistic(max_iter=2), resolve_name)["mean_test_score"]


@pytest.mark.weight(3)
def test_can_be_tuned(answer, expect):
    """In a `Pipeline` under `GridSearchCV`, each penalty gets the right score."""
    results = expect.mapping(search_with(answer(max_iter=2), answer.imported), ["mean_test_score"])
    expect.close("The list of scores", results["mean_test_score"], scores_of_the_model())


@pytest.mark.rule(keeps=0)
def test_calls_no_library_solver(answer, expect):
    """It calls no solver of scikit-learn, SciPy or cvxpy."""
    X, y, _ = solvable()
    # One use is enough, and watching scikit-learn's own tools would double the cost of the checks.
    with suppress(AssertionError), answer.watching():
        model = fit(answer, X, y, lam=0.1, max_iter=2)
        model.predict(X)
        model.predict_proba(X)
    rules.calls_no_library_solver(answer, expect)
