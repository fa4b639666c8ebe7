"""The copies that keep unsaved work safe from a crash."""

import uuid
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer

from perceptron_gui.base.errors import InputError
from perceptron_gui.document.scene import Lecture
from perceptron_gui.files.atomic import atomic_write
from perceptron_gui.files.project_file import SUFFIX, save_project
from perceptron_gui.session.document import Document
from perceptron_gui.session.job import Job
from perceptron_gui.session.notices import Notices
from perceptron_gui.session.origin import Origin, origin_json, parse_origin

_DELAY_MILLISECONDS = 400
_SLOW_DELAY_MILLISECONDS = 3000


class RecoveryCopy:
    """A recovery file and its lock. A living window holds the lock, so no other takes the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.written = (
            datetime.fromtimestamp(path.stat().st_mtime) if path.exists() else datetime.now()
        )
        self._origin_path = path.with_suffix(".origin")
        self._lock = QLockFile(str(path.with_suffix(".lock")))
        self._lock.setStaleLockTime(0)  # Only the death of its process makes a lock stale.

    def claim(self) -> bool:
        if self._lock.isLocked() or self._lock.tryLock(0):
            return True
        # Qt never finds another computer's lock stale. Removing one fails while a living process
        # has it, as the system holds the lock too.
        return self._lock.removeStaleLockFile() and self._lock.tryLock(0)

    def origin(self) -> Origin | None:
        with suppress(OSError):
            return parse_origin(self._origin_path.read_bytes())
        return None

    def write(self, lecture: Lecture, origin: Origin) -> None:
        content = origin_json(origin)
        # A crash between the two writes must not leave one project under another's name.
        if self.origin() != parse_origin(content):
            self._forget_origin()
        save_project(self.path, lecture)
        if origin != Origin() and not self._origin_path.exists():
            with atomic_write(self._origin_path) as stream:
                stream.write(content)

    def release(self) -> None:
        self._lock.unlock()

    def discard(self) -> None:
        with suppress(OSError):
            self.path.unlink()
        self._forget_origin()
        self.release()

    def _forget_origin(self) -> None:
        with suppress(OSError):
            self._origin_path.unlink()


class Recovery(QObject):
    """The writer of a copy of unsaved work after each change, which saving removes."""

    def __init__(self, parent: QObject, folder: Path, document: Document, notices: Notices) -> None:
        super().__init__(parent)
        self.job = Job(self)
        self.offered: RecoveryCopy | None = None
        self._folder, self._document, self._notices = folder, document, notices
        self._copy = RecoveryCopy(folder / f"{uuid.uuid4().hex}{SUFFIX}")
        self._warned = self._closed = False
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._write)
        self._slow_timer = QTimer(self, singleShot=True, interval=_SLOW_DELAY_MILLISECONDS)
        self._slow_timer.timeout.connect(self.schedule)
        document.changed.connect(self.schedule)

    def schedule(self) -> None:
        # The timer is not restarted, or an unbroken stream of edits would never be written.
        if not (self._closed or self._timer.isActive()):
            self._timer.start()

    def schedule_later(self) -> None:
        """Ask for a copy after a change of the step, view or toggles, which is in no hurry."""
        if not self._slow_timer.isActive():
            self._slow_timer.start()

    def find_abandoned(self) -> RecoveryCopy | None:
        """Claim the newest copy whose window has died, and remember it as `offered`."""
        self.offered = None
        with suppress(OSError):
            copies = map(RecoveryCopy, self._folder.glob(f"*{SUFFIX}"))
            newest_first = sorted(copies, key=lambda copy: copy.written, reverse=True)
            self.offered = next((copy for copy in newest_first if copy.claim()), None)
        return self.offered

    def adopt(self, copy: RecoveryCopy) -> None:
        """Go on writing to a copy that has just been restored, so the work is never without one."""
        self.job.close(patience=30)
        self._copy.discard()
        self._copy, self.offered = copy, None

    def close(self, keep_work: bool = False) -> None:
        """Stop writing copies. With `keep_work`, leave a last one for the next launch to offer."""
        if self._closed:
            return
        self._closed = True
        self._timer.stop()
        self._slow_timer.stop()
        self.job.close(patience=30)
        if self.offered is not None:
            self.offered.release()
        if keep_work and self._document.unsaved:
            with suppress(InputError):
                self._copy_in_place().write(self._document.scenes.all_work(), self._document.origin)
            self._copy.release()
        else:
            self._copy.discard()

    def _copy_in_place(self) -> RecoveryCopy:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        self._copy.claim()
        return self._copy

    def _write(self) -> None:
        if self.job.busy:
            self._timer.start()
        elif self._document.unsaved:
            copy, work = (
                self._copy_in_place(),
                (self._document.scenes.all_work(), self._document.origin),
            )
            self.job.start(lambda _: copy.write(*work), lambda _: None, self._warn)
        else:
            self._copy.discard()

    def _warn(self, _: InputError) -> None:
        if not self._warned:
            self._warned = True
            self._notices.complain(
                f"No recovery copy can be written in {self._folder}, so save your work yourself."
            )
