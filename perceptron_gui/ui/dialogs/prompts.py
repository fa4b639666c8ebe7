"""Short modal questions."""

from collections.abc import Mapping
from enum import Enum
from functools import reduce
from operator import or_
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QLayout,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from perceptron_gui.ui.preferences import Preferences
from perceptron_gui.ui.widgets.controls import described
from perceptron_gui.ui.widgets.layouts import column, label

Button = QMessageBox.StandardButton


class Reply(Enum):
    """The answers that `ask` can offer, by their buttons' titles."""

    SAVE = "&Save"
    DISCARD = "&Don’t Save"
    SAVE_AS = "Save &As…"
    REPLACE = "&Replace"
    ADD_SCENE = "&Add a Scene"
    OPEN_ALONE = "&Open on Its Own"
    KEEP_AS_NEW = "Keep as &New"
    KEEP_IN_PLACE = "Keep in &Place"
    DROP = "&Discard"


class Dialog(QDialog):
    """A dialog with some content above OK and Cancel."""

    def lay_out(self, title: str, content: QLayout, accept: str = "OK") -> None:
        self.setWindowTitle(title)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel, self)
        self.ok = buttons.addButton(accept, QDialogButtonBox.ButtonRole.AcceptRole)
        self.ok.setDefault(True)
        # Otherwise Cancel would take Enter over while OK waits for a preview.
        self.cancel = buttons.button(QDialogButtonBox.StandardButton.Cancel)
        self.cancel.setAutoDefault(False)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self.setLayout(column(content, buttons, spacing=12, margin=14))


def answer(dialog: QDialog) -> int:
    """Run a dialog. It lasts until the event loop next turns, so its fields can be read."""
    result = dialog.exec()
    dialog.deleteLater()
    return result


def message_box(parent: QWidget, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent, textFormat=Qt.TextFormat.PlainText)
    box.setWindowTitle(title)
    box.setText(text)
    return box


def ask(parent: QWidget, title: str, question: str, *replies: Reply) -> Reply | None:
    """Return the reply, or None for Cancel. The first two take the places of Save and Discard."""
    box = message_box(parent, title, question)
    choices = dict(zip((Button.Save, Button.Discard, Button.SaveAll), replies, strict=False))
    box.setStandardButtons(reduce(or_, choices, Button.Cancel))
    box.setDefaultButton(Button.Save)
    for button, choice in choices.items():
        box.button(button).setText(choice.value)
    return choices.get(Button(answer(box)))


def may_replace(parent: QWidget, text: str) -> bool:
    box = message_box(parent, "Replace files", text)
    box.setStandardButtons(Button.Yes | Button.Cancel)
    box.button(Button.Yes).setText("&Replace")
    box.setDefaultButton(Button.Cancel)
    return answer(box) == Button.Yes


def ask_text(parent: QWidget, title: str, question: str, text: str) -> str | None:
    dialog, field = Dialog(parent), described(QLineEdit(text), question)
    dialog.lay_out(title, column(label(question), field))
    field.selectAll()
    field.setFocus()
    return field.text() if answer(dialog) else None


def file_to_open(parent: QWidget, preferences: Preferences, title: str) -> Path | None:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return next(iter(_chosen(dialog, preferences)), None)


def folder_to_open(parent: QWidget, preferences: Preferences, title: str) -> Path | None:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    return next(iter(_chosen(dialog, preferences)), None)


def files_to_open(parent: QWidget, preferences: Preferences, title: str) -> list[Path]:
    dialog = QFileDialog(parent, title)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)
    return _chosen(dialog, preferences)


def file_to_write(
    parent: QWidget, preferences: Preferences, title: str, stem: str, formats: Mapping[str, str]
) -> Path | None:
    """Ask where to write. A name that is typed without a suffix gets the chosen format's."""
    dialog = QFileDialog(parent, title)
    suffixes = {f"{name} (*{suffix})": suffix for suffix, name in formats.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    return next(iter(_chosen(dialog, preferences, stem + next(iter(formats)))), None)


def _chosen(dialog: QFileDialog, preferences: Preferences, name: str = "") -> list[Path]:
    dialog.setDirectory(preferences.text("folder") or ".")
    dialog.selectFile(name)
    if not answer(dialog):
        return []
    paths = list(map(Path, dialog.selectedFiles()))
    preferences.put("folder", str(paths[0].parent))
    return paths
