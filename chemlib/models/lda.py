"""Linear discriminant analysis."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax

from chemlib._checks import Array, Transformer

from .axes import signs
from .batch import Batch, diagonal, divide
from .gaussian import SINGULAR, GaussianClassifier, log_priors, whiten


def lda_discriminants(batch: Batch, Y: Array, priors: Any) -> tuple[Array, Array, Array, Array]:
    """Each class's slopes Σ⁻¹μ (G, p) and offset log π − ½ μᵀΣ⁻¹μ (1, G), for centred X.

    `Y` has a 0/1 column for each class. Also returns the class means and the whitening matrix.
    """
    counts = (batch.weights @ Y).mT
    means = divide(batch.cross(batch.centred(Y)), counts)
    whitening = pooled_whitening(batch, Y, means, counts)  # whiteningᵀ whitening = Σ⁻¹
    white_means = means @ whitening.mT
    slopes = white_means @ whitening
    offsets = log_priors(batch, Y, priors) - (white_means**2).sum(axis=-1, keepdims=True).mT / 2
    return slopes, offsets, means, whitening


def pooled_whitening(batch: Batch, Y: Array, means: Array, counts: Array) -> Array:
    """Whiten the covariance within classes, through the smaller of its two cross-products."""
    _, _, n, p = batch.shape
    freedom = batch.sizes - np.count_nonzero(counts, axis=-2, keepdims=True)
    if (freedom <= 0).any():
        raise ValueError(
            f"LDA needs more samples than classes (n_samples={batch.sizes.min():g}). "
            "Sample weights count as numbers of samples."
        )
    if p < n:
        within = batch.scatter()
        total = diagonal(within) / freedom
        within -= (counts * means).mT @ means
        within *= 1 / freedom
        return whiten(within, _deviation(diagonal(within), total))[0]
    Z = Y @ (means + batch.means)  # each sample's class mean, and then its distance from it
    np.subtract(batch.table.X[:, None], Z, out=Z)
    Z *= np.sqrt(batch.weights.mT / freedom)
    sd = _deviation(np.einsum("...np,...np->...p", Z, Z)[..., None, :], batch.variances)
    Z *= 1 / sd
    eigenvalues, vectors = np.linalg.eigh(Z @ Z.mT)
    eigenvalues = (eigenvalues * (eigenvalues > SINGULAR))[..., None, :]
    Z *= 1 / sd
    return divide(vectors, eigenvalues).mT @ Z


def _deviation(within: Array, total: Array) -> Array:
    """A constant column is ignored, but one that is constant only within classes decides."""
    return np.where(total > 0, np.sqrt(np.maximum(within, SINGULAR * total)), np.inf)


class LDA(Transformer, GaussianClassifier):
    r"""Linear discriminant analysis: normal classes that share one covariance matrix.

    .. math:: d_g(x) = x^\top \Sigma^{-1} \mu_g - \tfrac12 \mu_g^\top \Sigma^{-1} \mu_g + \log \pi_g

    Σ is pooled over n − G degrees of freedom, as in R's MASS (scikit-learn divides by n).
    Directions in which it is singular are left out, so wide data do fit, though seldom well.
    See chapter 3.

    Parameters
    ----------
    priors : "equal" or sequence of float, optional
        In the order of the sorted classes. By default, the classes' shares of the training set.

    Attributes
    ----------
    classes_, priors_ : ndarray of shape (G,)
    means_ : ndarray of shape (G, p)
    coef_ : ndarray of shape (G, p)
    intercept_ : ndarray of shape (G,)
        ``X @ coef_.T + intercept_`` gives the discriminant of each class.
    scalings_ : ndarray of shape (p, G - 1)
        Fisher's directions, on which `transform` projects.

    Examples
    --------
    >>> LDA().fit([[0], [2], [4], [6]], list("aabb")).predict_proba([[3], [4]]).round(2)
    array([[0.5 , 0.5 ],
           [0.12, 0.88]])
    """

    scales_in_a_batch = True

    def __init__(self, priors: Any = None) -> None:
        self.priors = priors

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the model. A sample weight of 2 counts a sample twice, and 0 leaves it out."""
        X, codes = self._training_data(X, y, sample_weight=sample_weight)
        batch, Y = Batch.of_one(X, sample_weight), np.eye(len(self.classes_))[codes]
        slopes, offsets, means, whitening = lda_discriminants(batch, Y, self.priors)
        means, whitening = means[0, 0], whitening[0, 0]
        self.x_mean_ = (batch.table.centre + batch.means).ravel()
        self.priors_ = np.exp(log_priors(batch, Y, self.priors)).ravel()
        self.means_, self.coef_ = means + self.x_mean_, slopes[0, 0]
        self.intercept_ = offsets.ravel() - self.coef_ @ self.x_mean_

        between = np.sqrt(self.priors_)[:, None] * (means - self.priors_ @ means) @ whitening.T
        directions = np.linalg.svd(between, full_matrices=False).Vh[: len(means) - 1] @ whitening
        self.scalings_ = (directions * signs(directions)).T
        return self

    def transform(self, X: Any) -> Array:
        """The scores on Fisher's directions, which have unit variance within classes."""
        return (self._new_matrix(X) - self.x_mean_) @ self.scalings_

    def predict_batch(self, batch: Batch, Y: Array, stages: None) -> Array:
        batch = batch.scaled(False)  # the units make no difference
        slopes, offsets, _, _ = lda_discriminants(batch, Y, self.priors)
        return softmax(batch.held_out_scores(slopes) + offsets, axis=-1)[..., None, :]

    def _discriminants(self, X: Any) -> Array:
        return self._new_matrix(X) @ self.coef_.T + self.intercept_

    def _output_names(self, names: Array) -> Array:
        return np.array([f"lda{a + 1}" for a in range(self.scalings_.shape[1])], object)
