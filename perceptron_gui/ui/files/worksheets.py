"""Exporting worksheets from the window."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QMessageBox, QWidget

from perceptron_gui.engine.worksheets.sheet import Sheet
from perceptron_gui.files.atomic import require_writable
from perceptron_gui.files.exports import checked_suffix
from perceptron_gui.files.worksheet_set import PDF, project_path, write_set
from perceptron_gui.plots.worksheets.pdf import Booklet
from perceptron_gui.state.job import Job
from perceptron_gui.state.session import Session
from perceptron_gui.text.numbers import counted
from perceptron_gui.ui.dialogs import prompts
from perceptron_gui.ui.dialogs.prompts import Button
from perceptron_gui.ui.dialogs.worksheets import WorksheetDialog, usual_choices
from perceptron_gui.ui.preferences import Preferences

_SHEETS_A_TURN = 2


class WorksheetExporter(QObject):
    """It shares the `job` of the other exports, and so their progress bar and Cancel."""

    def __init__(
        self, window: QWidget, session: Session, preferences: Preferences, job: Job
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._preferences = window, session, preferences
        self._job, self._notices, self._choices = job, session.notices, usual_choices()
        self._booklets: dict[Path, Booklet] = {}
        # Queued, since one turn ends just before the next begins.
        job.changed.connect(self._drop_if_stopped, Qt.ConnectionType.QueuedConnection)

    def export(self) -> None:
        playback = self._session.playback
        if playback.playing:
            playback.pause()
        run = playback.frame.run
        dialog = WorksheetDialog(self._window, run, self._choices)
        accepted, self._choices = prompts.answer(dialog), dialog.choices()
        title = "Export the sheets, with the keys beside them"
        if accepted and (
            path := prompts.file_to_write(self._window, self._preferences, title, "worksheets", PDF)
        ):
            key = path.with_stem(f"{path.stem}-key")
            folder = path.with_name(f"{path.stem}-points") if self._choices.made_up else None
            with self._notices.reporting():
                checked_suffix(path, PDF)
                require_writable(path)
                require_writable(key)
                if self._may_replace(key, folder):
                    begin = partial(self._begin, path, key, folder)
                    work = partial(self._choices.sheets, run)
                    self._job.start(work, begin, self._notices.report, "Making the exercises")

    def _may_replace(self, key: Path, folder: Path | None) -> bool:
        """The file dialog has asked about the sheets."""
        taken = [f"“{key.name}”"] * key.exists()
        numbers = range(1, self._choices.variants + 1)
        if folder and (count := sum(project_path(folder, n).exists() for n in numbers)):
            taken.append(f"{counted(count, 'file')} in “{folder.name}”")
        if not taken:
            return True
        box = QMessageBox(self._window, textFormat=Qt.TextFormat.PlainText)
        box.setWindowTitle("Replace files")
        box.setText(f"This set would replace {' and '.join(taken)}.")
        box.setStandardButtons(Button.Yes | Button.Cancel)
        box.button(Button.Yes).setText("&Replace")
        box.setDefaultButton(Button.Cancel)
        return prompts.answer(box) == Button.Yes

    def _begin(self, path: Path, key: Path, folder: Path | None, sheets: list[Sheet]) -> None:
        paper = self._choices.paper
        self._booklets = {path: Booklet(paper, key=False), key: Booklet(paper, key=True)}
        self._draw(sheets, 0, folder)

    def _draw(self, sheets: list[Sheet], first: int, folder: Path | None) -> None:
        """Only this thread may draw. A turn of the job between sheets gives progress and Cancel."""
        done = first + _SHEETS_A_TURN
        for booklet in self._booklets.values():
            booklet.add(sheets[first:done])
        if done < len(sheets):
            self._job.start(
                lambda progress: progress(done / len(sheets)),
                lambda _: self._draw(sheets, done, folder),
                self._notices.report,
                "Drawing the sheets",
            )
            return
        documents = self._close()
        path, key = documents
        beside = f"{key.name} and the folder {folder.name}" if folder else key.name
        self._job.start(
            partial(write_set, documents, sheets, folder),
            lambda _: self._notices.say(f"Exported {path}, with {beside} beside it."),
            self._notices.report,
            f"Writing {path.name}",
        )

    def _close(self) -> dict[Path, bytes]:
        booklets, self._booklets = self._booklets, {}
        return {path: booklet.close() for path, booklet in booklets.items()}

    def _drop_if_stopped(self) -> None:
        if not self._job.busy:
            self._close()
