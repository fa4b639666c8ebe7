"""The dialog in which a teacher sets homework, with a preview of the first sheet and its key."""

from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.homework.roster import MOST_STUDENTS, Student, read_roster
from perceptron_gui.homework.worksheets import exercises
from perceptron_gui.homework.worksheets.assignment import (
    LONGEST_INSTRUCTIONS,
    LONGEST_TITLE,
    Assignment,
)
from perceptron_gui.homework.worksheets.exercises import SheetKind, SheetRequest, by_hand
from perceptron_gui.homework.worksheets.set_file import read_set
from perceptron_gui.homework.worksheets.sheet import Sheet, sheet_of
from perceptron_gui.learning.notation import NOTATIONS
from perceptron_gui.learning.presets import PRESETS, settings_for
from perceptron_gui.learning.rules import RULES
from perceptron_gui.runs.run import Run
from perceptron_gui.session.job import Job
from perceptron_gui.text.names import shortened
from perceptron_gui.text.numbers import counted
from perceptron_gui.ui.dialogs import prompts
from perceptron_gui.ui.homework.worksheets.documents import lacking_fonts
from perceptron_gui.ui.homework.worksheets.pages import first_page
from perceptron_gui.ui.manual.window import offer_manual
from perceptron_gui.ui.preferences import Preferences
from perceptron_gui.ui.widgets.controls import (
    Count,
    Dropdown,
    button,
    check_box,
    described,
    literal,
)
from perceptron_gui.ui.widgets.layouts import column, form, holder, label, row

ON_SCREEN, EARLIER = "on-screen", "earlier"
COURSES = {name: NOTATIONS[name].title for name in PRESETS}
_SOURCES = {
    SheetKind.TABLE: "Train to the end",
    SheetKind.ONE_STEP: "Take one step",
    SheetKind.SEPARABLE: "Find a line, if any",
    ON_SCREEN: "The points on screen",
    EARLIER: "Add to an earlier set…",
}
_RULES = {"": "The course’s", **{name: rule.title for name, rule in RULES.items()}}


@dataclass(frozen=True, slots=True)
class Choices:
    source: str = SheetKind.TABLE
    course: str = "standard"
    rule: str = ""
    variants: int = 30
    points: int = 5
    updates: tuple[int, int] = exercises.USUAL_UPDATES
    title: str = ""
    instructions: str = ""
    paper: str = "a4"
    for_moodle: bool = False
    seed: int = 0
    roster: Path | None = None
    earlier: Path | None = None

    def begun(self, run: Run, progress: Progress) -> tuple[Assignment, list[Student]]:
        """Return the set before anyone more is given a variant, and the class."""
        students = read_roster(self.roster) if self.roster else []
        if self.source == EARLIER and self.earlier:
            return read_set(self.earlier), students
        if self.source == ON_SCREEN:
            settings = settings_for(self.course or None, run.settings)
            assignment = Assignment.of_run(replace(run, settings=settings, test=None))
        else:
            settings, kind = run.settings, SheetKind(self.source)
            if self.course:
                rule = {"rule": self.rule} if self.rule and kind is SheetKind.ONE_STEP else {}
                usual = by_hand(self.course, rule.get("rule"), is_made_up=True)
                settings = settings_for(self.course, **usual | rule)
            points = None if kind is SheetKind.ONE_STEP else self.points
            request = SheetRequest(settings, self.seed, kind, points, self.updates)
            assignment = Assignment.made_up(request, progress)
        return replace(assignment, title=self.title, instructions=self.instructions), students

    def assignment(self, run: Run, progress: Progress) -> Assignment:
        """Make the chosen set. `run` is the one on screen."""
        begun, students = self.begun(run, progress)
        return begun.given_to(
            students, 0 if students or begun.variants else self.variants, progress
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


class WorksheetDialog(prompts.Dialog):
    def __init__(self, parent: QWidget, preferences: Preferences, run: Run, last: Choices) -> None:
        super().__init__(parent)
        self._run, self._preferences, self._last, self._job = run, preferences, last, Job(self)
        self._add_fields(last)
        self.note, self.refusal = label(role="muted", wrap=True), label(wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.refusal.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.refusal.setContentsMargins(80, 0, 80, 0)
        self.refusal.hide()
        self.sheet, self.key = _SheetPreview(key=False), _SheetPreview(key=True)
        side = holder(column(self._form, self.note, spacing=12, growing=self.note), role="")
        side.setFixedWidth(
            self.fontMetrics().horizontalAdvance(f"Instructions{_SOURCES[EARLIER]}") + 70
        )
        self.lay_out(
            "Worksheets", row(side, self.sheet, self.key, self.refusal, spacing=12), "Export…"
        )
        offer_manual(self, "worksheets.md")
        self.resize(self.sizeHint().boundedTo(parent.size() - QSize(24, 24)))
        self.finished.connect(lambda: self._job.close())
        self._preview()

    def _add_fields(self, last: Choices) -> None:
        preview, courses = self._preview, {**COURSES, "": "As in the window"}
        self.source = Dropdown("What the students do", self._take_source, _SOURCES)
        self.course = Dropdown("Whose conventions and symbols to use", preview, courses)
        self.rule = Dropdown("The rule that takes the step", preview, _RULES)
        self.paper = Dropdown("The size of a page", preview, {"a4": "A4", "letter": "Letter"})
        self.roster = button("", "A table of names, with any ids or addresses", self._choose_roster)
        self.variants = Count("How many exercises", 1, MOST_STUDENTS, last.variants)
        self.points = Count(
            "The points of each", exercises.FEWEST_POINTS, exercises.MOST_POINTS, last.points
        )
        self.fewest, self.most = (
            Count(f"The {end} updates before it converges", 0, exercises.MOST_UPDATES, value)
            for end, value in zip(("fewest", "most"), last.updates, strict=True)
        )
        self.title = QLineEdit(last.title, maxLength=LONGEST_TITLE, placeholderText="Worksheet")
        self.instructions = QLineEdit(last.instructions, maxLength=LONGEST_INSTRUCTIONS)
        self.instructions.setPlaceholderText("such as the due date")
        self.moodle = check_box("Moodle questions too", "They mark themselves", preview)
        self.moodle.setChecked(last.for_moodle)
        for name in ("source", "course", "rule", "paper"):
            getattr(self, name).show_value(getattr(last, name))
        for count in (self.variants, self.points, self.fewest, self.most):
            count.setKeyboardTracking(True)
            count.valueChanged.connect(preview)
        for line in (self.title, self.instructions):
            line.textEdited.connect(preview)
        self.fewest.setAccessibleName("Fewest updates")
        self.most.setAccessibleName("Most updates")
        self._updates = holder(row(self.fewest, label("to"), self.most))
        self._form = form(
            ("Exercises", self.source),
            ("Course", self.course),
            ("Rule", self.rule),
            ("Points", self.points),
            ("Updates", self._updates),
            ("Class list", self.roster),
            ("Variants", self.variants),
            ("Title", self.title),
            ("Instructions", self.instructions),
            ("Paper", self.paper),
            ("", self.moodle),
        )

    def choices(self) -> Choices:
        return replace(
            self._last,
            **{name: getattr(self, name).value for name in ("source", "course", "rule", "paper")},
            variants=self.variants.value(),
            points=self.points.value(),
            updates=(self.fewest.value(), self.most.value()),
            title=self.title.text().strip(),
            instructions=self.instructions.text().strip(),
            for_moodle=self.moodle.isChecked(),
        )

    def _take_source(self, source: str) -> None:
        if source == EARLIER:
            path = prompts.file_to_open(self, self._preferences, "Open the set file")
            self._last = replace(self._last, earlier=path or self._last.earlier)
            if not self._last.earlier:
                self.source.show_value(SheetKind.TABLE)
        # A sheet of the screen's points is expected to have the screen's numbers.
        if source == ON_SCREEN:
            self.course.show_value("")
        self._preview()

    def _choose_roster(self) -> None:
        if self._last.roster:
            self._last = replace(self._last, roster=None)
        else:
            path = prompts.file_to_open(self, self._preferences, "Open the class list")
            self._last = replace(self._last, roster=path)
        self._preview()

    def _preview(self, _: object = None) -> None:
        choices, run = self.choices(), self._run
        source, is_new = choices.source, choices.source != EARLIER
        is_made_up = is_new and source != ON_SCREEN
        for field, is_wanted in (
            *((field, is_new) for field in (self.course, self.title, self.instructions)),
            (self.rule, source == SheetKind.ONE_STEP and bool(choices.course)),
            (self.points, is_made_up and source != SheetKind.ONE_STEP),
            (self._updates, source == SheetKind.TABLE),
            (self.variants, is_made_up and not choices.roster),
        ):
            self._form.setRowVisible(field, is_wanted)
        name = choices.roster and f"Remove {shortened(choices.roster.name, 16)}"
        self.roster.setText(literal(name or "Choose…"))
        self.ok.setEnabled(False)
        self.note.setText("Working…")

        def first(progress: Progress) -> tuple[Sheet, str]:
            begun, students = choices.begun(run, progress)
            known = sum(bool(variant.student) for variant in begun.variants)
            whole = begun.given_to(students if begun.variants else students[:1], 1, progress)
            if not is_new:
                added = counted(sum(bool(v.student) for v in whole.variants) - known, "student")
                note = f"The class list adds {added}. The others’ sheets stay as they are."
                return sheet_of(whole, whole.variants[-1]), note
            count = len(students) or (choices.variants if is_made_up else 1)
            note = f"This is the first of {count:,}. {whole.work}" if is_made_up else ""
            return sheet_of(whole, whole.variants[0]), note

        self._job.start(first, self._show, lambda error: self._tell(None, error))

    def _show(self, result: tuple[Sheet, str]) -> None:
        (sheet, note), choices = result, self.choices()
        each = ", a PDF for each student" * bool(sheet.variant.student)
        files = f"You get the sheets, the keys{each}, and a set file that Mark Answers needs."
        notes = note, files, lacking_fonts(sheet.assignment)
        self._tell((sheet, choices.paper), "\n\n".join(filter(None, notes)))

    def _tell(self, shown: tuple[Sheet, str] | None, note: str | InputError) -> None:
        self.note.setText(str(note) if shown else "")
        self.refusal.setText("" if shown else str(note))
        self.refusal.setVisible(not shown)
        self.ok.setEnabled(shown is not None)
        for preview in (self.sheet, self.key):
            preview.shown = shown
            preview.setVisible(shown is not None)
            preview.update()
