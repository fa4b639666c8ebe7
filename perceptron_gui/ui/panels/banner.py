"""The line of feedback above the plane."""

import math
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QFrame, QPushButton

from perceptron_gui.explain.advice.shortcomings import shortcoming
from perceptron_gui.session.job import Job
from perceptron_gui.session.notices import Notice
from perceptron_gui.session.session import Session
from perceptron_gui.text.names import shortened
from perceptron_gui.ui.widgets.controls import JobBar, button, tip
from perceptron_gui.ui.widgets.layouts import label, row

_MOST_CHARACTERS = 420
_PRESSES = QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick


class Banner(QFrame):
    """The latest notice. Outside a lecture it keeps its room, so that the plane never moves."""

    def __init__(self, session: Session, *jobs: Job) -> None:
        super().__init__()
        self.notice = self._last_note = Notice("")
        self.offers: list[QPushButton] = []
        self.bars = [JobBar(job) for job in jobs]
        self._jobs = jobs
        self._last_press = -math.inf
        for bar in self.bars:
            bar.cancel.installEventFilter(self)
        self._text = label(wrap=True, name="Message")
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._row = row(self._text, *self.bars, growing=self._text)
        self._row.setContentsMargins(10, 3, 6, 3)
        self.setLayout(self._row)
        self.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 10)
        session.notices.posted.connect(self._show)
        self._document, self._notices = session.document, session.notices
        session.document.edited.connect(self._drop_stale_notice)
        session.document.opened.connect(self._clear)
        session.document.changed.connect(self._make_room)
        self._playback, self._analysis = session.playback, session.analysis
        self._failure: Notice | None = None
        session.analysis.changed.connect(self._watch_the_run)
        session.playback.frame_changed.connect(self._watch_the_run)
        for job in jobs:
            job.changed.connect(self._make_room)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Give a button only the first click of a burst, as the rest would hit a new button."""
        if not isinstance(event, QMouseEvent) or event.type() not in _PRESSES:
            return False
        pause, self._last_press = event.timestamp() - self._last_press, event.timestamp()
        return abs(pause) < QApplication.doubleClickInterval()

    def _clear(self) -> None:
        """Clear the banner for a new scene, of which the last notice would not be true."""
        self._failure = None
        self._show(self._notices.standing)
        self._watch_the_run()

    def _drop_stale_notice(self) -> None:
        """Drop a complaint, or a note about an earlier edit, now that an edit has worked."""
        notice = self.notice
        passes = notice.is_problem and not (notice is self._failure or notice.outlasts_edits)
        if passes or notice.is_about_an_edit:
            self._show(self._last_note)

    def _watch_the_run(self) -> None:
        """Explain a run that has failed, for as long as its end is on screen."""
        earlier, self._failure = self._failure, self._notice_of_failure()
        if self._failure is None:
            if self.notice is earlier:
                self._show(self._last_note)
        elif earlier and earlier.text == self._failure.text:
            self._failure = earlier
        elif self.notice is earlier or self._failure.is_problem or self._may_interrupt():
            self._show(self._failure)

    def _may_interrupt(self) -> bool:
        """Tell whether advice may replace the notice. A complaint or a question matters more."""
        return not (self.notice.is_problem or self.notice.offers)

    def _notice_of_failure(self) -> Notice | None:
        snapshot = self._playback.frame.snapshot
        if not (snapshot and (failure := shortcoming(snapshot, with_figures=False))):
            return None
        diverged = snapshot.divergence is not None
        if self._document.scenes.lecture.is_prepared and not diverged:
            return None  # A lecture fails on purpose, and its caption does the explaining.
        if (advice := self._analysis.advice()) is None:
            return Notice(failure, diverged)
        if (offer := advice.simplest) is None:
            return Notice(" ".join([failure, *advice.remarks]), diverged)
        text = f"{replace(advice, shortcoming=failure).diagnosis} {offer.sentence}"
        return Notice(text, diverged, (("Do that", partial(self._analysis.take, offer)),))

    def _show(self, notice: Notice) -> None:
        self.notice = notice
        if not (notice.is_problem or notice.is_about_an_edit or notice is self._failure):
            self._last_note = notice
        self._text.setText(shortened(notice.text, _MOST_CHARACTERS))
        self._text.setToolTip(tip(notice.text) if len(notice.text) > _MOST_CHARACTERS else "")
        for old in self.offers:
            old.hide()
            old.deleteLater()
        self.offers = [button(title, "", action) for title, action in notice.offers]
        for offer in self.offers:
            offer.installEventFilter(self)
            self._row.addWidget(offer)
        self.setProperty("role", "problem" if notice.is_problem else "note")
        self.style().polish(self)
        self.update()
        self._make_room()

    def _make_room(self) -> None:
        idle = not any(job.busy and job.title for job in self._jobs)
        for widget in (self._text, *self.offers):
            widget.setVisible(idle)
        document, notice = self._document, self.notice
        if document.scenes.presenting:
            self.setVisible(not idle or notice.is_problem)
        else:
            self.setVisible(
                not idle or bool(notice.text) or not document.scenes.lecture.is_prepared
            )
