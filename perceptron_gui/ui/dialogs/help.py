"""The shortcuts sheet, the About box, and the report of a fault."""

import html
import platform
import traceback
from collections.abc import Sequence
from importlib.metadata import version

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QDialogButtonBox,
    QPlainTextEdit,
    QTextBrowser,
    QWidget,
)

from perceptron_gui.ui.dialogs.prompts import answer, message_box
from perceptron_gui.ui.widgets.actions import Item
from perceptron_gui.ui.widgets.controls import button, described
from perceptron_gui.ui.widgets.layouts import column, label

_MOUSE = (
    ("Click", "Add a point"),
    ("Drag a point", "Move it"),
    ("Drag elsewhere", "Pan; so do two fingers"),
    ("Wheel or pinch", "Zoom"),
    ("Escape", "Give the keys back to the plane"),
)
_FOR_CLASSES = (
    ("Right-click", "Add a point of the next class"),
    ("Drag the line", "Slide the boundary"),
    ("Drag the arrow", "Turn the boundary"),
    ("1 … 9", "Choose the class"),
)
_FOR_THE_CURSOR = (
    ("X, then arrows", "Move the cursor; finely with Shift"),
    ("X, then Tab", "Choose the next point"),
    ("X, then Enter", "Add, pick up or put down a point"),
)


def show_shortcuts(parent: QWidget, items: Sequence[Item]) -> None:
    native = QKeySequence.SequenceFormat.NativeText
    has_classes = any(item.keys.isdigit() for item in items)
    pairs = [*_MOUSE, *_FOR_CLASSES * has_classes, *_FOR_THE_CURSOR]
    for item in items:
        if item.keys and not item.keys.isdigit():
            keys = (key.toString(native) for key in QKeySequence.listFromString(item.keys))
            pairs.append((" or ".join(keys), item.title.replace("&", "").rstrip("…")))
    half = (len(pairs) + 1) // 2
    cells = [
        f"<td align=right><b>{html.escape(keys)}</b></td><td>&nbsp;{html.escape(what)}</td>"
        for keys, what in pairs
    ]
    rows = "".join(f"<tr>{''.join(cells[index::half])}</tr>" for index in range(half))
    sheet = described(QTextBrowser(), "Shortcuts")
    sheet.setHtml(f"<table cellpadding=1 cellspacing=1 width=100%>{rows}</table>")
    dialog = _sheet(parent, "Mouse and keys", sheet)[0]
    dialog.resize(QSize(900, 760).boundedTo(parent.size() * 0.95))
    answer(dialog)


def show_about(parent: QWidget) -> None:
    text = (
        f"Perceptron GUI {version('perceptron-gui')}\n\nFree software under the MIT licence.\n"
        "Iris data: Edgar Anderson (1935) and R. A. Fisher (1936). "
        "Digits: E. Alpaydin and C. Kaynak (1998), UCI Machine Learning Repository, CC BY 4.0."
    )
    box = message_box(parent, "About", text)
    box.setIconPixmap(parent.windowIcon().pixmap(64))
    answer(box)


def fault_dialog(parent: QWidget, error: BaseException) -> QDialog:
    details = (
        f"Perceptron GUI {version('perceptron-gui')}, Python {platform.python_version()}, "
        f"{platform.platform()}\n\n{''.join(traceback.format_exception(error))}"
    )
    message = label("Something went wrong in the program. Your work is still there; do save it.")
    text = described(QPlainTextEdit(details, readOnly=True), "Details")
    dialog, buttons = _sheet(parent, "Unexpected error", message, text)
    copy = button(
        "Copy Details", "For a bug report", lambda: QApplication.clipboard().setText(details)
    )
    buttons.addButton(copy, QDialogButtonBox.ButtonRole.ActionRole)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.resize(640, 360)
    return dialog


def _sheet(parent: QWidget, title: str, *parts: QWidget) -> tuple[QDialog, QDialogButtonBox]:
    dialog = QDialog(parent)
    buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close, dialog)
    dialog.setWindowTitle(title)
    dialog.setLayout(column(*parts, buttons, spacing=10, margin=14))
    buttons.rejected.connect(dialog.reject)
    return dialog, buttons
