"""The open project, its undo history and what is selected in it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from perceptron_gui.core import edits
from perceptron_gui.core.arrays import NO_ROWS, Indices
from perceptron_gui.core.project import Project, blank_project
from perceptron_gui.files.project_file import Saved
from perceptron_gui.files.tables import ReadOptions, Source
from perceptron_gui.state.notices import Notices

_UNDO_BYTES = 300_000_000
_FEWEST_UNDOS = 10


@dataclass(frozen=True, slots=True)
class Origin:
    """Where the project came from: a project file at `path`, a table at `source`, or neither."""

    name: str = "Untitled"
    path: Path | None = None
    source: Source | None = None
    options: ReadOptions | None = None


class Document(QObject):
    """`selection` holds rows of `project.split.shown`, so it can include a test file's points."""

    opened = Signal(Saved)
    edited = Signal()
    changed = Signal()
    """Follows both `opened` and `edited`, and a change of origin."""
    selection_changed = Signal()
    class_chosen = Signal()

    def __init__(self, parent: QObject, notices: Notices) -> None:
        super().__init__(parent)
        self.project = blank_project()
        self.origin = Origin()
        self.selection = NO_ROWS
        self.current_class = 0
        self.undo_stack = QUndoStack(self)
        self._notices = notices

    @property
    def unsaved(self) -> bool:
        return not self.undo_stack.isClean()

    @property
    def editable_selection(self) -> Indices:
        return self.selection[self.selection < len(self.project.data)]

    def open(self, saved: Saved, origin: Origin, unsaved: bool = False) -> None:
        self.undo_stack.clear()
        # Each undo keeps a copy of the points, so very large sets keep fewer.
        size = max(saved.project.data.points.nbytes, 10_000)
        self.undo_stack.setUndoLimit(max(_FEWEST_UNDOS, _UNDO_BYTES // size))
        self.project, self.origin = saved.project, origin
        self.selection, self.current_class = NO_ROWS, 0
        if unsaved:
            self.undo_stack.resetClean()
        self.opened.emit(saved)
        self.changed.emit()

    def mark_saved(self, path: Path) -> None:
        self.origin = Origin(path.stem, path=path)
        self.undo_stack.setClean()
        self.changed.emit()

    def edit(
        self, title: str, change: Callable[[Project], Project], gesture: object = None
    ) -> bool:
        """Make an undoable change, or say why not. Changes with one `gesture` undo as one."""
        with self._notices.reporting():
            self.undo_stack.push(
                _Edit(self._show, title, self.project, change(self.project), gesture)
            )
            return True
        return False

    def change_settings(self, **changes: object) -> None:
        current = self.project.settings
        if any(getattr(current, name) != value for name, value in changes.items()):
            self.edit("Change Settings", lambda project: edits.change_settings(project, **changes))

    def select(self, rows: Indices) -> None:
        if not np.array_equal(rows, self.selection):
            self.selection = rows
            self.selection_changed.emit()

    def choose_class(self, label: int) -> None:
        if label < len(self.project.styles):
            self.current_class = label
            self.class_chosen.emit()

    def delete_selection(self) -> None:
        if len(rows := self.editable_selection):
            self.edit("Delete Points", lambda project: edits.delete_points(project, rows))

    def relabel_selection(self, label: int) -> None:
        if len(rows := self.editable_selection):
            self.edit("Change Class", lambda project: edits.relabel(project, rows, label))

    def _show(self, project: Project) -> None:
        before, self.project = self.project, project
        if len(project.data) != len(before.data) or project.test_file is not before.test_file:
            self.selection = NO_ROWS
        slots = [style.slot for style in project.styles]
        slot = before.styles[self.current_class].slot
        self.current_class = slots.index(slot) if slot in slots else 0
        self.edited.emit()
        self.changed.emit()


class _Edit(QUndoCommand):
    def __init__(
        self,
        show: Callable[[Project], None],
        title: str,
        before: Project,
        after: Project,
        gesture: object,
    ) -> None:
        super().__init__(title)
        self._show, self._before, self._after, self._gesture = show, before, after, gesture

    def redo(self) -> None:
        self._show(self._after)

    def undo(self) -> None:
        self._show(self._before)

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other._gesture is not self._gesture:
            return False
        self._after = other._after
        return True
