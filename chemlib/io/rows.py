"""Read a table in which each row is a sample."""

from collections.abc import Callable
from functools import partial

import numpy as np

from chemlib._checks import Array

from .axis import given_axis, is_counting, read_axis, within_range
from .grid import Grid
from .header import read_header
from .labels import axis_label, names_axis, names_samples
from .numbers import MISSING, Notation, is_number
from .spectra import Field, NoSpectraError, Spectra


def read_rows(grid: Grid, row: int) -> Spectra:
    """The samples below `row`, which is the first row of the header."""
    header = read_header(grid, row)
    columns = list(header.labels)
    rows, left_out = _sample_rows(grid, row, header.stop, columns)
    grid.check_lengths(rows, row, len(header.names))
    kept, axis = read_axis(
        list(header.labels.values()),
        grid.notation(rows, []),
        lambda k: grid.place(header.axis_row, columns[k]),
        grid.options,
    )
    spectral = [columns[k] for k in kept.tolist()]
    values, notation = grid.numbers(rows, spectral)
    _check_no_axis_among(grid, rows, values, axis)
    # What lies outside spectrum=(first, last) is kept only if it is too little to be spectrum.
    taken = set(columns if len(columns) - len(kept) > 3 else spectral)
    fields = _fields(grid, rows, header.names, taken, notation)
    first, corner = header.labels[columns[0]], grid.cell(header.axis_row, 0)
    label = axis_label([first.unit, first.prefix, corner if names_axis(corner) else ""])
    spectra = Spectra(grid.name, values, axis, label, fields)
    if row:
        spectra.notes.append(f"Above the table: {grid.quote(range(row))}.")
    if header.stop > row + 1:
        spectra.notes.append(f"Part of the header: {grid.quote(range(row + 1, header.stop))}.")
    if left_out:
        spectra.doubts.append(f"Left out, as holding no spectrum: {grid.quote(left_out)}.")
    spectra.note_gaps(lambda i, j: grid.place(rows[i], spectral[j]))
    return spectra


def read_bare_rows(grid: Grid) -> Spectra:
    """A table without an axis: its numeric columns are the points of the caller's `axis=`."""
    if not grid.body:
        raise NoSpectraError(f"{grid.name}: found no rows of numbers.")
    start = grid.body[0]
    sample = [grid.cells(i) for i in grid.body[:10]]
    columns = [j for j, cells in enumerate(zip(*sample, strict=True)) if any(map(is_number, cells))]
    axis = given_axis(grid.options, len(columns))
    while start and 2 * grid.widths[start - 1] > len(columns) and grid.has_numbers(start - 1):
        start -= 1
    rows, footer = _sample_rows(grid, None, start, columns)
    grid.check_lengths(rows, grid.body[0], len(sample[0]))
    kept = within_range(axis, grid.options)
    values, notation = grid.numbers(rows, [columns[k] for k in kept])
    fields = _fields(grid, rows, [""] * len(sample[0]), set(columns), notation)
    spectra = Spectra(grid.name, values, axis[kept], "Variable", fields)
    if start or footer:
        left_out = grid.quote([*range(start), *footer])
        spectra.doubts.append(f"Left out, as holding no spectrum: {left_out}.")
    spectra.note_gaps(lambda i, j: grid.place(rows[i], columns[kept[j]]))
    return spectra


def _check_no_axis_among(grid: Grid, rows: list[int], values: Array, axis: Array) -> None:
    """A table that was pasted under another brings its own header, with the same steps."""
    if len(axis) < 3 or is_counting(axis):
        return
    for i in np.flatnonzero(np.isclose(values[:, 1] - values[:, 0], axis[1] - axis[0])):
        if (
            np.allclose(np.diff(values[i]), np.diff(axis))
            and 0.5 < values[i].max() / axis.max() < 2
        ):
            raise _another_header(grid, rows[i])


def _another_header(grid: Grid, i: int) -> ValueError:
    return ValueError(
        f"{grid.quote([i])} is another header, unlike the first. Save each table in a file of its "
        f"own, or pass skip=[{grid.lines[i]}] if the axis is the same."
    )


def _sample_rows(
    grid: Grid, header: int | None, start: int, columns: list[int]
) -> tuple[list[int], list[int]]:
    """The rows that are samples, and those that are comments, repeated headers or a footer."""

    def has_spectrum(i: int) -> bool:
        return grid.widths[i] > columns[-1] or (grid.widths[i] > columns[1] and grid.has_numbers(i))

    end = next((i + 1 for i in reversed(range(start, len(grid))) if has_spectrum(i)), start)
    if end == start:
        raise ValueError(f"{grid.name} has a header, but no spectra below it.")
    rows, others = [], []
    headers = [] if header is None else grid.cells(header)[: columns[0]]
    titles = {j: cell for j, cell in enumerate(headers) if names_samples(cell)}
    below = range(start, end)
    titled = {
        i
        for j, title in titles.items()
        for i, cell in zip(below, grid.column(below, j), strict=True)
        if cell == title
    }
    for i in below:
        is_comment = grid.rows[i].startswith("#") and not has_spectrum(i)
        if is_comment or (header is not None and grid.rows[i] == grid.rows[header]):
            others.append(i)
        elif grid.widths[i] <= columns[0]:
            raise ValueError(
                f"{grid.quote([i])} has no spectrum. Pass skip=[{grid.lines[i]}] to leave it out."
            )
        elif i in titled:
            raise _another_header(grid, i)
        else:
            rows.append(i)
    return rows, others + list(range(end, len(grid)))


def _fields(
    grid: Grid, rows: list[int], names: list[str], spectral: set[int], notation: Notation
) -> list[Field]:
    """The columns outside the spectrum. One without a name is called by its number."""
    width = max(len(names), *map(grid.widths.__getitem__, rows))
    others = [j for j in range(width) if j not in spectral]
    table = "\n".join(grid.block(rows, others)).split("\n") if others else []
    fields: list[Field] = []
    for k, j in enumerate(others):
        cells = list(map(str.strip, table[k :: len(others)]))
        name = names[j] if j < len(names) else ""
        place = partial(lambda j, i: grid.place(rows[i], j), j)
        is_nameless = name in MISSING or name == "inf" or (name[0] in "#=" and len(name) > 1)
        is_beside = {j - 1, j + 1} & spectral and fields and grid.options.spectrum is None
        if j >= len(names) or (is_nameless and is_beside and any(names)):
            _check_no_number(cells, place)
        if name or any(cells):
            fields.append(Field(name or f"column {j + 1}", cells, place, notation))
    return fields


def _check_no_number(cells: list[str], place: Callable[[int], str]) -> None:
    for i, cell in enumerate(cells):
        if is_number(cell):
            raise ValueError(
                f"{place(i)}: the number {cell} has no usable header, so a point of the spectrum "
                "may be lost or the row shifted. Name the column, or correct the row."
            )
