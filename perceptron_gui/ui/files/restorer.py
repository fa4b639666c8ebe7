"""The offer to restore the work of a window that did not close."""

from PySide6.QtCore import QObject

from perceptron_gui.document.scene import Lecture
from perceptron_gui.files.project_file import read_project
from perceptron_gui.session.notices import Notice, Notices
from perceptron_gui.session.origin import Origin
from perceptron_gui.session.recovery import Recovery
from perceptron_gui.ui.files.opener import Opener


class Restorer(QObject):
    """An offer of one recovery copy at a time, newest first, which stands until it is answered."""

    def __init__(self, opener: Opener, recovery: Recovery, notices: Notices) -> None:
        super().__init__(opener)
        self._opener, self._recovery, self._notices = opener, recovery, notices

    def offer(self) -> None:
        self._notices.standing = Notice("")
        if copy := self._recovery.find_abandoned():
            subject = f" on “{origin.name}”" if (origin := copy.origin()) else ""
            text = f"There is unsaved work{subject} from {copy.written:%d %b, %H:%M:%S}."
            offers = ("Restore", self.restore), ("Discard", self._discard)
            self._notices.standing = Notice(text, offers=offers)

    def restore(self) -> None:
        if (copy := self._recovery.offered) is None:
            return

        def restored(lecture: Lecture) -> None:
            origin = copy.origin() or Origin("Recovered work")
            if self._opener.replace(lecture, origin, "", unsaved=True):
                self._recovery.adopt(copy)
                self.offer()
                self._notices.say("Your work is back. Save it to keep it.")

        self._opener.job.start(
            lambda _: read_project(copy.path),
            restored,
            lambda error: self._notices.complain(str(error), ("Discard", self._discard)),
            "Restoring",
        )

    def _discard(self) -> None:
        if (copy := self._recovery.offered) is not None:
            copy.discard()
            self.offer()
            self._notices.say(f"The work from {copy.written:%H:%M:%S} is discarded.")
