"""The dialog that asks what a picture shows and how large it is, beside a preview."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QWidget

from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.paint.theme import THEMES
from perceptron_gui.ui.dialogs.prompts import Dialog
from perceptron_gui.ui.exports.animation import USUAL_SPEED
from perceptron_gui.ui.exports.gui_task import GuiJob, GuiTask
from perceptron_gui.ui.exports.stills import SHAPES, PictureOptions
from perceptron_gui.ui.widgets.controls import Dropdown, described
from perceptron_gui.ui.widgets.layouts import STRETCH, column, form, label, row

_PREVIEW = QSize(480, 360)
_SPEEDS = {
    1.0: "Slow: 1 a second",
    USUAL_SPEED: f"Medium: {USUAL_SPEED:g} a second",
    8.0: "Fast: 8 a second",
}


class PictureDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        plots: Mapping[str | Chart, str],
        draw: Callable[[PictureOptions], GuiTask[QImage]],
        animated: bool,
    ) -> None:
        super().__init__(parent)
        self._draw, self._job, self._scales = draw, GuiJob(self), range(1, 3 if animated else 5)
        themes = {name: name.title() for name in THEMES}
        self.plot = Dropdown("What to draw", self._refresh, plots)
        self.shape = Dropdown("That of your slides", self._refresh, {name: name for name in SHAPES})
        self.theme = Dropdown("The colours", self._refresh, themes)
        self.scale = Dropdown("For PNG and GIF. SVG and PDF are sharp at any size", lambda _: None)
        self.scale.setMinimumContentsLength(16)
        self.speed = Dropdown("How many updates it shows each second", lambda _: None, _SPEEDS)
        self.speed.show_value(USUAL_SPEED)
        self.preview = described(label("Drawing…", "muted"), "Preview")
        self.preview.setWordWrap(True)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(_PREVIEW)
        fields = form(
            ("Plot", self.plot),
            ("Shape", self.shape),
            ("Theme", self.theme),
            ("Size", self.scale),
            ("Speed", self.speed),
        )
        title = "Export the run as an animation" if animated else "Export a picture"
        self.lay_out(title, row(column(fields, STRETCH), self.preview, spacing=14), "Export…")
        fields.setRowVisible(self.speed, animated)
        self.finished.connect(lambda _: self._job.close())
        self._offer_scales(1 if animated else 2)
        self._refresh()

    def chosen(self) -> PictureOptions:
        size, theme = SHAPES[self.shape.value], THEMES[self.theme.value]
        return PictureOptions(self.plot.value, size, self.scale.value, theme)

    def _offer_scales(self, scale: int) -> None:
        width, height = SHAPES[self.shape.value]
        self.scale.offer({n: f"{n * width} × {n * height} pixels" for n in self._scales})
        self.scale.show_value(scale)

    def _refresh(self, _: object = None) -> None:
        self._offer_scales(self.scale.value)
        options = self.chosen()
        fitting = _PREVIEW.width() / options.size[0] * self.devicePixelRatioF()
        drawing = self._draw(replace(options, scale=fitting))
        self._job.run(drawing, self._show, lambda error: self.preview.setText(str(error)))

    def _show(self, image: QImage) -> None:
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(QPixmap.fromImage(image))
