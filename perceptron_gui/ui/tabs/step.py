"""The arithmetic of the step on screen."""

import html
from collections.abc import Sequence

from PySide6.QtGui import QResizeEvent, QTextOption
from PySide6.QtWidgets import QFrame, QTextEdit

from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.explain.step_lines import Line
from perceptron_gui.plots.charts.weight_tiles import TileStrip, step_tiles
from perceptron_gui.plots.paint.theme import Theme
from perceptron_gui.plots.paint.tiles import Tile
from perceptron_gui.session.arithmetic import Arithmetic, arithmetic_of
from perceptron_gui.session.session import Session
from perceptron_gui.ui.tabs.tab import Tab
from perceptron_gui.ui.widgets.controls import control
from perceptron_gui.ui.widgets.fitted import shrink_to_fit
from perceptron_gui.ui.widgets.layouts import column
from perceptron_gui.ui.widgets.look import Look

_BEFORE_ANY_STEP = (
    "Press → to take one step. Its arithmetic appears here, with the numbers filled in."
)


def lines_as_html(lines: Sequence[Line], theme: Theme, padding: int, stacked: bool = False) -> str:
    """Write arithmetic as a table. If `stacked`, each name is above its line and not beside it."""
    name_style = "font-size: small; padding-top: 8px" if stacked else "white-space: pre"
    rows = "".join(
        f"<tr><td style='color: {theme.muted}; {name_style}'>{html.escape(line.name)} </td>"
        + ("</tr><tr>" if stacked else "")
        + f"<td style='color: {theme.tone_colour(line.tone)}'>{html.escape(line.text)}</td></tr>"
        for line in lines
    )
    return f"<table cellpadding={padding}>{rows}</table>" if rows else ""


class StepTab(Tab):
    """The Step tab. If `presented`, it is tall and narrow, and is read from afar."""

    def __init__(self, session: Session, look: Look, presented: bool = False) -> None:
        super().__init__(session, look)
        self._presented = presented
        self._page, self._largest, self._factor = "", 1.0, 1.0
        self.text = control(QTextEdit(readOnly=True), "This step’s arithmetic")
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self.text.setUndoRedoEnabled(False)
        self.text.viewport().setAcceptDrops(False)
        if presented:  # A number is never split; the text shrinks instead.
            self.text.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.strip = TileStrip("This step’s picture and weights")
        self.setLayout(column(self.strip, self.text, spacing=0, margin=2))

    def magnify(self, factor: float) -> None:
        """Enlarge the text. A long step shrinks it, and it then stays so, to keep it steady."""
        self._largest = self._factor = factor
        self.strip.magnify(factor)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.magnify(self._largest)

    def refresh(self) -> None:
        frame, worked = self.frame, Arithmetic(note=_BEFORE_ANY_STEP)
        tiles: list[Tile] = []
        if self.session.playback.too_fast:
            worked = Arithmetic(note="Pause, or slow down, to read a step’s arithmetic.")
        elif frame.shown_step:
            step, pixels = frame.last_step, frame.project.pixels
            if step and pixels and not frame.diverged:
                tiles = step_tiles(frame, step, pixels)
            pictured = any(tile.signed for tile in tiles)
            worked = arithmetic_of(frame, pictured, digits=4 if self._presented else 6)
        self.strip.show_tiles(tiles, self.look.theme)
        if (page := self._html(worked)) != self._page:
            self._page, scrolled_to = page, self.text.verticalScrollBar().value()
            self.text.setHtml(page)
            self.text.verticalScrollBar().setValue(scrolled_to)
            self._fit()

    def _fit(self) -> None:
        def fits() -> bool:
            page, room = self.text.document().size(), self.text.viewport().size()
            return page.height() <= room.height() and page.width() <= room.width()

        if self._presented and self.isVisible():
            self._factor = shrink_to_fit(self.text, self._factor, fits)

    def _html(self, worked: Arithmetic) -> str:
        theme = self.look.theme
        stacked = self._presented and not explainer_for(self.frame.run.settings).has_short_names
        page = lines_as_html(worked.lines, theme, 0 if stacked else 2, stacked)
        if not worked.note:
            return page
        place = "margin-top: 16px; font-size: small" if stacked and page else "margin: 4px"
        return f"{page}<p style='color: {theme.muted}; {place}'>{html.escape(worked.note)}</p>"
