"""The quicker routes step aside wherever they would change a result."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.compose import make_column_transformer
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from chemlib.models import OLS, PCA, PLS, Ridge
from chemlib.preprocessing import MSC, SNV, Autoscale
from chemlib.resampling import (
    KFold,
    LeaveOneOut,
    Tuned,
    bootstrap_statistic,
    cross_validate,
    double_cross_validate,
    kennard_stone,
)
from chemlib.selection import permutation_importance
from chemlib.trees import TreeRegressor, partial_dependence
from chemlib.validation import permutation_test

FOLDS = KFold(5)


def assert_equals_a_loop(model, X, y, cv=FOLDS, rtol=1e-7):
    expected = cross_val_predict(model, X, y, cv=cv)
    assert_allclose(cross_validate(model, X, y, cv=cv).predictions, expected, rtol=rtol)


@pytest.mark.parametrize("kind", [SNV, MSC, Autoscale, PCA])
def test_a_subclass_transforms_the_training_rows_too(gasoline, kind):
    class Doubled(kind):
        def transform(self, X):
            return 2 * super().transform(X)

    X, y = gasoline.X, gasoline.y
    assert_allclose(Doubled().fit_transform(X), 2 * kind().fit_transform(X), atol=1e-9)
    doubled, plain = (cross_validate(make_pipeline(k(), PLS(3)), X, y) for k in (Doubled, kind))
    assert doubled.error == pytest.approx(plain.error)


@pytest.mark.parametrize("first", [MSC(), PCA(3)], ids=repr)
def test_a_later_step_sees_the_index_of_the_rows(gasoline, rng, first):
    extra = gasoline.y + rng.normal(0, 0.1, 60)
    join = FunctionTransformer(lambda table: extra.loc[table.index].to_frame())
    model = make_pipeline(first, Autoscale(), join, OLS()).set_output(transform="pandas")
    assert_equals_a_loop(model, gasoline.X, gasoline.y)


def test_a_later_step_sees_the_names_of_the_scores(gasoline):
    pick = make_column_transformer(("passthrough", ["pca1", "pca3"]))
    model = make_pipeline(PCA(3), Autoscale(), pick, OLS()).set_output(transform="pandas")
    assert_equals_a_loop(model, gasoline.X, gasoline.y)


def test_the_hat_matrix_of_columns_in_very_different_units(rng):
    X, y = rng.normal(size=(30, 30)) * np.logspace(-7, 7, 30), rng.normal(size=30)
    assert_equals_a_loop(Ridge(), X, y, LeaveOneOut(), rtol=1e-5)


@pytest.mark.parametrize(
    "model",
    [
        PLS(3, scale=True),
        make_pipeline(Autoscale(), Ridge()),
        make_pipeline(PCA(3, scale=True), OLS()),
    ],
    ids=repr,
)
def test_a_wild_value_in_a_column_that_is_mostly_zero(rng, model):
    X = rng.normal(size=(60, 4))
    X[:, 0] = 1e-4 * rng.random(60) * (np.arange(60) % 5 == 1)
    y = 1e5 * X[:, 0] + X[:, 1]
    X[11, 0] = -999
    assert_equals_a_loop(model, X, y, rtol=1e-5)


def test_a_foreign_splitter_sees_the_raw_table_in_a_permutation_test(gasoline):
    class Spanning:
        def split(self, X, y=None, groups=None):
            assert X.equals(gasoline.X)
            yield kennard_stone(X)

    model, given = make_pipeline(SNV(), PLS(3)), (gasoline.X, gasoline.y)
    test = permutation_test(model, *given, cv=Spanning(), n_permutations=2)
    assert test.error == pytest.approx(cross_validate(model, *given, cv=Spanning()).error)


def test_nested_loops_do_not_use_up_a_tuners_generator(gasoline):
    model = Tuned(PLS(10), cv=3, random_state=np.random.default_rng(1))
    assert_equals_a_loop(model, gasoline.X, gasoline.y)
    first, second = (
        double_cross_validate(model, gasoline.X, gasoline.y, n_repeats=2) for _ in "12"
    )
    assert_array_equal(first.predictions, second.predictions)


def test_ties_do_not_depend_on_the_order_of_a_sum():
    whole = np.array([1, 2, 2, 3, 1, 4, 2])
    assert_allclose(
        bootstrap_statistic(np.mean, whole / 10), bootstrap_statistic(np.mean, whole) / 10
    )


def test_partial_dependence_uses_a_subclasss_predictions(gasoline):
    class Doubling(TreeRegressor):
        def predict(self, X):
            return 2 * super().predict(X)

    X, y = gasoline.X, gasoline.y
    doubled, plain = (partial_dependence(k().fit(X, y), X, 1206) for k in (Doubling, TreeRegressor))
    assert_allclose(doubled, 2 * plain)


def test_permutation_importance_uses_a_tuners_own_predictions(gasoline):
    class Constant(Tuned):
        def predict(self, X):
            return np.full(len(X), 87.0)

    model = make_pipeline(Constant(PLS(2)))
    table = permutation_importance(model, gasoline.X.iloc[:, 150:155], gasoline.y)
    assert_allclose(table.iloc[:, 0], 0, atol=1e-12)
