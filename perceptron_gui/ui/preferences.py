"""What is remembered between launches."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QObject, QSettings

_MOST_RECENT = 8


class Preferences:
    """The settings file in the program's folder. If it cannot be written, nothing is kept."""

    def __init__(self, parent: QObject, folder: Path) -> None:
        self.recovery_folder = folder / "recovery"
        self._settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat, parent)

    def text(self, key: str) -> str:
        value = self._settings.value(key)
        return value if isinstance(value, str) else ""

    def state(self, key: str) -> QByteArray:
        value = self._settings.value(key)
        return value if isinstance(value, QByteArray) else QByteArray()

    def put(self, key: str, value: str | QByteArray) -> None:
        self._settings.setValue(key, value)
        self._settings.sync()

    def recent_files(self) -> list[Path]:
        self._settings.sync()  # Another window may have added one.
        return [Path(line) for line in self.text("recent").split("\n") if line]

    def add_recent(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent_files()])
        self.put("recent", "\n".join(map(str, list(paths)[:_MOST_RECENT])))
