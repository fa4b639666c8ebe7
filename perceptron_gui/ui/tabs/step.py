"""The arithmetic of the step on screen."""

import html
from collections.abc import Sequence

from PySide6.QtCore import QSize, QUrl
from PySide6.QtGui import QResizeEvent, QTextOption
from PySide6.QtWidgets import QFrame, QTextBrowser

from perceptron_gui.document.scene import Show
from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.explain.step_lines import Line
from perceptron_gui.explain.step_parts import Stage, WeightPlace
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
_CLICK = " Click a gradient for its chain rule."
_NEWEST = "newest"
_FEW_UNITS, _FASTEST_IF_LONG = 4, 15
"""More units take a whole frame to write out, and at more steps a second nobody reads them."""


def lines_as_html(lines: Sequence[Line], theme: Theme, padding: int) -> str:
    return _table([(line, html.escape(line.text)) for line in lines], theme, padding)


def _table(
    lines: Sequence[tuple[Line, str]], theme: Theme, padding: int, stacked: bool = False
) -> str:
    """Set lines and their markup as a table. If `stacked`, each name is above its line."""
    name_style = "font-size: small; padding-top: 8px" if stacked else "white-space: pre"
    rows = "".join(
        f"<tr><td style='color: {theme.muted}; {name_style}'>{html.escape(line.name)} </td>"
        + ("</tr><tr>" if stacked else "")
        + f"<td style='color: {theme.tone_colour(line.tone)}'>{markup}</td></tr>"
        for line, markup in lines
    )
    rows = rows.replace("−(", "−\N{WORD JOINER}(")  # A sign must not end a line on its own.
    return f"<table cellpadding={padding}>{rows}</table>" if rows else ""


class StepTab(Tab):
    """The Step tab. If `presented`, it is tall and narrow, and is read from afar."""

    def __init__(self, session: Session, look: Look, presented: bool = False) -> None:
        super().__init__(session, look)
        self._presented = presented
        self._chain: tuple[Line, ...] = ()
        self._moment: tuple[int, Stage | None] = 0, None
        self._page, self._largest, self._factor = "", 1.0, 1.0
        self.text = control(QTextBrowser(openLinks=False), "This step’s arithmetic")
        self.text.setFrameShape(QFrame.Shape.NoFrame)
        self.text.setUndoRedoEnabled(False)
        self.text.viewport().setAcceptDrops(False)
        self.text.anchorClicked.connect(self._select)
        session.options.weight_changed.connect(self.refresh_if_shown)
        if presented:  # A number is never split; the text shrinks instead.
            self.text.setWordWrapMode(QTextOption.WrapMode.WordWrap)
        self.strip = TileStrip("This step’s picture and weights")
        self.setLayout(column(self.strip, self.text, spacing=0, margin=2))

    def magnify(self, factor: float) -> None:
        """Enlarge the text. A long step shrinks it, and it then stays so, to keep it steady."""
        self._largest = self._factor = factor
        half = QSize(self.width(), self.height() // 2)
        self.strip.magnify(factor, half if self._presented else None)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.magnify(self._largest)

    def refresh(self) -> None:
        frame, weight = self.frame, self.session.options.weight
        worked = Arithmetic(note=frame.run.settings.why_untrainable or _BEFORE_ANY_STEP)
        tiles: list[Tile] = []
        playback, is_long = self.session.playback, sum(frame.run.settings.hidden_units) > _FEW_UNITS
        if playback.too_fast or (
            is_long and playback.playing and playback.speed > _FASTEST_IF_LONG
        ):
            worked = Arithmetic(note="Pause, or slow down, to read a step’s arithmetic.")
        elif step := frame.shown_step:
            if (pixels := frame.project.pixels) and not frame.diverged:
                tiles = step_tiles(frame, step, pixels)
            pictured = any(tile.signed for tile in tiles)
            if frame.beat:  # The weights' pictures would give the update away.
                del tiles[1:]
            worked = arithmetic_of(frame, pictured, 4 if self._presented else 6, weight)
        self.strip.show_tiles(tiles, self.look.theme)
        if (page := self._html(worked)) != self._page:
            self._page, scrolled_to = page, self.text.verticalScrollBar().value()
            self.text.setHtml(page)
            self.text.verticalScrollBar().setValue(scrolled_to)
            self._fit()
        self._scroll_to_what_is_new(worked.chain)

    @property
    def _goes_by_beats(self) -> bool:
        return Show.BEATS in self.session.options.shown and not self.session.playback.playing

    def _scroll_to_what_is_new(self, chain: tuple[Line, ...]) -> None:
        moment = self.frame.step, self.frame.stage
        if chain and chain != self._chain:
            self.text.verticalScrollBar().setValue(0)
        elif moment != self._moment and self._goes_by_beats:
            self.text.scrollToAnchor(_NEWEST)
        self._chain, self._moment = chain, moment

    def _select(self, address: QUrl) -> None:
        numbers = [int(number) for number in address.fragment().split("-") if number.isdigit()]
        self.session.options.select_weight(WeightPlace(*numbers) if numbers else None)

    def _fit(self) -> None:
        def fits() -> bool:
            page, room = self.text.document().size(), self.text.viewport().size()
            return page.height() <= room.height() and page.width() <= room.width()

        if self._presented and self.isVisible():
            self._factor = shrink_to_fit(self.text, self._factor, fits)

    def _html(self, worked: Arithmetic) -> str:
        theme, lines, note = self.look.theme, worked.lines, worked.note
        stacked = self._presented and not explainer_for(self.frame.run.settings).has_short_names
        if self._presented and not stacked and self._goes_by_beats:
            # All of a network's step at once would be too small to read from afar.
            lines = tuple(line for line in lines if line.stage == self.frame.stage)
        rows = [(line, self._linked(line)) for line in lines]
        for index, (line, markup) in enumerate(rows):
            if line.stage == self.frame.stage:
                rows[index] = line, f"<a name='{_NEWEST}'></a>{markup}"
                break
        page = _table(rows, theme, 0 if stacked else 2, stacked)
        if worked.chain:
            first, *rest = ((line, html.escape(line.text)) for line in worked.chain)
            heading = first[0], f"{first[1]} &nbsp;{self._link('hide', 'Hide')}"
            chain = _table([heading, *rest], theme, 2)
            page = chain if self._presented else f"{chain}<hr>{page}"
        elif any(line.links for line in lines) and not self._presented:
            note += _CLICK
        if not note:
            return page
        place = "margin-top: 16px; font-size: small" if stacked and page else "margin: 4px"
        return f"{page}<p style='color: {theme.muted}; {place}'>{html.escape(note)}</p>"

    def _linked(self, line: Line) -> str:
        markup, done = "", 0
        for start, end, weight in line.links:
            markup += html.escape(line.text[done:start])
            markup += self._link("-".join(map(str, weight)), line.text[start:end])
            done = end
        return markup + html.escape(line.text[done:])

    def _link(self, address: str, text: str) -> str:
        return f"<a href='#{address}' style='color: {self.look.theme.accent}'>{text}</a>"
