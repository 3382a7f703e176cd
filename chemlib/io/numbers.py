"""Turn the text of cells into numbers, or say which cell is not one.

A *run* is a string of cells with a line break between each and the next. Millions of cells can be
searched and parsed as runs, without a Python object for each.
"""

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from chemlib._checks import Array

MISSING = frozenset({"", "NaN", "nan", "NAN", "-nan", "NA", "N/A", "n/a"})
BATCH = 1_000_000  # characters parsed at a time
PLAIN = str.maketrans("−\xa0\u202f\u2009’", "-   '")

EXPONENT = r"(?:[eE][-+]?\d+)?"
GROUPED = r"[1-9]\d{0,2}(?:[., '’\xa0\u202f\u2009]\d{3})+"
EITHER = r"[1-9]\d{0,2}(?:(?:\.\d{3})+|(?:,\d{3})+)"  # 1.234 is about one, or over a thousand
NUMBER = re.compile(rf"[-+−]?(?:(?:\d+|{GROUPED})(?:[.,]\d*)?|[.,]\d+){EXPONENT}")
DECISIVE = re.compile(rf"^ *[-+−]?(?!{EITHER} *$)(?:\d*|{GROUPED})([.,])\d+{EXPONENT} *$", re.M)
BOTH_MARKS = re.compile(r"\d(?:\.\d{3},|,\d{3}\.)\d+ *$", re.M)
WRITTEN_WITH = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[ '{other}]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        + EXPONENT
    )
    for mark, other in (".,", ",.")
}


@dataclass(frozen=True)
class Notation:
    """How a table writes its numbers."""

    usual: str | None = "."  # the decimal mark, for cells that do not show it themselves
    stated: str | None = None  # the caller's `decimal=`
    missing: frozenset[str] = MISSING


def is_number(cell: str) -> bool:
    """Whether a cell is a number in some notation."""
    return bool(NUMBER.fullmatch(cell))


def decimal_mark(runs: Iterable[str]) -> str | None:
    """The mark in the first cell that can be read in only one way, such as 0,125 or 1.5."""
    matches = (DECISIVE.search(run) for run in runs if "." in run or "," in run)
    return next((match[1] for match in matches if match), None)


def to_numbers(
    runs: list[str], notation: Notation, place: Callable[[int], str], width: int = 1
) -> Array:
    """Runs of `width` cells as floats, NaN where one is missing. `place(k)` names cell k."""
    mark = decimal_mark(runs) or notation.stated or notation.usual
    values = np.full(len(runs) * width, np.nan)
    start, thousands = 0, None
    for batch in _batches(runs):
        part = _parse_at_once(batch, mark, notation.missing)
        if part is None:
            if thousands is None:  # 1,234 among decimal points could also be a slip of the hand
                is_stated = mark is not None and mark == notation.stated
                thousands = is_stated or any(map(BOTH_MARKS.search, runs))
            part = np.full(batch.count("\n") + 1, np.nan)
            for k, cell in enumerate(map(str.strip, batch.split("\n"))):
                try:
                    if cell not in notation.missing:
                        part[k] = _parse_cell(cell, mark, thousands)
                except ValueError as fault:
                    raise ValueError(f"{place(start + k)}: {cell[:60]!r} {fault}") from None
        values[start : start + len(part)] = part
        start += len(part)
    for code in notation.missing - MISSING:  # -999 also stands for -999.0
        if WRITTEN_WITH["."].fullmatch(code) and "," not in code:
            values[values == _parse_cell(code, ".", False)] = np.nan
    return values


def _batches(runs: list[str]) -> Iterator[str]:
    characters = np.fromiter(map(len, runs), int, len(runs)) + 1
    starts = np.flatnonzero(np.diff(characters.cumsum() // BATCH, prepend=-1)).tolist()
    return ("\n".join(runs[start:stop]) for start, stop in pairwise([*starts, len(runs)]))


def _parse_at_once(run: str, mark: str | None, missing: frozenset[str]) -> Array | None:
    """Parse a run as one long column, which pandas does faster than many short ones."""
    if len(run) < 1000 or (mark is None and ("." in run or "," in run)):
        return None
    column = pd.read_csv(
        io.BytesIO(f"cells\n{run}\n".encode()),
        sep="\0",
        decimal=mark or ".",
        quoting=csv.QUOTE_NONE,
        skip_blank_lines=False,
        keep_default_na=False,
        na_values=missing,
        low_memory=False,
    )["cells"].to_numpy()
    return column if column.dtype.kind in "if" and not np.isinf(column).any() else None


def _parse_cell(cell: str, mark: str | None, thousands: bool) -> float:
    plain = cell.translate(PLAIN)
    other = {".": ",", ",": ".", None: ".,"}[mark]
    if not thousands and any(sign in plain for sign in other):
        if re.fullmatch(rf"[-+]?{EITHER}", plain):
            raise ValueError(
                "is ambiguous: its mark may start the decimals or separate thousands. "
                "Name the decimal mark with decimal='.' or decimal=','."
            )
    elif WRITTEN_WITH[mark or "."].fullmatch(plain):
        value = float(re.sub(f"[ '{other}]", "", plain).replace(",", "."))
        if math.isfinite(value):
            return value
    raise ValueError(_fault(cell, mark))


def _fault(cell: str, mark: str | None) -> str:
    if cell.startswith("="):
        return "is a formula with no result. Open the file in a spreadsheet program and save it."
    cause = "is not a number"
    if cell.startswith("#"):
        cause = "is a spreadsheet's error value"
    elif re.match(r"\d{1,4}([-/.])\d\d?\1\d{2,4}\b|\d\d?-[A-Za-z]{3}|\d\d?:\d\d", cell):
        cause = "is a date or a time, perhaps made from a number by a spreadsheet"
    elif is_number(cell) and ("," if mark == "." else ".") in cell:
        cause = f"does not use the decimal mark {mark!r} of the numbers around it"
    return f"{cause}. Correct it, or pass missing={cell[:60]!r} to read it as a missing value."
