"""Cross-validation through the hat matrix equals refitting, or steps aside for it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import linear_model
from sklearn.model_selection import cross_val_predict

from chemlib.models import OLS, Ridge
from chemlib.models.batch import Batch
from chemlib.models.hat import predict_through_hat
from chemlib.models.table import Table, padded_positions
from chemlib.resampling import KFold, LeaveOneOut, cross_validate, hat_shortcut

SHAPES = [(43, 90), (43, 43), (70, 30)]


def through_hat(X, Y, cv, penalties):
    counts = cv.counts(X)
    rows, real = padded_positions(counts == 0)
    batch = Batch(Table.of(X), counts[:, None].astype(float), rows, n_fits=len(counts))
    found = predict_through_hat(batch, Y, np.array(penalties, float))
    return None if found is None else found[0, real][rows[real].argsort()]


def refitted(X, Y, cv, alpha):
    model = linear_model.Ridge(alpha, solver="svd") if alpha else linear_model.LinearRegression()
    return cross_val_predict(model, X, Y, cv=cv)


@given(
    st.sampled_from(SHAPES),
    st.sampled_from([KFold(10), LeaveOneOut()]),
    st.sampled_from([[0], [0.7], [0, 1e-6, 3, 1e4]]),
    st.integers(0, 999),
)
def test_it_equals_refitting(shape, cv, penalties, seed):
    rng = np.random.default_rng(seed)
    X, Y = rng.normal(5, 1, shape), rng.normal(9, 1, (shape[0], 2))
    found = through_hat(X, Y, cv, penalties)
    if shape[0] != shape[1]:  # a square X can be all but singular
        assert found is not None
    for k, alpha in enumerate(penalties if found is not None else []):
        assert_allclose(found[:, k], refitted(X, Y, cv, alpha), rtol=1e-6)


def test_a_sample_that_alone_supports_a_variable_is_refitted(rng):
    X, y = rng.normal(size=(40, 8)), rng.normal(size=40)
    X[:, 0] = np.arange(40) == 3
    assert through_hat(X, y[:, None], LeaveOneOut(), [0]) is None
    ours = cross_validate(OLS(), X, y, cv=LeaveOneOut()).predictions
    assert_allclose(ours, refitted(X, y, LeaveOneOut(), 0))


@pytest.mark.parametrize("alpha", [0, 1e-3])
def test_duplicated_spectra_with_other_responses(rng, alpha):
    X, y = rng.normal(size=(20, 90))[np.arange(24) % 20], rng.normal(size=24)
    ours = cross_validate(Ridge(alpha), X, y, cv=LeaveOneOut()).predictions
    assert_allclose(ours, refitted(X, y, LeaveOneOut(), alpha), atol=1e-7)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_held_out_response_has_no_say_even_in_the_last_digit(rng, shape):
    X, y = rng.normal(size=shape), rng.normal(size=(shape[0], 1))
    before = through_hat(X, y, LeaveOneOut(), [1])
    y[0] = 1e12
    assert_array_equal(through_hat(X, y, LeaveOneOut(), [1])[0], before[0])


@pytest.mark.parametrize("p", [3, 30])
def test_constant_spectra_leave_only_the_intercept(p):
    assert_allclose(hat_shortcut(np.ones((5, p)), np.arange(5.0), 0.5).leverage, 0.2)
