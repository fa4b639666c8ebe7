"""The window's command that exports worksheets."""

from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.atomic import require_writable, same_file
from perceptron_gui.files.exports import checked_suffix
from perceptron_gui.homework.worksheets.set_files import PDF, earlier_variants, write_set
from perceptron_gui.homework.worksheets.sheet import Sheet
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import counted
from perceptron_gui.ui.dialogs import prompts
from perceptron_gui.ui.dialogs.prompts import Button
from perceptron_gui.ui.exports.gui_task import GuiJob, GuiTask
from perceptron_gui.ui.homework.worksheets.dialog import WorksheetDialog, usual_choices
from perceptron_gui.ui.homework.worksheets.paper.pdf import Booklet
from perceptron_gui.ui.preferences import Preferences


class WorksheetExporter(QObject):
    """This exporter shares the `job` of the other exports, and so their progress bar and Cancel."""

    def __init__(
        self, window: QWidget, session: Session, preferences: Preferences, job: GuiJob
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._preferences = window, session, preferences
        self._job, self._notices, self._choices = job, session.notices, usual_choices()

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
            folder = path.with_name(f"{path.stem}-points")
            with self._notices.reporting():
                checked_suffix(path, PDF)
                require_writable(path)
                require_writable(key)
                earlier = earlier_variants(folder)
                self._require_not_open(path, key, *earlier)
                if self._may_replace(key, earlier):
                    draw = partial(self._draw, path, key, folder, self._notices.for_later())
                    work = partial(self._choices.sheets, run)
                    self._job.start(work, draw, self._notices.report, "Making the exercises")

    def _require_not_open(self, *paths: Path) -> None:
        origin = self._session.document.origin
        for path in paths:
            if any(same_file(path, own) for own in (origin.path, *origin.tables)):
                raise InputError(
                    f"Nothing was written: {path.name} is open, and this set would take its "
                    "place. Give the set another name."
                )

    def _may_replace(self, key: Path, earlier: list[Path]) -> bool:
        """Ask before replacing a key or variants. The file dialog has asked about the sheets."""
        taken = [f"“{key.name}”"] * key.exists()
        if earlier:
            taken.append(f"{counted(len(earlier), 'variant')} in “{earlier[0].parent.name}”")
        if not taken:
            return True
        text = f"This set would replace {' and '.join(taken)}."
        if earlier:
            text += " None of the earlier set’s variants will be left."
        box = prompts.message_box(self._window, "Replace files", text)
        box.setStandardButtons(Button.Yes | Button.Cancel)
        box.button(Button.Yes).setText("&Replace")
        box.setDefaultButton(Button.Cancel)
        return prompts.answer(box) == Button.Yes

    def _draw(
        self,
        path: Path,
        key: Path,
        folder: Path,
        say: Callable[[str], None],
        sheets: list[Sheet],
    ) -> None:
        made_up = self._choices.made_up
        beside = f"{key.name} and the folder {folder.name}" if made_up else key.name
        variants = sheets if made_up else []

        def write(pdfs: tuple[bytes, bytes]) -> None:
            self._job.start(
                partial(write_set, {path: pdfs[0], key: pdfs[1]}, variants, folder),
                lambda _: say(f"Exported {path}, with {beside} beside it."),
                self._notices.report,
                f"Writing {path.name}",
            )

        drawing = _sheets_and_keys(sheets, self._choices.paper)
        self._job.run(drawing, write, self._notices.report, "Drawing the sheets")


def _sheets_and_keys(sheets: list[Sheet], paper: str) -> GuiTask[tuple[bytes, bytes]]:
    with closing(Booklet(paper, key=False)) as tasks, closing(Booklet(paper, key=True)) as keys:
        for done, sheet in enumerate(sheets):
            yield done / len(sheets)
            tasks.add(sheet)
            keys.add(sheet)
        return tasks.close(), keys.close()
