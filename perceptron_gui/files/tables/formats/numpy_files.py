"""NumPy's .npy and .npz files, read without pickle."""

import io
import math
import zipfile
from typing import IO

from numpy.lib import format as npy

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.tables.formats.arrays import Arrays
from perceptron_gui.files.tables.formats.refusals import check_unpacked
from perceptron_gui.files.tables.table import check_size


def is_numpy(data: bytes) -> bool:
    """An .npz file is a zip whose first member, named from byte 30, is an .npy file."""
    name = data[30 : 30 + int.from_bytes(data[26:28], "little")]
    zipped = data.startswith(b"PK\x03\x04") and name.endswith(b".npy")
    return data.startswith(npy.MAGIC_PREFIX) or (zipped and b"project.json" not in data[-1000:])


def numpy_arrays(data: bytes) -> Arrays:
    """The one array of an .npy file has the name ""."""
    if data.startswith(npy.MAGIC_PREFIX):
        shape = _shape(io.BytesIO(data))
        return {"": shape}, lambda _: npy.read_array(io.BytesIO(data), allow_pickle=False)
    archive = zipfile.ZipFile(io.BytesIO(data))
    check_unpacked(sum(member.file_size for member in archive.infolist()))
    shapes = {n[:-4]: _shape(archive.open(n)) for n in archive.namelist() if n.endswith(".npy")}
    return shapes, lambda name: npy.read_array(archive.open(f"{name}.npy"), allow_pickle=False)


def _shape(stream: IO[bytes]) -> tuple[int, ...]:
    is_first_version = npy.read_magic(stream) == (1, 0)
    read = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
    shape, _, dtype = read(stream)
    if dtype.hasobject:
        raise InputError(
            "It holds pickled Python objects, which could run code and are never opened. "
            "Save arrays of numbers or text, as with astype(float)."
        )
    check_size(0, len(dtype.names or ()))
    check_unpacked(math.prod(shape) * dtype.itemsize)
    return shape
