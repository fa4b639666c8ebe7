"""Undo as a swap of two moments."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtGui import QUndoCommand

Moment = TypeVar("Moment")


class Swap(QUndoCommand):
    """Holds the moment on the other side of an edit, so undo and redo are the same.

    `swap` goes to a moment, and returns the one that it left. Swaps with one `gesture` merge,
    and `join` gives the moment to keep from the earlier one's and the later one's.
    """

    def __init__(
        self,
        title: str,
        swap: Callable[[Moment], Moment],
        other: Moment,
        gesture: object = None,
        join: Callable[[Moment, Moment], Moment] = lambda earlier, _: earlier,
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
