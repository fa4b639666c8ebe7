"""The open scenes, their undo history and what is selected in the one on screen."""

from collections.abc import Callable, Collection, Container, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoGroup, QUndoStack

from perceptron_gui.base.arrays import NO_ROWS, Indices
from perceptron_gui.base.limits import MAX_SCENES
from perceptron_gui.document import edits
from perceptron_gui.document.earlier import Earlier
from perceptron_gui.document.edits import Change, Effect
from perceptron_gui.document.edits.exercise import has_own_rate
from perceptron_gui.document.project import Project, blank_project
from perceptron_gui.document.scene import THE_END, Cursor, Lecture, Scene
from perceptron_gui.session.improvising import Improvising, Played
from perceptron_gui.session.notices import Notices
from perceptron_gui.session.origin import Origin
from perceptron_gui.session.undo import Swap

_UNDO_BYTES = 300_000_000
_FEWEST_UNDOS = 10


_Given = Mapping[str, object]
_Moment = tuple[Earlier, Effect | Cursor, Cursor, _Given]
"""A project, where its run is to be shown, where its scene starts, and what the user gave."""


class Document(QObject):
    """`project` is that of the scene on screen, whose entry in `lecture` is as it last arrived.

    A scene of a lecture keeps its edits and toggles, but moving through its run leaves its `start`
    alone. While a lecture is presented, what is done to its scenes is kept apart from them.
    `selection` holds rows of `project.split.shown`, so it can include a test file's points.
    """

    opened = Signal(Scene)
    """Another scene is on screen, of this file or a new one."""
    edited = Signal(object)
    """With the edit's `Effect` or, after undo and redo, the `Cursor` to go back to."""
    changed = Signal()
    """Follows both `opened` and `edited`, and a change of origin or of the list of scenes."""
    selection_changed = Signal()
    class_chosen = Signal()

    def __init__(self, parent: QObject, notices: Notices) -> None:
        super().__init__(parent)
        self.project = blank_project()
        self.lecture = self._kept = Lecture.of(self.project)
        self.origin = Origin()
        self.selection = NO_ROWS
        self.current_class = 0
        self.presenting = False
        self.scene_is_new = False
        """A scene that was just added is still being set up, so its start follows the cursor."""
        self.history = QUndoGroup(self)
        self.undo_stack = QUndoStack(self.history)
        self.history.setActiveStack(self.undo_stack)
        self.cursor: Callable[[], Cursor] = Cursor
        self.on_screen: Callable[[], Scene] = lambda: Scene(self.project)
        self.catch_up: Callable[[], None] = lambda: None
        """Waits for a move whose last step is not known yet, before the cursor is stored."""
        self._notices = notices
        self._last_note: tuple[object, str] = None, ""
        """The last edit's gesture and note. The note stays for as long as the gesture lasts."""
        self._start = Cursor()
        self._with_own_limit: Project | None = None
        """The scene's project, while the one on screen has a limit that was raised in rehearsal."""
        self._improvising: Improvising | None = None
        self._is_example = False
        self._given: dict[object, _Given] = {}
        """Maps each scene's identity to the settings that the user typed for that scene."""

    @property
    def given(self) -> _Given:
        """The settings typed for this scene, as a project cannot tell a typed default from none."""
        return _still_given(self._given.get(self.lecture.scene.identity, {}), self.project)

    @property
    def unsaved(self) -> bool:
        return bool(self.improvised) or self.is_unsaved_as_prepared

    @property
    def is_unsaved_as_prepared(self) -> bool:
        if self.undo_stack.isClean():
            return self._is_restaged()
        return not (self._is_example and self._is_still_the_example())

    @property
    def is_lesson(self) -> bool:
        """Whether this is a built-in one, with no work of the user's in it."""
        return self._is_example and self._kept.is_prepared and not self.unsaved

    @property
    def editable_selection(self) -> Indices:
        return self.selection[self.selection < len(self.project.data)]

    @property
    def only_playing(self) -> bool:
        """Whether a lecture is being presented, so that edits leave the prepared scenes alone."""
        return self._improvising is not None

    @property
    def improvised(self) -> list[int]:
        """The places of the scenes that have been edited during this presentation."""
        return self._improvising.changed(self.lecture) if self._improvising else []

    @property
    def has_room_for_improvised(self) -> bool:
        return len(self.lecture.scenes) + len(self.improvised) <= MAX_SCENES

    @property
    def start(self) -> Cursor:
        """Where the scene on screen will be when it next arrives."""
        return self.cursor() if self._follows_cursor else self._start

    @property
    def is_away_from_start(self) -> bool:
        return self.cursor() != self.start

    @property
    def _follows_cursor(self) -> bool:
        return not self.only_playing and (self.scene_is_new or not self.lecture.is_prepared)

    def current(self) -> Lecture:
        """The scenes as they are prepared, with the edits of the one on screen."""
        if self.only_playing:
            return self.lecture
        project = self._with_own_limit or self.project
        return self.lecture.with_scene(replace(self.on_screen().at(self.start), project=project))

    def to_be_saved(self) -> Lecture:
        self._fix_the_start()
        return self.current()

    def all_work(self) -> Lecture:
        """What is to outlast a crash: improvised scenes as well as the prepared ones."""
        return self._with_improvised(as_new_scenes=self.has_room_for_improvised)

    def open(self, lecture: Lecture, origin: Origin, unsaved: bool = False) -> None:
        # An undo may keep a copy of the points, so very large sets keep fewer.
        size = max(10_000, *(scene.project.data.points.nbytes for scene in lecture.scenes))
        self._stop_improvising()
        self.undo_stack.clear()
        self.undo_stack.setUndoLimit(max(_FEWEST_UNDOS, _UNDO_BYTES // size))
        self.origin, self._kept = origin, lecture
        self._is_example = not (unsaved or origin.path or origin.source)
        self._given = {
            scene.identity: {"rate": scene.project.settings.rate}
            for scene in lecture.scenes
            if not self._is_example and has_own_rate(scene.project)
        }
        if unsaved:
            self.undo_stack.resetClean()
        self._show(lecture)

    def mark_saved(self, path: Path, digest: str, lecture: Lecture) -> None:
        """What was edited while `lecture` was being written is still unsaved."""
        self.origin = self.origin.saved_at(path, digest)
        self._kept, self._is_example = lecture, False
        if _is_same_work(lecture, self.current()):
            self.undo_stack.setClean()
        else:
            self.undo_stack.resetClean()
        self.changed.emit()

    def go_to(self, index: int) -> None:
        self._show(self._as_it_is_left().at(index))

    def rearrange(self, title: str, change: Callable[[Lecture], Lecture]) -> bool:
        """Make an undoable change to the list of scenes, or say why not."""
        self.catch_up()
        with self._notices.reporting():
            self.undo_stack.push(Swap(title, self._swap_lecture, change(self.current())))
            return True
        return False

    def add_scene(self, scene: Scene | None = None) -> bool:
        """After the current one; by default, a copy of what is on screen.

        During a presentation, such a copy takes over what was improvised in the current one.
        """
        self.catch_up()
        added = replace(scene or self.on_screen(), caption="")
        given = {} if scene else self.given
        if not self.rearrange("Add Scene", lambda lecture: lecture.with_next(added)):
            return False
        if self._improvising:
            self._improvising.forget(added.identity)
        self._given[self.lecture.scene.identity] = given
        self.scene_is_new = not self.only_playing
        self.changed.emit()
        return True

    def start_here(self) -> None:
        self._fix_the_start()
        if self.is_away_from_start:
            self._is_example, self._with_own_limit, here = False, None, self.on_screen()
            self.rearrange("Start Scene Here", lambda lecture: lecture.with_scene(here))

    def note_the_end(self, step: int) -> None:
        """The run on screen ends at `step`, so its scene cannot start later."""
        if self._start.step > step and self._start.carried == self.cursor().carried:
            self._start = replace(self._start, step=step)

    def reset_scene(self) -> None:
        """Show the scene as it was prepared. Undo brings back edits that were improvised."""
        prepared = Played.not_yet(self.lecture.scene)
        if self._improvising is None:
            self.go_to(self.lecture.current)
        elif (stack := self._improvising.stack(prepared.scene)).isClean():
            self._swap_played(prepared)
        else:
            stack.push(Swap("Reset Scene", self._swap_played, prepared))
            stack.setClean()

    def keep_improvised(self, as_new_scenes: bool) -> None:
        """Make the presentation's edits part of the lecture, as one change that can be undone."""
        assert self._improvising is not None
        self.catch_up()
        edited = {self.lecture.scenes[place].identity for place in self.improvised}
        swap = partial(self._swap_lecture, replaced=() if as_new_scenes else edited)
        self._is_example = False
        self.undo_stack.push(Swap("Keep Changes", swap, self._with_improvised(as_new_scenes)))
        self._improvising.forget(*edited)
        self._arrive(self.lecture, keep_place=True)

    def present(self, on: bool) -> None:
        """A lecture's scene goes back to its start. What was improvised and not kept is dropped."""
        lecture = self._as_it_is_left()
        self._stop_improvising()
        self.presenting = on
        self._arrive(lecture)

    def edit(
        self,
        title: str,
        change: Change,
        gesture: object = None,
        given: Collection[str] | None = None,
    ) -> bool:
        """Make an undoable change, or say why not. Changes with one `gesture` undo as one.

        `given` names all the settings that count as typed afterwards, if the edit changes that.
        """
        with self._notices.reporting():
            edit, swap = change(self.project), partial(self._swap, self.lecture.scene.identity)
            typed = {name: getattr(edit.project.settings, name) for name in given or ()}
            moment: _Moment = (
                Earlier(edit.project, untouched=edit.untouched),
                edit.effect,
                self.start,
                self.given if given is None else typed,
            )
            self.history.activeStack().push(Swap(title, swap, moment, gesture, self._join))
            earlier_gesture, earlier_note = self._last_note
            goes_on = gesture is not None and gesture == earlier_gesture
            self._last_note = gesture, (note := edit.note or (earlier_note if goes_on else ""))
            if note:
                self._notices.say(note, is_about_an_edit=True)
            return True
        return False

    def watch_longer(self, **limits: object) -> None:
        """Raise a limit of the run. That is no work to undo or to save, and it leaves redo."""
        # Watching a perceptron for longer says nothing about a rule that is chosen afterwards.
        automatic = self.project.automatic - (limits.keys() & set(self.project.choices))
        edit = edits.with_settings(self.project, limits, automatic)
        own = None if self._follows_cursor else self._with_own_limit or self.project
        moment = Earlier(edit.project), edit.effect, self.start, self.given
        self._swap(self.lecture.scene.identity, moment)
        self._with_own_limit = own

    def change_settings(self, **changes: Any) -> None:
        current = self.project.settings
        differs = any(getattr(current, name) != value for name, value in changes.items())
        # The rate is typed, while another setting may only have been switched back to its default.
        given = (self.given.keys() - changes.keys()) | (changes.keys() & {"rate"})
        if differs or given - self.given.keys() or not self.project.automatic.isdisjoint(changes):
            self.edit("Change Settings", partial(edits.change_settings, **changes), given=given)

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

    def _as_it_is_left(self) -> Lecture:
        """A built-in lesson stays true to its captions, until the user makes it their own."""
        if self.only_playing or self.scene_is_new:
            self.catch_up()
        self._remember_the_screen()
        if self.only_playing or not self.is_lesson:
            return self.current()
        self.undo_stack.clear()
        return self._kept.at(self.lecture.current)

    def _fix_the_start(self) -> None:
        self.catch_up()
        self._start, self.scene_is_new = self.start, False
        self.changed.emit()

    def _remember_the_screen(self) -> None:
        if self._improvising:
            self._improvising.remember(Played(self.on_screen(), self.start))

    def _with_improvised(self, as_new_scenes: bool) -> Lecture:
        self._remember_the_screen()
        lecture = self.current()
        return self._improvising.merged(lecture, as_new_scenes) if self._improvising else lecture

    def _stop_improvising(self) -> None:
        if self._improvising:
            self._improvising.close()
        self._improvising = None

    def _is_restaged(self) -> bool:
        """In a lecture, the view and the toggles are part of the work."""
        if not (self.origin.path and self.lecture.is_prepared):
            return False
        return not all(map(Scene.looks_like, self._kept.scenes, self.current().scenes))

    def _is_still_the_example(self) -> bool:
        """Trying out settings on points that the program made leaves nothing to lose."""
        before, now = self._kept.scenes, self.current().scenes
        return len(before) == len(now) and all(map(_has_only_other_settings, before, now))

    def _show(self, lecture: Lecture) -> None:
        scene, self._with_own_limit = self._take(lecture), None
        self.project, self.selection, self.current_class = scene.project, NO_ROWS, 0
        self.opened.emit(scene)
        lecture.free_other_scenes()
        self.changed.emit()

    def _arrive(self, lecture: Lecture, keep_place: bool = False) -> None:
        """Show it, without disturbing a run that is on screen already."""
        seen, due = self.on_screen(), self._due(lecture).scene
        in_place = due.cursor == seen.cursor or (keep_place and due.identity is seen.identity)
        is_same_run = due.project in (seen.project, self._with_own_limit)
        if in_place and is_same_run and due.looks_like(seen):
            if due.project is seen.project or not lecture.is_prepared:
                self._with_own_limit = None
            self._take(lecture)
            self.changed.emit()
        else:
            self._show(lecture)

    def _due(self, lecture: Lecture) -> Played:
        scene = lecture.scene
        return self._improvising.played(scene) if self._improvising else Played.not_yet(scene)

    def _take(self, lecture: Lecture) -> Scene:
        """Make `lecture` the open one, and return the scene that belongs on screen."""
        if self.presenting and lecture.is_prepared and not self._improvising:
            self._improvising = Improvising(self.history, self.undo_stack.undoLimit())
        due, apart = self._due(lecture), self._improvising
        self.lecture, self._start, self.scene_is_new = lecture, due.start, False
        self.history.setActiveStack(apart.stack(lecture.scene) if apart else self.undo_stack)
        return due.scene

    def _swap_lecture(self, lecture: Lecture, replaced: Container[object] = ()) -> Lecture:
        self._remember_the_screen()
        before = self.current()
        self._arrive(lecture.with_edits_of(before, but_for=replaced), keep_place=True)
        return before

    def _swap_played(self, played: Played) -> Played:
        assert self._improvising is not None
        before = Played(self.on_screen(), self.start)
        self._improvising.remember(played)
        self._show(self.lecture)
        return before

    def _swap(self, identity: object, moment: _Moment) -> _Moment:
        if identity is not self.lecture.scene.identity:
            identities = [scene.identity for scene in self.lecture.scenes]
            self._show(self.current().at(identities.index(identity)))
        before, cursor, start, given = self.project, self.cursor(), self.start, self.given
        other, run, self._start, self._given[identity] = moment
        self._with_own_limit = None
        self.project = project = other.restored(before)
        if len(project.data) != len(before.data) or project.test_file is not before.test_file:
            self.selection = NO_ROWS
        slots = [style.slot for style in project.styles]
        slot = before.styles[self.current_class].slot
        self.current_class = slots.index(slot) if slot in slots else 0
        self.edited.emit(run)
        if isinstance(run, Effect) and run is not Effect.KEEP_PLACE:
            self._start = self.cursor()  # The old start was a step of another run.
        self.changed.emit()
        return other.swapped(before, project), cursor, start, given

    def _join(self, first: _Moment, second: _Moment) -> _Moment:
        return first[0].skipping(second[0], self.project), *first[1:]


def _still_given(given: _Given, project: Project) -> _Given:
    return {
        name: value
        for name, value in given.items()
        if getattr(project.settings, name) == value and name not in project.automatic
    }


def _is_same_work(saved: Lecture, now: Lecture) -> bool:
    def is_same(old: Scene, new: Scene) -> bool:
        # The end of a run may have got its number meanwhile.
        starts_alike = old.cursor in (new.cursor, Cursor(THE_END, new.carried))
        is_unedited = (old.project, old.caption) == (new.project, new.caption)
        return is_unedited and (starts_alike or not now.is_prepared)

    return len(saved.scenes) == len(now.scenes) and all(map(is_same, saved.scenes, now.scenes))


def _has_only_other_settings(before: Scene, now: Scene) -> bool:
    example, project = before.project, now.project
    return (
        project.data.is_copy_of(example.data)
        and (project.styles, now.caption) == (example.styles, before.caption)
        and project.test_file is None
        and (project.settings.init == example.settings.init or not project.settings.has_given_start)
    )
