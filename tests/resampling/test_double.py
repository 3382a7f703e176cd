import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.pipeline import make_pipeline

from chemlib.models import PLS, KNNClassifier
from chemlib.resampling import KFold, Tuned, cross_validate, double_cross_validate
from chemlib.selection import Univariate


def test_it_is_repeated_nested_cross_validation_with_a_record(gasoline):
    X, y, cv = gasoline.X, gasoline.y, KFold(4, n_repeats=3)
    model = make_pipeline(Univariate(50), Tuned(PLS(6)))
    result, plain = (
        double_cross_validate(model, X, y, cv=4, n_repeats=3),
        cross_validate(model, X, y, cv=cv),
    )
    assert_allclose(result.predictions, plain.predictions)
    assert (result.error, result.std_error) == pytest.approx((plain.error, plain.std_error))
    assert_allclose(result.repeat_errors, (plain.predictions.sub(y, axis=0) ** 2).mean() ** 0.5)

    train, _ = list(cv.split(X))[7]
    model.fit(X.iloc[train], y.iloc[train])
    expected = [model[1].best_params_["n_components"], model[1].search_error_, 50]
    assert_allclose(result.choices.loc[7], expected)
    assert_array_equal(result.supports[7], model[0].get_support())
    assert result.selection_frequency.sum() == pytest.approx(50)


@pytest.mark.parametrize("staged", [PLS(6), KNNClassifier(6)], ids=repr)
def test_a_tuner_in_one_batch_records_what_separate_fits_choose(gasoline, staged):
    X, y, cv = gasoline.X, gasoline.y, KFold(4, n_repeats=2)
    y = y > y.median() if isinstance(staged, KNNClassifier) else y
    model = Tuned(staged, cv=3, rule="one_se")
    result = double_cross_validate(model, X, y, cv=cv)
    for k, (train, test) in enumerate(cv.split(X)):
        model.fit(X.iloc[train], y.iloc[train])
        expected = model.best_params_ | {"search_error": model.search_error_}
        assert result.choices.loc[k].to_dict() == pytest.approx(expected)
        assert_allclose(result.predictions.iloc[test, k // 4], model.predict(X.iloc[test]))


def test_selection_outside_the_folds_finds_a_classifier_in_noise():
    y, before, inside = np.arange(50) % 2, [], []
    for seed in range(20):
        X = np.random.default_rng(seed).normal(size=(50, 5000))
        chosen = Univariate(100).fit_transform(X, y)
        before.append(cross_validate(KNNClassifier(1), chosen, y).error)
        inside.append(cross_validate(make_pipeline(Univariate(100), KNNClassifier(1)), X, y).error)
    assert np.mean(before) < 0.04
    assert np.mean(inside) == pytest.approx(0.5, abs=0.06)
