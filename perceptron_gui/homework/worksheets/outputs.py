"""The files of a set of worksheets, and those of an earlier set that they replace."""

import hashlib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.files.atomic import Content, write_together
from perceptron_gui.files.project_file import SUFFIX, read_project, save_project
from perceptron_gui.homework.worksheets.moodle import moodle_bytes
from perceptron_gui.homework.worksheets.set_file import set_bytes
from perceptron_gui.homework.worksheets.sheet import Sheet

PDF = {".pdf": "PDF document"}
CREATOR = "Perceptron GUI"

_LONGEST_NAME_BYTES = 120


@dataclass(frozen=True, slots=True)
class Destinations:
    """Where a set goes. `each` and `projects` are folders, with a file for every variant."""

    out: Path | None = None
    key: Path | None = None
    moodle: Path | None = None
    set_file: Path | None = None
    each: Path | None = None
    projects: Path | None = None

    def earlier(self) -> list[Path]:
        sheets = earlier_files(self.each, "sheet", ".pdf")
        return sheets + earlier_files(self.projects, "variant", SUFFIX)


def file_name(stem: str, number: int, name: str) -> str:
    """Name a student's file. The number keeps namesakes apart, and the stem makes any name safe."""
    letters = (c if unicodedata.category(c)[0] in "LMN" else " " for c in name)
    words = unicodedata.normalize("NFC", "".join(letters)).split()
    short = "-".join(words).encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
    return f"{stem}-{number:03}{'-' * bool(short)}{short}"


def earlier_files(folder: Path | None, stem: str, suffix: str) -> list[Path]:
    """List the numbered files of an earlier export, which a new one replaces or removes.

    A file with such a name that holds anything else is somebody's work, and is refused.
    """
    pattern = f"{stem}-[0-9]{{3,4}}" + "(-.*)?" * (suffix != SUFFIX)
    named = folder.glob(f"{stem}-*{suffix}") if folder else ()
    found = sorted(path for path in named if re.fullmatch(pattern, path.stem))
    for path in found:
        if not _is_as_exported(path):
            raise InputError(
                f"Nothing was written: {path} has changed since it was exported, and a new file "
                "would take its place. Move it, or choose another name."
            )
    return found


def sealed(page: bytes) -> bytes:
    """End a web page with its digest, by which an edit can be told."""
    return page + f"\n<!-- {hashlib.sha256(page).hexdigest()} -->".encode()


def _is_as_exported(path: Path) -> bool:
    """Tell an export from saved work."""
    with suppress(InputError, OSError):
        if path.suffix == SUFFIX:  # Only the window saves how a scene was shown.
            return [scene.display for scene in read_project(path).scenes] == [None]
        content = path.read_bytes()
        if path.suffix == ".html":
            return content == sealed(content.rpartition(b"\n")[0])
        # A program that adds comments to a PDF appends to it, or writes it anew as its own.
        is_ours = CREATOR.encode("utf-16-be") in content and "Qt".encode("utf-16-be") in content
        return is_ours and content.count(b"%%EOF") == 1
    return False


def write_set(
    sheets: Sequence[Sheet],
    places: Destinations,
    pdfs: Mapping[Path, bytes],
    progress: Progress = unwatched,
) -> None:
    """Write the `pdfs` and the set's other files, all together or not at all."""
    contents: dict[Path, Content] = {**pdfs}
    if places.set_file:
        contents[places.set_file] = set_bytes(sheets[0].assignment)
    if places.moodle:
        contents[places.moodle] = moodle_bytes(sheets)
    if places.projects and sheets[0].assignment.request:
        for sheet in sheets:
            lecture = Lecture.of(new_project(sheet.run.data, sheet.run.settings))
            path = places.projects / f"variant-{sheet.variant.number:03}{SUFFIX}"
            contents[path] = partial(save_project, lecture=lecture)
    write_together(contents, places.earlier(), [places.each, places.projects], progress)
