"""A table from a file of named arrays: one matrix, or points X beside their classes y.

NumPy's .npy and .npz files are read here, without pickle, and MATLAB's in `matlab`.
"""

import io
import math
import re
import zipfile
from collections.abc import Callable
from functools import partial
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.base.limits import MAX_ARRAYS
from perceptron_gui.data.classes import class_name
from perceptron_gui.files.tables.cells import POINT
from perceptron_gui.files.tables.formats.refusals import any_fault_as, check_unpacked, not_a_table
from perceptron_gui.files.tables.options import OptionNeeded, ReadOptions
from perceptron_gui.files.tables.table import SHOWN_ROWS, Column, Table, check_size
from perceptron_gui.text.names import listed, quoted

Shapes = dict[str, tuple[int, ...]]

_PART = r"(?:train(?:ing)?|test|val(?:id)?|data)"
_CLASSES = re.compile(
    rf"(?:{_PART}_?)?(?:[ytd]|\w*(?:label|target|output)s?|class(?:es)?|species)(?:_?{_PART})?",
    re.I,
)
_PICKLED = (
    "holds pickled Python objects, which could run code and are never opened. "
    "Save arrays of numbers or text, as with astype(float) or astype(str)."
)


class Unopened(NamedTuple):
    """An array that is never loaded. `why` follows its name in a message on how to save it."""

    shape: tuple[int, ...]
    why: str


class Arrays(NamedTuple):
    """A file's arrays by their headers, so that what is too large is never loaded."""

    shapes: Shapes
    unopened: dict[str, Unopened]
    load: Callable[[str], NDArray[Any]]


def read_arrays(
    kind: str,
    unpack: Callable[[bytes], Arrays],
    data: bytes,
    options: ReadOptions,
    progress: Progress,
) -> Table:
    with any_fault_as(f"This {kind} file is damaged or cut short. Save it again."):
        shapes, unopened, load = unpack(data)
        shapes = {name: shape for name, shape in shapes.items() if math.prod(shape) > 1}
        if len(shapes) > MAX_ARRAYS:
            raise InputError(f"It has more than {MAX_ARRAYS} arrays, the limit. Save fewer.")
        offers = _offers(shapes)
        _check_unopened(unopened, shapes, offers, options)
        names = _chosen(shapes, offers, options.sheet, options.lenient)
        rows = _row_count([shapes[name] for name in names])
        if rows is None:
            raise OptionNeeded(f"{listed(names)} differ in length.", "Change --sheet.")
        check_size(rows, sum(math.prod(shapes[name]) // rows for name in names))
        cells: list[NDArray[Any]] = []
        headings: list[str] = []
        for number, name in enumerate(names, 1):
            array = load(name)
            fields = array.dtype.names
            matrix = (array if len(array) == rows else array.T).reshape(rows, -1)
            found = [array[field] for field in fields] if fields else list(matrix.T)
            is_class = number == len(names) > 1
            headings += fields or _headings(name, len(found), len(headings), is_class)
            cells += found
            progress(number / len(names))
        check_size(rows, len(cells))
        cells = [column[max(0, options.skip_lines) :] for column in cells]
        columns = list(map(_column, cells))
    header = len(names) > 1 or bool(fields)
    choice = "+".join(names)
    first_rows = zip(*(column[:SHOWN_ROWS].astype(str).tolist() for column in cells), strict=True)
    table = Table(
        kind=f"{kind} {quoted(choice)}" if choice else f"{kind} array",
        columns=columns,
        headings=headings if header else [""] * len(columns),
        lines=np.arange(rows - len(cells[0]), rows) + 1,
        first_rows=[list(map(class_name, row)) for row in first_rows],
        header=header,
        sheets=tuple(dict.fromkeys([*offers, choice])) if choice else (),
        sheet=choice or None,
        line_name="Row",
    )
    if options.sheet is None and (others := [n for n in (*shapes, *unopened) if n not in names]):
        table.notes.append(f"Read {listed(names)}, not {listed(others)}.")
    return table


def _is_vector(shape: tuple[int, ...]) -> bool:
    return math.prod(shape) == max(shape)


def _row_count(shapes: list[tuple[int, ...]]) -> int | None:
    """Return the length that all the arrays share. MATLAB often has a point in each column."""
    sides = [shape[:2] if len(shape) < 3 else shape[:1] for shape in shapes]
    if len(shapes) > 1:
        sides = [
            (max(s),) if _is_vector(s) else both for s, both in zip(shapes, sides, strict=True)
        ]
    return next((rows for rows in sides[0] if all(rows in other for other in sides)), None)


def _offers(shapes: Shapes) -> list[str]:
    """List the arrays, or pairs, that could be the table. Only a name makes classes certain."""
    vectors = [name for name, shape in shapes.items() if _is_vector(shape)]
    classes = [name for name in shapes if _CLASSES.fullmatch(name)]
    matrices = [name for name in shapes if name not in vectors]
    offers, paired = [], set()
    for matrix in (name for name in matrices if name not in classes):
        sure = [name for name in classes if _row_count([shapes[matrix], shapes[name]])]
        maybe = [name for name in vectors if max(shapes[name]) == shapes[matrix][0]]
        offers += [f"{matrix}+{name}" for name in sure or maybe] + ([] if sure else [matrix])
        paired.update(sure)
    offers += [name for name in matrices if name in classes and name not in paired]
    if not offers and vectors:  # Each vector is then a column.
        if lengths := [max(shapes[name]) for name in vectors if name in classes]:
            columns = [name for name in vectors if max(shapes[name]) == max(lengths)]
            vectors = columns if len(columns) > 1 else vectors
        vectors.sort(key=classes.__contains__)
        return ["+".join(vectors)] if _row_count([shapes[name] for name in vectors]) else vectors
    return offers


def _check_unopened(
    unopened: dict[str, Unopened], shapes: Shapes, offers: list[str], options: ReadOptions
) -> None:
    """Refuse an array that cannot be opened only where the table may need it."""
    wanted = [name.strip() for name in re.split("[+,]", options.sheet or "")]
    # One array alone may lack its classes, or be the classes and lack its points.
    alone = shapes.get(offers[0]) if len(offers) == 1 and options.sheet is None else None
    for name, (shape, why) in unopened.items():
        cause = f"{quoted(name) if name else 'It'} {why}"
        if not offers or name in wanted:
            raise InputError(cause)
        is_partner = alone and (_CLASSES.fullmatch(name) or _row_count([alone]) in shape)
        if is_partner and not options.lenient:
            raise OptionNeeded(cause, f"To do without it, give --sheet {offers[0]}.")


def _chosen(shapes: Shapes, offers: list[str], wanted: str | None, lenient: bool) -> list[str]:
    if not offers:
        raise not_a_table("it holds no matrix of numbers")
    if "" in shapes:
        return [""]
    if wanted is None and len(offers) > 1 and not lenient:
        raise OptionNeeded(
            f"The table could be any of {listed(offers)}.", "Choose one with --sheet."
        )
    numbered = {str(number): offer for number, offer in enumerate(offers, 1)}
    choice = offers[0] if wanted is None else numbered.get(wanted, wanted)
    names = [choice] if choice in shapes else [name.strip() for name in re.split("[+,]", choice)]
    if not all(name in shapes for name in names):
        raise OptionNeeded(
            f"There is no array {quoted(choice)}. The arrays are {listed(list(shapes))}.",
            f"Give --sheet one, or points and classes as in {quoted(offers[0])}.",
        )
    return names


def _headings(name: str, count: int, before: int, is_class: bool) -> list[str]:
    if count == 1:
        return ["class" if is_class and (_CLASSES.fullmatch(name) or before > 1) else name]
    return [f"{name}{n + 1}" if is_class else f"x{before + n + 1}" for n in range(count)]


def _column(cells: NDArray[Any]) -> Column:
    if cells.ndim == 1 and cells.dtype.kind in "biuf":
        return Column.of_numbers(cells.astype(np.float64))
    if cells.ndim == 1 and cells.dtype.kind in "SU":
        distinct, which = np.unique(cells, return_inverse=True)
        texts = (
            t.decode(errors="replace") if isinstance(t, bytes) else t for t in distinct.tolist()
        )
        return Column.of_text(texts, which, POINT)
    raise InputError(f"It holds values of the type {cells.dtype}. Save real numbers or text.")


def is_numpy(data: bytes) -> bool:
    """Recognise an .npy file, or a zip whose first member, named from byte 30, is one."""
    name = data[30 : 30 + int.from_bytes(data[26:28], "little")]
    zipped = data.startswith(b"PK\x03\x04") and name.endswith(b".npy")
    return data.startswith(npy.MAGIC_PREFIX) or (zipped and b"project.json" not in data[-1000:])


def numpy_arrays(data: bytes) -> Arrays:
    """List the arrays of a file. The only array of an .npy file has an empty name."""
    members: dict[str, Callable[[], IO[bytes]]] = {"": partial(io.BytesIO, data)}
    if not data.startswith(npy.MAGIC_PREFIX):
        archive = zipfile.ZipFile(io.BytesIO(data))
        check_unpacked(sum(member.file_size for member in archive.infolist()))
        names = [name for name in archive.namelist() if name.endswith(".npy")]
        members = {name.removesuffix(".npy"): partial(archive.open, name) for name in names}
    shapes, unopened = {}, {}
    for name, opened in members.items():
        shape, is_pickled = _header(opened())
        if is_pickled:
            unopened[name] = Unopened(shape, _PICKLED)
        else:
            shapes[name] = shape
    return Arrays(
        shapes, unopened, lambda name: npy.read_array(members[name](), allow_pickle=False)
    )


def _header(stream: IO[bytes]) -> tuple[tuple[int, ...], bool]:
    """Return an array's shape, and whether its values are pickled."""
    is_first_version = npy.read_magic(stream) == (1, 0)
    read = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read(stream)
    check_size(0, len(dtype.names or ()))
    check_unpacked(math.prod(shape) * dtype.itemsize)
    return shape, dtype.hasobject
