"""The verdict: can this run converge, and if not, what would help?"""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from perceptron_gui.analysis.separability import (
    BOUND_DOES_NOT_APPLY,
    RULE_REMEDIES,
    Remedy,
    Verdict,
)
from perceptron_gui.editing.edits import shift_points
from perceptron_gui.editing.scene import Show
from perceptron_gui.engine.advice import Offer, advice_on, network_for
from perceptron_gui.state.session import Session
from perceptron_gui.text.numbers import counted, show
from perceptron_gui.ui.parts.look import Look
from perceptron_gui.ui.parts.widgets import (
    STRETCH,
    button,
    check_box,
    column,
    label,
    scale_font,
    scrolled,
)
from perceptron_gui.ui.parts.wrapping_row import WrappingRow
from perceptron_gui.ui.tabs.tab import Tab

_MOST_ROWS = 12
_LEADING = 1.15
_REMEDIES: dict[Remedy, tuple[str, str, dict[str, object]]] = {
    "standardize": ("Standardize", "Train on z-scores", {"standardize": True}),
    "bias": ("Turn on the bias", "Let the boundary leave the origin", {"bias": True}),
    "kesler": (
        "Use Kesler’s rule",
        "Let the classes compete for the highest score",
        {"rule": RULE_REMEDIES["kesler"]},
    ),
    "perceptron": (
        "Use the perceptron",
        "Go on correcting mistakes until none is left",
        {"rule": RULE_REMEDIES["perceptron"]},
    ),
    "pocket": ("Pocket", "Keep the best weights seen", {"keep": "pocket"}),
    "averaged": ("Averaged", "Keep the mean of all weights", {"keep": "averaged"}),
    "quadratic": ("Quadratic features", "Add squares and products", {"lift": "quadratic"}),
    "kernel": (
        "Gaussian kernel",
        "Go by similarity to earlier mistakes",
        {"rule": "kernel", "kernel": "gaussian"},
    ),
}


class Offers(QWidget):
    """A button for each, made anew only when they change."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.buttons: list[QPushButton] = []
        self._session, self._row = session, WrappingRow()
        self.magnification = 1.0
        self._offers: tuple[Offer, ...] = ()
        self.setLayout(self._row)

    def show_offers(self, offers: tuple[Offer, ...]) -> None:
        self.setVisible(bool(offers))
        if offers == self._offers:
            return
        for old in self.buttons:
            old.hide()
            old.deleteLater()
        self._offers = offers
        self.buttons = [
            button(
                offer.title,
                "Train again with this",
                partial(self._session.playback.try_settings, offer.changes),
            )
            for offer in offers
        ]
        for new in self.buttons:
            self._row.addWidget(new)
            scale_font(new, self.magnification)


class WhyTab(Tab):
    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look)
        self.sentence, self.figures = label(wrap=True), label(wrap=True)
        self.by_ruler = label(wrap=True)
        self.remedies = {
            "shift": button("Shift the points", "Move their values near 0", self._shift),
            **{
                remedy: button(title, hint, partial(session.playback.try_settings, changes))
                for remedy, (title, hint, changes) in _REMEDIES.items()
            },
        }
        self.remedies["hidden"] = button("Hidden layer", "Train a small network", self._add_layer)
        self.advice, self.offers = label(wrap=True), Offers(session)
        self.widest = check_box(
            "Draw the margin",
            "The widest band between the classes, its support points and the radius",
            partial(session.options.show, Show.WIDEST_LINE),
        )
        content = column(
            self.advice,
            self.offers,
            self.sentence,
            WrappingRow(*self.remedies.values()),
            self.figures,
            self.widest,
            self.by_ruler,
            STRETCH,
            spacing=8,
            margin=8,
        )
        self.setLayout(column(scrolled(content)))
        session.analysis.changed.connect(self.refresh_if_shown)
        session.options.changed.connect(self.refresh_if_shown)
        self.magnify(1.0)

    def magnify(self, factor: float) -> None:
        """Scale all the text and buttons, as for a projector."""
        self.offers.magnification = factor
        buttons = *self.remedies.values(), *self.offers.buttons
        for widget in (self.figures, self.by_ruler, self.widest, *buttons):
            scale_font(widget, factor)
        for widget in (self.sentence, self.advice):
            scale_font(widget, factor * _LEADING)
        side = round(12 * factor)
        self.widest.setStyleSheet(f"::indicator {{ width: {side}px; height: {side}px; }}")

    def refresh(self) -> None:
        analysis, verdict = self.session.analysis, self.session.analysis.verdict
        self.sentence.setText(
            verdict.sentence if verdict else analysis.problem or "Working it out…"
        )
        advice = advice_on(self.frame.snapshot) if self.frame.snapshot else None
        self.advice.setText(advice.sentence if advice else "")
        self.advice.setVisible(advice is not None)
        self.offers.show_offers(advice.offers if advice else ())
        self.figures.setText("\n".join(self._figures(verdict)) if verdict else "")
        self.by_ruler.setText(verdict.by_ruler if verdict else "")
        for remedy, offer in self.remedies.items():
            offer.setVisible(verdict is not None and remedy in verdict.remedies)
        self.widest.setVisible(verdict is not None and verdict.widest is not None)
        self.widest.setChecked(Show.WIDEST_LINE in self.session.options.shown)

    def _figures(self, verdict: Verdict) -> list[str]:
        if len(verdict.witness):
            rows = self.frame.project.split.train_rows[verdict.witness]
            listed = ", ".join(f"{row + 1:,}" for row in rows[:_MOST_ROWS])
            if len(rows) > _MOST_ROWS:
                listed += ", …"
            noun = "row" if len(rows) == 1 else "rows"
            return [f"The proof is ringed on the plane: {noun} {listed}."]
        if verdict.margin is None or verdict.radius is None:
            return []
        margin, formula = f"Margin γ = {show(verdict.margin, 4)}", "(R/γ)²"
        if verdict.against_the_rest:
            margin, formula = f"{margin}, the least of any neuron", "every neuron’s (R/γ)² added up"
        bound = BOUND_DOES_NOT_APPLY
        if verdict.bound_applies and verdict.mistake_bound is not None:
            bound = (
                f"{counted(self.frame.updates, 'update')} used, "
                f"of at most {formula} = {show(verdict.mistake_bound, 5)}"
            )
        return [margin, f"Radius R = {show(verdict.radius, 4)}", bound]

    def _add_layer(self) -> None:
        self.session.playback.try_settings(
            network_for(self.frame.project.settings, self.frame.run.data)
        )

    def _shift(self) -> None:
        if (verdict := self.session.analysis.verdict) and verdict.shifts:
            self.session.document.edit(
                "Shift Points", partial(shift_points, amounts=verdict.shifts)
            )
            self.session.playback.to_end()
