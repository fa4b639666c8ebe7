"""Messages to the user, which the banner above the plane shows."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from PySide6.QtCore import QObject, Signal

from perceptron_gui.base.errors import InputError


@dataclass(frozen=True, slots=True)
class Notice:
    """A message in plain text. Each of its `offers` is a button's title and what it does."""

    text: str
    is_problem: bool = False
    offers: tuple[tuple[str, Callable[[], object]], ...] = ()
    outlasts_edits: bool = False
    """Whether the problem stays on show. Any other goes at the next edit that works."""
    is_about_an_edit: bool = False
    """Whether the note goes at the next edit or undo, after which it may no longer be true."""


class Notices(QObject):
    posted = Signal(Notice)

    standing = Notice("")
    """A question that goes with every note until it is answered."""

    latest = Notice("")

    def post(self, notice: Notice) -> None:
        self.latest = notice
        self.posted.emit(notice)

    def say(self, text: str, is_about_an_edit: bool = False) -> None:
        text = f"{text} {self.standing.text}".strip()
        self.post(replace(self.standing, text=text, is_about_an_edit=is_about_an_edit))

    def for_later(self, interrupts: bool = True) -> Callable[[str], None]:
        """Return a `say` for the end of background work, which heeds what was said meanwhile.

        It never hides a save that failed meanwhile. Unless it `interrupts`, it hides nothing.
        """
        before = self.latest

        def say(text: str) -> None:
            if self.latest is before or (interrupts and not self.latest.outlasts_edits):
                self.say(text)
            elif interrupts:
                self.post(replace(self.latest, text=f"{self.latest.text} {text}"))

        return say

    def report(self, error: InputError) -> None:
        self.complain(str(error))

    def insist(self, error: InputError) -> None:
        self.post(Notice(str(error), is_problem=True, outlasts_edits=True))

    def complain(self, text: str, *offers: tuple[str, Callable[[], object]]) -> None:
        self.post(Notice(text, is_problem=True, offers=offers))

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Turn an `InputError` in the block into a notice."""
        try:
            yield
        except InputError as error:
            self.report(error)
