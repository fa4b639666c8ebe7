"""The pictures of a web page's scene, drawn in shapes that share the screen of a phone."""

import base64
from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from perceptron_gui.document.scene import Side
from perceptron_gui.files.exports.web_page import Pieces
from perceptron_gui.plots import images
from perceptron_gui.plots.charts.error_chart import ErrorChart
from perceptron_gui.plots.charts.panes import Captioned
from perceptron_gui.plots.charts.weight_tiles import TileStrip, step_tiles
from perceptron_gui.plots.paint.theme import LIGHT, THEMES
from perceptron_gui.plots.paint.tiles import Tile
from perceptron_gui.session.frame import Frame
from perceptron_gui.ui.exports.gui_task import GuiTask, background
from perceptron_gui.ui.exports.offscreen import PLOTS, OffscreenPanes

_WIDTH = 460
_TALL, _USUAL, _LOW = 420, 340, 180
"""The heights of a pane that has a phone's screen to itself, one that shares it, and a chart."""
_OVER_A_NETWORKS_STEP, _LOW_TICK_GAP = 290, 24
_STRIP_MAGNIFICATION = 1.5
_DECISION_VIEW_MAGNIFICATION = 1.08
"""The decision view has long names for its axes."""
_MOST_VECTOR_BYTES, _MOST_VECTOR_POINTS = 50_000, 1000
_BITMAP_SCALE, _BITMAP_QUALITY = 1.5, 50
_TRIAL_STEPS = 3


class PagePictures:
    """A recorder of the offscreen panes. They go by the page's names: plane, side and strip."""

    def __init__(
        self, offscreen: OffscreenPanes, pieces: Pieces, beside: str, frames: Sequence[Frame]
    ) -> None:
        self._offscreen, self._pieces, self._frames = offscreen, pieces, frames
        is_alone = beside in (Side.NONE, "plane")
        height = _TALL if is_alone or beside == Side.WHY else _USUAL
        if beside == Side.STEP and frames[0].run.settings.hidden_units:
            height = _OVER_A_NETWORKS_STEP
        if len(frames[0].project.used) > 2:
            offscreen.magnification = _DECISION_VIEW_MAGNIFICATION
        self.panes = {"plane": offscreen.add("plane", (_WIDTH, height), LIGHT)}
        self._as_bitmaps: set[QWidget] = set()
        self._strip: TileStrip | None = None
        self.subject = ["plane"]
        """The parts of the page that the caption is about."""
        if beside == Side.ERRORS:
            self.panes["side"] = chart = offscreen.add(beside, (_WIDTH, _LOW), LIGHT)
            assert isinstance(chart, ErrorChart)
            chart.y_axis.gap = _LOW_TICK_GAP
            self.subject = ["plane", "side"]
        elif beside in PLOTS and not is_alone:
            self.panes["side"] = pane = offscreen.add(beside, (_WIDTH, _TALL), LIGHT)
            self.subject = ["side"]
            if isinstance(pane, Captioned):  # The page sets the sentence as text.
                pane.caption.hide()
                pane.setFixedHeight(_USUAL)
                self.subject.append("legend")
        elif beside == Side.WHY:
            self.subject = ["plane", "why"]
        elif beside == Side.STEP and any(map(self._tiles, frames)):
            self.panes["strip"] = self._strip = TileStrip("This step’s picture and weights")
            self._strip.setParent(offscreen)
            self._strip.magnify(_STRIP_MAGNIFICATION)
            self._strip.setFixedWidth(_WIDTH)
            self._as_bitmaps.add(self._strip)
            self.subject = ["strip", "arithmetic"]
        elif beside == Side.STEP:
            self.subject = ["plane", "arithmetic"]
        self.sizes = {name: (pane.width(), pane.height()) for name, pane in self.panes.items()}

    def try_out(self, share: float) -> GuiTask[int]:
        """Choose between SVG and images for each pane, and give the bytes that a step then adds.

        SVG is the smaller until many points move. A bitmap inside it cannot be recoloured, which
        only the plane’s can bear, as they are washes.
        """
        frames, plane = self._frames, self.panes["plane"]
        trials = {pane: Pieces() for pane in self.panes.values()}
        sizes: dict[QWidget, list[int]] = {pane: [] for pane in trials}
        if len(frames[0].project.split.shown) > _MOST_VECTOR_POINTS:
            self._as_bitmaps.add(plane)
        # The end frames the panes for the whole run, and the first steps change the most.
        for frame in (frames[-1], *frames[:_TRIAL_STEPS]):
            yield from self._offscreen.show_frame(frame, share)
            for pane in trials.keys() - self._as_bitmaps:
                trials[pane].of_drawing(drawing := images.svg_of(pane, LIGHT))
                sizes[pane].append(trials[pane].size)
                is_heavy = np.diff(sizes[pane]).max(initial=0) > _MOST_VECTOR_BYTES
                if is_heavy or ("<image" in drawing and pane is not plane):
                    self._as_bitmaps.add(pane)
        cost = 0
        for pane in trials:
            if pane in self._as_bitmaps:
                cost += len(THEMES) * len((yield from self._bitmap(pane, "light", share)))
            else:
                cost += int(np.diff(sizes[pane]).mean())
        return cost

    def take(self, share: float) -> GuiTask[dict[str, object]]:
        """Store each pane as the pieces of an SVG, or else as an image for each theme."""
        bitmaps: dict[QWidget, dict[str, int]] = {pane: {} for pane in self._as_bitmaps}
        for name in ("dark", "light") if bitmaps else ():
            self._offscreen.colour(THEMES[name])
            for pane, by_theme in bitmaps.items():
                by_theme[name] = self._pieces.number((yield from self._bitmap(pane, name, share)))
        pictures = {
            name: bitmaps.get(pane) or self._pieces.of_drawing(images.svg_of(pane, LIGHT))
            for name, pane in self.panes.items()
        }
        return {"pictures": pictures}

    def _tiles(self, frame: Frame) -> list[Tile]:
        """Return a step's picture and weights. Before the update, there is only the picture."""
        if not (pixels := frame.project.pixels) or frame.diverged:
            return []
        if frame.last_step:
            return step_tiles(frame, frame.last_step, pixels)
        later = (each.last_step for each in self._frames if each.step == frame.step + 1)
        step = frame.shown_step or next(later, None)
        return step_tiles(frame, step, pixels)[:1] if step and step.visit else []

    def _bitmap(self, pane: QWidget, theme: str, share: float) -> GuiTask[str]:
        if self._strip and pane is self._strip:
            frame = self._offscreen.session.playback.frame
            self._strip.show_tiles(self._tiles(frame), THEMES[theme])
        image = images.image_of(pane, THEMES[theme], pane.size() * _BITMAP_SCALE)
        content = yield from background(
            lambda _: images.encoded(image, "WEBP", _BITMAP_QUALITY), share, share
        )
        return f"data:image/webp;base64,{base64.b64encode(content).decode()}"
