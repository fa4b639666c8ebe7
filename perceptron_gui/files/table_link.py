"""The link from a project to the table that its points were read from."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from perceptron_gui.files.tables.options import ReadOptions

_MOST_COUNTED = 2**31


@dataclass(frozen=True, slots=True)
class TableLink:
    """A table, and how it was read. Nothing here looks at the disk."""

    path: Path
    options: ReadOptions
    digest: str = ""
    """The table's digest when it was read, if that is known."""

    def with_paths(self, change: Callable[[Path], Path]) -> "TableLink":
        """Apply `change` to the table's path, and to those of the files read with it."""
        labels, more = self.options.labels, tuple(map(change, self.options.more_files))
        options = replace(self.options, labels=labels and change(labels), more_files=more)
        return TableLink(change(self.path), options, self.digest)


def link_document(link: TableLink, folder: Path) -> dict[str, Any]:
    """Write the link for a project in `folder`. A file that is not near it keeps only its name."""

    def relative(path: Path) -> Path:
        return Path(os.path.relpath(path, folder) if _is_near(path, folder) else path.name)

    link = link.with_paths(relative)
    options = json.loads(json.dumps(link.options.stated(), default=Path.as_posix))
    return {"path": link.path.as_posix(), "options": options, "digest": link.digest}


def link_from(document: Any, folder: Path) -> TableLink | None:
    """Read a `link_document`. Anything else gives None, since a project is whole without one.

    Someone else may have written it, so it is not trusted to lead far from `folder`.
    """

    def absolute(path: Path) -> Path:
        return _plain(folder / (path if _is_near(folder / path, folder) else path.name))

    with suppress(ValueError, TypeError, KeyError):
        path, digest = _typed(document["path"], Path), _typed(document["digest"], str)
        return TableLink(path, read_options_from(document["options"]), digest).with_paths(absolute)
    return None


def read_options_from(fields: Any) -> ReadOptions:
    """Convert JSON to options. What does not fit raises a KeyError, TypeError or ValueError."""
    kinds = get_type_hints(ReadOptions)
    return ReadOptions(**{name: _typed(value, kinds[name]) for name, value in dict(fields).items()})


def _is_near(path: Path, folder: Path) -> bool:
    """Tell whether the way from `folder` to `path` keeps to one drive and enters no home folder."""
    path, folder = _plain(path), _plain(folder)
    shared = next((above for above in (folder, *folder.parents) if above in path.parents), None)
    if shared is None or (shared == shared.parent and shared != folder):
        return False
    return shared not in Path.home().parents


def _plain(path: Path) -> Path:
    """Make a path absolute and free of "..". Unlike `resolve`, this asks no disk or server."""
    return Path(os.path.normpath(path.absolute()))


def _typed(value: Any, kind: Any) -> Any:
    if isinstance(kind, UnionType):
        return None if value is None else _typed(value, get_args(kind)[0])
    if get_origin(kind) is tuple:
        return tuple(_typed(item, get_args(kind)[0]) for item in _typed(value, list))
    if kind is Path and "\0" not in _typed(value, str):
        return Path(value)
    if type(value) is not kind or (kind is int and not 0 <= value < _MOST_COUNTED):
        raise ValueError(f"{value!r} is not of the kind that is wanted.")
    return value
