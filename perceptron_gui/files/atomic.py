"""Writing a file whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from perceptron_gui.core.errors import InputError


def require_another_file(path: Path, source: Path) -> None:
    with suppress(OSError):
        if path.samefile(source):
            raise InputError(f"{path} is the file being read. Choose another name to write.")


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace `path` only if the block ends without an error."""
    target = path.resolve()
    draft = target.parent / f".{secrets.token_hex(8)}.part"
    try:
        # Renaming would get past a read-only file's protection, or replace a device.
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError("it is read-only or not a file")
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"Cannot write {path}: {cause}. Choose another name or folder.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
