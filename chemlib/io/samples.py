"""Give the samples their ids, and turn the other fields into a response, groups and meta."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from chemlib._checks import Array

from .labels import first_few, key, names_samples
from .numbers import is_number, to_numbers
from .options import Options
from .spectra import Field, Spectra, find_field

CODE = re.compile(r"0\d+|\d{16,}")  # digits that would be changed by becoming a number
MEASUREMENT = re.compile(r"[#=].+|[<>≤≥~ ]*[-+]?\d+([.,]\d+ ?\S{0,6}| ?%)|\d{4}-\d\d-\d\d")
SUMMARY = re.compile(
    r"(grand )?(total|sum|mean|average|avg|median|min|max|minimum|maximum|sd|std|st\.? ?dev|"
    r"std\.? ?dev|standard deviation|mittelwert|summe|moyenne)\W*"
)


def clean(cell: str) -> str:
    """A name with one code for each accented letter (macOS uses two) and with ordinary spaces."""
    return unicodedata.normalize("NFC", cell).replace("\xa0", " ")


def find_ids(spectra: Spectra, sample_id: str | None, named: set[str]) -> Field | None:
    """The field that was asked for, is called an id, has no name, or has a text for each sample."""
    if sample_id is not None:
        return find_field(spectra.fields, sample_id, "sample_id", spectra.name)
    if spectra.ids is not None:
        return spectra.ids

    def is_distinct(one: Field) -> bool:
        return len(set(one.cells)) == len(one.cells)

    called = [one for one in spectra.fields if names_samples(one.name)]
    if called:
        return max(called, key=is_distinct)
    unused = [one for one in spectra.fields if key(one.name) not in named and is_distinct(one)]
    texts = [one for one in unused if 2 * sum(map(_is_value, one.cells)) < len(one.cells)]
    texts += [one for one in unused if any(map(CODE.fullmatch, one.cells))]
    unnamed = [one for one in unused if one.name == "column 1"]
    return next(iter(unnamed + texts), None)


def drop_skipped(spectra: Spectra, options: Options) -> Spectra:
    """Leave out the samples named in `skip=`, and stop at a row of totals or means."""
    names = [entry for entry in options.skip or () if isinstance(entry, str)]
    ids = spectra.ids.cells if spectra.ids else []
    if unknown := set(names) - set(ids):
        raise ValueError(
            f"skip= names {first_few(sorted(unknown))}, not a sample of {spectra.name}."
        )
    if options.skip is None:
        for one in filter(None, dict.fromkeys([spectra.ids, *spectra.fields[:1]])):
            counts = Counter(one.cells)
            for i, cell in enumerate(one.cells):
                if counts[cell] == 1 and SUMMARY.fullmatch(cell.lower()):
                    entry = f"{cell!r}" if one is spectra.ids else "its line number"
                    raise ValueError(
                        f"{one.place(i)}: {cell!r} looks like a summary of the other spectra. Pass "
                        f"skip=[{entry}] to leave it out, or skip=[] if it is a sample."
                    )
    if not names:
        return spectra
    rows: list[Any] = [i for i, name in enumerate(ids) if name not in names]
    if not rows:
        raise ValueError(f"skip= leaves no samples of {spectra.name}.")
    fields = [one.take(rows) for one in spectra.fields]
    kept_ids = spectra.ids and fields[spectra.fields.index(spectra.ids)]
    return replace(spectra, values=spectra.values[rows], fields=fields, ids=kept_ids)


def sample_index(spectra: Spectra) -> pd.Index:
    """The ids, always as text. Without any, the samples are numbered from 0."""
    if spectra.ids is None:
        return pd.RangeIndex(len(spectra.values))
    if "" in spectra.ids.cells:
        place = spectra.ids.place(spectra.ids.cells.index(""))
        spectra.doubts.append(f"{place}: a spectrum has no id. It is kept, as 'unnamed'.")
    names = [clean(cell) or f"unnamed {i + 1}" for i, cell in enumerate(spectra.ids.cells)]
    return pd.Index(names, name=spectra.ids.name)


def response(field: Field, is_text: bool, doubts: list[str]) -> Any:
    """Numbers, or classes. One bad cell among numbers is an error: it does not make classes."""
    filled = [cell for cell in field.cells if cell not in field.notation.missing]
    values: Any
    if is_text or not any(map(_is_value, filled)) or any(map(CODE.fullmatch, filled)):
        values = _texts(field)
        _note_near_twins(field, doubts)
    else:
        try:
            values = _numbers(field)
        except ValueError as error:
            raise ValueError(f"{error} If these are classes, pass text={field.name!r}.") from None
    gaps = np.flatnonzero(pd.isna(values))
    if len(gaps):
        doubts.append(
            f"{field.place(gaps[0])}: the first of {len(gaps)} missing value(s) of {field.name!r}. "
            "Those samples are kept, with NaN in y."
        )
    return values


def group_labels(field: Field, doubts: list[str]) -> Any:
    """Labels that are equal only if they were written alike, so 1.1 is not 1.10."""
    for i, cell in enumerate(field.cells):
        if not cell or (cell[0] in "#=" and not cell[1:].isdigit()):
            raise ValueError(
                f"{field.place(i)}: {field.name!r} is {cell or 'blank'}, but every sample needs a "
                "group. Fill it in, or leave the sample out with skip=."
            )
    _note_near_twins(field, doubts)
    if all(cell.isdecimal() and not CODE.fullmatch(cell) for cell in field.cells):
        return np.array(list(map(int, field.cells)))
    return list(map(clean, field.cells))


def meta_table(fields: list[Field], text: list[Field], index: pd.Index) -> pd.DataFrame:
    """Each field as numbers if nothing is lost by that, and otherwise as text."""
    columns, seen = {}, Counter[str]()
    for one in fields:
        seen[one.name] += 1
        name = one.name if seen[one.name] == 1 else f"{one.name} ({seen[one.name]})"
        is_text = one in text or any(map(CODE.fullmatch, one.cells))
        try:
            columns[name] = _texts(one) if is_text else _numbers(one)
        except ValueError:
            columns[name] = _texts(one)
    return pd.DataFrame(columns, index=index)


def _is_value(cell: str) -> bool:
    return is_number(cell) or bool(MEASUREMENT.fullmatch(cell) and not cell[1:].isdigit())


def _numbers(field: Field) -> Array:
    values = to_numbers(field.cells, field.notation, field.place)
    is_whole = all(re.fullmatch(r"-?\d{1,15}", cell) for cell in field.cells)
    return values.astype(np.int64) if is_whole and not np.isnan(values).any() else values


def _texts(field: Field) -> list[str | None]:
    return [None if cell in field.notation.missing else clean(cell) for cell in field.cells]


def _note_near_twins(field: Field, doubts: list[str]) -> None:
    spellings: dict[str, str] = {}
    for i, cell in enumerate(map(clean, field.cells)):
        if (first := spellings.setdefault(key(cell), cell)) != cell:
            doubts.append(f"{field.place(i)}: {cell!r} and {first!r} are kept as different labels.")
            return
