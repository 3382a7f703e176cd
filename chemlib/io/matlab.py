"""Read the variables of a MATLAB file."""

import struct
import zlib
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from scipy.io import loadmat
from scipy.io.matlab import MatReadError

from chemlib._checks import Array

from .axis import check_distinct, is_counting, is_regular, within_range
from .labels import axis_label, first_few, key, names_axis
from .limits import LIMITS, check_size
from .options import Options, as_positions
from .spectra import Field, Spectra

COMPRESSED = 15  # the type of a data element that holds a zlib stream
DAMAGE = (MatReadError, OSError, IndexError, TypeError, ValueError, struct.error, zlib.error)


def read_matlab(path: Path, options: Options) -> Spectra:
    """A matrix of spectra, its axis, and every variable that has one entry for each sample."""
    variables = _load(path)
    name = _matrix_name(path, variables, options)
    matrix = np.atleast_2d(variables.pop(name)).astype(float, copy=False)
    check_size(path.name, matrix.size, "cells")
    axis_name, axis = _axis(path, variables, matrix.shape, options)
    variables.pop(axis_name, None)
    if matrix.shape == (len(axis), len(axis)) and options.layout is None:
        raise ValueError(
            f"{path.name}: {name} is square, so its spectra could be its rows or its columns. "
            "Pass layout='rows' or layout='columns'."
        )
    if options.layout == "columns" or (options.layout is None and matrix.shape[1] != len(axis)):
        matrix = matrix.T
    check_distinct(axis, lambda k: f"{path.name}, {axis_name}({k + 1})")
    if len(axis) != matrix.shape[1]:
        raise ValueError(
            f"{path.name}: the axis has {len(axis)} positions, but the spectra in {name} have "
            f"{matrix.shape[1]} points."
        )
    kept = within_range(axis, options)
    values = matrix if len(kept) == len(axis) else matrix[:, kept]

    def place(i: int, j: int) -> str:
        return f"{path.name}, {name}, sample {i + 1} at {axis[kept[j]]:g}"

    if (infinite := np.isinf(values)).any():
        i, j = np.argwhere(infinite)[0]
        raise ValueError(f"{place(i, j)}: the value is infinite.")
    fields = list(_fields(path, variables, matrix.shape))
    spectra = Spectra(path.name, values, axis[kept], axis_label([axis_name]), fields)
    spectra.notes.append(f"The spectra are the variable {name}, and the axis is {axis_name}.")
    spectra.note_gaps(place)
    return spectra


def _load(path: Path) -> dict[str, Array]:
    """The file's arrays. Those inside a struct go by their last name, if no other has it."""
    try:
        size = _unpacked_size(path)
        contents = loadmat(path, simplify_cells=True) if size <= LIMITS["bytes"] else {}
    except NotImplementedError:
        raise ValueError(
            f"{path.name} is in MATLAB's format 7.3. Save it again with save(..., '-v7')."
        ) from None
    except DAMAGE as error:
        raise ValueError(f"{path.name} is damaged, or is not a MATLAB file ({error}).") from None
    check_size(path.name, size, "bytes", " when unpacked")
    arrays = dict(_flatten(contents))
    short = {name: name.rpartition(".")[2] for name in arrays}
    counts = Counter(short.values())
    return {short[name] if counts[short[name]] == 1 else name: arrays[name] for name in arrays}


def _unpacked_size(path: Path) -> int:
    """Add up the sizes that the variables declare in their first eight bytes."""
    total = 0
    with path.open("rb") as file:
        header = file.read(128)
        tag = {b"\0\1IM": "<II", b"\1\0MI": ">II"}.get(header[124:])  # only format 5 compresses
        while tag and len(start := file.read(8)) == 8:
            kind, size = struct.unpack(tag, start)
            following = file.tell() + size
            if kind == COMPRESSED:
                size = struct.unpack(tag, zlib.decompressobj().decompress(file.read(1024), 8))[1]
            total += size
            file.seek(following)
    return total


def _flatten(contents: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Array]]:
    """Arrays of numbers or text, including those inside structs and cell arrays."""
    for name, value in contents.items():
        if name.startswith("__"):
            continue
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        elif isinstance(value, np.ndarray) and value.dtype.kind in "biufU":
            yield prefix + name, value
        elif isinstance(value, np.ndarray) and value.dtype == object:
            if all(np.size(cell) <= 1 for cell in value.flat):
                texts = [_text(cell) if np.size(cell) else "" for cell in value.flat]
                yield prefix + name, np.reshape(texts, value.shape)
            else:
                cells = {f"{name}{{{k}}}": cell for k, cell in enumerate(value.flat, 1)}
                yield from _flatten(cells, prefix)


def _named(path: Path, variables: dict[str, Array], name: str, argument: str) -> str:
    found = [name] if name in variables else [n for n in variables if key(n) == key(name)]
    if len(found) != 1 or variables[found[0]].dtype.kind == "U":
        raise ValueError(
            f"{argument}={name!r} is not a numeric variable of {path.name}: {_list(variables)}."
        )
    return found[0]


def _matrix_name(path: Path, variables: dict[str, Array], options: Options) -> str:
    if options.variable is not None:
        found = [_named(path, variables, options.variable, "variable")]
    else:
        matrices = [n for n, v in variables.items() if v.ndim == 2 and v.dtype.kind in "iuf"]
        asked = {name.partition("(")[0] for name in options.named_keys}
        found = [name for name in matrices if key(name) not in asked]
    if len(found) != 1 or variables[found[0]].ndim > 2 or not variables[found[0]].size:
        raise ValueError(
            f"{path.name} has {_list(variables)}. Name the two-way matrix that holds the spectra "
            "with variable=."
        )
    return found[0]


def _axis(
    path: Path, variables: dict[str, Array], shape: tuple[int, ...], options: Options
) -> tuple[str, Array]:
    if isinstance(options.axis, str):
        found = [_named(path, variables, options.axis, "axis")]
    elif options.axis is not None:
        return "the one given", as_positions(options.axis, "axis")
    else:
        vectors = {
            name: values.astype(float)
            for name, values in variables.items()
            if values.ndim == 1 and len(values) in shape and values.dtype.kind in "iuf"
            if key(name) not in options.named_keys
        }
        # Without a telling name, even steps along the longer side are the only safe sign.
        found = [name for name in vectors if names_axis(name.rpartition(".")[2])] or [
            name
            for name, values in vectors.items()
            if len(values) == shape[1] > shape[0] and is_regular(values) and not is_counting(values)
        ]
    if len(found) != 1 or variables[found[0]].ndim != 1:
        raise ValueError(
            f"{path.name}: the spectra are {shape[0]} × {shape[1]}, and the other variables are "
            f"{_list(variables)}. Name the vector that is their axis with axis=, or give its "
            f"positions, as in axis=range(1, {shape[1] + 1})."
        )
    axis = variables[found[0]].astype(float)
    if not np.isfinite(axis).all():
        raise ValueError(f"{path.name}: the axis {found[0]} has a missing or infinite value.")
    return found[0], axis


def _fields(path: Path, variables: dict[str, Array], shape: tuple[int, ...]) -> Iterator[Field]:
    """A field for each vector, and for each column of a narrow matrix: Y(1), Y(2) and so on."""
    n, p = shape
    for name, values in variables.items():
        if values.ndim == 2 and len(values) != n:
            values = values.T
        if values.shape == (n,):
            columns = {name: values}
        elif values.ndim == 2 and len(values) == n and values.shape[1] < min(p, 100):
            columns = {f"{name}({k})": column for k, column in enumerate(values.T, 1)}
        else:
            continue
        for title, column in columns.items():
            place = partial(_sample_place, f"{path.name}, {title}")
            yield Field(title, list(map(_text, column.tolist())), place)


def _sample_place(variable: str, i: int) -> str:
    return f"{variable}, sample {i + 1}"


def _text(value: Any) -> str:
    if isinstance(value, float):
        return "" if np.isnan(value) else repr(float(value)).removesuffix(".0")
    return " ".join(str(value).split())


def _list(variables: dict[str, Array]) -> str:
    sizes = (f"{name} ({' × '.join(map(str, v.shape))})" for name, v in variables.items())
    return first_few(sizes, 20).replace("'", "") or "none"
