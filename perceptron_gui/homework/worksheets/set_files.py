"""The files of a set of worksheets, written all together or not at all."""

import re
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.files.atomic import atomic_write, draft_beside, require_writable
from perceptron_gui.files.project_file import SUFFIX, read_project, save_project
from perceptron_gui.homework.worksheets.sheet import Sheet
from perceptron_gui.runs.task import commit

PDF = {".pdf": "PDF document"}


def earlier_variants(folder: Path) -> list[Path]:
    """List the projects of an earlier set, which a new one replaces or removes.

    A file with a variant's name that holds anything else is somebody's work, and is refused.
    """
    named = folder.glob(f"variant-*{SUFFIX}")
    found = sorted(path for path in named if re.fullmatch("variant-[0-9]{3,4}", path.stem))
    for path in found:
        if not _is_as_exported(path):
            raise InputError(
                f"Nothing was written: {path} has changed since it was exported, and a new set "
                "would take its place. Move it, or give the set another name."
            )
    return found


def _is_as_exported(path: Path) -> bool:
    """Tell an export from saved work. Only the window saves how a scene was shown."""
    with suppress(InputError):
        return path.is_file() and [scene.display for scene in read_project(path).scenes] == [None]
    return False


def write_set(
    documents: Mapping[Path, bytes],
    sheets: Sequence[Sheet],
    folder: Path | None,
    progress: Progress = unwatched,
) -> None:
    """Write the PDFs, and put a project for each sheet in `folder` in place of an earlier set."""
    drafts: dict[Path, Path] = {}
    earlier = [] if folder is None else earlier_variants(folder)
    progress(0.0)
    commit()  # The rest takes a moment, and only a failure stops it.
    with ExitStack() as undo:

        def draft(path: Path) -> Path:
            require_writable(path)
            drafts[path] = draft_beside(path.resolve())
            undo.callback(drafts[path].unlink, missing_ok=True)
            return drafts[path]

        for path in earlier:
            require_writable(path)
        try:
            for path, content in documents.items():
                with atomic_write(draft(path)) as stream:
                    stream.write(content)
            if folder is not None and sheets:
                if not folder.is_dir():
                    folder.mkdir()
                    undo.callback(_remove_if_empty, folder)
                for number, sheet in enumerate(sheets, 1):
                    progress(number / len(sheets))
                    project = new_project(sheet.run.data, sheet.run.settings)
                    save_project(
                        draft(folder / f"variant-{number:03}{SUFFIX}"), Lecture.of(project)
                    )
            for path, written in drafts.items():
                written.replace(path.resolve())
            for path in set(earlier) - drafts.keys():
                path.unlink()
                _remove_if_empty(path.parent)
        except OSError as error:
            raise InputError(
                f"Cannot write {error.filename2 or error.filename}: {error.strerror}. "
                "Choose another name or folder."
            ) from error


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
