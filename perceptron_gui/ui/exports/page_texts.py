"""What a web page says at one step, with its pictures in words for those who cannot see them."""

import re
from collections.abc import Mapping

from PySide6.QtWidgets import QWidget

from perceptron_gui.document.scene import Show, Side
from perceptron_gui.explain.advice.shortcomings import shortcoming
from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.files.exports.web_page import Pieces
from perceptron_gui.plots.charts.error_chart import ErrorChart
from perceptron_gui.plots.charts.panes import Captioned
from perceptron_gui.plots.charts.pictures import Pictures
from perceptron_gui.plots.charts.weight_tiles import TileStrip
from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.plane.plane import Plane
from perceptron_gui.session.arithmetic import arithmetic_of
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import counted, show
from perceptron_gui.ui.panels.transport import status_of
from perceptron_gui.ui.panels.weights import headline

_DIGITS = 4
_LOOSE_JOIN = re.compile("\N{NO-BREAK SPACE}(?![^(]*\\))")
"""A phone is too narrow to keep phrases whole, so it keeps only what is in brackets."""


def texts_of(session: Session, panes: Mapping[str, QWidget], pieces: Pieces) -> dict[str, object]:
    """Write out the session's frame, which the panes have just drawn."""
    frame, status = session.playback.frame, status_of(session.playback)
    status = status.replace(" (Home resets)", "")  # A page has no other run to go back to.
    side, strip = panes.get("side"), panes.get("strip")
    tiles = strip.tiles if isinstance(strip, TileStrip) else ()
    is_pictured = any(tile.signed or frame.beat for tile in tiles)
    arithmetic = arithmetic_of(frame, is_pictured, _DIGITS)
    lines = newest = arithmetic.lines
    if Show.BEATS in session.options.shown:
        newest = tuple(line for line in lines if line.stage == frame.stage) or lines
    if explainer_for(frame.run.settings).has_short_names:
        lines = newest  # As in a presentation: all of a network's step is too long for a screen.
    return {
        "number": frame.step,
        "beat": frame.beat is not None,
        "equation": headline(frame),
        "status": status,
        "lines": [(line.name, _LOOSE_JOIN.sub(" ", line.text), line.tone) for line in lines],
        "newest": [index for index, line in enumerate(lines) if line in newest],
        "note": pieces.number(arithmetic.note),
        "why": pieces.number(_why(session)),
        "legend": pieces.number(side.caption.text() if isinstance(side, Captioned) else ""),
        "words": {name: _in_words(pane, frame, status) for name, pane in panes.items()},
    }


def _why(session: Session) -> str:
    if session.options.side != Side.WHY:
        return ""
    snapshot, verdict = session.playback.frame.snapshot, session.analysis.verdict
    parts = [shortcoming(snapshot) if snapshot else ""]
    parts.append(verdict.sentence if verdict else session.analysis.problem)
    if verdict and verdict.margin and verdict.radius and not verdict.against_the_rest:
        margin, radius = show(verdict.margin, _DIGITS), show(verdict.radius, _DIGITS)
        parts.append(f"Margin γ = {margin}, radius R = {radius}.")
    return "\n".join(filter(None, parts))


def _in_words(pane: QWidget, frame: Frame, status: str) -> str:
    """Say what a pane is, and then what it shows at this step."""
    name, facts = pane.accessibleName(), [headline(frame), status]
    if isinstance(pane, ErrorChart):
        facts = _curves_in_words(pane) or ["No epoch is finished yet"]
    elif isinstance(pane, TileStrip):
        marked = ", ".join(tile.caption for tile in pane.tiles)
        facts = [marked.replace("▲", "after gaining").replace("▼", "after losing") or "None yet"]
    elif isinstance(pane, Pictures):
        tiles = pane.page.templates, pane.page.gallery
        facts = [
            ": ".join(filter(None, [heading, ", ".join(tile.caption for tile, _ in own)]))
            for (heading, _), own in zip(pane.page.headings, tiles, strict=False)
        ]
    elif isinstance(pane, Captioned):
        name = name or pane.findChildren(Chart)[-1].accessibleName()
        facts = [pane.caption.text(), status]
    elif isinstance(pane, Chart):
        if isinstance(pane, Plane):
            name = f"The plane, with {counted(len(frame.project.split.shown), 'point')}"
        if keys := ", ".join(key.text for key in pane.legend()):
            facts.append(f"Its key has: {keys}")
    sentences = (each.rstrip(".") for each in (name, *facts) if each)
    return f"{'. '.join(sentences)}.".replace("  ·  ", ", ").replace("\n", "; ")


def _curves_in_words(chart: ErrorChart) -> list[str]:
    curves = [(curve.name, curve.counts.tolist()) for curve in chart.counts.curves]
    for loss in chart.losses.curves:
        if loss.name:
            unit = "" if loss.unit.name in loss.name else f" ({loss.unit.name})"
            curves.append((loss.name + unit, loss.unit.shown(loss.losses).tolist()))
    return [
        f"{name}: {show(values[0], _DIGITS)} in epoch 1"
        + f", and {show(values[-1], _DIGITS)} in epoch {len(values):,}" * (len(values) > 1)
        for name, values in curves
        if values
    ]
