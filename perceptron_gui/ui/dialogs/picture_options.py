"""Choosing what a picture shows, and how large."""

from PySide6.QtWidgets import QWidget

from perceptron_gui.editing.scene import View
from perceptron_gui.plots.images import Layout
from perceptron_gui.plots.paint.theme import THEMES
from perceptron_gui.ui.dialogs.prompts import Dialog
from perceptron_gui.ui.parts.widgets import Choice, form

_SIZE = (800, 600)


class PictureDialog(Dialog):
    def __init__(self, parent: QWidget, title: str, scale: int, largest_scale: int) -> None:
        super().__init__(parent)
        plots = {"plane": "The plane", "errors": "Errors per epoch"}
        scales = {
            n: f"{n}×: {n * _SIZE[0]} × {n * _SIZE[1]} pixels" for n in range(1, largest_scale + 1)
        }
        self.plot = Choice("What to draw", lambda _: None, plots)
        self.theme = Choice("The colours", lambda _: None, {name: name.title() for name in THEMES})
        self.scale = Choice("SVG is sharp at any size", lambda _: None, scales)
        self.scale.setMinimumContentsLength(20)
        self.scale.show_value(scale)
        fields = form(("Plot", self.plot), ("Theme", self.theme), ("Scale", self.scale))
        self.lay_out(title, fields, "Export…")

    def chosen(self, view: View) -> Layout:
        return Layout(self.plot.value, _SIZE, self.scale.value, THEMES[self.theme.value], view)
