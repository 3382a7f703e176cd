"""Read a table in which each column is a spectrum, as instruments export them."""

import re
from functools import partial

from .axis import read_axis
from .grid import Grid
from .labels import Label, axis_label, first_few, names_axis, names_counter, parse_label
from .layout import AxisColumn
from .numbers import MISSING, is_number
from .signals import (
    Headers,
    axis_columns,
    choose_signal,
    is_numbering,
    name_row,
    names_quantity,
    not_numeric,
)
from .spectra import Field, Spectra


def read_columns(grid: Grid, found: AxisColumn, stem: str) -> Spectra:
    """The spectra beside an axis column. A lone spectrum without a name is called `stem`."""
    points, other_rows = _points(grid, found)
    rows, column = list(points), found.column
    width = max(map(grid.widths.__getitem__, [*rows, *found.headers]))
    headers = {i: grid.cells(i, width) for i in found.headers}
    top = name_row(headers, column)
    model = max(headers, key=grid.lengths.__getitem__, default=grid.body[0])
    grid.check_lengths(rows, model, grid.widths[grid.body[0] if top is None else top])
    if not headers and grid.options.sep is None:
        _check_no_split_numbers(grid, rows)
    kept, axis = read_axis(
        list(points.values()),
        grid.notation(rows, []),
        partial(lambda rows, k: grid.place(rows[k], column), rows),
        grid.options,
    )
    notes = [f"Above the table: {grid.quote(range(n))}."] if (n := min([*headers, *rows])) else []
    doubts: list[str] = []
    names, columns, is_export = _spectral_columns(grid, rows, headers, column, width, notes, doubts)
    if other_rows:  # they cannot be samples, but one that adjoins the points may have been a point
        is_near = other_rows[0] <= rows[-1] + 1 and is_number(grid.cell(other_rows[0], columns[0]))
        report = doubts if is_near else notes
        report.append(f"Left out, as having no place on the axis: {grid.quote(other_rows)}.")
    rows = [rows[k] for k in kept.tolist()]
    values, notation = grid.numbers(rows, columns)

    def field(name: str, i: int, cells: list[str]) -> Field:
        return Field(name, cells, lambda k: grid.place(i, columns[k]), notation)

    sample_names = [stem] if is_export else [names[j] or f"column {j + 1}" for j in columns]
    fields = [field("sample", rows[0] if top is None else top, sample_names)]
    titles = []
    for i, cells in headers.items():
        title = cells[column]
        if names_axis(title) or names_counter(title):
            titles.append(title)
        elif i != top and title:
            fields.append(field(title.rstrip(": "), i, [cells[j] for j in columns]))
    first = found.labels[0]
    label = axis_label([first.unit, first.prefix, " ".join(titles)])
    spectra = Spectra(grid.name, values.T, axis, label, fields, fields[0], notes, doubts)
    spectra.note_gaps(lambda i, j: grid.place(rows[j], columns[i]))
    return spectra


def _points(grid: Grid, found: AxisColumn) -> tuple[dict[int, Label], list[int]]:
    """The labels of the points by row, and the comments and footers among and after them."""
    column, prefix = found.column, found.labels[0].prefix
    below = range(found.start, len(grid))
    labels = dict(zip(below, map(parse_label, grid.column(below, column)), strict=True))
    points = {i: label for i, label in labels.items() if label and label.prefix == prefix}
    others = [i for i in labels if i not in points]
    headers, last = {grid.rows[i] for i in found.headers}, max(points)
    for i in [*found.headers[-1:], *others]:
        cell = grid.cell(i, column)
        has_value = any(is_number(other) for other in grid.cells(i) if other != cell)
        is_inside = found.start < i < last and grid.rows[i] not in headers
        is_comment = cell.startswith("#") and not has_value
        is_corner = [i] == found.headers and not cell
        is_damaged = has_value and not is_corner and _is_damaged(cell)
        if is_damaged or (is_inside and not is_comment):
            raise ValueError(
                f"{grid.place(i, column)}: {cell[:60]!r} is not a position on the axis. "
                f"Correct it, or pass skip=[{grid.lines[i]}] to leave the row out."
            )
    return points, others


def _check_no_split_numbers(grid: Grid, rows: list[int]) -> None:
    """With commas for both purposes, 900,0,125 would pass for two spectra of whole numbers."""
    if all(re.fullmatch(r"\d+\n-?\d\n\d{2,}", grid.rows[i]) for i in rows[: len(rows) // 2]):
        raise ValueError(
            f"{grid.quote(rows[:1])} seems to use commas both between cells and as the decimal "
            "mark. Export it with semicolons; or, if it holds two spectra, name its sep=."
        )


def _is_damaged(cell: str) -> bool:
    """Whether a cell at either end of the axis is a spoilt position, and not a row's name."""
    is_spoilt = re.fullmatch(r"[\d#=]\S+|inf|.*\d{3}[.,]?\d*", cell) and not names_axis(cell)
    return cell in MISSING or bool(is_spoilt)


def _spectral_columns(
    grid: Grid,
    rows: list[int],
    headers: Headers,
    column: int,
    width: int,
    notes: list[str],
    doubts: list[str],
) -> tuple[list[str], list[int], bool]:
    """Every column's name, those that are spectra, and whether that is one without a name."""
    top = name_row(headers, column)
    axes = axis_columns(grid, rows, headers, column)
    names = [""] * width if top is None else list(headers[top])
    for j in axes if len(axes) > 1 else ():  # in pairs, a spectrum's name may stand above its axis
        if j + 1 < width and not names[j + 1]:
            names[j + 1] = names[j]

    def listed(columns: list[int]) -> str:
        return first_few(names[j] or f"column {j + 1}" for j in columns)

    empty = not_numeric(grid, rows, set(range(width)) - axes)
    if lost := [j for j in sorted(empty) if empty[j] or names[j]]:
        doubts.append(f"Left out of {grid.name}, as holding no numbers: {listed(lost)}.")
    numeric = [j for j in range(width) if j != column and j not in empty]
    signals = [
        j
        for j in numeric
        if j not in axes and (names[j] or not is_numbering(grid, rows, j, column))
    ]
    if not signals:
        raise ValueError(f"{grid.name} has an axis, but no spectrum beside it.")
    columns = choose_signal(grid, signals, names)
    if unused := sorted(set(numeric) - set(columns)):
        notes.append(f"Not read as spectra: {listed(unused)}.")
    is_unnamed = len(signals) > 1 or not names[columns[0]] or names_quantity(names[columns[0]])
    return names, columns, len(columns) == 1 and is_unnamed
