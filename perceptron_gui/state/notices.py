"""Feedback as a sentence in place."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from perceptron_gui.base.errors import InputError


@dataclass(frozen=True, slots=True)
class Notice:
    """`text` is plain text. Each offer is a button's title and what it does."""

    text: str
    is_problem: bool = False
    offers: tuple[tuple[str, Callable[[], object]], ...] = ()


class Notices(QObject):
    posted = Signal(Notice)

    standing = Notice("")
    """A question that goes with every note until it is answered."""

    def say(self, text: str) -> None:
        self.posted.emit(replace(self.standing, text=f"{text} {self.standing.text}".strip()))

    def offer(self, text: str, *offers: tuple[str, Callable[[], object]]) -> None:
        self.posted.emit(Notice(text, offers=offers))

    def report(self, error: InputError) -> None:
        self.complain(str(error))

    def complain(self, text: str, *offers: tuple[str, Callable[[], object]]) -> None:
        self.posted.emit(Notice(text, is_problem=True, offers=offers))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn an `InputError` in the block into a notice."""
        try:
            yield
        except InputError as error:
            self.report(error)
