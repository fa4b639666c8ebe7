"""A screen reader, in Qt's place: the offscreen platform has no way to one."""

from perceptron_gui.ui.widgets.voice import Voice
from tests.window.driver import wait_until


class Listener:
    def __init__(self, user):
        self._user, self._messages, self.is_on = user, [], True

    def isActive(self):
        return self.is_on

    def updateAccessibility(self, event):
        self._messages.append(" ".join(event.message().split()))

    def heard(self):
        """The announcements since the last call, once every voice has had its say."""
        voices = self._user.window.findChildren(Voice)
        wait_until(lambda: not any(voice.timer.isActive() for voice in voices))
        messages, self._messages = self._messages, []
        return messages

    def after(self, *keys):
        """What is heard after the last key. Each press has at most one announcement."""
        for key in keys:
            self.heard()
            self._user.press(key)
        [message] = self.heard() or [""]
        return message
