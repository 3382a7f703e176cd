import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.signal import savgol_filter
from scipy.stats import zscore
from sklearn.pipeline import make_pipeline

from chemlib.preprocessing import MSC, SNV, Autoscale, SavitzkyGolay


def test_scaling_agrees_with_scipy(gasoline):
    X = gasoline.X.to_numpy()
    assert_allclose(SNV().fit_transform(X), zscore(X, axis=1, ddof=1), atol=1e-12)
    assert_allclose(Autoscale().fit_transform(X), zscore(X, ddof=1), atol=1e-12)
    assert_allclose(Autoscale(scale=False).fit(X[:9]).transform(X), X - X[:9].mean(0), atol=1e-12)
    scaler = Autoscale().fit(X[:9])
    assert_allclose(scaler.inverse_transform(scaler.transform(X)), X, atol=1e-12)


def test_msc_agrees_with_r(gasoline, r_answers):
    assert_allclose(MSC().fit_transform(gasoline.X)[:3, ::20], r_answers("models")["msc"])


@given(st.floats(-1e3, 1e3), st.floats(1e-3, 1e3))
def test_scatter_corrections_undo_an_offset_and_a_gain(gasoline, offset, gain):
    X = gasoline.X.to_numpy()
    for step in SNV().fit(X), MSC().fit(X):
        assert_allclose(step.transform(offset + gain * X), step.transform(X), atol=1e-7)


@given(st.integers(0, 10), st.integers(0, 4), st.integers(0, 3), st.integers(0, 99), st.booleans())
def test_savitzky_golay_agrees_with_scipy(half, polyorder, deriv, extra, fortran):
    window = 2 * half + 1
    polyorder = min(polyorder, window - 1)
    deriv = min(deriv, polyorder)
    X = np.random.default_rng(extra).normal(size=(3, window + extra))
    ours = SavitzkyGolay(window, polyorder, deriv, delta=2.0)
    expected = savgol_filter(X, window, polyorder, deriv, delta=2.0)
    assert_allclose(ours.fit_transform(np.asfortranarray(X) if fortran else X), expected, atol=1e-9)


@pytest.mark.filterwarnings("error")
def test_constants_stay_finite():
    X = np.array([[0.1, 0.1, 0.1], [0.1, 2.0, 5.0], [0.1, 3.0, 4.0]])
    assert not SNV().fit_transform(X)[0].any()
    assert not Autoscale().fit_transform(X)[:, 0].any()
    assert_allclose(MSC().fit_transform(X)[0], X.mean())


def test_wavelengths_come_back_out(gasoline):
    steps = make_pipeline(SNV(), SavitzkyGolay(), MSC(), Autoscale()).fit(gasoline.X)
    assert list(steps.get_feature_names_out()) == list(gasoline.X)
    table = steps.set_output(transform="pandas").fit_transform(gasoline.X)
    assert list(table) == list(gasoline.X)


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (SavitzkyGolay(4), "odd"),
        (SavitzkyGolay(501), "longer than the spectra"),
        (SavitzkyGolay(3, 3), "window_length"),
        (SavitzkyGolay(5, 1, 2), "polyorder"),
    ],
)
def test_impossible_filters_are_named(gasoline, step, message):
    with pytest.raises(ValueError, match=message):
        step.fit(gasoline.X)
