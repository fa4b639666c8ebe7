"""The arithmetic of the step on screen."""

import html

from PySide6.QtWidgets import QFrame, QTextEdit

from perceptron_gui.engine.step_lines import Line
from perceptron_gui.plots.charts.tile_strip import TileStrip
from perceptron_gui.plots.charts.weight_tiles import step_tiles
from perceptron_gui.plots.paint.tiles import Tile
from perceptron_gui.state.arithmetic import arithmetic_of
from perceptron_gui.state.session import Session
from perceptron_gui.ui.parts.look import Look
from perceptron_gui.ui.parts.widgets import column, control
from perceptron_gui.ui.tabs.tab import Tab

_BEFORE_ANY_STEP = (
    "Press → to take one step. Its arithmetic appears here, with the numbers filled in."
)


class StepTab(Tab):
    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look)
        self._page = ""
        self.text = control(QTextEdit(readOnly=True), "This step’s arithmetic")
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self.text.setUndoRedoEnabled(False)
        self.text.viewport().setAcceptDrops(False)
        self.strip = TileStrip("This step’s picture and weights")
        self.setLayout(column(self.strip, self.text, spacing=0, margin=2))

    def refresh(self) -> None:
        frame, note = self.frame, _BEFORE_ANY_STEP
        lines: tuple[Line, ...] = ()
        tiles: list[Tile] = []
        if self.session.playback.racing:
            note = "Pause, or slow down, to read a step’s arithmetic."
        elif frame.told_step:
            if (
                (step := frame.last_step)
                and (pixels := frame.project.pixels)
                and not frame.diverged
            ):
                tiles = step_tiles(frame, step, pixels)
            told = arithmetic_of(frame, pictured=any(tile.signed for tile in tiles))
            lines, note = told.lines, told.note
        self.strip.show_tiles(tiles, self.look.theme)
        rows = "".join(map(self._row, lines))
        remark = f"<p style='color: {self.look.theme.muted}; margin: 4px'>{note}</p>"
        remark = remark if note else ""
        page = f"<table cellpadding=2>{rows}</table>{remark}" if rows else remark
        if page != self._page:
            self._page, scrolled_to = page, self.text.verticalScrollBar().value()
            self.text.setHtml(page)
            self.text.verticalScrollBar().setValue(scrolled_to)

    def _row(self, line: Line) -> str:
        theme, text = self.look.theme, html.escape(line.text)
        colour = {"plain": theme.ink, "right": theme.good, "wrong": theme.wrong}[line.tone]
        name = html.escape(line.name)
        return (
            f"<tr><td style='color: {theme.muted}; white-space: pre'>{name} </td>"
            f"<td style='color: {colour}'>{text}</td></tr>"
        )
