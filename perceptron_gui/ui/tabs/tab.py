"""What the tabs have in common."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.runs.run import Run
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.job import Job
from perceptron_gui.session.session import Session
from perceptron_gui.ui.widgets.look import Look

Result = TypeVar("Result")


class Tab(QWidget):
    """Follows the frame while it is on show, and costs nothing otherwise."""

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self.session, self.look = session, look
        self.job = Job(self)
        self._busy_with: Run | None = None
        session.playback.frame_changed.connect(self.refresh_if_shown)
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

    def catch_up(
        self,
        work: Callable[[Progress], Result],
        done: Callable[[Result], None],
        failed: Callable[[InputError], None],
    ) -> None:
        """Work on the current frame in the background, then refresh if it has moved on meanwhile.

        Cancelling at each new frame would never finish while the run plays.
        """
        frame = self.frame

        def after(deliver: Callable[[], None]) -> None:
            if frame.run is self.frame.run:
                deliver()
            if frame is not self.frame:
                self.refresh_if_shown()

        if not self.job.busy or self._busy_with is not frame.run:
            self._busy_with = frame.run
            self.job.start(
                work,
                lambda result: after(lambda: done(result)),
                lambda error: after(lambda: failed(error)),
            )
