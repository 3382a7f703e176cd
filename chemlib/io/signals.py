"""Decide which columns beside an axis column are spectra, and what they are called."""

import re

import numpy as np

from .axis import is_counting, is_regular, rough_positions
from .grid import Grid
from .labels import first_few, key, names_axis, names_counter, names_samples, parse_label
from .numbers import MISSING, is_number

IN_UNITS = r"( ?[(\[].*)?\W*"
QUANTITY = re.compile(
    r"\W*(abs|absorbance|absorption|transmittance|transmission|reflectance|reflection|"
    rf"[tr]\W*%|(?<=%) ?[tr]|log ?\(?1/r\)?){IN_UNITS}"
)
RAW = re.compile(rf"\W*(intensity|counts|signal|value|y|a\.?u){IN_UNITS}")
BLANK = re.compile(rf"(dark|ref|reference|background|white)( signal| spectrum)?{IN_UNITS}")

Headers = dict[int, list[str]]  # the cells of each row above the first point


def names_quantity(name: str) -> bool:
    """Whether a header says what was measured, as opposed to which sample."""
    return bool(QUANTITY.fullmatch(key(name)) or RAW.fullmatch(key(name)))


def name_row(headers: Headers, column: int) -> int | None:
    """Which header names the spectra. The others give their units, or facts about them."""

    def rank(i: int) -> tuple[bool, bool, bool, int]:
        title = headers[i][column]
        names = [cell for cell in headers[i] if cell and cell != title]
        is_units = all(name[0] in "[(" for name in names) or len(set(names)) == 1 < len(names)
        # Above two columns, title lines such as "Operator, Ann" are as wide as the table.
        nearness = i if len(headers[i]) == 2 else -i
        return not is_units, names_samples(title), names_axis(title) or not title, nearness

    return max(headers, key=rank, default=None)


def axis_columns(grid: Grid, rows: list[int], headers: Headers, column: int) -> set[int]:
    """The axis, its copies beside each spectrum, and pixel numbers or the axis in other units."""
    copies, others = [], []
    for j in range(max(map(len, headers.values()), default=0)):
        titles = [cells[j] for cells in headers.values()]
        if any(names_axis(row[j]) and row[j] == row[column] for row in headers.values()):
            copies.append(j)
        elif any(names_axis(t) or names_counter(t) for t in titles if not parse_label(t)):
            positions = rough_positions(map(parse_label, grid.column(rows[:200], j)))
            others += [j] if is_regular(positions) else []
    if len(copies) > 1:
        positions = grid.numbers(rows, copies)[0]
        for i, k in np.argwhere(positions != positions[:, :1])[:1]:
            raise ValueError(
                f"{grid.place(rows[i], copies[k])}: this spectrum's axis differs from the first. "
                "Export each to a file of its own, and read the folder with interpolate=."
            )
    return {column, *copies, *others}


def not_numeric(grid: Grid, rows: list[int], columns: set[int]) -> dict[int, bool]:
    """The columns without a single number, each with whether it holds any text."""
    found = dict.fromkeys(columns, False)
    for i in rows:
        if not found:
            break
        cells = grid.cells(i, max(found) + 1)
        for j in list(found):
            if is_number(cells[j]) or cells[j].startswith(("#", "=")):
                del found[j]
            elif cells[j] not in MISSING:
                found[j] = True
    return found


def is_numbering(grid: Grid, rows: list[int], j: int, column: int) -> bool:
    """Whether a column without a name is a copy of the axis, or numbers its points."""
    if all(grid.cell(i, j) == grid.cell(i, column) for i in rows):
        return True
    if j > column or grid.cell(rows[0], j) not in ("0", "1"):
        return False
    values = rough_positions(map(parse_label, grid.column(rows, j)))
    return is_counting(values) and bool((np.diff(values) == 1).all())


def choose_signal(grid: Grid, columns: list[int], names: list[str]) -> list[int]:
    """An export of one sample may hold dark, reference and raw counts beside its spectrum."""
    wanted, listed = grid.options.signal, first_few(names[j] for j in columns)
    if wanted is not None:
        found = [j for j in columns if key(names[j]) == key(wanted)]
        if not found:
            raise ValueError(f"signal={wanted!r} is not in {grid.name}, which has {listed}.")
        return found
    quantities = [j for j in columns if QUANTITY.fullmatch(key(names[j]))]
    blanks = [key(names[j]) for j in columns if BLANK.fullmatch(key(names[j]))]
    if len({key(names[j]) for j in columns}) < 2:
        return columns
    if len(quantities) == 1 and blanks:
        return quantities
    if quantities or (len(columns) < 6 and any(name.startswith("dark") for name in blanks)):
        raise ValueError(
            f"{grid.name} has the columns {listed}, which look like different signals from one "
            "sample. Name the one that is the spectrum with signal=."
        )
    return columns
