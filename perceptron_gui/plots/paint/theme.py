"""The colours of the light and the dark theme, and pens in them."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPen

from perceptron_gui.document.project import ClassStyle


@dataclass(frozen=True, slots=True)
class Theme:
    window: str
    paper: str
    ink: str
    muted: str
    line: str
    grid: str
    accent: str
    wrong: str
    good: str
    test: str
    classes: tuple[str, ...]
    """Okabe and Ito's colour-blind-safe palette, then three of Paul Tol's."""
    pins: tuple[str, ...]

    def class_colour(self, style: ClassStyle) -> str:
        return style.colour or self.classes[style.slot % len(self.classes)]

    def tone_colour(self, tone: Literal["plain", "right", "wrong"]) -> str:
        return {"plain": self.ink, "right": self.good, "wrong": self.wrong}[tone]


LIGHT = Theme(
    window="#f3f4f7",
    paper="#ffffff",
    ink="#1c2430",
    muted="#5d6878",
    line="#d3d8e0",
    grid="#edeff3",
    accent="#2563d9",
    wrong="#d6204b",
    good="#0b7a55",
    test="#0b8f8f",
    classes=(
        *("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00"),
        *("#b8ab00", "#332288", "#882255", "#777777", "#44aa99"),
    ),
    pins=("#8a3ffc", "#7a8a00", "#a0522d"),
)

DARK = Theme(
    window="#1d222b",
    paper="#13171e",
    ink="#e7ebf1",
    muted="#9ba6b6",
    line="#384150",
    grid="#20262f",
    accent="#6ea3ff",
    wrong="#ff6685",
    good="#4fd1a1",
    test="#3fd0d0",
    classes=(
        *("#3d9be0", "#f0b02e", "#1fbf92", "#e08fbb", "#9bd7fa", "#f07a2a"),
        *("#f0e442", "#9a8cf0", "#c9589a", "#aaaaaa", "#7fd6c7"),
    ),
    pins=("#be95ff", "#c2d14a", "#e0a07a"),
)

THEMES = {"light": LIGHT, "dark": DARK}


@lru_cache(maxsize=1024)
def tint(colour: str, opacity: float = 1.0) -> QColor:
    tinted = QColor(colour)
    tinted.setAlphaF(opacity)
    return tinted


@lru_cache(maxsize=1024)
def pen(
    colour: str,
    width: float = 1.0,
    style: Qt.PenStyle = Qt.PenStyle.SolidLine,
    opacity: float = 1.0,
) -> QPen:
    # Rounding the ends of every dash is slow.
    cap = Qt.PenCapStyle.FlatCap if style == Qt.PenStyle.DashLine else Qt.PenCapStyle.RoundCap
    return QPen(tint(colour, opacity), width, style, cap, Qt.PenJoinStyle.RoundJoin)
