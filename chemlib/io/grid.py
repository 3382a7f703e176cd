"""The cells of a text file or a worksheet, before anything is known of their meaning."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby

import numpy as np

from chemlib._checks import Array

from .limits import LIMITS, check_size
from .numbers import MISSING, Notation, decimal_mark, to_numbers
from .options import Options

CONTENT = re.compile(r"[^-\s=_*+:]")  # what a blank row, or a ruled line, lacks
NUMERIC_CELL = re.compile(r"^ *[-+−]?[.,]?\d", re.M)


class Grid:
    """Rows of cells. Each row is kept as a run (see `numbers`), and is split only on demand."""

    def __init__(
        self,
        name: str,
        rows: Iterable[tuple[int, str]],
        options: Options,
        decimal: str | None = ".",
        is_sheet: bool = False,
    ) -> None:
        self.name, self.options, self.decimal, self.is_sheet = name, options, decimal, is_sheet
        self.lines: list[int] = []
        self.rows: list[str] = []
        self.widths: list[int] = []  # up to the last cell that is filled
        self.lengths: list[int] = []  # with the blank cells after that
        skipped, n_cells = options.skipped_lines, 0
        most_columns, most_cells = LIMITS["columns"], LIMITS["cells"]
        for line, row in rows:
            filled = row.rstrip()
            length = width = filled.count("\n") + 1
            if len(filled) < len(row):
                length += row.count("\n", len(filled))
            n_cells += length
            if length > most_columns or n_cells > most_cells:
                check_size(name, length, "columns")
                check_size(name, n_cells, "cells")
            if line not in skipped and CONTENT.search(filled):
                self.lines.append(line)
                self.rows.append(filled)
                self.widths.append(width)
                self.lengths.append(length)

    def __len__(self) -> int:
        return len(self.rows)

    @cached_property
    def body(self) -> list[int]:
        """Some rows from the table's body: rows of numbers, of the width that most cells share."""
        sample = {*range(min(len(self), 50)), *range(0, len(self), len(self) // 200 + 1)}
        numeric = [i for i in sorted(sample) if self.has_numbers(i)]
        cells: Counter[int] = Counter()
        for i in numeric:
            cells[self.widths[i]] += self.widths[i]
        usual = max(cells, key=cells.__getitem__, default=0)
        return [i for i in numeric if self.widths[i] == usual]

    def has_numbers(self, i: int) -> bool:
        """Whether at least two cells of a row start like numbers."""
        first = NUMERIC_CELL.search(self.rows[i])
        return bool(first and NUMERIC_CELL.search(self.rows[i], first.end()))

    def cells(self, i: int, width: int = 0) -> list[str]:
        """The cells of a row, with blanks added to reach `width`."""
        cells = list(map(str.strip, self.rows[i].split("\n")))
        return cells + [""] * (width - len(cells))

    def runs(self, rows: Iterable[int], start: int, stop: int) -> list[str]:
        """Some adjacent cells of each of `rows`."""
        found = []
        for width, alike in groupby(rows, self.widths.__getitem__):
            found += _cut([self.rows[i] for i in alike], width, start, stop)
        return found

    def column(self, rows: Iterable[int], j: int) -> list[str]:
        """One cell of each of `rows`."""
        return list(map(str.strip, self.runs(rows, j, j + 1)))

    def cell(self, i: int, j: int) -> str:
        return _cut([self.rows[i]], self.widths[i], j, j + 1)[0].strip()

    def block(self, rows: Sequence[int], columns: Sequence[int]) -> list[str]:
        """One run for each of `rows`, holding its cells in `columns`."""
        check_size(self.name, len(rows) * len(columns), "cells")
        adjacent = np.split(columns, np.flatnonzero(np.diff(columns) != 1) + 1)
        spans = [(int(span[0]), int(span[-1]) + 1) for span in adjacent]
        if len(spans) > 8:
            split = (self.cells(i, columns[-1] + 1) for i in rows)
            return ["\n".join(cells[j] for j in columns) for cells in split]
        pieces = [self.runs(rows, start, stop) for start, stop in spans]
        return pieces[0] if len(pieces) == 1 else list(map("\n".join, zip(*pieces, strict=True)))

    def notation(self, rows: Sequence[int], spectra: list[str]) -> Notation:
        """How numbers are written, going by the spectra and then by the rest of their `rows`."""
        usual = decimal_mark(spectra) or decimal_mark(self.rows[i] for i in rows) or self.decimal
        return Notation(usual, self.options.decimal, MISSING | set(self.options.missing))

    def numbers(self, rows: Sequence[int], columns: Sequence[int]) -> tuple[Array, Notation]:
        """A block of cells as a matrix, and the notation in which it is written."""
        runs, p = self.block(rows, columns), len(columns)
        notation = self.notation(rows, runs)
        values = to_numbers(runs, notation, lambda k: self.place(rows[k // p], columns[k % p]), p)
        return values.reshape(len(rows), p), notation

    def check_lengths(self, rows: Iterable[int], model: int, width: int) -> None:
        """Refuse a line with a cell too few or too many, since its values may have shifted."""
        for i in () if self.is_sheet else rows:
            if self.lengths[i] < width or self.widths[i] > self.lengths[model]:
                found = self.lengths[i] if self.lengths[i] < width else self.widths[i]
                raise ValueError(
                    f"{self.place(i)} has {found} cells, but line {self.lines[model]} has {width}. "
                    "Look for a lost value, or for a separator inside a name or a number; or pass "
                    f"skip=[{self.lines[i]}] to leave the line out."
                )

    def place(self, i: int, j: int | None = None) -> str:
        """Where a row or a cell is, counted as an editor or a spreadsheet counts."""
        where = f"{self.name}, {'row' if self.is_sheet else 'line'} {self.lines[i]}"
        if j is None:
            return where
        return f"{where}, column {j + 1}" + (f" ({_letters(j)})" if self.is_sheet else "")

    def quote(self, rows: Sequence[int]) -> str:
        """Some rows, by number and by their first words."""
        shown = [f"{self.lines[i]} ({' '.join(self.rows[i][:40].split())!r})" for i in rows[:5]]
        more = f" and {len(rows) - 5} more" if len(rows) > 5 else ""
        word = ("row" if self.is_sheet else "line") + "s" * (len(rows) > 1)
        return f"{self.name}, {word} {', '.join(shown)}{more}"


def _cut(rows: list[str], width: int, start: int, stop: int) -> list[str]:
    """Cells `start` to `stop` of rows of one `width`, split from whichever end is nearer."""
    if start >= width:
        return ["\n" * (stop - start - 1)] * len(rows)
    if stop < width - stop:
        return ["\n".join(row.split("\n", stop)[start:stop]) for row in rows]
    if width - start < start:
        rows = ["\n".join(row.rsplit("\n", width - start)[1:]) for row in rows]
    elif start:
        rows = [row.split("\n", start)[-1] for row in rows]
    if stop < width:
        return [row.rsplit("\n", width - stop)[0] for row in rows]
    return rows if stop == width else [row + "\n" * (stop - width) for row in rows]


def _letters(j: int) -> str:
    return (_letters(j // 26 - 1) if j >= 26 else "") + chr(ord("A") + j % 26)
