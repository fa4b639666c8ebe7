"""Saving the project, without ever replacing what the user has not seen."""

from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.atomic import require_another_file, same_file
from perceptron_gui.files.project_file import SUFFIX, save_project
from perceptron_gui.state.session import Session
from perceptron_gui.ui.dialogs import prompts
from perceptron_gui.ui.preferences import Preferences

_AS_PREPARED = "Saved the scenes as they were prepared. Ctrl+M keeps this screen as a new one."


class Saver(QObject):
    """Each way of saving returns whether the work is now on disk."""

    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        super().__init__(window)
        self._window, self._preferences = window, preferences
        self._document, self._notices = session.document, session.notices

    def save(self) -> bool:
        path = self._document.origin.path
        return self.save_as() if path is None else self._save_to(path)

    def save_as(self) -> bool:
        return self._ask_where(Path(self._document.origin.name).stem)

    def may_discard(self) -> bool:
        """Whether the document may go, after asking about unsaved work."""
        if not self._document.unsaved:
            return True
        choice = prompts.ask_to_save(self._window, self._document.origin.name)
        return self.save() if choice == prompts.Button.Save else choice == prompts.Button.Discard

    def _ask_where(self, stem: str) -> bool:
        path = prompts.file_to_write(
            self._window, self._preferences, "Save the project", stem, {SUFFIX: "Project"}
        )
        if path is not None:
            with self._notices.reporting():
                self._check_name(path)
                return self._save_to(path)
        return False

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

    def _save_to(self, path: Path) -> bool:
        origin = self._document.origin
        if same_file(path, origin.path) and origin.changed_elsewhere():
            choice = prompts.ask_to_replace(self._window, path.name)
            if choice == prompts.Button.Save:
                return self._ask_where(f"{path.stem} copy")
            if choice == prompts.Button.Cancel:
                return False
        with self._notices.reporting():
            save_project(path, lecture := self._document.current())
            self._document.mark_saved(path, lecture)
            self._preferences.add_recent(path)
            self._notices.say(_AS_PREPARED if self._document.only_playing else f"Saved {path}.")
            return True
        return False
