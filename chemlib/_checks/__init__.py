"""The one place where input is checked and labels are kept."""

from .arrays import (
    Array,
    as_classes,
    as_groups,
    as_matrix,
    as_numbers,
    as_response,
    as_weights,
    check_complete,
)
from .categories import Encoding, TakesText
from .estimators import Classifier, Estimator, Regressor, Transformer, is_unchanged
from .labels import (
    check_aligned,
    check_same_columns,
    column_labels,
    count_rows,
    labels_or_positions,
    with_labels,
)
from .parameters import Seed, check_choice, check_components, check_integer, check_number

__all__ = [
    "Array",
    "Classifier",
    "Encoding",
    "Estimator",
    "Regressor",
    "Seed",
    "TakesText",
    "Transformer",
    "as_classes",
    "as_groups",
    "as_matrix",
    "as_numbers",
    "as_response",
    "as_weights",
    "check_aligned",
    "check_choice",
    "check_complete",
    "check_components",
    "check_integer",
    "check_number",
    "check_same_columns",
    "column_labels",
    "count_rows",
    "is_unchanged",
    "labels_or_positions",
    "with_labels",
]
