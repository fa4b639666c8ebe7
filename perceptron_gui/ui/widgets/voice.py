"""Announcements to a screen reader."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, SignalInstance
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QWidget

_QUIET_MILLISECONDS = 250
"""This is longer than the gap between the repeats of a held key, so only the last is heard."""


class Voice(QObject):
    """A window's voice. Once things have come to rest, it says each of its `topics` that is new.

    A topic returns its present words, if it has any. Without a screen reader, none is asked.
    """

    def __init__(
        self, window: QWidget, *topics: Callable[[], str], waits: Callable[[], bool] = bool
    ) -> None:
        super().__init__(window)
        self._window, self._topics, self._waits = window, topics, waits
        self._said, self._remark = [""] * len(topics), ""
        self.timer = QTimer(self, singleShot=True, interval=_QUIET_MILLISECONDS)
        self.timer.timeout.connect(self._speak)

    def follow(self, *signals: SignalInstance) -> None:
        for signal in signals:
            signal.connect(self._wait_for_quiet)

    def say(self, remark: str) -> None:
        """Say this first, even if it was said before, unless another remark follows at once."""
        self._remark = remark if QAccessible.isActive() else ""
        self._wait_for_quiet()

    def _wait_for_quiet(self) -> None:
        if QAccessible.isActive():
            self.timer.start()

    def _speak(self) -> None:
        if self._waits():
            return
        before, self._said = self._said, [topic() for topic in self._topics]
        news = (now for now, old in zip(self._said, before, strict=True) if now != old)
        text, self._remark = " ".join(filter(None, [self._remark, *news])), ""
        if text and self._window.isVisible():
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self._window, text))
