"""The window in which a teacher marks a class, and goes through its slips on the plane."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QModelIndex, QObject, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QMainWindow, QPushButton, QSizePolicy, QTableView

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import THE_END, Display, Lecture, Scene
from perceptron_gui.files.atomic import require_another_file
from perceptron_gui.files.exports import checked_suffix
from perceptron_gui.homework.marking.judgement import Grade
from perceptron_gui.homework.marking.marks import (
    CSV,
    Mark,
    commonest_slips,
    mark_class,
    summary,
    write_marks,
)
from perceptron_gui.homework.marking.submissions import AnswerFile
from perceptron_gui.homework.worksheets.assignment import Assignment
from perceptron_gui.homework.worksheets.exercises import SheetKind
from perceptron_gui.homework.worksheets.set_file import read_set
from perceptron_gui.session.job import Job
from perceptron_gui.session.origin import Origin
from perceptron_gui.text.names import shortened
from perceptron_gui.text.numbers import plain
from perceptron_gui.ui.dialogs import prompts
from perceptron_gui.ui.files.opener import Opener
from perceptron_gui.ui.homework.side_window import SideWindow
from perceptron_gui.ui.preferences import Preferences
from perceptron_gui.ui.widgets import grid_model
from perceptron_gui.ui.widgets.controls import Dropdown, JobBar, button, literal, table_view
from perceptron_gui.ui.widgets.grid_model import GridModel, Index
from perceptron_gui.ui.widgets.layouts import STRETCH, column, holder, label, row, scrolled
from perceptron_gui.ui.widgets.look import Look

_WAITING = (
    "Choose the set file that was exported with the sheets. Then choose the answers: a table with "
    "a row for each student, as a form exports it, or a folder with a file for each."
)
_COLUMNS = "Student", "Variant", "Verdict", "Score"
_EVERYONE, _FOR_THE_TEACHER = "everyone", "teacher"


class _MarkGrid(GridModel):
    def __init__(self, parent: QObject, look: Look) -> None:
        super().__init__(parent)
        self._look = look
        self.marks: Sequence[Mark] = ()

    def show_marks(self, marks: Sequence[Mark]) -> None:
        self.beginResetModel()
        self.marks = self.rows = marks
        self.columns = _COLUMNS
        self.endResetModel()

    def data(self, index: Index, role: int = grid_model.DISPLAY) -> object:
        is_a_name = role == grid_model.ALIGNMENT and not index.column()
        return None if is_a_name else super().data(index, role)

    def cell(self, row: int, column: int, role: int) -> object:
        mark, theme = self.marks[row], self._look.theme
        grade, score = mark.judgement.grade, mark.judgement.score
        if role == grid_model.FOREGROUND and column == 2:
            colour = theme.good if grade is Grade.RIGHT else theme.ink
            return QColor(theme.wrong if mark.needs_the_teacher else colour)
        if role != grid_model.DISPLAY:
            return None
        verdict = grade + ", noted" * bool(mark.notes and score is not None)
        variant = str(mark.variant.number) if mark.variant else ""
        return (mark.student.name, variant, verdict, "" if score is None else plain(score))[column]


class MarksWindow(SideWindow):
    def __init__(
        self, window: QMainWindow, opener: Opener, preferences: Preferences, look: Look
    ) -> None:
        super().__init__(window, "Mark Answers")
        self._opener, self._preferences, self.job = opener, preferences, Job(self)
        self._set_file: Path | None = None
        self._answers: Path | None = None
        self._marked: tuple[Assignment, list[Mark]] | None = None
        self.set_button = button("", "The file that holds the exercises", self._choose_set)
        self.table_button = button("", "A table with a row for each student", self._choose_table)
        self.folder_button = button("Folder…", "A file for each student", self._choose_folder)
        self.again = button("Mark Again", "Read the answers anew", self._mark)
        self.export = button("Export…", "The marks as CSV, and feedback beside them", self._export)
        self.status = label(wrap=True, name="Summary")
        self.slips = label(role="muted", wrap=True, name="Commonest slips")
        self.filter = Dropdown("Which students the table lists", self._list)
        self.grid = _MarkGrid(self, look)
        self.table = table_view("The marks", self.grid)
        self.table.verticalHeader().hide()
        self.table.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.selectionModel().selectionChanged.connect(self._show_selected)
        self.detail = label(wrap=True, name="The chosen student’s result")
        self.detail.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        detail = scrolled(column(self.detail, STRETCH))
        results = column(self.slips, self.filter)
        for part, share in ((self.table, 3), (detail, 2)):
            part.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
            results.addWidget(part, share)
        self._results = holder(results)
        files = row(self.set_button, self.table_button, self.folder_button)
        layout = column(files, self.status, self._results, STRETCH, JobBar(self.job), margin=10)
        layout.addLayout(row(STRETCH, self.again, self.export))
        layout.setStretchFactor(self._results, 1000)
        self.setLayout(layout)
        self._mark()

    def open_set(self, path: Path) -> None:
        self._set_file = path
        self.bring_up()
        self._mark()

    def bring_up(self) -> None:
        recent = Path(self._preferences.text("set"))
        if self._set_file is None and recent.is_file():
            self.open_set(recent)
        else:
            super().bring_up()

    def _choose_set(self) -> None:
        if path := prompts.file_to_open(self, self._preferences, "Open the set file"):
            self.open_set(path)

    def _choose_table(self) -> None:
        self._take_answers(prompts.file_to_open(self, self._preferences, "Open the answers"))

    def _choose_folder(self) -> None:
        self._take_answers(prompts.folder_to_open(self, self._preferences, "Open the answers"))

    def _take_answers(self, path: Path | None) -> None:
        if path:
            self._answers = path
            self._mark()

    def _mark(self) -> None:
        set_file, answers = self._set_file, self._answers
        _name(self.set_button, "Set", set_file)
        _name(self.table_button, "Answers", answers)
        self.again.setEnabled(bool(set_file and answers))
        self._show(None, "" if set_file and answers else _WAITING)
        if not (set_file and answers):
            return

        def mark(progress: Progress) -> tuple[Assignment, list[Mark]]:
            assignment = read_set(set_file)
            return assignment, mark_class(assignment, AnswerFile(answers), progress)

        self.job.start(mark, self._show, self._report, "Marking")

    def _report(self, error: InputError) -> None:
        self.status.setText(str(error))

    def _show(self, marked: tuple[Assignment, list[Mark]] | None, note: str = "") -> None:
        self._marked, marks = marked, marked[1] if marked else []
        self.status.setText(summary(marks) if marked else note)
        self._results.setVisible(bool(marked))
        self.export.setEnabled(bool(marked))
        slips = commonest_slips(marks)
        lines = [f"{count} × {slip}" for slip, count in slips[:3]]
        self.slips.setText("\n".join(["Commonest slips:", *lines]))
        self.slips.setVisible(bool(slips))
        pending = sum(mark.needs_the_teacher for mark in marks)
        self.filter.offer(
            {_EVERYONE: f"Everyone ({len(marks):,})"}
            | ({_FOR_THE_TEACHER: f"For you to look at ({pending:,})"} if pending else {})
            | {slip: f"{slip.removesuffix('.')} ({count:,})" for slip, count in slips}
        )
        self._list(self.filter.value)

    def _list(self, wanted: str) -> None:
        self.grid.show_marks(
            [
                mark
                for mark in (self._marked[1] if self._marked else [])
                if wanted in (_EVERYONE, mark.judgement.slip)
                or (wanted == _FOR_THE_TEACHER and mark.needs_the_teacher)
            ]
        )
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.detail.setText("Click a student to see their work on the plane.")

    def _show_selected(self) -> None:
        chosen: list[QModelIndex] = self.table.selectionModel().selectedRows()
        if not (chosen and self._marked):
            return
        mark = self.grid.marks[chosen[0].row()]
        lines = [f"{mark.student.label or 'No name'}. {mark.sentence}"]
        lines += [
            f"{line.name}: {line.text}"
            for line in mark.judgement.lines
            if line.tone != "plain" and not line.is_verdict
        ]
        answer = shortened(mark.answer, 2000)
        lines += ["The answer:", answer] * bool(answer)
        self.detail.setText("\n".join(lines))
        if mark.variant:
            scene, note = _scene_of(self._marked[0], mark)
            name = mark.student.name or f"Variant {mark.variant.number}"
            self._opener.replace(Lecture((scene,)), Origin(name), note)

    def _export(self) -> None:
        title = "Export the marks, with feedback beside them"
        path = prompts.file_to_write(self, self._preferences, title, "marks", CSV)
        if not (path and self._marked and self._answers):
            return
        folder = path.with_name(f"{path.stem}-feedback")
        note = f"{summary(self._marked[1])} Exported {path.name} and {folder.name}."
        marked, answers = self._marked, self._answers

        def write(progress: Progress) -> None:
            checked_suffix(path, CSV)
            require_another_file(path, answers)
            write_marks(*marked, path, folder, progress)

        self.job.start(write, lambda _: self.status.setText(note), self._report, "Writing feedback")


def _name(widget: QPushButton, kind: str, path: Path | None) -> None:
    widget.setText(literal(shortened(path.name, 18)) if path else f"{kind}…")
    widget.setAccessibleName(f"{kind}: {path.name if path else 'none'}")


def _scene_of(assignment: Assignment, mark: Mark) -> tuple[Scene, str]:
    """Return the variant at the student's slip, with their weights pinned, and a note on it."""
    assert mark.variant
    run, judgement = mark.variant.run, mark.judgement
    is_a_line, weights = assignment.kind is SheetKind.SEPARABLE, judgement.weights
    step = 0 if is_a_line else judgement.step or THE_END
    where = f"after step {step}" if judgement.step else "at the end"
    note = f"These are the points of variant {mark.variant.number}."
    if not is_a_line:
        note = f"This is the key to variant {mark.variant.number}, {where}."
    pins = []
    if weights is not None and (is_a_line or judgement.grade is not Grade.RIGHT):
        settings = run.settings.for_classes(len(run.data.classes))
        pins.append(replace(settings, init=tuple(weights.tolist()), stop_after=0, keep="last"))
        note += " The given weights are the student’s."
    project = replace(new_project(run.data, run.settings), automatic=frozenset())
    return Scene(project, step=step, display=Display(pins=tuple(pins))), note
