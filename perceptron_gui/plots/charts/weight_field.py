"""The field that a weight is typed in, on the diagram and in the Weights panel."""

from collections.abc import Callable
from itertools import islice

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QLineEdit, QWidget

from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.explain.weight_table import has_layers, weight_in_words
from perceptron_gui.learning.model import Model
from perceptron_gui.session.session import Session
from perceptron_gui.session.weight_entry import neighbour, onwards, placed, read_block, set_weights
from perceptron_gui.text.numbers import USABLE_DIGITS, parse_number, show

_Key, _Keys = Qt.Key, QKeySequence.StandardKey
_PASSING = Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason


class WeightField(QLineEdit):
    """A field that goes from weight to weight. `locate` says where in its parent each one is."""

    moved = Signal()

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        locate: Callable[[WeightPlace], QRect],
        in_a_grid: bool = False,
    ) -> None:
        super().__init__(parent, alignment=Qt.AlignmentFlag.AlignCenter)
        self._session, self._locate, self._in_a_grid = session, locate, in_a_grid
        self.place: WeightPlace | None = None
        self._opened_on: object = None
        self.hide()
        session.playback.frame_changed.connect(self.follow)

    @property
    def _model(self) -> Model:
        return self._session.playback.frame.model

    @property
    def _subject(self) -> object:
        model = self._model
        return model.settings.rule, model.settings.bias, [layer.shape for layer in model.layers]

    def open(self, place: WeightPlace) -> None:
        if self._session.playback.running:
            self._session.playback.pause()
        self.place, self._opened_on = place, self._subject
        self.setAccessibleName(weight_in_words(self._model, place))
        self.setModified(False)
        self.moved.emit()
        self.follow()
        self.show()
        self.setFocus()

    def follow(self) -> None:
        """Keep to the weight's place and, until something is typed, to its value."""
        if (place := self.place) is None:
            return
        if self._subject != self._opened_on:
            self._close()
            return
        self.setGeometry(self._locate(place))
        if not self.isModified():
            self.setText(self._written(place))
            self.end(False)
            self.home(True)  # All is selected, and a long number shows its start.

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent):
            undoes = event.matches(_Keys.Undo) or event.matches(_Keys.Redo)
            if event.type() == QEvent.Type.ShortcutOverride and undoes and not self.isModified():
                return False  # There is no typing to undo, so the last weight is taken back.
            if event.type() == QEvent.Type.KeyPress and self._takes(event):
                return True
        return super().event(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in _PASSING and self.place:
            self._enter(self.place)
            self._close()

    def _takes(self, event: QKeyEvent) -> bool:
        key, place, enters = event.key(), self.place, (_Key.Key_Return, _Key.Key_Enter)
        if place is None:
            return False
        if key == _Key.Key_Escape:
            self._close()
        elif key in (*enters, _Key.Key_Tab, _Key.Key_Backtab):
            backwards = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            backwards |= key == _Key.Key_Backtab
            if self._enter(place):
                is_done = key in enters and not has_layers(self._model)
                self._go_to(None if is_done else neighbour(self._model, place, backwards))
        else:
            return event.matches(_Keys.Paste) and self._paste(place)
        return True

    def _written(self, place: WeightPlace) -> str:
        return show(self._model.learnt[place.layer][place.unit, place.input], USABLE_DIGITS)

    def _enter(self, place: WeightPlace) -> bool:
        """Take up what was typed, and tell whether that worked. Refused text stays to be mended."""
        with self._session.notices.reporting():
            if self.text() != self._written(place):
                set_weights(self._session, {place: parse_number(self.text())})
            self.setModified(False)
            return True
        return False

    def _paste(self, place: WeightPlace) -> bool:
        """Paste several weights at once. Return False for one number, which is pasted as text."""
        with self._session.notices.reporting():
            rows = read_block(QApplication.clipboard().text())
            if sum(map(len, rows)) < 2:
                return False
            weights = placed(self._model, place, rows, self._in_a_grid)
            set_weights(self._session, weights)
            later = islice(onwards(self._model, place), len(weights) + 1)
            self._go_to(next((each for each in later if each not in weights), None))
        return True

    def _go_to(self, place: WeightPlace | None) -> None:
        # The weight was clicked in order to type, and → should then show the whole step.
        self._session.options.select_weight(None)
        if place is None:
            self._close()
        else:
            self.open(place)

    def _close(self) -> None:
        self.place = None
        if self.hasFocus():
            self.window().setFocus()  # The window passes the keyboard on to the plane.
        self.hide()
        self.moved.emit()
