"""PLS discriminant analysis."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np

from chemlib._checks import Array, Classifier, check_components

from .batch import Batch
from .pls import PLS


class PLSDA(Classifier):
    """PLS on one 0/1 column for each class. A sample gets the class with the largest prediction.

    The predictions are not probabilities, and with unequal classes they favour the larger ones.
    See chapter 3.

    Parameters
    ----------
    n_components : int
        At most one less than the number of samples.
    scale : bool
        Whether to scale each variable to unit variance, inside each fold when resampled.

    Attributes
    ----------
    classes_ : ndarray of shape (G,)
    coef_ : ndarray of shape (G, p)
    intercept_ : ndarray of shape (G,)
    vip_ : ndarray of shape (p,)
    pls_ : PLS
        The regression underneath, with its scores and loadings.

    Examples
    --------
    >>> PLSDA(1).fit([[0, 1], [1, 1], [4, 0], [5, 0]], list("aabb")).predict([[4, 1]]).tolist()
    ['b']
    """

    stage_parameter = "n_components"
    scales_in_a_batch = True

    def __init__(self, n_components: int = 2, *, scale: bool = False) -> None:
        self.n_components = n_components
        self.scale = scale

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit the model. A sample weight of 2 counts a sample twice, and 0 leaves it out."""
        X, codes = self._training_data(X, y, sample_weight=sample_weight)
        self.pls_ = self._regression().fit(X, np.eye(len(self.classes_))[codes], sample_weight)
        self.coef_, self.intercept_ = self.pls_.coef_, self.pls_.intercept_
        self.vip_ = self.pls_.vip_
        return self

    def decision_function(self, X: Any) -> Array:
        """The predicted 0/1 columns; for two classes, the second less the first."""
        scores = self._class_scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> Array:
        """The class of each row of `X`."""
        winners = self._class_scores(X).argmax(axis=1)
        return self.classes_[winners]

    def staged_predict(self, X: Any) -> Iterator[Array]:
        """Yield the classes with 1, 2, … `n_components` components."""
        X = self._new_matrix(X)
        for scores in self.pls_.staged_predict(X):
            yield self.classes_[scores.argmax(axis=1)]

    def check_training_size(self, n_samples: int) -> None:
        check_components(self.n_components, n_samples)

    def predict_batch(self, batch: Batch, Y: Array, stages: Array | None) -> Array:
        return self._regression().predict_batch(batch, Y, stages)

    def coefficients_batch(self, batch: Batch, Y: Array) -> Array:
        return self._regression().coefficients_batch(batch, Y)

    def numbers_per_fit(self, n: int, p: int, n_held_out: int) -> int:
        return self._regression().numbers_per_fit(n, p, n_held_out)

    def _regression(self) -> PLS:
        return PLS(self.n_components, scale=self.scale)

    def _class_scores(self, X: Any) -> Array:
        return self._new_matrix(X) @ self.coef_.T + self.intercept_
