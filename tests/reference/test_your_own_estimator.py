"""The figures that `your-own-estimator` quotes, from its own cells, and its model answers."""

import sys
from pathlib import Path
from unittest import mock

import cvxpy as cp
import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from reference.assignments.your_own_estimator import lesson
from reference.assignments.your_own_estimator.answers import L1Logistic, saga

SOURCE = Path(__file__).parents[2] / "source/your-own-estimator/your-own-estimator.ipynb"


@pytest.fixture(scope="module")
def after():
    """By cell id, the notebook's names after that cell, and the curves that it drew."""
    names, states = {}, {}

    def show():
        names["curves"] = [line.get_ydata() for ax in plt.gcf().axes for line in ax.lines]
        plt.close()

    with pytest.MonkeyPatch.context() as patch, plt.rc_context({"backend": "agg"}):
        patch.setattr(plt, "show", show)
        for name in ("checklist", "selfcheck"):
            patch.setitem(sys.modules, name, mock.Mock())
        for cell in nbformat.read(SOURCE, as_version=4).cells:
            if cell.cell_type == "code" and "try-it" not in cell.metadata.get("tags", []):
                exec(cell.source, names)
                states[cell.id] = dict(names)
    return states


def test_the_data_are_as_described(after):
    names = after["ink_figure"]
    assert (len(names["X_train"]) + len(names["X_test"]), names["p"]) == (569, 30)
    assert names["y"].mean() == pytest.approx(0.37, abs=0.005)
    assert names["ink"].shape == (1797, 64)


def test_the_certified_optimum_is_that_of_cvxpy(after):
    names = after["optimum"]
    A, y, x = names["A"], names["y"], cp.Variable(30)
    loss = (cp.sum(cp.logistic(A @ x)) - y @ A @ x) / len(y)
    value = cp.Problem(cp.Minimize(loss + 0.01 * cp.norm1(x))).solve(solver=cp.CLARABEL)
    assert names["f_star"] == pytest.approx(value, abs=1e-6)


def test_a_bolder_step_wins_and_a_bolder_still_never_settles(after):
    safe, bold, wild, curvatures, (bound, _) = after["fixed_steps_figure"]["curves"]
    assert bold[1] > bold[0]
    assert safe[-1] / bold[-1] == pytest.approx(50, rel=0.15)
    assert wild[-50:].max() > wild[0]
    assert curvatures[0] == pytest.approx(bound)
    assert curvatures[5:].max() < bound / 5


def test_only_the_widest_parabola_breaks_its_promise(after):
    promises = after["parabolas_figure"]["curves"][2::2]
    assert [value <= promised for promised, value in promises] == [True, True, False]


def test_sgd_stalls_and_misses_the_zeros(after):
    names = after["sgd_figure"]
    constant, shrinking = names["curves"]
    assert constant[1] / constant[0] == pytest.approx(0.1, abs=0.04)
    assert constant[1:].min() > constant[1] / 2
    assert constant[-1] > shrinking[-1] > 1e-3
    assert np.count_nonzero(names["last"]) > 2 * np.count_nonzero(names["ink_solution"])


def test_only_the_noise_of_saga_dies_away(after):
    plain, corrected = after["variance_figure"]["curves"]
    assert plain[-1] > plain[0] / 2
    assert corrected[-1] < corrected[0] / 1e4


def test_only_a_free_intercept_gives_the_share_of_malignant_tumours(after):
    _, free, penalised = np.array(after["intercept_table"]["rows"], dtype=float).T
    assert free == pytest.approx(after["optimum"]["y"].mean(), abs=0.002)
    assert np.all((free + 0.05 < penalised) & (penalised <= 0.5))


def test_the_estimator_beats_the_two_means(after):
    names = after["search_table"]
    pipeline = make_pipeline(StandardScaler(), L1Logistic(tol=1e-3))
    search = GridSearchCV(pipeline, {"l1logistic__lam": [0.003]}, refit=False)
    search.fit(names["X_train"], names["diagnoses_train"])
    assert 0.9 < names["accuracies"].min() <= names["accuracies"].max() < search.best_score_


def test_the_race_is_as_the_marking_scheme_says(after):
    batch, stochastic = after["convergence_plot"]["curves"]
    assert len(batch) == pytest.approx(600, abs=10)
    assert np.argmax(batch < 1e-6) + 1 == pytest.approx(500, rel=0.05)
    assert np.argmax(stochastic < 1e-6) + 2 == 13
    assert (batch[100] / batch[500]) ** (1 / 400) == pytest.approx(1.02, abs=0.005)
    assert (stochastic[0] / stochastic[-1]) ** (1 / 14) == pytest.approx(2.5, abs=0.25)


def test_saga_finds_the_certified_solution():
    ink, odd = lesson.load_ink()
    problem = ink[:100], odd[:100], 0.05
    x, _ = saga(*problem, np.random.default_rng(0), n_epochs=120)
    np.testing.assert_allclose(x, lesson.certified_optimum(*problem)[0], atol=1e-3)


def test_the_estimator_agrees_with_scikit_learn_on_the_tumours(after):
    A, diagnoses = after["optimum"]["A"], after["optimum"]["diagnoses_train"]
    ours = L1Logistic(0.05).fit(A, diagnoses)
    theirs = lesson.sklearn_logistic(0.05, len(A), solver="saga", tol=1e-6).fit(A, diagnoses)
    for name in ("coef_", "intercept_"):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=1e-4)
    np.testing.assert_array_equal(ours.predict(A), theirs.predict(A))
