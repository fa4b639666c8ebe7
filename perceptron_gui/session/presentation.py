"""The edits that are improvised while presenting, which are kept apart from the prepared scenes."""

from dataclasses import dataclass
from typing import Self

from PySide6.QtGui import QUndoGroup, QUndoStack

from perceptron_gui.document.scene import Cursor, Lecture, Scene


@dataclass(frozen=True, slots=True)
class LastSeen:
    """A scene as it was last on screen, and where its edits would have it start."""

    scene: Scene
    start: Cursor

    @classmethod
    def as_prepared(cls, scene: Scene) -> Self:
        return cls(scene, scene.cursor)


class Presentation:
    """What has been done to each scene during one presentation.

    Each scene has an undo stack of its own, which is clean until the scene is edited. Its step and
    toggles are remembered too, but the user is not asked whether to keep those.
    """

    def __init__(self, history: QUndoGroup, undo_limit: int) -> None:
        self._history, self._undo_limit = history, undo_limit
        self._last_seen: dict[object, LastSeen] = {}
        self._stacks: dict[object, QUndoStack] = {}

    def last_seen(self, scene: Scene) -> LastSeen:
        return self._last_seen.get(scene.identity) or LastSeen.as_prepared(scene)

    def remember(self, seen: LastSeen) -> None:
        self._last_seen[seen.scene.identity] = seen

    def stack(self, scene: Scene) -> QUndoStack:
        if scene.identity not in self._stacks:
            self._stacks[scene.identity] = QUndoStack(self._history, undoLimit=self._undo_limit)
        return self._stacks[scene.identity]

    def edited(self, lecture: Lecture) -> list[int]:
        """List the indices of the scenes that have been edited."""
        stacks = (self._stacks.get(scene.identity) for scene in lecture.scenes)
        return [index for index, stack in enumerate(stacks) if stack and not stack.isClean()]

    def merged(self, lecture: Lecture, as_new_scenes: bool) -> Lecture:
        """Put each edited scene into `lecture`: after the prepared one, or else in its place."""
        current = lecture.current
        for index in reversed(self.edited(lecture)):
            lecture = lecture.at(index)
            seen = self.last_seen(lecture.scene)
            if as_new_scenes:
                lecture = lecture.with_next(seen.scene.with_script_of(None))
                current += index <= current
            else:
                edited = seen.scene.at(seen.start).with_script_of(lecture.scene)
                lecture = lecture.with_scene(edited)
        return lecture.at(current)

    def forget(self, *identities: object) -> None:
        for identity in identities:
            self._last_seen.pop(identity, None)
            if (stack := self._stacks.pop(identity, None)) is not None:
                self._history.removeStack(stack)
                stack.deleteLater()

    def close(self) -> None:
        self.forget(*self._stacks)
