"""The open lecture: its list of scenes, which one is on screen, and where that one starts."""

from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoGroup, QUndoStack

from perceptron_gui.base.limits import MAX_SCENES
from perceptron_gui.document.project import Project
from perceptron_gui.document.scene import THE_END, Action, Cursor, Lecture, Scene
from perceptron_gui.session.notices import Notices
from perceptron_gui.session.presentation import LastSeen, Presentation
from perceptron_gui.session.undo import Swap

_UNDO_BYTES = 300_000_000
_FEWEST_UNDOS = 10


@dataclass(frozen=True, slots=True)
class Baseline:
    """The lecture as it was last opened or saved."""

    lecture: Lecture
    is_example: bool = False
    """Whether its points came from the program, and not from a file of the user's."""
    has_file: bool = False

    def lacks_work_of(self, now: Lecture, is_edited: bool) -> bool:
        """Tell whether `now` needs saving. `is_edited` says whether its undo stack has moved."""
        before = self.lecture.scenes
        if not is_edited:
            # In a saved lecture, the view and the toggles are part of the work.
            is_alike = all(map(Scene.looks_like, before, now.scenes))
            return self.has_file and now.is_prepared and not is_alike
        # Trying out settings on an example leaves nothing to lose.
        if not self.is_example or len(before) != len(now.scenes):
            return True
        return not all(map(_differs_only_in_settings, before, now.scenes))

    def has_every_edit_of(self, now: Lecture) -> bool:
        """Tell whether nothing has been edited since this lecture was handed over to be saved."""

        def is_same(old: Scene, new: Scene) -> bool:
            # The end of a run may have got its step number meanwhile.
            starts_alike = old.cursor in (new.cursor, Cursor(THE_END, new.carried))
            is_unedited = (old.project, old.script) == (new.project, new.script)
            return is_unedited and (starts_alike or not now.is_prepared)

        saved = self.lecture.scenes
        return len(saved) == len(now.scenes) and all(map(is_same, saved, now.scenes))


def _differs_only_in_settings(before: Scene, now: Scene) -> bool:
    example, project = before.project, now.project
    return (
        project.data.is_copy_of(example.data)
        and (project.styles, now.script) == (example.styles, before.script)
        and project.test_file is None
        and (project.settings.init == example.settings.init or not project.settings.has_given_start)
    )


class Scenes(QObject):
    """The scenes of the open file, and the undo stacks that their edits go on.

    `lecture` has the scene on screen as it was when it was shown, and `current` adds what has been
    done to it since. A scene of a lecture keeps its edits and toggles, but moving through its run
    leaves its `start` alone. Edits that are improvised during a presentation are kept apart.
    """

    shown = Signal(Scene)
    changed = Signal()

    def __init__(self, parent: QObject, lecture: Lecture, notices: Notices) -> None:
        super().__init__(parent)
        self.lecture = lecture
        self.presenting = False
        self.scene_is_new = False
        """Whether the scene was just added. Its start follows the cursor while it is set up."""
        self.history = QUndoGroup(self)
        self.undo_stack = QUndoStack(self.history)
        self.history.setActiveStack(self.undo_stack)
        # The session and its playback replace these three, since they know what is on screen.
        self.cursor: Callable[[], Cursor] = Cursor
        self.on_screen: Callable[[], Scene] = lambda: self.lecture.scene
        self.await_cursor: Callable[[], None] = lambda: None
        self._notices = notices
        self._baseline = Baseline(lecture)
        self._start = Cursor()
        self._prepared_project: Project | None = None
        """The scene's own project, while the one on screen has had its epoch limit raised."""
        self._presentation: Presentation | None = None

    @property
    def has_unsaved_preparation(self) -> bool:
        """Whether there is work to save, apart from any that was improvised."""
        return self._baseline.lacks_work_of(self.current(), not self.undo_stack.isClean())

    @property
    def unsaved(self) -> bool:
        return bool(self.improvised) or self.has_unsaved_preparation

    @property
    def is_lesson(self) -> bool:
        """Whether this is a built-in lesson, with no work of the user's in it."""
        return self._baseline.is_example and self._baseline.lecture.is_prepared and not self.unsaved

    @property
    def keeps_edits_apart(self) -> bool:
        """Whether a lecture is being presented, so that edits leave the prepared scenes alone."""
        return self._presentation is not None

    @property
    def improvised(self) -> list[int]:
        """The indices of the scenes that have been edited during this presentation."""
        return self._presentation.edited(self.lecture) if self._presentation else []

    @property
    def has_room_for_improvised(self) -> bool:
        return len(self.lecture.scenes) + len(self.improvised) <= MAX_SCENES

    @property
    def start(self) -> Cursor:
        """Where the scene on screen will be when it is next shown."""
        return self.cursor() if self._start_follows_cursor else self._start

    @property
    def is_away_from_start(self) -> bool:
        return self.cursor() != self.start

    @property
    def _start_follows_cursor(self) -> bool:
        return not self.keeps_edits_apart and (self.scene_is_new or not self.lecture.is_prepared)

    def current(self) -> Lecture:
        """Return the scenes as they are prepared, with the edits of the one on screen."""
        if self.keeps_edits_apart:
            return self.lecture
        scene = self.on_screen().at(self.start)
        project = self._prepared_project or scene.project
        return self.lecture.with_scene(replace(scene, project=project))

    def to_be_saved(self) -> Lecture:
        self._fix_the_start()
        return self.current()

    def all_work(self) -> Lecture:
        """Return what should outlast a crash: the prepared scenes and the improvised ones."""
        return self._with_improvised(as_new_scenes=self.has_room_for_improvised)

    def open(self, baseline: Baseline, unsaved: bool) -> None:
        # An undo may keep a copy of the points, so very large sets keep fewer.
        sizes = (scene.project.data.points.nbytes for scene in baseline.lecture.scenes)
        self._end_presentation()
        self.undo_stack.clear()
        self.undo_stack.setUndoLimit(max(_FEWEST_UNDOS, _UNDO_BYTES // max(10_000, *sizes)))
        self._baseline = baseline
        if unsaved:
            self.undo_stack.resetClean()
        self._show(baseline.lecture)

    def mark_saved(self, lecture: Lecture) -> None:
        """Record that `lecture` was written. Edits made during the writing stay unsaved."""
        self._baseline = Baseline(lecture, has_file=True)
        if self._baseline.has_every_edit_of(self.current()):
            self.undo_stack.setClean()
        else:
            self.undo_stack.resetClean()
        self.changed.emit()

    def go_to(self, index: int) -> None:
        self._show(self._as_it_is_left().at(index))

    def return_to(self, identity: object) -> None:
        """Show the scene whose edit is about to be undone or redone, if another is on screen."""
        if identity is not self.lecture.scene.identity:
            identities = [scene.identity for scene in self.lecture.scenes]
            self._show(self.current().at(identities.index(identity)))

    def rearrange(self, title: str, change: Callable[[Lecture], Lecture]) -> bool:
        """Make an undoable change to the list of scenes, or say why not."""
        self.await_cursor()
        with self._notices.reporting():
            self.undo_stack.push(Swap(title, self._swap_lecture, change(self.current())))
            return True
        return False

    def add(self, scene: Scene | None = None) -> bool:
        """Add a scene after the current one. By default it is a copy of what is on screen.

        During a presentation, such a copy takes over what was improvised in the current scene.
        """
        self.await_cursor()
        added = (scene or self.on_screen()).with_script_of(None)
        if not self.rearrange("Add Scene", lambda lecture: lecture.with_next(added)):
            return False
        if self._presentation:
            self._presentation.forget(added.identity)
        self.scene_is_new = not self.keeps_edits_apart
        self.changed.emit()
        return True

    def start_here(self) -> None:
        """Make the scene start at the step on screen, as a change that can be undone."""
        self._fix_the_start()
        if self.is_away_from_start:
            self._baseline = replace(self._baseline, is_example=False)
            self._prepared_project, here = None, self.on_screen()
            self.rearrange("Start Scene Here", lambda lecture: lecture.with_scene(here))

    def record(self, action: Action | None) -> None:
        """Give the scene this action, as a change that can be undone."""
        if action != self.lecture.scene.action:
            self.rearrange(
                "Record Action", lambda own: own.with_scene(replace(own.scene, action=action))
            )

    def note_an_edit(self, start: Cursor) -> None:
        """Take the edited project on screen as the scene's own, with this start."""
        self._start, self._prepared_project = start, None

    def note_the_end(self, step: int) -> None:
        """Record that the run on screen ends at `step`, so that its scene cannot start later."""
        if self._start.step > step and self._start.carried == self.cursor().carried:
            self._start = replace(self._start, step=step)

    @contextmanager
    def keeping_the_prepared_project(self) -> Iterator[None]:
        """Let the block change the project on screen without changing a prepared scene."""
        prepared = self._prepared_project or self.on_screen().project
        yield
        self._prepared_project = None if self._start_follows_cursor else prepared

    def reset(self) -> None:
        """Show the scene as it was prepared. Undo brings back edits that were improvised."""
        prepared = LastSeen.as_prepared(self.lecture.scene)
        if self._presentation is None:
            self.go_to(self.lecture.current)
        elif (stack := self._presentation.stack(prepared.scene)).isClean():
            self._swap_last_seen(prepared)
        else:
            stack.push(Swap("Reset Scene", self._swap_last_seen, prepared))
            stack.setClean()

    def keep_improvised(self, as_new_scenes: bool) -> None:
        """Make the presentation's edits part of the lecture, as one change that can be undone."""
        assert self._presentation is not None
        self.await_cursor()
        edited = {self.lecture.scenes[index].identity for index in self.improvised}
        swap = partial(self._swap_lecture, replaced=() if as_new_scenes else edited)
        self._baseline = replace(self._baseline, is_example=False)
        self.undo_stack.push(Swap("Keep Changes", swap, self._with_improvised(as_new_scenes)))
        self._presentation.forget(*edited)
        self._show_if_different(self.lecture, keep_place=True)

    def present(self, on: bool) -> None:
        """Begin or end presenting, from the scene's start. Improvised edits are dropped."""
        lecture = self._as_it_is_left()
        self._end_presentation()
        self.presenting = on
        self._show_if_different(lecture)

    def _as_it_is_left(self) -> Lecture:
        """Return the lecture to go on with. A built-in lesson drops settings that were tried."""
        if self.keeps_edits_apart or self.scene_is_new:
            self.await_cursor()
        self._remember_the_screen()
        if self.keeps_edits_apart or not self.is_lesson:
            return self.current()
        self.undo_stack.clear()
        return self._baseline.lecture.at(self.lecture.current)

    def _fix_the_start(self) -> None:
        self.await_cursor()
        self._start, self.scene_is_new = self.start, False
        self.changed.emit()

    def _remember_the_screen(self) -> None:
        if self._presentation:
            self._presentation.remember(LastSeen(self.on_screen(), self.start))

    def _with_improvised(self, as_new_scenes: bool) -> Lecture:
        self._remember_the_screen()
        lecture = self.current()
        return self._presentation.merged(lecture, as_new_scenes) if self._presentation else lecture

    def _end_presentation(self) -> None:
        if self._presentation:
            self._presentation.close()
        self._presentation = None

    def _show(self, lecture: Lecture) -> None:
        scene, self._prepared_project = self._make_current(lecture), None
        self.shown.emit(scene)
        lecture.free_other_scenes()
        self.changed.emit()

    def _show_if_different(self, lecture: Lecture, keep_place: bool = False) -> None:
        """Go on with `lecture`, without disturbing a run that is on screen already."""
        seen, due = self.on_screen(), self._last_seen(lecture.scene).scene
        in_place = due.cursor == seen.cursor or (keep_place and due.identity is seen.identity)
        is_same_run = due.project in (seen.project, self._prepared_project)
        if in_place and is_same_run and due.looks_like(seen):
            if due.project is seen.project or not lecture.is_prepared:
                self._prepared_project = None
            self._make_current(lecture)
            self.changed.emit()
        else:
            self._show(lecture)

    def _last_seen(self, scene: Scene) -> LastSeen:
        presentation = self._presentation
        return presentation.last_seen(scene) if presentation else LastSeen.as_prepared(scene)

    def _make_current(self, lecture: Lecture) -> Scene:
        """Make `lecture` the open one, and return the scene that belongs on screen."""
        if self.presenting and lecture.is_prepared and not self._presentation:
            self._presentation = Presentation(self.history, self.undo_stack.undoLimit())
        due, apart = self._last_seen(lecture.scene), self._presentation
        self.lecture, self._start, self.scene_is_new = lecture, due.start, False
        self.history.setActiveStack(apart.stack(lecture.scene) if apart else self.undo_stack)
        return due.scene

    def _swap_lecture(self, lecture: Lecture, replaced: Container[object] = ()) -> Lecture:
        self._remember_the_screen()
        before = self.current()
        self._show_if_different(lecture.with_edits_of(before, but_for=replaced), keep_place=True)
        return before

    def _swap_last_seen(self, seen: LastSeen) -> LastSeen:
        assert self._presentation is not None
        before = LastSeen(self.on_screen(), self.start)
        self._presentation.remember(seen)
        self._show(self.lecture)
        return before
