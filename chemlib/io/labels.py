"""What a header says: a position on the axis, or a word that spectroscopists use."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

UNITS = {  # the label of the axis, and the ways in which its unit is written
    "Wavelength (nm)": "nm",
    "Wavelength (µm)": "[μu]m",
    "Wavenumber (cm⁻¹)": r"cm\^?[-._ ]?1|1/cm|/cm",
    "Chemical shift (ppm)": "ppm",
    "Energy (eV)": "ev",
    "Energy (keV)": "kev",
    "m/z": "m/z|mz",
    "Mass (Da)": "da",
    "Frequency (Hz)": "hz",
    "Frequency (THz)": "thz",
}
UNIT = "|".join(UNITS.values())
LABEL = re.compile(
    r"(?P<prefix>|\D{0,40}?[^\d.,+-][.-]?|[a-z].{0,40}[_ ])"
    r"(?P<number>[-+]?(?:\d{1,3}(?:[ ',.]\d{3})+|\d{1,20}|(?=\.\d))(?:[.,_]\d+)?(?:e[-+]?\d+)?)"
    rf"[ ._(\[]{{0,2}}(?P<unit>{UNIT})?[)\].]?"
)
BARE_NUMBER = re.compile(r"-?[0-9]{1,20}(?:\.[0-9]+)?")
AXIS_WORD = re.compile(
    r"wave ?(len|n)|wellen(l|z)|d.onde|de onda|(raman|chemical).?shift|2.?theta|axisscale|"
    rf"^\W*(waves?|wls?|wn|lambda|λ|x.?axis|axis)?(\W*({UNIT}))?(?<=\w)\W*$"
)
NEVER_SPECTRAL = {"rep", "replicate", "pc", "lv", "day", "temp", "year", "class", "batch"}
COUNTER_WORD = re.compile(r"(pixel|channel|point|index)s?\W*(no|nr|number)?\W*|#|no\.?")
ID_WORD = re.compile(
    r"(sample|specimen|spectrum|probe|[eé]chantillon|muestra|file)s?"
    r"[\W_]*(id|name|no|nr|number|code)?\W*(/.*)?|id|name|identifier"
)


class Label(NamedTuple):
    """A header such as ``NIR.900 nm``, in its three parts."""

    prefix: str
    number: str
    unit: str


def key(name: object) -> str:
    """A name without the differences that mean nothing: case, spacing, ² for 2, − for -."""
    plain = unicodedata.normalize("NFKC", str(name)).casefold().replace("−", "-")
    return " ".join(plain.split())


@lru_cache(maxsize=2**15)  # a header is read to find the layout, and again to use it
def parse_label(cell: str) -> Label | None:
    """The parts of a header that could name a position on the axis."""
    if BARE_NUMBER.fullmatch(cell):  # most cells, and three times as quick to see
        return Label("", cell, "")
    match = LABEL.fullmatch(key(cell))
    if match is None:
        return None
    prefix, number, unit = match.groups("")
    prefix = prefix.strip(" ._-([^")
    if prefix.endswith("cm") and number in ("1", "-1"):  # "Wavenumber (cm-1)" has no position
        return None
    return Label(prefix, number.replace("_", "."), unit)


def families(cells: list[str], named: set[str]) -> list[dict[int, Label]]:
    """The labels in a row by column, grouped by prefix and unit, with the largest group first."""
    found: dict[tuple[str, str], dict[int, Label]] = defaultdict(dict)
    for j, label in enumerate(map(parse_label, cells)):
        if label and label.prefix not in NEVER_SPECTRAL and not (named and key(cells[j]) in named):
            found[label.prefix, label.unit][j] = label
    return sorted(found.values(), key=len, reverse=True)


def names_axis(cell: str) -> bool:
    """Whether a header is a word such as "Wavelength (nm)"."""
    return bool(AXIS_WORD.search(key(cell[:100]).replace("_", " ")))


def names_counter(cell: str) -> bool:
    """Whether a header is a word such as "Pixel"."""
    return bool(COUNTER_WORD.fullmatch(key(cell)))


def names_samples(cell: str) -> bool:
    """Whether a header is a word such as "Sample ID"."""
    return bool(ID_WORD.fullmatch(key(cell)))


def axis_label(clues: Iterable[str]) -> str:
    """The quantity and unit that the first telling clue names. A unit is never guessed."""
    texts = [key(clue).replace("_", " ") for clue in clues]
    for text in texts:
        for label, unit in UNITS.items():
            if re.search(rf"(?<![^\W\d])({unit})(?!\w)", text):
                return label.replace("Wavenumber", "Raman shift") if "raman" in text else label
    words = ("Wavelength", "Wavenumber", "Raman shift", "Pixel", "Channel")
    return next((word for word in words if any(key(word) in text for text in texts)), "Variable")


def first_few(names: Iterable[object], limit: int = 8) -> str:
    """Names quoted for a message."""
    listed = [repr(str(name)[:60]) for name in names]
    more = f" and {len(listed) - limit} more" if len(listed) > limit else ""
    return ", ".join(listed[:limit]) + more
