"""Rows, columns, forms and the plain labels that go in them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QScrollArea,
    QSizePolicy,
    QVBoxLayout,
    QWidget,
)

Part = QWidget | QLayout
STRETCH = None
"""A part of a `row` or `column` that is empty, and takes up the spare room."""


def label(text: str = "", role: str = "", wrap: bool = False, name: str = "") -> QLabel:
    """Make a label of plain text. Its `name` is for screen readers."""
    widget = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    widget.setProperty("role", role)
    widget.setAccessibleName(name)
    if wrap:
        policy = widget.sizePolicy()
        policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
        widget.setSizePolicy(policy)
    return widget


def row(*parts: Part | None, spacing: int = 6, growing: Part | None = None) -> QBoxLayout:
    """Lay parts out side by side. The one that is `growing` takes up the spare room."""
    return _filled(QHBoxLayout(), parts, spacing, growing)


def column(
    *parts: Part | None, spacing: int = 6, margin: int = 0, growing: Part | None = None
) -> QBoxLayout:
    layout = _filled(QVBoxLayout(), parts, spacing, growing)
    layout.setContentsMargins(margin, margin, margin, margin)
    return layout


def form(*fields: tuple[str, QWidget]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields:
        if not name:
            layout.addRow(field)
            continue
        caption = label(name)
        caption.setToolTip(field.toolTip())
        field.setAccessibleName(field.accessibleName() or name)
        layout.addRow(caption, field)
    return layout


def holder(layout: QLayout, role: str = "page") -> QFrame:
    frame = QFrame()
    frame.setProperty("role", role)
    frame.setLayout(layout)
    return frame


def settle_layouts(window: QWidget) -> None:
    """Lay everything out now. Qt would do one level at a time, and paint after each."""
    for layout in reversed(window.findChildren(QLayout)):
        layout.activate()


def scrolled(layout: QLayout) -> QScrollArea:
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(holder(layout))
    area.viewport().setProperty("role", "page")
    return area


def _filled(
    layout: QBoxLayout, parts: tuple[Part | None, ...], spacing: int, growing: Part | None
) -> QBoxLayout:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, int(part is growing))
        else:
            layout.addWidget(part, int(part is growing))
    return layout
