"""MATLAB's .mat files, of versions 5 to 7, and the text that Octave saves under that name."""

import io
import re
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.tables.formats.arrays import Arrays, Unopened
from perceptron_gui.files.tables.formats.refusals import check_unpacked
from perceptron_gui.files.tables.formats.text import Text
from perceptron_gui.text.names import listed

_HEADER_BYTES, _PIECE_BYTES = 128, 1 << 14
_MATRIX, _COMPRESSED, _PLAIN_TYPES = 14, 15, {*range(1, 8), 9, 12, 13, 16, 17, 18}
_SPARSE, _PLAIN_CLASSES, _COMPLEX = 5, range(4, 16), 0x800
_OPAQUE = 17
_CONTAINERS = ("cell", "struct", "object", "function")
_OCTAVE_VARIABLE = re.compile(r"^# name: (.+)\n# type: (.+)\n(# rows)?", re.MULTILINE)


def is_mat(data: bytes) -> bool:
    return (
        data[124:_HEADER_BYTES] in (b"\0\1IM", b"\1\0MI", b"\0\2IM", b"\2\0MI")
        and b"MAT" in data[:30]
    )


def check_octave_text(text: Text) -> None:
    """Refuse all but one plain matrix, since the rest would be read as rows of the same table."""
    if not _OCTAVE_VARIABLE.search("\n".join(text.head)):
        return
    (_, kind, has_rows), *others = variables = _OCTAVE_VARIABLE.findall(text.whole())
    if others or kind not in ("matrix", "bool matrix") or not has_rows:
        raise InputError(
            f"This is Octave's text format, with {listed([name for name, *_ in variables])}, "
            "and not one plain matrix. Save it again with save('-v7', 'points.mat')."
        )


def mat_arrays(data: bytes) -> Arrays:
    from scipy.io import loadmat, whosmat
    from scipy.sparse import csc_array

    if 2 in data[124:126]:
        raise InputError(
            "This is a MATLAB v7.3 file, which is HDF5 and cannot be read. "
            "Save it again with save('points.mat', '-v7')."
        )
    data, objects = _without_objects(data)
    stream: Any = io.BytesIO(data)  # The stubs of scipy know only paths.
    listing: list[tuple[str, tuple[int, ...], str]]
    listing = [entry for entry in whosmat(stream) if entry[0][:2] != "__"]
    listing += [(name, (), "string, table or categorical") for name in objects]
    shapes, unopened = {}, {}
    for name, shape, kind in listing:
        # Their headers do not say how large or deep their contents are.
        if kind in _CONTAINERS or name in objects:
            unopened[name] = Unopened(
                tuple(map(int, shape)),
                f"is a {kind} array. Save it as a matrix of numbers, as with cell2mat, "
                "table2array, or grp2idx for classes.",
            )
        elif len(shape) < 3:  # Which side of a stack counts the points is anyone's guess.
            shapes[name] = tuple(map(int, shape))

    def load(name: str) -> NDArray[Any]:
        _check_parts(data)
        array: Any = loadmat(stream, variable_names=[name], spmatrix=False)[name]
        if isinstance(array, csc_array):
            array.check_format()
            return np.asarray(array.toarray())
        return np.asarray(array)

    return Arrays(shapes, unopened, load)


def _without_objects(data: bytes) -> tuple[bytes, list[str]]:
    """Cut out the strings, tables and the like on which scipy fails, and return their names too."""
    kept, names, rest = [], [], 0
    for kind, start, end in _parts(data, _HEADER_BYTES, len(data)):
        head = data[start - 8 : min(end, start + _PIECE_BYTES)]
        if kind == _COMPRESSED:
            head = zlib.decompressobj().decompress(head[8:], _PIECE_BYTES)
        head = data[:_HEADER_BYTES] + head  # The header has the order of the bytes.
        if _word(head, _HEADER_BYTES + 16) & 0xFF == _OPAQUE:
            _, first, last = next(_parts(head, _HEADER_BYTES + 24, len(head)))
            name = head[first:last] or head[first - 4 : first]
            names.append(name.rstrip(b"\0").decode(errors="replace"))
            kept.append(data[rest : start - 8])
            rest = end
    return b"".join([*kept, data[rest:]]), names


def _check_parts(data: bytes) -> None:
    """Refuse a huge or damaged file. scipy unpacks without a limit, and crashes on damage."""
    total = 0
    for kind, start, end in _parts(data, _HEADER_BYTES, len(data)):
        if kind != _MATRIX:
            stream = zlib.decompressobj()
            for at in range(start, end, _PIECE_BYTES):
                total += len(stream.decompress(data[at : min(at + _PIECE_BYTES, end)]))
                check_unpacked(total)
        elif (flags := _word(data, start + 8)) & 0xFF in _PLAIN_CLASSES:
            kinds = [kind for kind, _, _ in _parts(data, start + 16, end)]
            needed = 3 + 2 * (flags & 0xFF == _SPARSE) + bool(flags & _COMPLEX)
            if len(kinds) != needed or not _PLAIN_TYPES.issuperset(kinds):
                raise ValueError("The parts of a matrix do not fit its flags.")


def _parts(data: bytes, start: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Yield the type, start and end of each part. A small part lies inside its tag of 8 bytes."""
    while start + 8 <= end:
        kind = _word(data, start)
        size = 0 if kind >> 16 else _word(data, start + 4)
        yield kind & 0xFFFF, start + 8, min(start + 8 + size, end)
        start += 8 + size + (0 if kind == _COMPRESSED else -size % 8)


def _word(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 4], "little" if data[126:128] == b"IM" else "big")
