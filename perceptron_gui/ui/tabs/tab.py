"""What the tabs have in common."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtCore import SignalInstance
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame

from perceptron_gui.base.errors import Progress
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.job import Latest
from perceptron_gui.session.session import Session
from perceptron_gui.ui.widgets.look import Look

Result = TypeVar("Result")


class Tab(QFrame):
    """A tab or panel that follows the frame, or `changed`, and costs nothing while out of sight."""

    def __init__(self, session: Session, look: Look, changed: SignalInstance | None = None) -> None:
        super().__init__()
        self.session, self.look = session, look
        (changed or session.playback.frame_changed).connect(self.refresh_if_shown)
        look.changed.connect(self.refresh_if_shown)

    @property
    def frame(self) -> Frame:
        return self.session.playback.frame

    def refresh(self) -> None:
        raise NotImplementedError

    def refresh_if_shown(self) -> None:
        if self.isVisible():
            self.refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self.refresh()


class BackgroundTab(Tab, Generic[Result]):
    """A tab whose contents are worked out from the frame in the background."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look)
        self.job = Latest[Result](self)
        self.job.finished.connect(self._deliver)
        self._worked_on = self.frame

    def show_result(self, result: Result) -> None:
        raise NotImplementedError

    def show_problem(self, problem: str) -> None:
        """Say why the work was refused. By default the tab says nothing."""

    def compute(self, work: Callable[[Progress], Result]) -> None:
        """Work on the current frame, unless an earlier frame of its run is being worked on.

        Cancelling at each new frame would never finish while the run plays.
        """
        if not (self.job.busy and self.job.subject is self.frame.run):
            self._worked_on = self.frame
            self.job.compute(self.frame.run, work)

    def _deliver(self) -> None:
        if (result := self.job.result_for(self.frame.run)) is not None:
            self.show_result(result)
        elif self.job.subject is self.frame.run:
            self.show_problem(self.job.problem)
        if self._worked_on is not self.frame:
            self.refresh_if_shown()
