import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from chemlib.models import factors


def with_eigenvalues(rng, leading, size=300):
    values = np.r_[leading, rng.uniform(0, 0.5, size - len(leading)) * min(leading)]
    vectors = np.linalg.qr(rng.normal(size=(size, size))).Q
    return (vectors * values) @ vectors.T


@pytest.mark.parametrize("leading", [[9, 5, 4, 2], [9, 4, 4, 4], [3, 3, 3, 3], [1e8, 10, 2, 1]])
@pytest.mark.parametrize("unit", [1e-20, 1, 1e20])
def test_a_few_eigenvalues_of_a_large_matrix(rng, leading, unit):
    matrix = with_eigenvalues(rng, leading) * unit
    (values,), vectors = factors.largest_eigenvalues(matrix, 4)
    assert_allclose(values / unit, leading, rtol=1e-6)
    assert_allclose(vectors @ matrix @ vectors.T / unit, np.diag(leading), atol=1e-6)
    assert_array_equal(factors.largest_eigenvalues(matrix, 4)[1], vectors)


def test_an_eigenvalue_that_the_iteration_misses_is_found(rng, monkeypatch):
    def all_but_the_largest(matrix, count, **_):
        values, vectors = np.linalg.eigh(matrix)
        return values[-count - 1 : -1], vectors[:, -count - 1 : -1]

    monkeypatch.setattr(factors, "eigsh", all_but_the_largest)
    assert_allclose(factors.largest_eigenvalues(with_eigenvalues(rng, [9, 9, 2]), 2)[0], [[9, 9]])


@pytest.mark.parametrize("rank", [0, 2])
def test_a_large_matrix_of_low_rank(rng, rank):
    rows = rng.normal(size=(rank, 300))
    expected = np.linalg.eigvalsh(rows.T @ rows)[::-1][:4]
    assert_allclose(factors.largest_eigenvalues(rows.T @ rows, 4)[0][0], expected, atol=1e-9)


@pytest.mark.parametrize("size", [3, 12])
def test_triangles(rng, size):
    rows = rng.normal(size=(2, 3, 30, size))
    inverse = factors.invert_triangles(factors.cholesky(rows.mT @ rows))
    assert_allclose(inverse.mT @ inverse, np.linalg.inv(rows.mT @ rows), atol=1e-12)
    assert factors.cholesky(-rows.mT @ rows) is None
    assert factors.cholesky(rows.mT @ rows, smallest_pivots=1e3) is None
