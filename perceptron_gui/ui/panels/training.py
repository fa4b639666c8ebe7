"""The Training panel, with the course, the rule and the rule's options."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, cast

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractSpinBox,
    QCheckBox,
    QFormLayout,
    QLineEdit,
    QToolButton,
    QWidget,
)

from perceptron_gui.base.limits import MAX_UNITS
from perceptron_gui.document import edits
from perceptron_gui.document.project import Project
from perceptron_gui.document.scene import Companion
from perceptron_gui.explain.weight_table import has_layers
from perceptron_gui.explain.wording import Wording
from perceptron_gui.learning.loop.keepers import KEEPERS
from perceptron_gui.learning.loop.schedules import BY_MISTAKE_ORDERS, EPOCH_ORDERS
from perceptron_gui.learning.notation import NOTATIONS
from perceptron_gui.learning.options import Choice, Layers, Number, Option, Switch, Toggle, Whole
from perceptron_gui.learning.presets import PRESETS
from perceptron_gui.learning.settings import DEFAULTS, OPTIONS, Settings, described
from perceptron_gui.session.notices import Notices
from perceptron_gui.session.options import Tool
from perceptron_gui.session.session import Session
from perceptron_gui.ui.widgets.controls import Count, Dropdown, check_box, control, tip
from perceptron_gui.ui.widgets.layouts import STRETCH, column, form, holder, label, row
from perceptron_gui.ui.widgets.look import Look

_AUTOMATIC_MARK = " (auto)"
_LISTED, _CLICKED, _GIVEN = "listed", "clicked", "given"
_AUTOMATIC = "automatic"
_NOT_IN_THE_PICTURE = {"seed", "tie", "update"}
_MOST_ROWS_SUGGESTED = 12


class TypedField(QLineEdit):
    """A field for an option's value as text. It calls `changed` once a valid value is entered."""

    def __init__(self, option: Option, changed: Callable[[Any], None], notices: Notices) -> None:
        super().__init__()
        self.setToolTip(tip(option.help))
        self._option, self._changed, self._notices = option, changed, notices
        self._value: object = None
        self.editingFinished.connect(self._enter)

    def show_value(self, value: object) -> None:
        self._value = value
        self.setPlaceholderText(getattr(self._option, "blank", ""))
        self.setText(self._option.written(value))
        self.home(False)

    def _enter(self) -> None:
        if self.isModified():
            self.setModified(False)
            with self._notices.reporting():
                self._changed(self._option.parsed(self.text()))
            self.setText(self._option.written(self._value))
            self.home(False)


class LayersField(QAbstractSpinBox):
    """The units of each layer as text, such as 4,2. The arrows nudge the layer at the cursor."""

    def __init__(self, option: Option, changed: Callable[[Any], None], notices: Notices) -> None:
        super().__init__()
        self.setToolTip(tip(option.help))
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._option, self._changed, self._notices = option, changed, notices
        self._units: list[int] = []
        self._written = ""
        self.editingFinished.connect(self._enter)

    def show_value(self, value: int | tuple[int, ...], mark: str) -> None:
        self._units = [*value] if isinstance(value, tuple) else [value]
        self._written = ",".join(map(str, self._units)) + mark
        self._write()

    def stepEnabled(self) -> QAbstractSpinBox.StepEnabledFlag:
        return self.StepEnabledFlag.StepUpEnabled | self.StepEnabledFlag.StepDownEnabled

    def stepBy(self, steps: int) -> None:
        self._enter()
        units, before = [*self._units], self.text()[: self.lineEdit().cursorPosition()]
        layer = before.count(",")
        units[layer] = min(max(units[layer] + steps, int(len(units) > 1)), MAX_UNITS)
        self._changed(self._option.checked(units))
        self.lineEdit().setCursorPosition(len(",".join(map(str, self._units[: layer + 1]))))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def _enter(self) -> None:
        if self.text() != self._written:
            with self._notices.reporting():
                self._changed(self._option.parsed(self.text().replace(_AUTOMATIC_MARK.strip(), "")))
            self._write()

    def _write(self) -> None:
        self.lineEdit().setText(self._written)
        self.lineEdit().home(False)


def _field_for(option: Option, changed: Callable[[Any], None], notices: Notices) -> QWidget:
    if isinstance(option, Switch):
        return check_box(option.label, option.help, changed)
    if isinstance(option, Toggle):
        return check_box(option.label, option.help, lambda on: changed(list(option.titles)[on]))
    if isinstance(option, Choice):
        return Dropdown(option.help, changed, option.titles)
    if isinstance(option, Layers):
        return LayersField(option, changed, notices)
    if isinstance(option, Whole) and not option.blank:
        count = Count(option.help, option.lowest, option.highest)
        count.valueChanged.connect(changed)
        count.setMinimumWidth(60)
        return count
    return TypedField(option, changed, notices)


def _show_in(field: QWidget, option: Option, value: Any, automatic: bool = False) -> None:
    mark = _AUTOMATIC_MARK if automatic else ""
    if isinstance(field, QCheckBox):
        on = list(option.titles).index(value) if isinstance(option, Toggle) else value
        field.setChecked(bool(on))
        field.setText(option.label + mark)
    elif isinstance(field, LayersField):
        field.show_value(value, mark)
    elif isinstance(field, TypedField) and automatic:
        field.show_value(None)
        field.setPlaceholderText(option.written(value) + mark)
    elif isinstance(field, Dropdown | Count | TypedField):
        field.show_value(value)
    if isinstance(field, Count) and field.suffix() != mark:
        field.setSuffix(mark)


def _fitting(
    settings: Settings, name: str, titles: Mapping[Any, str], classes: int
) -> dict[str, str]:
    """Return the titles of those values of an option that go with the other settings."""
    return {
        value: title
        for value, title in titles.items()
        if name not in replace(settings, **{name: value}).misfits(classes)
    }


def _in_force(project: Project) -> str:
    """Sum up the options under More that are set, since they change the picture."""
    settings, parts = project.run_settings, []
    for name, option in OPTIONS.items():
        value, is_folded = getattr(settings, name), option.place == "more"
        if not is_folded or name in _NOT_IN_THE_PICTURE or value == DEFAULTS[name]:
            continue
        if name == "init" and settings.has_given_start:
            parts.append("given start")
        elif name == "keep":
            parts.append(f"keep {KEEPERS[value].lower()}")
        elif settings.has(name, len(project.styles)):
            parts.append(described(name, value) + _AUTOMATIC_MARK * (name in project.choices))
    text = ", ".join(parts)
    return text[:1].upper() + text[1:]


class TrainingPanel(QWidget):
    course_chosen = Signal(str)

    def __init__(self, session: Session, look: Look) -> None:
        super().__init__()
        self._session, self._document, self._look = session, session.document, look
        self.course = Dropdown(
            "The conventions and symbols of a textbook or course",
            self.course_chosen.emit,
            {name: NOTATIONS[name].title for name in PRESETS},
        )
        self.order = Dropdown("Which point comes next", self._choose_order)
        self.start = Dropdown(
            "The weights at step 0. To give your own, type them under Weights.",
            self._choose_start,
            {"zeros": "Zeros", "random": "Random", _GIVEN: "Given"},
        )
        self.rule = Dropdown(OPTIONS["rule"].help, self._choose_rule)
        self._opened_the_diagram = False
        self.rows = TypedField(OPTIONS["order"], partial(self._set, "order"), session.notices)
        # An empty box asks for a rate that suits the points.
        any_rate = replace(cast(Number, OPTIONS["rate"]), blank=_AUTOMATIC)
        self.rate = TypedField(any_rate, self._set_rate, session.notices)
        own: dict[str, QWidget] = {"notation": self.course, "rule": self.rule, "rate": self.rate}
        own |= {"order": self.order, "init": self.start}
        self.fields: dict[str, QWidget] = {
            name: own.get(name) or _field_for(option, partial(self._set, name), session.notices)
            for name, option in OPTIONS.items()
        }
        self.summary = label(role="muted", wrap=True)
        self.more = control(QToolButton(), hint="More conventions, and the remedies")
        self.more.setText("More")
        self.more.setCheckable(True)
        self.more.setProperty("role", "quiet")
        self.more.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._unusual = label(role="muted", wrap=True)
        self._main = form(
            ("Course", self.course),
            ("Rule", self.rule),
            ("", self.summary),
            *self._placed("main"),
            ("Rows", self.rows),
        )
        self._more = form(*self._placed("more"))
        self.outcome = label(role="muted", wrap=True)
        """What the output and the loss come to, since either may be automatic."""
        folded = [name for name, option in OPTIONS.items() if option.place == "more"]
        self._more.insertRow(folded.index("loss") + 1, self.outcome)
        for each in (self._main, self._more):  # A rule may give an option of its own a long label.
            each.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._rest = holder(self._more)
        parts = self._main, row(self.more, STRETCH), self._unusual, self._rest
        self.setLayout(column(label("Training", "heading"), *parts))
        for signal in (self.more.toggled, self._document.changed, session.options.changed):
            signal.connect(self._refresh)

    def _placed(self, place: str) -> list[tuple[str, QWidget]]:
        return [
            ("" if isinstance(field, QCheckBox) else OPTIONS[name].label, field)
            for name, field in self.fields.items()
            if OPTIONS[name].place == place
        ]

    def _refresh(self) -> None:
        project = self._document.project
        settings, classes = project.run_settings, project.data.classes
        # Given weights would be checked anew for each value that is tried.
        light = settings.without(["init"])
        self._offer_what_fits(light, project)
        for name, field in self.fields.items():
            layout = self._more if OPTIONS[name].place == "more" else self._main
            layout.setRowVisible(field, settings.has(name, len(classes)))
            _show_in(field, OPTIONS[name], getattr(settings, name), name in project.choices)
            if isinstance(field, Dropdown) and layout is self._more:
                # A long choice moves under its label, where it can be read in full.
                field.setMinimumWidth(
                    self.fontMetrics().horizontalAdvance(field.currentText()) + 32
                )
        if settings.has_given_start:
            self.start.show_value(_GIVEN)
        self._show_order(light, len(classes))
        self._show_rules(light, classes)

        is_open = self.more.isChecked()
        self._look.give_icon(self.more, "chevron-down" if is_open else "chevron-right")
        self._rest.setVisible(is_open)
        self._unusual.setText(in_force := _in_force(project))
        self._unusual.setVisible(not is_open and bool(in_force))

    def _offer_what_fits(self, settings: Settings, project: Project) -> None:
        classes = len(project.styles)
        offers = {
            name: _fitting(settings, name, cast(Choice, OPTIONS[name]).titles, classes)
            for name in ("rule", "output", "loss", "keep")
        }
        if not project.split.test and settings.keep != "best-test":
            offers["keep"].pop("best-test", None)
        for name, titles in offers.items():
            cast(Dropdown, self.fields[name]).offer(titles)
        if has_loss := settings.has("loss", classes):
            output = cast(Choice, OPTIONS["output"]).titles[settings.output_function(classes)]
            loss = "squared error" if settings.has_squared_loss else "cross-entropy"
            self.outcome.setText(f"{output} with {loss}")
        self._more.setRowVisible(self.outcome, has_loss)

    def _show_order(self, settings: Settings, classes: int) -> None:
        by_mistake = _fitting(settings, "order", BY_MISTAKE_ORDERS, classes)
        self.order.offer(
            EPOCH_ORDERS | by_mistake | {_LISTED: "A list of rows", _CLICKED: "As I click"}
        )
        listed = isinstance(settings.order, tuple)
        self.order.show_value(_LISTED if listed else settings.order)
        if self._session.options.tool == Tool.PICK:
            self.order.show_value(_CLICKED)
        self._main.setRowVisible(self.rows, listed)
        self.rows.show_value(settings.order)

    def _show_rules(self, settings: Settings, classes: tuple[str, ...]) -> None:
        lines = {}
        for index, name in enumerate(self.rule.values):
            rule = replace(settings, rule=name).rule_for(len(classes))
            line = Wording(replace(settings, rule=rule.name), classes).rule_in_a_line()
            if len(classes) > 2 and rule.learns_classes_apart:
                line += "; a neuron a class"
            lines[name] = f"{rule.title}: {line}" if name == "auto" else line
            self.rule.setItemData(index, tip(lines[name]), Qt.ItemDataRole.ToolTipRole)
        self.summary.setText(lines[settings.rule])

    def _set(self, name: str, value: Any) -> None:
        self._document.change_settings(**{name: value})
        self._refresh()

    def _choose_rule(self, rule: str) -> None:
        """Change the rule. A network brings its diagram along, unless another companion is open."""
        options, playback = self._session.options, self._session.playback
        was_network = has_layers(playback.frame.model)
        self._set("rule", rule)
        if has_layers(playback.frame.model) == was_network:
            return
        if was_network and self._opened_the_diagram and options.companion == Companion.NEURON:
            options.open_companion(None)
        self._opened_the_diagram = not was_network and options.companion is None
        if self._opened_the_diagram:
            options.open_for_these_points(Companion.NEURON)

    def _set_rate(self, rate: float | None) -> None:
        if rate is None:
            self._document.edit("Change Settings", edits.choose_automatically)
            self._refresh()
        else:
            self._set("rate", rate)

    def _choose_order(self, order: str) -> None:
        options, project = self._session.options, self._document.project
        if order == _CLICKED:
            options.use(Tool.PICK)
            self._session.notices.say("Click a point to make it the next step.")
            return
        if options.tool == Tool.PICK:
            options.use(Tool.ADD)
        if order != _LISTED:
            self._set("order", order)
            return
        if isinstance(project.settings.order, str):
            rows = project.split.train_rows[:_MOST_ROWS_SUGGESTED] + 1
            self._set("order", tuple(rows.tolist()) or (1,))
        self.rows.setFocus()
        self.rows.selectAll()

    def _choose_start(self, start: str) -> None:
        if start == _GIVEN and (weights := self._session.playback.frame.model.start) is not None:
            self._document.edit("Set Weights", partial(edits.start_from, weights=weights))
            self._session.notices.say(
                "Runs now start from these weights. Click one to type another."
            )
        else:
            self._set("init", start)
