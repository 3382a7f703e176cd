"""The base of steps that treat each spectrum alone."""

from typing import Any, Self

from chemlib._checks import Array, Transformer


class RowWise(Transformer):
    """A step that learns nothing from other samples, so resampling may apply it just once."""

    treats_rows_alone = True

    def fit(self, X: Any, y: Any = None) -> Self:
        """Note the columns of `X`; there is nothing to learn. `y` is ignored."""
        self._checked(X, y)
        return self

    def _fit_transform(self, X: Any, y: Any) -> Array:
        return self._named(self._transform_rows(self._checked(X, y)))

    def transform(self, X: Any) -> Array:
        """Transform each row of `X`."""
        return self._named(self._transform_rows(self._new_matrix(X)))

    def _checked(self, X: Any, y: Any) -> Array:
        X = self._training_matrix(X, y=y)
        self._check_parameters()
        return X

    def _check_parameters(self) -> None:
        """Refuse settings that do not suit the columns just seen."""

    def _transform_rows(self, X: Array) -> Array:
        raise NotImplementedError
