"""An undo command that swaps the state on screen with the one that it holds."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtGui import QUndoCommand

State = TypeVar("State")


class Swap(QUndoCommand):
    """A command that holds the state on the other side of an edit, so undo and redo are alike.

    `swap` puts a state on screen, and returns the one that it replaced. Commands with the same
    `gesture` merge, and `join` makes one state from the earlier command's and the later one's.
    """

    def __init__(
        self,
        title: str,
        swap: Callable[[State], State],
        other: State,
        gesture: object = None,
        join: Callable[[State, State], State] = lambda earlier, _: earlier,
    ) -> None:
        super().__init__(title)
        self._swap: Callable[[Any], Any] = swap
        self._join: Callable[[Any, Any], Any] = join
        self._other, self._gesture = other, gesture

    def redo(self) -> None:
        self._other = self._swap(self._other)

    def undo(self) -> None:
        self.redo()

    def id(self) -> int:
        return -1 if self._gesture is None else 1

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not (isinstance(other, Swap) and other._gesture is self._gesture):
            return False
        self._other = self._join(self._other, other._other)
        return True
