"""What is done to a lecture's scenes while it is presented, kept apart from the prepared ones."""

from dataclasses import dataclass, replace
from typing import Self

from PySide6.QtGui import QUndoGroup, QUndoStack

from perceptron_gui.document.scene import Cursor, Lecture, Scene


@dataclass(frozen=True, slots=True)
class Played:
    """A scene as it was last on screen, and where its edits would have it start."""

    scene: Scene
    start: Cursor

    @classmethod
    def not_yet(cls, scene: Scene) -> Self:
        return cls(scene, scene.cursor)


class Improvising:
    """Lasts for one presentation. Each scene has an undo stack, which is clean until it is edited.

    Steps and toggles are remembered too, but are no change to ask about.
    """

    def __init__(self, history: QUndoGroup, undo_limit: int) -> None:
        self._history, self._undo_limit = history, undo_limit
        self._played: dict[object, Played] = {}
        self._stacks: dict[object, QUndoStack] = {}

    def played(self, scene: Scene) -> Played:
        return self._played.get(scene.identity) or Played.not_yet(scene)

    def remember(self, played: Played) -> None:
        self._played[played.scene.identity] = played

    def stack(self, scene: Scene) -> QUndoStack:
        if scene.identity not in self._stacks:
            self._stacks[scene.identity] = QUndoStack(self._history, undoLimit=self._undo_limit)
        return self._stacks[scene.identity]

    def changed(self, lecture: Lecture) -> list[int]:
        """List the places of the scenes that have been edited."""
        stacks = (self._stacks.get(scene.identity) for scene in lecture.scenes)
        return [place for place, stack in enumerate(stacks) if stack and not stack.isClean()]

    def merged(self, lecture: Lecture, as_new_scenes: bool) -> Lecture:
        """Put each edited scene into `lecture`: after the prepared one, or else in its place."""
        current = lecture.current
        for place in reversed(self.changed(lecture)):
            lecture = lecture.at(place)
            played = self.played(lecture.scene)
            if as_new_scenes:
                lecture = lecture.with_next(replace(played.scene, caption=""))
                current += place <= current
            else:
                edited = replace(played.scene.at(played.start), caption=lecture.scene.caption)
                lecture = lecture.with_scene(edited)
        return lecture.at(current)

    def forget(self, *identities: object) -> None:
        for identity in identities:
            self._played.pop(identity, None)
            if (stack := self._stacks.pop(identity, None)) is not None:
                self._history.removeStack(stack)
                stack.deleteLater()

    def close(self) -> None:
        self.forget(*self._stacks)
