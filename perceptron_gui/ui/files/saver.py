"""The commands that save the project, without ever replacing what the user has not seen."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.files.atomic import require_another_file, same_file
from perceptron_gui.files.project_file import SUFFIX, save_project
from perceptron_gui.runs.ends import with_ends_numbered
from perceptron_gui.session.job import Job
from perceptron_gui.session.origin import digest_of
from perceptron_gui.session.session import Session
from perceptron_gui.text.names import joined
from perceptron_gui.ui.dialogs import prompts
from perceptron_gui.ui.dialogs.prompts import Reply
from perceptron_gui.ui.lessons.scene_bar import start_of
from perceptron_gui.ui.preferences import Preferences

_MOST_SCENES_NAMED = 6
_PATIENCE_SECONDS = 0.05
"""How long a save holds the window. Most are done by then, with no flicker of a progress bar."""


class Saver(QObject):
    """A writer in the background. Its `job` writes the work as it was when saving began."""

    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        super().__init__(window)
        self.job = Job(self)
        self._window, self._preferences = window, preferences
        self._document, self._notices = session.document, session.notices
        self._scenes = session.document.scenes
        self._ask = partial(prompts.ask, window)
        self._written = False

    def save(self) -> None:
        self.finish()
        if (path := self._document.origin.path) is None:
            self.save_as()
        else:
            self._save_to(path)

    def save_as(self) -> None:
        self.finish()
        self._ask_where(Path(self._document.origin.name).stem)

    def finish(self) -> bool:
        """Wait for any saving that is under way, and return False if it fails."""
        awaited = self.job.busy
        while self.job.busy:
            self.job.wait(1.0)
        return self._written or not awaited

    def may_discard(self) -> bool:
        """Ask about unsaved work, and return whether the document may be closed."""
        if not self.finish():
            return False
        choice = self._ask_about_improvised(saving=self._document.origin.name)
        if choice is Reply.DROP and self._scenes.has_unsaved_preparation:
            question = f"Save the changes to “{self._document.origin.name}” as a project?"
            choice = self._ask("Unsaved work", question, Reply.SAVE, Reply.DISCARD)
        if choice is None:
            return False
        if choice not in (Reply.DROP, Reply.DISCARD):
            self._written = False
            self.save()
            self.finish()
            if not self._written:
                return False
        # Presenting anew drops them, so nothing asks about them again.
        if self._scenes.improvised:
            self._scenes.present(True)
        return True

    def may_stop_presenting(self) -> bool:
        """Ask about improvised edits, and return whether the presentation may end."""
        return self._ask_about_improvised() is not None

    def _ask_about_improvised(self, saving: str | None = None) -> Reply | None:
        """Ask whether to keep the improvised edits, and do so. With none, the reply is `DROP`.

        `saving` names a project that is about to close.
        """
        if not (places := self._scenes.improvised):
            return Reply.DROP
        several, has_room = len(places) > 1, self._scenes.has_room_for_improvised
        scenes = f"scene{'s' * several} {joined([str(place + 1) for place in places])}"
        if len(places) > _MOST_SCENES_NAMED:
            scenes = f"{len(places)} scenes"
        saved = "" if saving is None else f", and save “{saving}”"
        question = f"You changed {scenes} while presenting. Keep the changes{saved}?\n\n"
        if has_room:
            question += f"Keep as New adds a scene after {'each' if several else 'it'}. "
        question += "Keep in Place replaces what you prepared."
        ways = [Reply.KEEP_AS_NEW] * has_room + [Reply.KEEP_IN_PLACE]
        choice = self._ask("Changes while presenting", question, ways[0], Reply.DROP, *ways[1:])
        if choice in (Reply.KEEP_AS_NEW, Reply.KEEP_IN_PLACE):
            self._scenes.keep_improvised(as_new_scenes=choice is Reply.KEEP_AS_NEW)
        return choice

    def _ask_where(self, stem: str) -> None:
        path = prompts.file_to_write(
            self._window, self._preferences, "Save the project", stem, {SUFFIX: "Project"}
        )
        if path is not None:
            with self._notices.reporting():
                self._check_name(path)
                self._save_to(path)

    def _check_name(self, path: Path) -> None:
        if path.suffix.lower() != SUFFIX:
            raise InputError(
                f"Nothing was saved: a project’s name ends with {SUFFIX}. "
                "For a table, use File ▸ Export ▸ Points."
            )
        if same_file(path.parent, self._preferences.recovery_folder):
            raise InputError(
                "Nothing was saved: that folder is for recovery copies. Choose another folder."
            )
        for table in self._document.origin.tables:
            require_another_file(path, table)

    def _save_to(self, path: Path) -> None:
        origin = self._document.origin
        if same_file(path, origin.path) and origin.changed_elsewhere():
            question = (
                f"Another window or program has changed “{path.name}”.\n\n"
                "Save As keeps both versions. Replace loses those changes."
            )
            choice = self._ask("The file has changed", question, Reply.SAVE_AS, Reply.REPLACE)
            if choice is Reply.SAVE_AS:
                self._ask_where(f"{path.stem} copy")
            if choice is not Reply.REPLACE:
                return
        self._write(path)

    def _saved_note(self, path: Path) -> str:
        if self._scenes.keeps_edits_apart:
            later = " You can keep your changes when you leave." * bool(self._scenes.improvised)
            return f"Saved the scenes as they were prepared.{later}"
        if self._scenes.is_away_from_start:
            return f"Saved {path}, with this scene starting {start_of(self._scenes)}."
        return f"Saved {path}."

    def _write(self, path: Path) -> None:
        self._written = False
        lecture, table = self._scenes.to_be_saved(), self._document.origin.link
        note = self._saved_note(path)
        self._notices.say("")  # An earlier "Saved" must not speak for this time.
        # What is said while saving may await an answer.
        say = self._notices.for_later(interrupts=False)

        def write(progress: Progress) -> str:
            save_project(path, with_ends_numbered(lecture, progress), progress, table)
            return digest_of(path)

        def done(digest: str) -> None:
            self._written = True
            self._document.mark_saved(path, digest, lecture)
            self._preferences.add_recent(path)
            say(note)

        self.job.start(write, done, self._notices.insist, f"Saving {path.name}")
        self.job.wait(_PATIENCE_SECONDS)
