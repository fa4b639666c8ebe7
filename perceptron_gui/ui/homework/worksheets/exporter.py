"""The window's command that exports a set of worksheets."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.files.atomic import require_writable, same_file
from perceptron_gui.files.exports import checked_suffix
from perceptron_gui.homework.worksheets.exercises import random_seed
from perceptron_gui.homework.worksheets.outputs import PDF, Destinations, write_set
from perceptron_gui.homework.worksheets.sheet import Sheet, sheet_of
from perceptron_gui.runs.run import Run
from perceptron_gui.session.session import Session
from perceptron_gui.text.names import joined
from perceptron_gui.ui.dialogs import prompts
from perceptron_gui.ui.exports.gui_task import GuiJob, GuiTask, background
from perceptron_gui.ui.homework.worksheets.dialog import (
    EARLIER,
    ON_SCREEN,
    Choices,
    WorksheetDialog,
)
from perceptron_gui.ui.homework.worksheets.documents import lacking_fonts, local_paper, set_pdfs
from perceptron_gui.ui.preferences import Preferences


class WorksheetExporter(QObject):
    """This exporter shares the `job` of the other exports, and so their progress bar and Cancel."""

    def __init__(
        self, window: QWidget, session: Session, preferences: Preferences, job: GuiJob
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._preferences = window, session, preferences
        self._job, self._notices = job, session.notices
        self._choices = Choices(paper=local_paper())

    def export(self) -> None:
        playback = self._session.playback
        if playback.playing:
            playback.pause()
        run, last = playback.frame.run, replace(self._choices, seed=random_seed())
        if not run.settings.symbols.is_standard and last.source != ON_SCREEN:
            last = replace(last, course=run.settings.notation)
        dialog = WorksheetDialog(self._window, self._preferences, run, last)
        accepted, self._choices = prompts.answer(dialog), dialog.choices()
        continued = self._choices.earlier if self._choices.source == EARLIER else None
        stem = continued.stem.removesuffix("-set") if continued else "worksheets"
        title = "Export the sheets, with the other files beside them"
        if accepted and (
            path := prompts.file_to_write(self._window, self._preferences, title, stem, PDF)
        ):
            with self._notices.reporting():
                self._export_to(path, continued, run)

    def _export_to(self, path: Path, continued: Path | None, run: Run) -> None:
        checked_suffix(path, PDF)
        key, moodle, set_file, each, projects = (
            path.with_name(f"{path.stem}-{name}")
            for name in ("key.pdf", "moodle.xml", "set.json", "sheets", "points")
        )
        places = Destinations(
            path,
            key,
            moodle if self._choices.for_moodle else None,
            continued or set_file,
            each,
            projects,
        )
        beside = [*filter(None, [key, places.moodle, places.set_file])]
        for file in (path, *beside):
            require_writable(file)
        earlier = places.earlier()
        self._require_not_open(path, *beside, *earlier)
        taken = [file.name for file in beside if file.exists()]
        taken += dict.fromkeys(f"the files in {file.parent.name}" for file in earlier)
        question = f"This set would replace {joined(taken)}."
        question += " The earlier set could then no longer be marked." * set_file.exists()
        # An earlier set that is added to, under its own name, loses nothing.
        if (
            not taken
            or same_file(set_file, continued)
            or prompts.may_replace(self._window, question)
        ):
            say = self._notices.for_later()
            self._job.run(
                self._make(run, places), say, self._notices.report, "Making the exercises"
            )

    def _require_not_open(self, *paths: Path) -> None:
        origin = self._session.document.origin
        for path in paths:
            if any(same_file(path, own) for own in (origin.path, *origin.tables)):
                raise InputError(
                    f"Nothing was written: {path.name} is open, and this set would take its "
                    "place. Give the set another name."
                )

    def _make(self, run: Run, places: Destinations) -> GuiTask[str]:
        choices = self._choices

        def make(progress: Progress) -> list[Sheet]:
            assignment = choices.assignment(run, progress)
            return [sheet_of(assignment, variant) for variant in assignment.variants]

        sheets = yield from background(make)
        self._job.title = "Drawing the sheets"
        drawn = places if sheets[0].variant.student else replace(places, each=None)
        pdfs = yield from set_pdfs(sheets, drawn, choices.paper)
        self._job.title = "Writing the files"
        yield from background(partial(write_set, sheets, places, pdfs))
        assert places.set_file
        self._preferences.put("set", str(places.set_file))
        others = places.key, places.set_file, places.moodle, places.each, places.projects
        names = joined([path.name for path in others if path and path.exists()])
        fonts = lacking_fonts(sheets[0].assignment)
        return f"Exported {places.out}, with {names}. {fonts}".strip()
