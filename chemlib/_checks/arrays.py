"""Turn what users pass into checked numpy arrays, or say which cell is wrong."""

from typing import Any, NoReturn

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.utils import check_array, column_or_1d

Array = NDArray[Any]


def as_matrix(X: Any, name: str = "X") -> Array:
    """A two-dimensional array of finite floats. It may share memory with `X`: never write to it."""
    values = X.to_numpy() if isinstance(X, pd.DataFrame) else np.asarray(X)
    if values.ndim != 2 or not values.size or values.dtype.kind == "c":
        # scikit-learn explains wrong shapes and types; it is too slow to call on good input.
        check_array(X, dtype=None, ensure_all_finite=False, input_name=name)
    return as_numbers(X, name, values)


def as_numbers(source: Any, name: str, values: Array | None = None) -> Array:
    """Finite floats of any shape. `values` is `source` as an array, if that is already known."""
    values = np.asarray(source) if values is None else values
    if values.dtype.kind in "cmM":
        kind = "Complex" if values.dtype.kind == "c" else "Date and time"
        raise ValueError(f"{kind} data not supported in {name}.")
    if values.dtype.kind not in "biuf" or isinstance(source, np.ma.MaskedArray):
        check_complete(source, name)
    try:
        numbers = values.astype(float, copy=False)
    except (TypeError, ValueError) as error:
        cell = next(cell for cell, value in np.ndenumerate(values) if not _is_number(value))
        if isinstance(error, TypeError):
            raise TypeError(f"{name} at {_place(source, cell)}: {error}") from None
        _refuse(source, name, cell, f"text ({str(values[cell])!r}) where a number is needed")
    if not np.isfinite(numbers).all():
        cell = tuple(np.argwhere(~np.isfinite(numbers))[0])
        _refuse(source, name, cell, "NaN" if np.isnan(numbers[cell]) else "infinity")
    return numbers


def check_complete(source: Any, name: str) -> None:
    """Refuse a missing or infinite cell in an array or table that may also hold text."""
    values = np.asarray(source)
    if values.dtype.kind not in "biuf":
        values = np.asarray(source, dtype=object)
    missing = pd.isna(values)
    if np.ma.is_masked(source):
        missing |= source.mask
    if missing.any():
        _refuse(source, name, tuple(np.argwhere(missing)[0]), "a missing value (NaN)")
    infinite = (values == np.inf) | (values == -np.inf)
    if infinite.any():
        _refuse(source, name, tuple(np.argwhere(infinite)[0]), "infinity")


def as_response(y: Any, *, several: bool = True, name: str = "y") -> Array:
    """A numeric response, of shape (n,) or, if `several` are allowed, (n, m)."""
    _require(y)
    values = as_numbers(y, name)
    if values.ndim not in (1, 2) or not values.size:
        raise ValueError(f"{name} must have one row for each sample; got shape {values.shape}.")
    return values if several or values.ndim == 1 else column_or_1d(values, warn=True)


def as_classes(y: Any) -> tuple[Array, Array]:
    """The sorted class labels, and each sample's position among them."""
    _require(y)
    values = np.asarray(y)
    if values.ndim != 1:
        values = column_or_1d(values, warn=True)
    if values.dtype.kind == "f" and (as_numbers(y, "y") % 1).any():
        raise ValueError(
            "Unknown label type: y is continuous, but this method needs classes. "
            "Use a regression model, or give the classes as whole numbers or text."
        )
    codes, classes = _encode(y, values, "y")
    if classes.dtype == object and len({isinstance(label, str) for label in classes}) > 1:
        raise ValueError("Unknown label type: y mixes text and numbers.")
    if classes.dtype == object and not isinstance(classes[0], str):
        numbers = np.array(
            classes.tolist()
        )  # scikit-learn's metrics refuse numbers held as objects
        return (classes, codes) if numbers.dtype == object else as_classes(numbers[codes])
    return classes, codes


def as_groups(groups: Any) -> Array:
    """Group numbers from 0, in order of first appearance."""
    values = np.asarray(groups)
    if values.ndim != 1 and values.shape[1:] != (1,):
        raise ValueError(f"groups must be one label for each sample; got shape {values.shape}.")
    return _encode(groups, values.ravel(), "groups", sort=False)[0]


def as_weights(sample_weight: Any, n_samples: int) -> Array:
    """One weight for each sample. A weight of 2 counts a sample twice, and 0 leaves it out."""
    if sample_weight is None:
        return np.ones(n_samples)
    weights = as_numbers(sample_weight, "sample_weight")
    if weights.shape != (n_samples,):
        raise ValueError(f"sample_weight must have shape ({n_samples},); got {weights.shape}.")
    if (weights < 0).any():
        _refuse(sample_weight, "sample_weight", (int(weights.argmin()),), "a negative value")
    if not weights.any():
        raise ValueError("Every sample weight is zero; at least one must be positive.")
    return weights


def _encode(source: Any, values: Array, name: str, sort: bool = True) -> tuple[Array, Array]:
    if sort and values.dtype.kind in "biu":  # nothing can be missing, and numpy starts up faster
        return np.unique(values, return_inverse=True)[::-1]
    codes, labels = pd.factorize(values, sort=sort)
    if (codes < 0).any():
        _refuse(source, name, (int(codes.argmin()),), "a missing value (NaN)")
    return codes, np.asarray(labels, dtype=values.dtype)


def _require(y: Any) -> None:
    if y is None:
        raise ValueError("This method requires y to be passed, but the target y is None.")


def _is_number(value: Any) -> bool:
    try:
        float(value)
    except (TypeError, ValueError):
        return False
    return True


def _place(source: Any, cell: tuple[int, ...]) -> str:
    """A cell's address: by label for pandas objects, and otherwise by position from 0."""
    axes = source.axes if isinstance(source, pd.Series | pd.DataFrame) else []
    labels = [axis[i] for axis, i in zip(axes, cell, strict=False)] or list(cell)
    if isinstance(source, pd.Series) and source.name is not None:
        labels.append(source.name)
    words = ("row", "column", "layer")
    return ", ".join(f"{word} {label}" for word, label in zip(words, labels, strict=False))


def _refuse(source: Any, name: str, cell: tuple[int, ...], what: str) -> NoReturn:
    raise ValueError(f"{name} contains {what} at {_place(source, cell)}.") from None
