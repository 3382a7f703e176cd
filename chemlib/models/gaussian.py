"""What LDA and QDA share: priors, whitening, and Bayes' rule."""

from typing import Any

import numpy as np
from scipy.special import softmax

from chemlib._checks import Array, Classifier, as_numbers, check_choice

from .batch import Batch, diagonal, divide
from .factors import cholesky, invert_triangles

# An eigenvalue of a correlation matrix below this counts as zero, as in R's MASS.
SINGULAR = 1e-8


def log_priors(batch: Batch, Y: Array, priors: Any) -> Array:
    """The log of each class's prior, as a row; minus infinity for a class that a fit lacks."""
    counts = batch.weights @ Y
    if priors is None:
        shares = counts
    elif isinstance(priors, str):
        check_choice("priors", priors, ["equal"])
        shares = 1.0 * (counts > 0)
    else:
        given = as_numbers(priors, "priors")
        if given.shape != (Y.shape[1],) or (given <= 0).any():
            raise ValueError(f"priors must be {Y.shape[1]} positive numbers, one for each class.")
        shares = given * (counts > 0)
    with np.errstate(divide="ignore"):
        return np.log(shares / shares.sum(axis=-1, keepdims=True))


def whiten(covariance: Array, sd: Array) -> tuple[Array, Array]:
    """A matrix whose rows turn variables into uncorrelated ones of unit variance.

    Also returns a row of numbers whose product is the determinant of the correlation matrix.
    A singular direction gets a 0 there, and a row of zeros in the matrix.
    """
    correlation = covariance * (1 / sd)
    correlation *= 1 / sd.mT
    diagonal(correlation)[:] = 1
    if (root := cholesky(correlation)) is not None:
        pivots, inverse = diagonal(root) ** 2, invert_triangles(root)
        # The sum of squares is at least one over the smallest eigenvalue.
        if (np.vecdot(inverse, inverse).sum(axis=-1) < 1 / SINGULAR).all():
            inverse *= 1 / sd
            return inverse, pivots
    eigenvalues, vectors = np.linalg.eigh(correlation)
    eigenvalues = (eigenvalues * (eigenvalues > SINGULAR))[..., None, :]
    return divide(vectors, np.sqrt(eigenvalues)).mT / sd, eigenvalues


class GaussianClassifier(Classifier):
    """Base of the classifiers that give each class a normal distribution."""

    def predict(self, X: Any) -> Array:
        """The most probable class of each row of `X`."""
        winners = self._discriminants(X).argmax(axis=1)
        return self.classes_[winners]

    def predict_proba(self, X: Any) -> Array:
        """The posterior probability of each class, in the order of `classes_`."""
        return softmax(self._discriminants(X), axis=1)

    def check_training_size(self, n_samples: int) -> None:
        """The limits depend on the classes' sizes, so each fit checks its own."""

    def numbers_per_fit(self, n: int, p: int, n_held_out: int) -> int:
        return (5 * min(n, p) + 2 * n_held_out) * p + 6 * n

    def _discriminants(self, X: Any) -> Array:
        """The log of each class's prior times its density, up to a constant for each row."""
        raise NotImplementedError
