"""Find the axis of a table, and so whether its spectra are in rows or in columns."""

from dataclasses import dataclass

from chemlib._checks import Array

from .axis import is_counting, is_ordered, is_regular, resembles, rough_positions
from .grid import Grid
from .labels import Label, families, key, names_axis, names_counter, names_samples, parse_label
from .spectra import NoSpectraError

TITLE_ROWS = 1000  # how far down the table may start
GLANCE = 200  # how many points of a column are enough to judge it


@dataclass
class AxisRow:
    """A row of headers that could be the axis."""

    row: int
    labels: dict[int, Label]  # by column
    positions: Array
    stands_out: bool  # from the spectra below it, by its numbers alone
    is_convincing: bool  # by that or by its words


@dataclass
class AxisColumn:
    """A column that could be the axis."""

    column: int
    start: int  # the row of its first point
    headers: list[int]  # the rows of the table above that
    labels: list[Label]
    positions: Array
    is_named: bool
    is_convincing: bool


def find_axis(grid: Grid) -> AxisRow | AxisColumn:
    """The one row or column that holds the axis. If both could, the caller has to say which."""
    layout = grid.options.layout
    across = _axis_row(grid) if grid.body and layout != "columns" else None
    down = _axis_column(grid) if grid.body and layout != "rows" else None
    if across and down and across.row < down.start:
        return _decide(grid, across, down)
    if down and down.is_named:
        return down
    found = [one for one in (across, down) if one and one.is_convincing]
    if down and not found and layout == "columns":
        return down
    if len(found) == 2:
        raise _ambiguous(grid, *found)
    if found:
        return found[0]
    raise NoSpectraError(
        f"{grid.name}: found no spectra. They need an axis of at least three points, as a row of "
        "headers such as 900, X900 or 900 nm, or as a column. If the axis is the first column, "
        "pass layout='columns'; if the file has none, give its positions as axis=; if the cells "
        "were not told apart, name the separator with sep=."
        + (f" The numbers start at {grid.quote(grid.body[:1])}." if grid.body else "")
    )


def _axis_row(grid: Grid) -> AxisRow | None:
    """The first row of the table's width with three labels of a kind, unless it is a title."""
    width = grid.widths[grid.body[0]]
    top = range(min(len(grid) - 1, TITLE_ROWS) if width > 2 else 0)
    first = next(filter(None, (_as_axis_row(grid, i, width) for i in top)), None)
    if (
        first is None
        or names_samples(grid.cell(first.row, 0))
        or names_axis(grid.cell(first.row, 0))
    ):
        return first
    for i in top[first.row + 1 : first.row + 50]:
        later = _as_axis_row(grid, i, width) if names_samples(grid.cell(i, 0)) else None
        if later and later.stands_out:
            return later
    return first


def _as_axis_row(grid: Grid, i: int, width: int) -> AxisRow | None:
    if 2 * grid.widths[i] <= width:
        return None
    cells = grid.cells(i)
    labels = next(iter(families(cells, grid.options.named_keys)), {})
    if len(labels) < 3 or (grid.widths[i] < width - 1 and 2 * len(labels) <= width):
        return None
    if 2 * sum(j < width for j in labels) <= len(labels):
        return None
    positions, first = rough_positions(labels.values()), labels[min(labels)]
    words = [cell for j, cell in enumerate(cells) if j not in labels]
    is_named = any(names_samples(word) or names_axis(word) for word in words)
    stands_out = is_unlike_next_row(grid, i, list(labels), positions)
    is_convincing = bool(first.prefix or first.unit or is_named or stands_out)
    return AxisRow(i, labels, positions, stands_out, is_convincing)


def is_unlike_next_row(grid: Grid, i: int, columns: list[int], positions: Array) -> bool:
    """Whether the numbers in a row are in order, and unlike those of the sample beneath it."""
    beneath = grid.cells(next((k for k in grid.body if k > i), i + 1), columns[-1] + 1)
    spectrum = rough_positions(
        parse_label(beneath[j]) for j in columns[:: len(columns) // GLANCE + 1]
    )
    return is_ordered(positions, share=0.6) and not resembles(positions, spectrum)


def _axis_column(grid: Grid) -> AxisColumn | None:
    """The column that is named as an axis, or else the first, if it holds ordered numbers."""
    width = grid.widths[grid.body[0]]
    first = next(j for j, cell in enumerate(grid.cells(grid.body[-1])) if cell)
    top = range(min(len(grid), TITLE_ROWS))
    points = (i for i in top if grid.lengths[i] > first + 1 and _is_point(grid.cell(i, first)))
    start = next((i for i in points if _starts_body(grid, i, first, width)), None)
    if start is None:
        return None
    headers: list[int] = []
    for i in reversed(range(start)):
        if not max(width - 1, 2) <= grid.widths[i] <= width + (width > 2):
            break
        headers.insert(0, i)

    def glance(j: int) -> list[Label]:
        cells = grid.column(range(start, min(len(grid), start + GLANCE)), j)
        return [label for label in map(parse_label, cells) if label]

    named = {
        j
        for i in headers
        for j, cell in enumerate(grid.cells(i))
        if names_axis(cell) and not parse_label(cell)
    }
    ordered = (j for j in sorted(named) if is_ordered(rough_positions(glance(j))))
    column = next(ordered, first)
    labels = glance(column)
    positions = rough_positions(labels)
    titles = [grid.cell(i, column) for i in headers]
    is_named = column in named or any(map(names_counter, titles))
    if len(set(positions)) < 3 or not (column in named or is_ordered(positions)):
        return None
    is_convincing = bool(is_named or labels[-1].unit) or (
        is_regular(positions)
        and not is_counting(positions)
        and not resembles(positions, rough_positions(glance(column + 1)))
        and not any(map(names_samples, titles))
        and (len(grid) - start >= width or (bool(headers) and not any(titles)))
    )
    return AxisColumn(column, start, headers, labels, positions, column in named, is_convincing)


def _is_point(cell: str) -> bool:
    """Whether a cell is 900, X900 or 900 nm, and not a sample's name such as S9."""
    label = parse_label(cell)
    return label is not None and (
        label.prefix in ("", "x") or bool(label.unit) or names_axis(label.prefix)
    )


def _starts_body(grid: Grid, i: int, first: int, width: int) -> bool:
    if grid.widths[i] == width:
        return grid.has_numbers(i) or _is_point(grid.cell(min(i + 1, len(grid) - 1), first))
    return i + 1 < len(grid) and _is_point(grid.cell(i + 1, first))


def _decide(grid: Grid, across: AxisRow, down: AxisColumn) -> AxisRow | AxisColumn:
    """Both the header and the first column are numbered. One of them numbers the samples."""
    corner = grid.cell(across.row, down.column)
    header_counts, column_counts = is_counting(across.positions), is_counting(down.positions)
    if down.is_convincing and not column_counts:
        is_title = across.row not in down.headers
        if is_title or (down.is_named and not names_axis(corner)):
            return down
    if not across.is_convincing and not header_counts:
        if down.is_convincing:
            return down
        raise _ambiguous(grid, across, down)
    label = across.labels[min(across.labels)]
    header_is_longer = len(across.labels) > len(grid) - down.start
    header_is_even = is_regular(across.positions) and not header_counts
    header_is_bare = not label.prefix and not header_counts
    column_numbers_samples = column_counts and not header_counts and not names_counter(corner)
    column_is_uneven = not down.is_named and not is_regular(down.positions)
    signs_of_rows = [
        label.unit,
        names_samples(corner) and not down.is_named,
        key(corner) in grid.options.named_keys,
        column_numbers_samples,
        column_is_uneven and (header_is_even or header_is_bare),
        header_is_even and not is_ordered(down.positions),
        header_is_even and header_is_longer and (header_is_bare or not down.is_named),
    ]
    # A sorted concentration beside many numbered channels must not pass for an axis.
    header_numbers_samples = header_counts and not (corner and header_is_longer)
    signs_of_columns = [
        down.labels[-1].unit,
        down.is_named and not column_numbers_samples,
        header_numbers_samples and not column_counts and is_regular(down.positions),
    ]
    if any(signs_of_rows) == any(signs_of_columns):
        raise _ambiguous(grid, across, down)
    return across if any(signs_of_rows) else down


def _ambiguous(grid: Grid, *candidates: AxisRow | AxisColumn) -> ValueError:
    across, down = (", ".join(f"{x:g}" for x in c.positions[:3]) for c in candidates)
    return ValueError(
        f"{grid.name}: the axis could be a row ({across}, …) or a column ({down}, …). Pass "
        "layout='rows' if each row is a spectrum, or layout='columns' if each column is."
    )
