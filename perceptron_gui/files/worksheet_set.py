"""The files of a set of worksheets, written all together or not at all."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.editing.project import new_project
from perceptron_gui.editing.scene import Lecture
from perceptron_gui.engine.task import commit
from perceptron_gui.engine.worksheets.sheet import Sheet
from perceptron_gui.files.atomic import atomic_write, draft_beside, require_writable
from perceptron_gui.files.project_file import SUFFIX, save_project

PDF = {".pdf": "PDF document"}


def project_path(folder: Path, number: int) -> Path:
    return folder / f"variant-{number:03}{SUFFIX}"


def write_set(
    documents: Mapping[Path, bytes],
    sheets: Sequence[Sheet],
    folder: Path | None,
    progress: Progress = unwatched,
) -> None:
    """The `folder` gets a project for each variant, with its conventions."""
    drafts: dict[Path, Path] = {}
    progress(0.0)
    commit()  # The rest takes a moment, and only a failure stops it.
    with ExitStack() as undo:

        def draft(path: Path) -> Path:
            require_writable(path)
            drafts[path] = draft_beside(path.resolve())
            undo.callback(drafts[path].unlink, missing_ok=True)
            return drafts[path]

        try:
            for path, content in documents.items():
                with atomic_write(draft(path)) as stream:
                    stream.write(content)
            if folder is not None:
                if not folder.is_dir():
                    folder.mkdir()
                    undo.callback(_remove_if_empty, folder)
                for number, sheet in enumerate(sheets, 1):
                    progress(number / len(sheets))
                    project = new_project(sheet.run.data, sheet.run.settings)
                    save_project(draft(project_path(folder, number)), Lecture.of(project))
            for path, written in drafts.items():
                written.replace(path.resolve())
        except OSError as error:
            raise InputError(
                f"Cannot write {error.filename2 or error.filename}: {error.strerror}. "
                "Choose another name or folder."
            ) from error


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()
