import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy.spatial.distance import cdist
from sklearn import model_selection

from chemlib.resampling import (
    Bootstrap,
    KFold,
    LeaveGroupOut,
    LeaveOneOut,
    MonteCarlo,
    holdout,
    kennard_stone,
)

ORDERS = st.sampled_from(["random", "interleaved", "contiguous"])


@given(st.integers(2, 60), st.integers(2, 12), ORDERS, st.booleans(), st.integers(0, 99))
def test_folds_are_a_balanced_partition(n, n_splits, order, stratify, seed):
    y = np.random.default_rng(seed).integers(3, size=n)
    cv = KFold(n_splits, order=order, stratify=stratify, random_state=seed)
    held_out = cv.counts(y, y) == 0
    assert len(held_out) == cv.get_n_splits(y, y) == min(n, n_splits)
    assert (held_out.sum(axis=0) == 1).all()
    assert np.ptp(held_out.sum(axis=1)) <= 1
    if stratify:
        assert all(np.ptp(held_out[:, y == g].sum(axis=1)) <= 1 for g in range(3))


def test_contiguous_folds_are_those_of_scikit_learn():
    ours, peer = KFold(4, order="contiguous"), model_selection.KFold(4)
    for (_, a), (_, b) in zip(ours.split(range(14)), peer.split(range(14)), strict=True):
        assert_array_equal(a, b)


@given(st.lists(st.sampled_from("abcdefgh"), min_size=4).filter(lambda g: len(set(g)) > 2))
def test_no_splitter_cuts_a_group(groups):
    groups, y = np.array(groups), np.arange(len(groups)) % 2
    for cv in (
        KFold(3, n_repeats=2, stratify=True),
        KFold(20, order="contiguous"),
        LeaveOneOut(),
        LeaveGroupOut(),
        MonteCarlo(5, stratify=True),
        Bootstrap(5),
    ):
        for train, test in cv.split(y, y, groups):
            assert not set(groups[train]) & set(groups[test])
            assert set(train) | set(test) == set(range(len(y)))


def test_the_bootstrap_leaves_out_the_expected_share(wine):
    counts = Bootstrap(2000).counts(wine.X)
    assert (counts == 0).mean() == pytest.approx((1 - 1 / 178) ** 178, abs=0.003)
    stratified = Bootstrap(20, stratify=True).counts(wine.X, wine.y)
    assert (stratified[:, wine.y == "Barolo"].sum(axis=1) == 59).all()


def test_a_stratified_test_set_mirrors_classes_and_numbers(wine, gasoline):
    _, test = holdout(wine.X, wine.y, test_size=0.5, stratify=True)
    assert (abs(wine.y.iloc[test].value_counts() - wine.y.value_counts() / 2) < 1).all()

    def spread_of_means(stratify):
        cv = MonteCarlo(200, test_size=12, stratify=stratify)
        return np.std([gasoline.y[test].mean() for _, test in cv.split(gasoline.X, gasoline.y)])

    assert spread_of_means(True) < spread_of_means(False) / 2


@given(st.integers(5, 30), st.integers(0, 99))
def test_kennard_stone_equals_brute_force(n, seed):
    X = np.random.default_rng(seed).normal(size=(n, 3))
    distances = cdist(X, X)
    chosen = list(np.unravel_index(distances.argmax(), distances.shape))
    while len(chosen) < n - 2:
        chosen.append(distances[chosen].min(axis=0).argmax())
    train, test = kennard_stone(X + 1e6, n - 2)
    assert train.tolist() == chosen
    assert test.tolist() == sorted(set(range(n)) - set(chosen))


@pytest.mark.parametrize("seed", range(5))
def test_kennard_stone_chooses_alike_when_the_distances_do_not_fit_in_memory(monkeypatch, seed):
    X = np.random.default_rng(seed).exponential(size=(80, 4))
    whole = kennard_stone(X)[0]
    monkeypatch.setattr("chemlib._work.BUDGET", 200)
    assert_array_equal(kennard_stone(X)[0], whole)


def test_kennard_stone_keeps_groups_whole_and_takes_duplicates_once(triplicates):
    X, _, groups = triplicates
    train, test = kennard_stone(X, 0.7, groups=groups)
    assert (len(train), set(groups[train]) & set(groups[test])) == (21, set())
    assert len(set(kennard_stone(np.ones((6, 2)), 4)[0])) == 4


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: KFold(1), "n_splits"),
        (lambda: KFold(order="blinds"), "interleaved"),
        (lambda: KFold(order="contiguous", n_repeats=2), "all alike"),
        (lambda: KFold(stratify=True).counts(range(20)), "needs y"),
        (lambda: KFold().counts(range(3), groups=[1, 1, 1]), "1 group"),
        (lambda: KFold().counts(range(3), groups=[1, None, 2]), "missing value.*row 1"),
        (lambda: LeaveOneOut().counts(range(30_001)), "at most 30,000"),
        (lambda: LeaveGroupOut().counts(range(5)), "needs groups"),
        (lambda: holdout(range(5), test_size=1.0), "one set is empty"),
    ],
)
def test_impossible_requests_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
