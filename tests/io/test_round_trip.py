"""Random tables, written in each dialect and layout, are read back exactly."""

import csv
import tempfile
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook
from scipy.io import savemat

from chemlib.io import read_spectra
from chemlib.io.grid import Grid
from chemlib.io.labels import BARE_NUMBER, parse_label
from chemlib.io.options import Options

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

NAMES = ["007", "7", "1.10", "Müller 2", "Café, 20 °C", "5 µg", 'a "b"', "x;y", "1e3", "S12", "NA"]
HEADERS = ["{}", "X{}", "{} nm", "NIR.{} nm", "{}cm-1", "wl_{}"]
DIALECTS = [(",", "."), (",", ","), (";", ","), (";", "."), ("\t", "."), ("\t", ","), ("|", ".")]


@st.composite
def samples(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    ids = draw(st.lists(st.sampled_from(NAMES), min_size=2, max_size=8, unique=True))
    p = draw(st.sampled_from([4, 7, 30, 150]))
    axis = draw(st.sampled_from([400, 996, 4000.25])) + draw(
        st.sampled_from([1, 2, 0.5])
    ) * np.arange(p)
    X = rng.normal(size=(len(ids), p)) * 10.0 ** draw(st.integers(-6, 5))
    return ids, axis, X, rng.normal(10, 3, len(ids))


def in_rows(draw, ids, axis, X, y, number):
    order = slice(None, None, draw(st.sampled_from([1, -1])))
    header = draw(st.sampled_from(HEADERS))
    spectral = [
        [header.format(number(position)), *map(number, column)]
        for position, column in zip(axis[order], X.T[order], strict=True)
    ]
    others = [["Sample ID", *ids], ["FAT", *map(number, y)], ["Year", *["2024"] * len(ids)]]
    others = draw(st.permutations(others))
    before = draw(st.integers(0, 3))
    return [list(row) for row in zip(*others[:before], *spectral, *others[before:], strict=True)]


def in_columns(draw, ids, axis, X, y, number):
    order = slice(None, None, draw(st.sampled_from([1, -1])))
    points = [[number(a), *map(number, x)] for a, x in zip(axis, X.T, strict=True)]
    return [["Wavelength (nm)", *ids], ["Fat", *map(number, y)], *points[order]]


def decorated(draw, table):
    titles = draw(st.sampled_from([[], [["Milk study"], []], [["Scans", "32"], ["Gain", "1.5"]]]))
    table.insert(draw(st.integers(0, len(table))), [])
    return titles + table


def check(data, ids, axis, X, y):
    assert data.X.index.tolist() == ids
    assert data.axis.tolist() == data.X.columns.tolist() == axis.tolist()
    np.testing.assert_allclose(data.X, X, rtol=1e-11)
    np.testing.assert_allclose(data.y, y, rtol=1e-11)


@settings(max_examples=150)
@pytest.mark.parametrize("layout", [in_rows, in_columns])
@given(samples(), st.data())
def test_text(layout, truth, data):
    draw = data.draw
    sep, mark = draw(st.sampled_from(DIALECTS))
    table = layout(draw, *truth, lambda x: repr(float(x)).removesuffix(".0").replace(".", mark))
    trailing = [""] * draw(st.integers(0, 2))
    encoding = draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "milk.csv")
        with path.open("w", encoding=encoding, newline="") as file:
            csv.writer(
                file,
                delimiter=sep,
                lineterminator=draw(st.sampled_from(["\n", "\r\n", "\r"])),
                quoting=draw(st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])),
            ).writerows(row + trailing for row in decorated(draw, table))
        check(read_spectra(path, target="fat"), *truth)


@pytest.mark.parametrize("layout", [in_rows, in_columns])
@given(samples(), st.data())
def test_workbook(layout, truth, data):
    book = Workbook()
    margin = [None] * data.draw(st.integers(0, 2))
    for row in decorated(data.draw, layout(data.draw, *truth, float)):
        book.active.append(margin + row)
    with tempfile.TemporaryDirectory() as folder:
        book.save(path := Path(folder, "milk.xlsx"))
        check(read_spectra(path, target="fat"), *truth)


@given(samples(), st.booleans(), st.booleans(), st.booleans())
def test_matlab(truth, transposed, nested, compressed):
    ids, axis, X, y = truth
    contents = {"X": X.T if transposed else X, "wl": axis, "fat": y, "id": np.array(ids, object)}
    layout = ("columns" if transposed else "rows") if len(ids) == len(axis) else None
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "milk.mat")
        savemat(path, {"milk": contents} if nested else contents, do_compression=compressed)
        check(read_spectra(path, target="fat", layout=layout), *truth)


@given(samples(), st.sampled_from([(",", "."), (";", ","), (" ", "."), (" ", ",")]), st.booleans())
def test_folder(truth, dialect, has_header):
    _, axis, X, y = truth
    ids, (sep, mark) = [f"s{5 * i}" for i in range(len(X))], dialect
    with tempfile.TemporaryDirectory() as folder:
        for k, (name, x) in enumerate(zip(ids, X, strict=True)):
            lines = [f"{a}{sep}{b}".replace(".", mark) for a, b in zip(axis, x, strict=True)]
            header = [f"Wavelength{sep}Absorbance"] * has_header
            Path(folder, f"{name}.txt").write_text("\n".join(header + lines[:: (-1) ** k]))
        rows = [f"{name},{value}" for name, value in zip(ids, y, strict=True)]
        (reference := Path(folder, "lab.csv")).write_text("\n".join(["id,fat", *rows[::-1]]))
        check(read_spectra(folder, reference=reference, target="fat"), ids, axis, X, y)


@given(st.from_regex(BARE_NUMBER, fullmatch=True))
def test_a_bare_number_is_the_label_that_the_full_pattern_finds(cell):
    assert parse_label(cell) == parse_label(f" {cell}")


@given(st.lists(st.lists(st.sampled_from(["", "a", "1.5"]), max_size=9), min_size=1), st.data())
def test_a_block_holds_the_cells_that_splitting_each_row_gives(rows, data):
    rows = [[*row, "z"] for row in rows]
    grid = Grid("table", enumerate(map("\n".join, rows)), Options())
    columns = sorted(data.draw(st.sets(st.integers(0, 11), min_size=1)))
    expected = ["\n".join((row + [""] * 12)[j] for j in columns) for row in rows]
    assert grid.block(range(len(rows)), columns) == expected
