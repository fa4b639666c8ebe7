"""A widget for each kind of training option."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from perceptron_gui.learning import options
from perceptron_gui.session.notices import Notices
from perceptron_gui.ui.widgets.controls import Count, Dropdown, check_box, described

AUTOMATIC_MARK = " (auto)"


class TypedField(QLineEdit):
    """A field for an option's value as text. It calls `changed` once a valid value is entered."""

    def __init__(
        self, option: options.Option, changed: Callable[[Any], None], notices: Notices
    ) -> None:
        super().__init__()
        described(self, hint=option.help)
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


def field_for(option: options.Option, changed: Callable[[Any], None], notices: Notices) -> QWidget:
    if isinstance(option, options.Switch):
        return check_box(option.label, option.help, changed)
    if isinstance(option, options.Toggle):
        return check_box(option.label, option.help, lambda on: changed(list(option.titles)[on]))
    if isinstance(option, options.Choice):
        return Dropdown(option.help, changed, option.titles)
    if isinstance(option, options.Whole) and not option.blank:
        count = Count(option.help, option.lowest, option.highest)
        count.valueChanged.connect(changed)
        count.setMinimumWidth(60)
        return count
    return TypedField(option, changed, notices)


def show_in(field: QWidget, option: options.Option, value: Any, automatic: bool = False) -> None:
    mark = AUTOMATIC_MARK if automatic else ""
    if isinstance(field, QCheckBox):
        on = list(option.titles).index(value) if isinstance(option, options.Toggle) else value
        field.setChecked(bool(on))
        field.setText(option.label + mark)
    elif isinstance(field, TypedField) and automatic:
        field.show_value(None)
        field.setPlaceholderText(option.written(value) + mark)
    elif isinstance(field, Dropdown | Count | TypedField):
        field.show_value(value)
    if isinstance(field, Count) and field.suffix() != mark:
        field.setSuffix(mark)
