"""The search for the table that the points were read from, which may have moved or changed."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from perceptron_gui.files.table_link import TableLink
from perceptron_gui.files.tables.options import ReadOptions
from perceptron_gui.session.notices import Notices
from perceptron_gui.session.origin import digest_of
from perceptron_gui.ui.dialogs import prompts
from perceptron_gui.ui.preferences import Preferences


@dataclass(frozen=True, slots=True)
class TableFinder:
    window: QWidget
    preferences: Preferences
    notices: Notices
    found: Callable[[Path, ReadOptions, str], None]
    """This is called with the table's path, how it was read, and a warning if it has changed."""

    def find(self, table: TableLink) -> None:
        table = table.with_paths(partial(self._or_recent_copy, table.digest))
        files = table.path, *table.options.other_files
        if missing := next((path for path in files if not digest_of(path)), None):
            self.notices.complain(
                f"Your points are all here, but reading them anew needs {missing.name}, "
                f"which is not in {missing.parent}.",
                ("Find It…", partial(self._ask_where, table, missing)),
            )
        elif table.digest in ("", digest_of(table.path)):
            self.found(table.path, table.options, "")
        else:
            warning = f"{table.path.name} is not as it was when the points on screen were read."
            self.found(table.path, table.options, warning)

    def _or_recent_copy(self, digest: str, path: Path) -> Path:
        """Look among the recent files for a missing table, of which only the name is known."""
        if digest_of(path) or not digest:
            return path
        namesakes = (other for other in self.preferences.recent_files() if other.name == path.name)
        return next((other for other in namesakes if digest_of(other) == digest), path)

    def _ask_where(self, table: TableLink, missing: Path) -> None:
        chosen = prompts.file_to_open(self.window, self.preferences, f"Find {missing.name}")
        if chosen is None:
            return

        def moved(path: Path) -> Path:
            """Return a file's new path. Other missing files probably went to the same folder."""
            if path == missing:
                return chosen
            return path if digest_of(path) else chosen.parent / path.name

        self.notices.say("")
        self.find(table.with_paths(moved))
