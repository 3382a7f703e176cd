"""The search in single precision finds just what brute force does."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist
from sklearn.model_selection import cross_val_predict
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from chemlib.models import KNNClassifier
from chemlib.models.nearest import neighbours_and_distances
from chemlib.preprocessing import Autoscale
from chemlib.resampling import KFold, cross_validate

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("unit", [1e-30, 1, 1e30])
@pytest.mark.parametrize("gap", [0, 30, 3000], ids=lambda gap: f"clusters {gap} apart")
def test_large_data(rng, unit, gap):
    points = (rng.normal(size=(1500, 6)) + gap * rng.choice([-1, 1], (1500, 1))) * unit
    queries, X = points[:300], points[300:]
    found, distances = neighbours_and_distances(queries, X, 4)
    assert_allclose(distances, np.sort(cdist(queries, X))[:, :4], rtol=1e-3 if gap > 99 else 1e-9)
    assert (found == cdist(queries, X).argsort()[:, :4]).mean() > 0.99


def test_ties_go_to_the_earlier_row(rng):
    X = rng.integers(-3, 4, (1200, 3)).astype(float)
    expected = cdist(X[:200], X).argsort(kind="stable")[:, :5]
    assert_array_equal(neighbours_and_distances(X[:200], X, 5)[0], expected)


@pytest.mark.parametrize("scaled", [False, True])
def test_folds_of_large_data_agree_with_scikit_learn(rng, scaled):
    X, y = rng.normal(size=(1203, 5)) * [1, 2, 3, 4, 50], rng.integers(3, size=1203)
    ours = make_pipeline(Autoscale() if scaled else "passthrough", KNNClassifier())
    peer = make_pipeline(StandardScaler(with_std=scaled), KNeighborsClassifier())
    assert_allclose(
        cross_validate(ours, X, y, cv=KFold(7)).probabilities,
        cross_val_predict(peer, X, y, cv=KFold(7), method="predict_proba"),
    )
