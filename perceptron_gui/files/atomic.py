"""Writes that replace a file whole or not at all."""

import errno
import os
import secrets
import shutil
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from perceptron_gui.base.errors import Cancelled, InputError, Progress
from perceptron_gui.runs.task import commit

Content = bytes | Callable[[Path], None]
"""A file's bytes, or a function that writes the file."""

_drafts: dict[Path, BinaryIO] = {}
_may_start = threading.Lock()
_UNSUPPORTED = {errno.EINVAL, errno.ENOSYS, errno.ENOTSUP, errno.EOPNOTSUPP}


def same_file(path: Path, other: Path | None) -> bool:
    with suppress(OSError):
        return other is not None and path.samefile(other)
    return False


def require_another_file(path: Path, source: Path) -> None:
    if same_file(path, source):
        raise InputError(f"{path} is the file being read. Choose another name to write.")


def _draft_beside(target: Path) -> Path:
    return target.parent / f".{secrets.token_hex(8)}.part"


def abandon_writes() -> None:
    """Remove the unfinished files of a process that is about to end, and let no write start."""
    _may_start.acquire(timeout=2)
    for draft, stream in _drafts.copy().items():
        with suppress(OSError):
            stream.close()  # Windows cannot delete an open file.
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _unless_held_open(path: Path) -> Iterator[None]:
    """Explain that Windows will not change a file which Excel, say, has open."""
    try:
        yield
    except PermissionError as error:
        if os.name != "nt":
            raise
        raise InputError(
            f"Cannot write {path}: another program has it open. Close it there, then try again."
        ) from error


def _flush_to_disk(stream: BinaryIO) -> None:
    """Wait until the bytes are on the disk, unless it is a network share that cannot promise so."""
    stream.flush()
    try:
        os.fsync(stream.fileno())
    except OSError as error:
        if error.errno not in _UNSUPPORTED:
            raise


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """Yield a stream whose bytes replace `path` only if the block ends without an error.

    In a task, they do so only if it has not been cancelled.
    """
    target = path.resolve()
    draft = _draft_beside(target)
    try:
        # Renaming would get past a read-only file's protection, or replace a device.
        if target.exists() and not (target.is_file() and os.access(target, os.W_OK)):
            raise OSError("it is read-only or not a file")
        if target.exists():
            with _unless_held_open(path):  # This is found out now, rather than after long work.
                target.open("r+b").close()
        with _may_start:
            stream = _drafts[draft] = draft.open("xb")
        with stream:
            # The file may be new, and some shares and sticks have no modes.
            with suppress(OSError):
                shutil.copymode(target, draft)
            yield stream
            _flush_to_disk(stream)
        commit()
        with _unless_held_open(path):
            draft.replace(target)
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"Cannot write {path}: {cause}. Choose another name or folder.") from error
    finally:
        with suppress(OSError):
            draft.unlink()
        _drafts.pop(draft, None)


def require_writable(path: Path) -> None:
    """Refuse a path that cannot be written, by starting a write and abandoning it."""
    with suppress(Cancelled), atomic_write(path):
        raise Cancelled


def write_together(
    contents: Mapping[Path, Content],
    earlier: Collection[Path],
    folders: Collection[Path | None],
    progress: Progress,
) -> None:
    """Write all the files or none, making the `folders` for them. Other `earlier` files go."""
    drafts: dict[Path, Path] = {}
    progress(0.0)
    commit()  # The rest takes a moment, and only a failure stops it.
    with ExitStack() as undo:
        for path in earlier:
            require_writable(path)
        try:
            for done, (path, content) in enumerate(contents.items()):
                progress(done / len(contents))
                if path.parent in folders and not path.parent.is_dir():
                    path.parent.mkdir()
                    undo.callback(_remove_if_empty, path.parent)
                require_writable(path)
                drafts[path] = draft = _draft_beside(path.resolve())
                undo.callback(draft.unlink, missing_ok=True)
                if callable(content):
                    content(draft)
                else:
                    with atomic_write(draft) as stream:
                        stream.write(content)
            # Where letter case does not count, a new file may be an earlier one by another name.
            for path in set(earlier) - drafts.keys():
                path.unlink()
                _remove_if_empty(path.parent)
            for path, draft in drafts.items():
                draft.replace(path.resolve())
        except OSError as error:
            raise InputError(
                f"Cannot write {error.filename2 or error.filename}: {error.strerror}. "
                "Choose another name or folder."
            ) from error


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
