"""The Why tab, which says whether the run can converge and, if not, what would help."""

from functools import partial

from PySide6.QtWidgets import QFormLayout, QLabel, QPushButton, QWidget

from perceptron_gui.document.scene import Show
from perceptron_gui.explain.advice.offers import Advice, Offer
from perceptron_gui.explain.advice.shortcomings import shortcoming
from perceptron_gui.explain.separability import BOUND_DOES_NOT_APPLY, Verdict, band_in_words
from perceptron_gui.learning.evaluation import OPTIMISTIC
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import counted, show
from perceptron_gui.ui.tabs.tab import Tab
from perceptron_gui.ui.widgets.controls import button, check_box, scale_font
from perceptron_gui.ui.widgets.layouts import STRETCH, column, form, label, scrolled
from perceptron_gui.ui.widgets.look import Look

_MOST_ROWS = 12
_LEADING = 1.15


class Offers(QWidget):
    """A button for each remedy, beside what came of trying it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.buttons: list[QPushButton] = []
        self.outcomes: list[QLabel] = []
        self.magnification = 1.0
        self._session, self._rows = session, form()
        self._rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._offers: tuple[Offer, ...] = ()
        self.setLayout(self._rows)

    def show_offers(self, offers: tuple[Offer, ...]) -> None:
        self.setVisible(bool(offers))
        if offers == self._offers:
            return
        # The button that was just clicked is still in its handler, so it is deleted later.
        for old in (*self.buttons, *self.outcomes):
            old.hide()
            old.deleteLater()
        while self._rows.rowCount():
            self._rows.takeRow(0)
        self._offers, take = offers, self._session.analysis.take
        self.buttons = [
            button(offer.remedy.titles[0], "Train again with this", partial(take, offer))
            for offer in offers
        ]
        self.outcomes = [label(_outcome(offer), wrap=True) for offer in offers]
        for new, outcome in zip(self.buttons, self.outcomes, strict=True):
            new.setAccessibleDescription(outcome.text())
            self._rows.addRow(new, outcome)
            for widget in (new, outcome):
                scale_font(widget, self.magnification)


def _outcome(offer: Offer) -> str:
    """Say what a remedy gave. Its further parts go here, since a button's text cannot wrap."""
    others = offer.remedy.titles[1:]
    return f"and {', '.join(others)}: {offer.outcome}" if others else offer.outcome


class WhyTab(Tab):
    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look)
        self._advises = True
        self.sentence, self.figures = label(wrap=True), label(wrap=True)
        self.band, self.by_ruler = label(wrap=True), label(wrap=True)
        self.failure, self.offers = label(wrap=True), Offers(session)
        self.remarks = label(role="muted", wrap=True)
        self.widest = check_box(
            "Draw the margin",
            "The widest band between the classes, its support points and the radius",
            partial(session.options.show, Show.WIDEST_LINE),
        )
        content = column(
            self.failure,
            self.sentence,
            self.offers,
            self.remarks,
            self.figures,
            self.band,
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
        offers = *self.offers.buttons, *self.offers.outcomes, self.remarks
        for widget in (self.figures, self.band, self.by_ruler, self.widest, *offers):
            scale_font(widget, factor)
        for widget in (self.sentence, self.failure):
            scale_font(widget, factor * _LEADING)
        side = round(12 * factor)
        self.widest.setStyleSheet(f"::indicator {{ width: {side}px; height: {side}px; }}")

    def set_advising(self, on: bool) -> None:
        if on != self._advises:
            self._advises = on
            self.refresh_if_shown()

    def refresh(self) -> None:
        analysis, verdict = self.session.analysis, self.session.analysis.verdict
        sentence = verdict.sentence if verdict else analysis.problem or "Working it out…"
        figures = self._figures(verdict) if verdict else []
        if self.frame.run.data.targets:  # There is no verdict, only figures to compare with.
            sentence, figures = "", [sentence]
        self.sentence.setText(sentence)
        self.sentence.setVisible(bool(sentence))
        self._show_advice(analysis.advice() if self._advises else None, verdict)
        self.figures.setText("\n".join(figures))
        self.band.setText("\n".join(self._band(verdict)))
        self.band.setVisible(bool(self.band.text()))
        self.by_ruler.setText(verdict.by_ruler if verdict else "")
        self.widest.setVisible(verdict is not None and verdict.widest is not None)
        self.widest.setChecked(Show.WIDEST_LINE in self.session.options.shown)

    def _show_advice(self, advice: Advice | None, verdict: Verdict | None) -> None:
        snapshot = self.frame.snapshot
        failure = shortcoming(snapshot) if snapshot else ""
        if failure and advice:
            failure = advice.diagnosis or failure
        # Until a run is seen to leave some error, there is nothing to say about helping it.
        targets = self.frame.run.data.targets
        fails = snapshot and snapshot.finished and (snapshot.kept_wrong or failure or targets)
        remarks = ""
        if fails or (verdict and verdict.separable is False):
            remarks = " ".join(advice.remarks) if advice else ""
            remarks += "Trying remedies…" * (
                self._advises and self.session.analysis.advice_job.busy
            )
        if advice and advice.offers and not (snapshot and snapshot.finished):
            figures = "figures" if targets else "counts"
            remarks = f"These {figures} are for the end of the run. {remarks}".strip()
        if snapshot and snapshot.best_epoch:
            kept = f"The weights of epoch {snapshot.best_epoch:,} are kept, for their test loss."
            remarks = f"{kept} {OPTIMISTIC} {remarks}".strip()
        for widget, text in ((self.failure, failure), (self.remarks, remarks)):
            widget.setText(text)
            widget.setVisible(bool(text))
        self.offers.show_offers(advice.offers if advice else ())

    def _band(self, verdict: Verdict | None) -> list[str]:
        if not (verdict and verdict.band):
            return []
        run, band = self.frame.run, verdict.band
        rows = run.row_numbers[band.support].tolist()
        return band_in_words(band, run.data, run.settings, rows, partial(show, digits=4))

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
