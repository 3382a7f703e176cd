"""Reading spectra, beside pandas or SciPy when it is told the dialect and layout."""

import csv
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from scipy.io import loadmat, savemat

from chemlib.io import read_spectra
from chemlib.io.labels import parse_label

from ..data import LARGE, spectra
from ..harness import Job, Race

FORMS = {
    "CSV": {},
    "CSV with quoted names": {"quoting": csv.QUOTE_NONNUMERIC},
    "semicolons and decimal commas": {"sep": ";", "decimal": ","},
    "CSV with spectra in columns": {},
}


def written(data):
    """The spectra as a table, the response, and a function that names files in a new folder."""
    X, y = spectra(data)
    ids = pd.Index([f"s{i}" for i in range(len(X))], name="id")
    table = pd.DataFrame(X.round(6), ids, pd.RangeIndex(900, 900 + X.shape[1], name="nm"))
    folder = TemporaryDirectory()
    # The race holds the folder through this function, and so keeps it from removal.
    return table, y, lambda name="": Path(folder.name, name)


def afresh(path, target=None):
    """Read as if for the first time, with no header remembered."""
    parse_label.cache_clear()
    return read_spectra(path, target=target).X


def text(form, data):
    (table, y, path), dialect, in_columns = written(data), FORMS[form], "columns" in form
    (table.T if in_columns else table.assign(y=y)).to_csv(path("a.csv"), **dialect)

    def with_pandas():
        marks = {name: value for name, value in dialect.items() if name != "quoting"}
        found = pd.read_csv(path("a.csv"), index_col=0, **marks)
        return found.T if in_columns else found.drop(columns="y")

    target = None if in_columns else "y"
    return Race(lambda: afresh(path("a.csv"), target), {"pandas": with_pandas}, rtol=0)


def workbook(data):
    table, y, path = written(data)
    table.assign(y=y).to_excel(path("a.xlsx"))
    return Race(
        lambda: afresh(path("a.xlsx"), "y"),
        {"pandas": lambda: pd.read_excel(path("a.xlsx"), index_col=0).drop(columns="y")},
    )


def matlab(data):
    """The file is compressed, as MATLAB saves it by default."""
    table, y, path = written(data)
    variables = {"X": table.to_numpy(), "y": y, "wavelength": table.columns.to_numpy()}
    savemat(path("a.mat"), variables, do_compression=True)
    return Race(lambda: afresh(path("a.mat"), "y"), {"SciPy": lambda: loadmat(path("a.mat"))["X"]})


def exports(data):
    table, _, path = written(data)
    for name, spectrum in table.iterrows():
        spectrum.rename("absorbance").to_csv(path(f"{name}.csv"))

    def loop():
        columns = [pd.read_csv(path(f"{name}.csv"), index_col=0) for name in table.index]
        return pd.concat(columns, axis=1).T

    return Race(lambda: afresh(path()), {"pandas loop": loop})


READERS = {
    "CSV": (partial(text, "CSV"), ["gasoline", *LARGE]),
    "an Excel workbook": (workbook, ["gasoline", LARGE[0]]),
    "a MATLAB file": (matlab, ["gasoline", *LARGE]),
    "a folder, one file a spectrum": (exports, ["gasoline", LARGE[0], "20 × 20,000"]),
}
JOBS = [
    *(
        Job(f"read {name}", data, partial(race, data), quick=data == "gasoline")
        for name, (race, sizes) in READERS.items()
        for data in sizes
    ),
    *(Job(f"read {form}", "2,000 × 4,000", partial(text, form, "2,000 × 4,000")) for form in FORMS),
]
