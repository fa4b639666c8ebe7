"""The Compare tab, which shows pinned runs beside the current one."""

import html
from dataclasses import replace

from PySide6.QtCore import Qt

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document import edits
from perceptron_gui.explain.equation import weights_text
from perceptron_gui.learning.divergence import safe_rate
from perceptron_gui.plots.paint.markers import PIN_SHAPES
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.session.frame import quick_fit, rmse_in_words
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import counted
from perceptron_gui.ui.tabs.experiments import Seeds
from perceptron_gui.ui.tabs.tab import Tab
from perceptron_gui.ui.widgets.controls import JobBar, button, tip
from perceptron_gui.ui.widgets.layouts import STRETCH, column, label, row, scrolled
from perceptron_gui.ui.widgets.look import Look

_MOST_WEIGHTS = 30
_HINT = "Pin this run, then change a setting: both boundaries and error curves stay on show."
_HINT_FOR_NUMBERS = "Pin this run, then change a setting: both fits stay on show, with their RMSE."
_OTHER_RULES_FOR_NUMBERS = {
    "adaline": ("Against Adaline", "Adaline, whose fit is a weighted sum"),
    "network": ("Against a network", "a network, whose fit can bend"),
}
_OTHER_RULES = {
    "batch": ("Against batch", "the batch perceptron, which updates once an epoch"),
    "online": ("Against perceptron", "the perceptron, which updates on each mistake"),
}
_OTHER_RULES_FOR_MANY_CLASSES = {
    "kesler": ("Against Kesler", "Kesler’s rule, where the classes compete for each point"),
    "online": ("Against a neuron a class", "a perceptron for each class, against all the rest"),
}


class CompareTab(Tab):
    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look)
        self._comparison = comparison = session.comparison
        self.pin = button("Pin", "Keep this run on show while you change settings", comparison.pin)
        self.other_rule = button("", "", lambda: self._try(rule=self._other_rule()))
        self.other_rate = button(
            "Against rate × 10",
            "Pin this run, and train at ten times the rate",
            self._try_other_rate,
        )
        self.three_rules = button(
            "Perceptron, Adaline and logistic",
            "Pin the first two, and train the third, all on these points",
            self._try_three_rules,
        )
        self.clear = button("Clear the pins", "Remove the pinned runs", comparison.clear)
        self.runs = label(wrap=True)
        self.runs.setTextFormat(Qt.TextFormat.RichText)
        self.seeds = Seeds(session)
        offers = column(
            row(self.pin, self.other_rule, self.other_rate, STRETCH),
            row(self.three_rules, self.clear, STRETCH),
        )
        parts = offers, self.runs, JobBar(comparison.job), self.seeds
        self.setLayout(column(scrolled(column(*parts, STRETCH, spacing=8, margin=8))))
        comparison.changed.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        frame, comparison, theme = self.frame, self._comparison, self.look.theme
        offers = _OTHER_RULES if len(frame.project.styles) == 2 else _OTHER_RULES_FOR_MANY_CLASSES
        hint, is_numeric = _HINT, frame.project.data.targets is not None
        if is_numeric:
            offers, hint = _OTHER_RULES_FOR_NUMBERS, _HINT_FOR_NUMBERS
        self.three_rules.setVisible(not is_numeric)
        title, rule = offers[self._other_rule()]
        self.other_rule.setText(title)
        self.other_rule.setToolTip(tip(f"Pin this run, and train with {rule}"))
        self.other_rate.setVisible("rate" in frame.model.settings.named_rule.options)
        self.clear.setVisible(bool(comparison.pins))
        lines = [
            _line(f"{shape} {pin.label}", pin.end, colour, frame.run.test)
            for pin, colour, shape in zip(
                comparison.pinned, theme.pins, PIN_SHAPES.values(), strict=False
            )
        ]
        if lines and frame.snapshot is not None:
            lines.append(_line(comparison.current_label, frame.snapshot, theme.ink, frame.run.test))
        self.runs.setText("<br>".join(lines) or html.escape(comparison.job.problem or hint))

    def _other_rule(self) -> str:
        rule = self.frame.model.settings.rule
        if self.frame.project.data.targets:
            return "adaline" if rule == "network" else "network"
        if len(self.frame.project.styles) > 2:
            return "online" if rule == "kesler" else "kesler"
        return "batch" if rule == "online" else "online"

    def _try_other_rate(self) -> None:
        # A rate of one's own ends the automatic choices, so the others are handed on with it.
        project = self.frame.project
        self._try(
            **project.chosen_values | {"rate": float(f"{10 * project.run_settings.rate:.15g}")}
        )

    def _try(self, **changes: object) -> None:
        # Carried weights are dropped, or an earlier edit would be a second difference.
        self.session.playback.reset()
        self._comparison.pin()
        self.session.playback.try_settings(changes)

    def _try_three_rules(self) -> None:
        session = self.session
        with session.notices.reporting():
            project, classes = session.document.project, len(self.frame.run.data.classes)
            online, adaline = (
                edits.change_settings(project, rule=rule).project.run_settings.for_classes(classes)
                for rule in ("online", "adaline")
            )
            # A run that diverges would leave nothing to compare.
            data = self.frame.run.data
            if len(data):
                safe = safe_rate(data, adaline)
                adaline = replace(adaline, rate=min(adaline.rate, safe))
            session.playback.reset()
            session.playback.try_settings({"rule": "logistic"})
            self._comparison.pin_only(online, adaline)


def _result(end: Snapshot, test: Dataset | None) -> str:
    data = end.run.data
    if not data.targets:
        return f"{end.kept_wrong:,} wrong"
    fit = None if end.divergence else quick_fit(end.kept, data)
    text = rmse_in_words(fit, data) if fit else "no RMSE"
    if fit and test and (tested := quick_fit(end.kept, test)):
        text = f"training {text}, test {rmse_in_words(tested, test)}"
        text += " (optimistic)" * bool(end.best_epoch)
    return text


def _line(name: str, end: Snapshot, colour: str, test: Dataset | None) -> str:
    ending = end.ending[0].lower() + end.ending[1:]
    weights = weights_text(end.kept, most=_MOST_WEIGHTS)
    return (
        f"<b style='color: {colour}'>{html.escape(name)}</b>: {ending}, "
        f"{counted(end.updates, 'update')}, {_result(end, test)}"
        + (f"<br>{html.escape(weights)}" if weights else "")
    )
