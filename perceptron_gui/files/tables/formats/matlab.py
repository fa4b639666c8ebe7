"""MATLAB's .mat files, of versions 5 to 7."""

import io
import zlib
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.tables.formats.arrays import Arrays
from perceptron_gui.files.tables.formats.refusals import check_unpacked
from perceptron_gui.text.names import quoted

_HEADER_BYTES, _PIECE_BYTES = 128, 1 << 14
_MATRIX, _COMPRESSED, _PLAIN_TYPES = 14, 15, {*range(1, 8), 9, 12, 13, 16, 17, 18}
_SPARSE, _PLAIN_CLASSES, _COMPLEX = 5, range(4, 16), 0x800


def is_mat(data: bytes) -> bool:
    return (
        data[124:_HEADER_BYTES] in (b"\0\1IM", b"\1\0MI", b"\0\2IM", b"\2\0MI")
        and b"MAT" in data[:30]
    )


def mat_arrays(data: bytes) -> Arrays:
    from scipy.io import loadmat, whosmat
    from scipy.sparse import csc_array

    if 2 in data[124:126]:
        raise InputError(
            "This is a MATLAB v7.3 file, which is HDF5 and cannot be read. "
            "Save it again with save('points.mat', '-v7')."
        )
    stream: Any = io.BytesIO(data)  # The stubs of scipy know only paths.
    listing = [entry for entry in whosmat(stream) if entry[0][:2] != "__"]
    kinds = {name: kind for name, _, kind in listing}

    def load(name: str) -> NDArray[Any]:
        # Their headers do not say how large or deep their contents are.
        if kinds[name] in ("cell", "struct", "object", "opaque", "function"):
            raise InputError(
                f"{quoted(name)} is a {kinds[name]} array. Save it as a matrix of numbers, "
                "as with cell2mat, or grp2idx for classes."
            )
        _check_parts(data)
        array: Any = loadmat(stream, variable_names=[name], spmatrix=False)[name]
        if isinstance(array, csc_array):
            array.check_format()
            return np.asarray(array.toarray())
        return np.asarray(array)

    # Which side of a stack of matrices counts the points is anyone's guess.
    return {name: tuple(map(int, shape)) for name, shape, _ in listing if len(shape) < 3}, load


def _check_parts(data: bytes) -> None:
    """scipy unpacks without a limit, and crashes on damage that no checksum has caught."""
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
    """The type, start and end of each. A small part lies inside its tag of 8 bytes."""
    while start + 8 <= end:
        kind = _word(data, start)
        size = 0 if kind >> 16 else _word(data, start + 4)
        yield kind & 0xFFFF, start + 8, min(start + 8 + size, end)
        start += 8 + size + (0 if kind == _COMPRESSED else -size % 8)


def _word(data: bytes, at: int) -> int:
    return int.from_bytes(data[at : at + 4], "little" if data[126:128] == b"IM" else "big")
