"""Split a CSV, TSV or other text table into cells."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from bs4 import UnicodeDammit

from .grid import Grid
from .labels import parse_label
from .limits import LIMITS, check_size
from .numbers import is_number
from .options import Options

QUOTED = re.compile(r'"[^"]*"')


def read_text(path: Path, options: Options) -> Grid:
    """The cells of a text file."""
    lines = _lines(path, options.encoding)
    declared = re.fullmatch(r'"?sep=(.)"?\W*', lines[0])  # Excel's way to name the separator
    if declared:
        lines[0] = ""
    sep = options.sep or (declared[1] if declared else _separator(lines))
    # Semicolons are the habit of countries in which 1.234 is over a thousand.
    decimal = None if sep == ";" else "."
    return Grid(path.name, _rows(path.name, lines, sep), options, decimal)


def _lines(path: Path, encoding: str | None) -> list[str]:
    if encoding is None:
        text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    else:
        try:
            text = path.read_text(encoding).removeprefix("\ufeff")
        except (UnicodeError, LookupError) as error:
            raise ValueError(f"{path.name} cannot be read with {encoding=}: {error}") from None
    if not text or text.isspace():
        raise ValueError(f"{path.name} is empty.")
    # str.splitlines would also break at characters that an editor does not count as line ends.
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n", LIMITS["lines"] + 1)
    check_size(path.name, len(lines) - 1, "lines")
    if "\0" in text:
        line = next(number for number, line in enumerate(lines, 1) if "\0" in line)
        raise ValueError(
            f"{path.name}, line {line}: this is not text. Export the spectra as CSV, xlsx or .mat; "
            "or, if it is text, name its encoding, as in encoding='utf-16-le'."
        )
    if re.search(r"##XYDATA *= *\(X\+\+", text[:100_000]):
        raise ValueError(f"{path.name} is in the JCAMP-DX format. Export the spectra as CSV.")
    return lines


def _separator(lines: list[str]) -> str:
    """Let lines vote, each for the separator that finds most numbers in it, with that weight."""
    votes = Counter({",": 0})
    for line in lines[:30] + lines[30 :: len(lines) // 30 + 1]:
        line = QUOTED.sub("0", line[:400]).strip(" ")
        found = {sep: _count_numbers(line.split(sep)) for sep in "\t;|," if sep in line}
        best = max(found, key=found.__getitem__, default=" ")
        found[" "] = sum(map(is_number, line.split()))
        if best == "," and ", " not in line and found[" "] >= max(2, len(line.split()) - 1):
            best = " "  # the commas are decimal marks
        if best != " " or found[" "] > 1:
            votes[best] += 1 + 10 * found[best] ** 2
    return votes.most_common(1)[0][0]


def _count_numbers(cells: list[str]) -> int:
    labels = map(parse_label, cells)
    return sum(label is not None and not label.prefix for label in labels)


def _rows(name: str, lines: list[str], sep: str) -> Iterator[tuple[int, str]]:
    """Each row as a run, with the number of the line on which it starts."""
    numbered = enumerate(lines, 1)
    for number, line in numbered:
        if sep == " ":
            line = " ".join(line.removeprefix("# ").split())
            line = line.replace(" (", "\xa0(").replace(" [", "\xa0[")  # a unit stays with its name
        if '"' not in line:
            yield number, line.replace(sep, "\n")
            continue
        # Usually only the names at the start are quoted, and the numbers need no CSV parser.
        end = line.find(sep, line.rindex('"')) if line.count('"') % 2 == 0 else -1
        head, tail = (line, "") if end < 0 else (line[:end], line[end:])
        source = chain([head], (f"\n{following}" for _, following in numbered))
        try:
            cells = next(csv.reader(source, delimiter=sep, skipinitialspace=True))
        except csv.Error:
            cells = []
        row = "\n".join(cells)
        if not cells or row.count("\n") >= len(cells):  # a cell goes on past the end of its line
            if not cells or any("\n" in cell and _holds_numbers(cell, sep) for cell in cells):
                raise ValueError(f"{name}, line {number}: a quotation mark is never closed.")
            row = "\n".join(cell.replace("\n", " ") for cell in cells)
        yield number, row + tail.replace(sep, "\n")


def _holds_numbers(cell: str, sep: str) -> bool:
    return len(re.findall(rf"{re.escape(sep)}[-+]?\d", cell)) > 1
