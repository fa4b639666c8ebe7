"""The project on screen: its edits, their undo, and the points that are selected in it."""

from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QObject, Signal

from perceptron_gui.base.arrays import NO_ROWS, Indices
from perceptron_gui.document import edits
from perceptron_gui.document.earlier import Earlier
from perceptron_gui.document.edits import Change, Effect
from perceptron_gui.document.project import blank_project
from perceptron_gui.document.scene import Cursor, Lecture, Scene
from perceptron_gui.session.notices import Notices
from perceptron_gui.session.origin import Origin
from perceptron_gui.session.scenes import Baseline, Scenes
from perceptron_gui.session.undo import Swap


class _UndoState(NamedTuple):
    """What an edit, an undo or a redo puts on screen."""

    project: Earlier
    run: Effect | Cursor
    """What a new edit does to the run, or the cursor that undo and redo go back to."""
    start: Cursor


class Document(QObject):
    """The open work. `project` belongs to the scene on screen, and `scenes` has them all."""

    opened = Signal(Scene)
    """This is emitted when another scene is on screen, whether of this file or of a new one."""
    edited = Signal(object)
    """This carries an edit's `Effect` or, after undo and redo, the `Cursor` to go back to."""
    changed = Signal()
    """This follows `opened` and `edited`, and any change of the origin or the list of scenes."""
    selection_changed = Signal()
    class_chosen = Signal()

    def __init__(self, parent: QObject, notices: Notices) -> None:
        super().__init__(parent)
        self.project = blank_project()
        self.origin = Origin()
        self.selection = NO_ROWS
        """The selected rows of `project.split.shown`, which can include a test file's points."""
        self.current_class = 0
        self.current_value = 1.0
        """The numeric target of a new point, where its place on the plane does not give one."""
        self.scenes = Scenes(self, Lecture.of(self.project), notices)
        self.scenes.shown.connect(self._take_scene)
        self.scenes.changed.connect(self.changed)
        self._notices = notices
        self._last_note: tuple[object, str] = None, ""
        """The last edit's gesture and note. The note stays for as long as the gesture lasts."""

    @property
    def unsaved(self) -> bool:
        return self.scenes.unsaved

    @property
    def editable_selection(self) -> Indices:
        return self.selection[self.selection < len(self.project.data)]

    def open(self, lecture: Lecture, origin: Origin, unsaved: bool = False) -> None:
        self.origin = origin
        is_example = not (unsaved or origin.path or origin.source)
        self.scenes.open(Baseline(lecture, is_example, has_file=bool(origin.path)), unsaved)

    def mark_saved(self, path: Path, digest: str, lecture: Lecture) -> None:
        self.origin = replace(self.origin, name=path.stem, path=path, digest=digest)
        self.scenes.mark_saved(lecture)

    def edit(self, title: str, change: Change, gesture: object = None) -> bool:
        """Make an undoable change, or say why not. Changes with one `gesture` undo as one."""
        with self._notices.reporting():
            edit, scenes = change(self.project), self.scenes
            state = _UndoState(
                Earlier(edit.project, untouched=edit.untouched), edit.effect, scenes.start
            )
            swap = partial(self._swap, scenes.lecture.scene.identity)
            # Qt carries a command out as it is pushed.
            scenes.history.activeStack().push(Swap(title, swap, state, gesture, self._merge))
            self._say_note(edit.note, gesture)
            return True
        return False

    def change_settings(self, **changes: Any) -> None:
        project = self.project
        differs = any(getattr(project.settings, name) != value for name, value in changes.items())
        # The rate is typed, while another setting may only have been switched back to its default.
        given = (project.given.keys() - changes.keys()) | (changes.keys() & {"rate"})
        if differs or given - project.given.keys() or not project.automatic.isdisjoint(changes):
            self.edit(
                "Change Settings", lambda _: edits.change_settings(project, **changes).giving(given)
            )

    def raise_limit(self, **limits: object) -> None:
        """Let the run go on for longer. That is no work to undo or to save, and it leaves redo."""
        # Watching a perceptron for longer says nothing about a rule that is chosen afterwards.
        automatic = self.project.automatic - (limits.keys() & set(self.project.choices))
        edit, scenes = edits.with_settings(self.project, limits, automatic), self.scenes
        state = _UndoState(Earlier(edit.project), edit.effect, scenes.start)
        with scenes.keeping_the_prepared_project():
            self._swap(scenes.lecture.scene.identity, state)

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

    def _take_scene(self, scene: Scene) -> None:
        self.project, self.selection, self.current_class = scene.project, NO_ROWS, 0
        self.opened.emit(scene)

    def _say_note(self, note: str, gesture: object) -> None:
        last_gesture, last_note = self._last_note
        if not note and gesture is not None and gesture == last_gesture:
            note = last_note
        self._last_note = gesture, note
        if note:
            self._notices.say(note, is_about_an_edit=True)

    def _swap(self, scene_identity: object, state: _UndoState) -> _UndoState:
        """Put `state` on screen, and return the state that it replaces."""
        scenes = self.scenes
        scenes.return_to(scene_identity)
        before, cursor, start = self.project, scenes.cursor(), scenes.start
        scenes.note_an_edit(state.start)
        self.project = project = state.project.restored(before)
        if len(project.data) != len(before.data) or project.test_file is not before.test_file:
            self.selection = NO_ROWS
        slots = [style.slot for style in project.styles]
        slot = before.styles[self.current_class].slot
        self.current_class = slots.index(slot) if slot in slots else 0
        self.edited.emit(state.run)
        if isinstance(state.run, Effect) and state.run is not Effect.KEEP_PLACE:
            scenes.note_an_edit(scenes.cursor())  # The old start was a step of another run.
        self.changed.emit()
        return _UndoState(state.project.swapped(before, project), cursor, start)

    def _merge(self, first: _UndoState, second: _UndoState) -> _UndoState:
        """Return the state that undoes two edits of one gesture at once."""
        return first._replace(project=first.project.skipping(second.project, self.project))
