"""One palette, style sheet and set of icons for the whole window."""

from importlib.resources import files
from pathlib import Path

import qtawesome
from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QColor, QIcon, QPalette
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from perceptron_gui.plots.paint.theme import DARK, LIGHT, THEMES, Theme, tint

_DATA = files("perceptron_gui") / "resources"
_Role = QPalette.ColorRole


class Look(QObject):
    """The window's colours and icons. `choice` is a theme's name, or "system" for the desktop's."""

    changed = Signal()

    def __init__(self, window: QWidget, choice: str) -> None:
        super().__init__(window)
        self.theme = LIGHT
        self._window = window
        self._icons: dict[QAction | QAbstractButton, tuple[str, bool]] = {}
        self.choose(choice)
        QApplication.styleHints().colorSchemeChanged.connect(self._apply)

    def choose(self, choice: str) -> None:
        self.choice = choice if choice in THEMES else "system"
        self._apply()

    def give_icon(
        self, bearer: QAction | QAbstractButton, name: str, on_accent: bool = False
    ) -> None:
        """Set a Material Design icon that follows the theme. A name may end in ":mirrored"."""
        if self._icons.get(bearer) != (name, on_accent):
            self._icons[bearer] = name, on_accent
            bearer.setIcon(self._icon(name, on_accent))

    def _icon(self, name: str, on_accent: bool) -> QIcon:
        colour = self.theme.paper if on_accent else self.theme.ink
        glyph, _, mirrored = name.partition(":")
        icon: QIcon = qtawesome.icon(
            f"mdi6.{glyph}", color=colour, color_disabled=self.theme.line, hflip=bool(mirrored)
        )
        return icon

    def _apply(self) -> None:
        system = DARK if QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark else LIGHT
        self.theme = THEMES.get(self.choice, system)
        QApplication.setPalette(_palette(self.theme))
        self._window.setStyleSheet(_style_sheet(self.theme))
        for bearer, icon in self._icons.items():
            bearer.setIcon(self._icon(*icon))
        self.changed.emit()


def app_icon() -> QIcon:
    return QIcon(str(_DATA / "icon.svg"))


def _palette(theme: Theme) -> QPalette:
    palette = QPalette(QColor(theme.window))
    colours = {
        theme.window: (_Role.Window, _Role.AlternateBase),
        theme.paper: (_Role.Base, _Role.Button, _Role.ToolTipBase, _Role.HighlightedText),
        theme.ink: (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
        theme.muted: (_Role.PlaceholderText,),
        theme.accent: (_Role.Highlight, _Role.Accent, _Role.Link),
    }
    for colour, roles in colours.items():
        for role in roles:
            palette.setColor(role, QColor(colour))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, tint(theme.muted, 0.7))
    return palette


def _style_sheet(theme: Theme) -> str:
    def wash(colour: str, opacity: float) -> str:
        return tint(colour, opacity).name(QColor.NameFormat.HexArgb)

    tick = Path(str(_DATA / "tick.svg")).as_posix()
    return f"""
    QToolTip {{ color: {theme.ink}; background: {theme.paper}; border: 1px solid {theme.line};
        padding: 4px; }}
    QLabel[role="heading"] {{ font-weight: 600; }}
    QLabel[role="muted"] {{ color: {theme.muted}; }}
    QLabel[role="accent"] {{ color: {theme.accent}; }}
    QLabel[role="conclusion"] {{ background: {wash(theme.accent, 0.14)}; border-radius: 6px; }}
    QFrame[role="card"] {{ background: {theme.paper}; border: 1px solid {theme.line};
        border-radius: 6px; }}
    QFrame[role="note"] {{ background: {wash(theme.accent, 0.1)}; border-radius: 6px; }}
    QFrame[role="problem"] {{ background: {wash(theme.wrong, 0.16)}; border-radius: 6px; }}
    QScrollArea, QWidget[role="page"] {{ background: transparent; border: none; }}
    QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
    QDialogButtonBox QPushButton {{ padding: 4px 18px; }}
    QSplitter::handle {{ background: transparent; }}
    QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 3px; }}
    QToolButton:hover {{ background: {wash(theme.ink, 0.08)}; }}
    QToolButton:checked {{ background: {wash(theme.accent, 0.16)};
        border-color: {wash(theme.accent, 0.6)}; }}
    QToolButton[role="quiet"]:checked {{ background: transparent; border-color: transparent; }}
    QToolButton[role="outlined"] {{ border-color: {theme.line}; margin: 1px 2px 4px 0;
        padding: 1px 4px; }}
    QToolButton::menu-indicator {{ image: none; }}
    QPushButton {{ background: {theme.paper}; border: 1px solid {theme.line}; border-radius: 5px;
        padding: 4px 10px; }}
    QPushButton:hover, QPushButton:default {{ border-color: {theme.accent}; }}
    QToolButton[role="primary"] {{ background: {theme.accent}; color: {theme.paper};
        font-weight: 600; padding: 4px 10px; }}
    QToolButton[role="primary"]:disabled {{ background: {theme.muted}; color: {theme.line}; }}
    QToolButton:focus, QPushButton:focus {{ border-color: {theme.ink}; }}
    QCheckBox::indicator, QListView::indicator, QMenu::indicator {{ width: 12px; height: 12px;
        border: 1px solid {theme.muted}; border-radius: 2px; background: {theme.paper}; }}
    QCheckBox::indicator:checked, QListView::indicator:checked, QMenu::indicator:checked {{
        border-color: {LIGHT.accent}; image: url("{tick}"); }}
    QCheckBox::indicator:disabled {{ border-color: {theme.line}; }}
    QListWidget::item {{ padding: 1px 0; }}
    QMenu {{ background: {theme.paper}; border: 1px solid {theme.line}; padding: 4px; }}
    QMenu::item {{ padding: 4px 20px 4px 8px; border-radius: 4px; }}
    QMenu::item:selected {{ background: {wash(theme.accent, 0.2)}; }}
    QMenu::item:disabled {{ color: {wash(theme.muted, 0.7)}; }}
    QMenu::separator {{ height: 1px; background: {theme.line}; margin: 4px 6px; }}
    QFileDialog QToolButton {{ background: {LIGHT.window}; }}
    QTabWidget::pane {{ border: none; border-top: 1px solid {theme.line}; }}
    QTabBar::tab {{ background: transparent; color: {theme.muted}; padding: 6px 6px;
        border-bottom: 2px solid transparent; }}
    QTabBar::tab:selected {{ color: {theme.ink}; border-bottom-color: {theme.accent}; }}
    QTabBar::tab:hover, QTabBar::tab:focus {{ color: {theme.accent}; }}
    QTableView {{ border: none; gridline-color: {theme.grid}; selection-color: {theme.ink};
        selection-background-color: {wash(theme.accent, 0.22)}; }}
    QHeaderView {{ background: {theme.paper}; }}
    QHeaderView::section, QTableCornerButton::section {{ background: {theme.paper};
        color: {theme.muted}; border: none; padding: 2px 3px; }}
    QScrollBar {{ background: transparent; }}
    QScrollBar:vertical {{ width: 10px; }}
    QScrollBar:horizontal {{ height: 10px; }}
    QScrollBar::handle {{ background: {wash(theme.muted, 0.45)}; border-radius: 3px; margin: 2px;
        min-height: 24px; min-width: 24px; }}
    QScrollBar::handle:vertical {{ min-width: 0; }}
    QScrollBar::handle:horizontal {{ min-height: 0; }}
    QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
    QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
    QSlider {{ min-height: 20px; }}
    QSlider::groove {{ height: 4px; background: {theme.line}; border-radius: 2px; }}
    QSlider::sub-page {{ background: {theme.accent}; border-radius: 2px; }}
    QSlider::handle {{ background: {theme.accent}; width: 14px; margin: -5px 0;
        border-radius: 7px; }}
    QSlider::handle:focus {{ background: {theme.ink}; }}
    QSlider::handle:disabled {{ background: {theme.line}; }}
    QProgressBar {{ background: {theme.line}; border: none; border-radius: 3px; max-height: 6px; }}
    QProgressBar::chunk {{ background: {theme.accent}; border-radius: 3px; }}
    """
