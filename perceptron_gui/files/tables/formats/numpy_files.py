"""NumPy's .npy and .npz files, read without pickle."""

import io
import math
import zipfile
from collections.abc import Callable
from functools import partial
from typing import IO

from numpy.lib import format as npy

from perceptron_gui.files.tables.formats.arrays import Arrays, Unopened
from perceptron_gui.files.tables.formats.refusals import check_unpacked
from perceptron_gui.files.tables.table import check_size

_PICKLED = (
    "holds pickled Python objects, which could run code and are never opened. "
    "Save arrays of numbers or text, as with astype(float) or astype(str)."
)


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
