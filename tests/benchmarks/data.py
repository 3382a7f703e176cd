"""The inputs of the benchmark: real data at course size, and simulated data beyond it."""

from functools import cache, partial

import numpy as np
import pandas as pd
from sklearn.pipeline import make_pipeline

from chemlib.datasets import load_gasoline, load_wine, make_mixtures

from .harness import INTERFACES, Job

LARGE = ["600 × 400", "100 × 20,000", "10,000 × 200"]  # ten times course size, wide, and tall
TABLES = INTERFACES[:2]  # for tools that take no model


@cache
def spectra(name):
    """X and y as arrays: "gasoline", or simulated mixtures of a shape such as "500 × 1,000"."""
    if name == "gasoline":
        data = load_gasoline()
    else:
        n, p = (int(size.replace(",", "")) for size in name.split("×"))
        data = make_mixtures(n, p, interference=0.3, random_state=0)
    return data.X.to_numpy(), data.y.to_numpy()


@cache
def classes(name):
    """X and class numbers: "wine", or simulated mixtures cut into thirds by their response."""
    if name == "wine":
        wine = load_wine()
        return wine.X.to_numpy(), wine.y.factorize(sort=True)[0]
    X, y = spectra(name)
    return X, np.searchsorted(np.quantile(y, [1 / 3, 2 / 3]), y)


def fold_numbers(cv, X, y=None):
    """The fold that holds out each sample."""
    return cv.counts(X, y).argmin(axis=0)


def through(interface, model, X):
    """A model and its input, as users of "arrays", a "DataFrame" or a "Pipeline" have them."""
    model = make_pipeline(model) if interface == "Pipeline" else model
    return model, X if interface == "arrays" else pd.DataFrame(X)


def as_table(interface, X):
    return through(interface, None, X)[1]


def everywhere(course, sizes=LARGE):
    """Pairs of data and interface: every interface at every size."""
    return [(data, interface) for data in (course, *sizes) for interface in INTERFACES]


def all_over(name, race, course="gasoline", sizes=LARGE, interfaces=INTERFACES, quick=True):
    """Jobs for `race(data, interface)`. If `quick`, the tests run one of them at course size."""
    return [
        Job(
            f"{name}, {interface}",
            data,
            partial(race, data, interface),
            quick and (data, interface) == (course, interfaces[-1]),
        )
        for data, interface in everywhere(course, sizes)
        if interface in interfaces
    ]
