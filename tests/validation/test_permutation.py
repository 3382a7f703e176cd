import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.pipeline import make_pipeline

from chemlib.models import NPLS, OLS, PCR, PLS, KNNClassifier, Ridge
from chemlib.preprocessing import SNV, Autoscale
from chemlib.resampling import KFold, Tuned, cross_validate
from chemlib.resampling.data import Data
from chemlib.selection import Univariate
from chemlib.validation import permutation_test
from chemlib.validation.permutation import donors


def test_each_shuffle_reruns_the_whole_pipeline(gasoline):
    X, y = gasoline.X.to_numpy(), gasoline.y.to_numpy()
    for model in make_pipeline(Univariate(20), Tuned(PLS(4))), Tuned(PLS(4)), PLS(4):
        result, rng = (
            permutation_test(model, X, y, cv=4, n_permutations=4),
            np.random.default_rng(0),
        )
        expected = [cross_validate(model, X, y[rng.permutation(60)], cv=4).error for _ in range(4)]
        assert result.permuted_errors == pytest.approx(expected)
        assert result.error == pytest.approx(cross_validate(model, X, y, cv=4).error)
        assert result.p_value == 1 / 5


@pytest.mark.parametrize(
    "model",
    [
        PLS(3),
        NPLS(2, shape=(4, 10)),
        PCR(3, scale=True),
        make_pipeline(SNV(), Autoscale(), Ridge()),
        OLS(),
        Tuned(PLS(4), cv=3, rule="one_se"),
        Tuned(PCR(4), cv=3, rule="randomisation"),
        Tuned(PLS(4), cv=KFold(3, stratify=True)),
    ],
    ids=repr,
)
@pytest.mark.parametrize("n", [24, 50, 400], ids=["wide", "square", "tall"])
@pytest.mark.parametrize("stratify", [False, True])
def test_shuffles_in_one_batch_equal_shuffles_one_by_one(rng, model, n, stratify):
    X, y, cv = rng.normal(size=(n, 40)), rng.normal(size=n), KFold(5, stratify=stratify)
    shuffles = np.random.default_rng(0)
    result = permutation_test(model, X, y, cv=cv, n_permutations=27 if n == 24 else 8)
    for error in result.permuted_errors:
        shuffled = y[shuffles.permutation(n)]
        assert error == pytest.approx(cross_validate(model, X, shuffled, cv=cv).error)


@pytest.mark.parametrize("kind", ["noise", "replicates", "batches"])
def test_p_values_are_uniform_when_x_says_nothing(kind):
    groups, p_values = np.arange(24) // {"noise": 1, "replicates": 3, "batches": 8}[kind], []
    for seed in range(100):
        rng = np.random.default_rng(seed)
        X = rng.normal(size=(24, 3))[groups] + rng.normal(size=(24, 3)) / 3
        y = rng.normal(size=24)[groups] + (kind == "batches") * rng.normal(size=24)
        given = None if kind == "noise" else groups
        options = {"cv": 3, "groups": given, "n_permutations": 9, "random_state": seed + 1000}
        p_values.append(permutation_test(OLS(), X, y, **options).p_value)
    assert np.mean(p_values) == pytest.approx(0.55, abs=0.09)  # three standard errors
    assert np.mean(np.array(p_values) <= 0.1) < 0.2


def test_groups_decide_what_is_shuffled(rng):
    groups = rng.permutation(np.repeat(np.arange(6), [2, 2, 2, 3, 3, 4]))
    varying = Data.of(OLS(), np.zeros((16, 1)), np.arange(16.0), groups)
    within, between = (donors(varying, scheme, rng) for scheme in ("within", "between"))
    assert_array_equal(groups[within], groups)
    assert sorted(within) == list(range(16))
    assert all(len(set(groups[between][groups == g])) == 1 for g in range(6))

    swapped = groups[donors(Data.of(OLS(), varying.X, 1.0 * groups, groups), "between", rng)]
    assert sorted(swapped[groups == g].mean() for g in range(6)) == list(range(6))


def test_parallel_shuffles_are_identical(wine):
    one, two = (
        permutation_test(KNNClassifier(), wine.X, wine.y, n_permutations=6, n_jobs=k)
        for k in (1, 2)
    )
    assert_array_equal(one.permuted_errors, two.permuted_errors)


def test_one_odd_group_does_not_stop_the_shuffling(gasoline):
    groups = np.maximum(np.arange(60), 1)
    result = permutation_test(PLS(3), gasoline.X, gasoline.y, groups=groups, n_permutations=19)
    assert (result.shuffled, result.p_value) == ("between", 0.05)
