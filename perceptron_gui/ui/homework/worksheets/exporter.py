"""The window's command that exports worksheets, and its dialog with a preview."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QLocale, QObject, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.base.limits import MAX_SEED
from perceptron_gui.files.atomic import require_writable, same_file
from perceptron_gui.files.exports import checked_suffix
from perceptron_gui.homework.worksheets import exercises
from perceptron_gui.homework.worksheets.exercises import SheetRequest, make_sheets
from perceptron_gui.homework.worksheets.set_files import PDF, earlier_variants, write_set
from perceptron_gui.homework.worksheets.sheet import Sheet, own_sheet
from perceptron_gui.learning.notation import NOTATIONS
from perceptron_gui.learning.presets import PRESETS, settings_for
from perceptron_gui.runs.run import Run
from perceptron_gui.session.job import Job
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import counted
from perceptron_gui.ui.dialogs import prompts
from perceptron_gui.ui.dialogs.prompts import Button, Dialog
from perceptron_gui.ui.exports.gui_task import GuiJob, GuiTask, background
from perceptron_gui.ui.homework.worksheets.pages import booklet, first_page
from perceptron_gui.ui.preferences import Preferences
from perceptron_gui.ui.widgets.controls import Count, Dropdown, described
from perceptron_gui.ui.widgets.layouts import column, form, holder, label, row

_SOURCES = {True: "Made up, all different", False: "The points on screen"}
_COURSES = {"": "As in the window", **{name: NOTATIONS[name].title for name in PRESETS}}
_MAKING = "Making the exercises"


@dataclass(frozen=True, slots=True)
class Choices:
    made_up: bool = True
    course: str = ""
    variants: int = 30
    points: int = 5
    updates: tuple[int, int] = (4, 8)
    seed: int = 0
    paper: str = "a4"

    def sheets(self, run: Run, progress: Progress) -> list[Sheet]:
        """Make the chosen sheets. `run` is the one on screen."""
        if not self.made_up:
            settings = settings_for(self.course or None, run.settings)
            return [own_sheet(replace(run, settings=settings, test=None))]
        settings = settings_for(self.course) if self.course else run.settings
        settings = replace(settings, seed=self.seed)
        return make_sheets(
            SheetRequest(settings, self.variants, self.points, self.updates), progress
        )


class _SheetPreview(QWidget):
    def __init__(self, key: bool) -> None:
        super().__init__()
        self._key = key
        self.shown: tuple[Sheet, str] | None = None
        described(self, "The first key" if key else "The first sheet")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(200, 280)

    def sizeHint(self) -> QSize:
        return QSize(420, 590)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.shown is None:
            return
        # Thin rules and small type blur less if they are drawn twice as fine as the screen.
        page = first_page(
            *self.shown, self._key, round(2 * self.height() * self.devicePixelRatio())
        )
        box = QRectF(self.rect()).adjusted(1, 1, -1, -1)
        box.setSize(page.size().toSizeF().scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
        box.moveLeft((self.width() - box.width()) / 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(box, page)
            painter.setPen(self.palette().mid().color())
            painter.drawRect(box)


class WorksheetDialog(Dialog):
    def __init__(self, parent: QWidget, run: Run, last: Choices) -> None:
        super().__init__(parent)
        self._run, self._job = run, Job(self)
        self.source = Dropdown("What the students work on", self._preview, _SOURCES)
        self.course = Dropdown("Whose conventions and symbols to use", self._preview, _COURSES)
        self.paper = Dropdown("The size of a page", self._preview, {"a4": "A4", "letter": "Letter"})
        self.variants = Count("How many exercises", 1, exercises.MOST_VARIANTS, last.variants)
        self.points = Count(
            "The points of each", exercises.FEWEST_POINTS, exercises.MOST_POINTS, last.points
        )
        self.fewest, self.most = (
            Count(f"The {end} updates before it converges", 0, exercises.MOST_UPDATES, value)
            for end, value in zip(("fewest", "most"), last.updates, strict=True)
        )
        self.seed = Count("The same seed gives the same set", 0, MAX_SEED, last.seed)
        self._counts = self.variants, self.points, self.fewest, self.most, self.seed
        self.source.show_value(last.made_up)
        self.course.show_value(last.course)
        self.paper.show_value(last.paper)
        self.note, self.refusal = label(role="muted", wrap=True), label(wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.refusal.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.refusal.setContentsMargins(80, 0, 80, 0)
        self.refusal.hide()
        self.sheet, self.key = _SheetPreview(key=False), _SheetPreview(key=True)
        self._form = form(
            ("Exercises", self.source),
            ("Course", self.course),
            ("Variants", self.variants),
            ("Points", self.points),
            ("Fewest updates", self.fewest),
            ("Most updates", self.most),
            ("Seed", self.seed),
            ("Paper", self.paper),
        )
        fields = column(self._form, self.note, spacing=12, growing=self.note)
        side = holder(fields, role="")
        side.setFixedWidth(
            self.fontMetrics().horizontalAdvance(f"Fewest updates{_SOURCES[True]}") + 70
        )
        self.lay_out(
            "Worksheets", row(side, self.sheet, self.key, self.refusal, spacing=12), "Export…"
        )
        self.resize(self.sizeHint().boundedTo(parent.size() - QSize(24, 24)))
        for count in self._counts:
            count.setKeyboardTracking(True)
            count.valueChanged.connect(self._preview)
        self.finished.connect(lambda: self._job.close())
        self._preview()

    def choices(self) -> Choices:
        variants, points, fewest, most, seed = (count.value() for count in self._counts)
        source, course, paper = self.source.value, self.course.value, self.paper.value
        return Choices(source, course, variants, points, (fewest, most), seed, paper)

    def _preview(self, _: object = None) -> None:
        first, run = replace(self.choices(), variants=1), self._run
        for count in self._counts:
            self._form.setRowVisible(count, first.made_up)
        self.ok.setEnabled(False)
        self.note.setText("Working…")
        self._job.start(lambda progress: first.sheets(run, progress)[0], self._show, self._refuse)

    def _show(self, sheet: Sheet) -> None:
        choices = self.choices()
        rows = f"room for {counted(len(sheet.blank) - 1, 'step')}"
        self._tell(
            (sheet, choices.paper),
            f"This is variant 1 of {choices.variants:,}. Every table has {rows}.\n\nYou get a PDF "
            "of sheets, a PDF of keys, and a folder with a file for each variant that opens here."
            if choices.made_up
            else f"The sheet has {rows}.\n\nYou get a PDF of the sheet and a PDF of its key.",
        )

    def _refuse(self, error: InputError) -> None:
        self._tell(None, str(error))

    def _tell(self, shown: tuple[Sheet, str] | None, note: str) -> None:
        self.note.setText(note if shown else "")
        self.refusal.setText("" if shown else note)
        self.refusal.setVisible(not shown)
        self.ok.setEnabled(shown is not None)
        for preview in (self.sheet, self.key):
            preview.shown = shown
            preview.setVisible(shown is not None)
            preview.update()


class WorksheetExporter(QObject):
    """This exporter shares the `job` of the other exports, and so their progress bar and Cancel."""

    def __init__(
        self, window: QWidget, session: Session, preferences: Preferences, job: GuiJob
    ) -> None:
        super().__init__(window)
        self._window, self._session, self._preferences = window, session, preferences
        self._job, self._notices = job, session.notices
        american = QLocale().territory() in (QLocale.Country.UnitedStates, QLocale.Country.Canada)
        self._choices = Choices(paper="letter" if american else "a4")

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
                    beside = f" and the folder {folder.name}" * self._choices.made_up
                    note = f"Exported {path}, with {key.name}{beside} beside it."
                    task, say = self._make(run, path, key, folder), self._notices.for_later()
                    self._job.run(task, lambda _: say(note), self._notices.report, _MAKING)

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

    def _make(self, run: Run, path: Path, key: Path, folder: Path) -> GuiTask[None]:
        choices = self._choices
        sheets = yield from background(partial(choices.sheets, run))
        self._job.title = "Drawing the sheets"
        tasks = yield from booklet(sheets, choices.paper, key=False, end=0.5)
        keys = yield from booklet(sheets, choices.paper, key=True, start=0.5)
        self._job.title = f"Writing {path.name}"
        variants = sheets if choices.made_up else []
        yield from background(partial(write_set, {path: tasks, key: keys}, variants, folder))
