"""The dialog for typing the ranges of the plane's axes."""

from PySide6.QtWidgets import QGridLayout, QLineEdit

from perceptron_gui.base.errors import InputError
from perceptron_gui.document.scene import Bounds
from perceptron_gui.plots.paint.viewport import is_drawable, round_to
from perceptron_gui.plots.plane.plane import Plane
from perceptron_gui.text.names import shortened
from perceptron_gui.text.numbers import parse_number, show
from perceptron_gui.ui.dialogs.prompts import Dialog, answer
from perceptron_gui.ui.widgets.controls import check_box, described
from perceptron_gui.ui.widgets.layouts import column, label

_HINT = "Type numbers such as -2, 0.5 or 1/3."
_EQUAL = "One axis may then show more than you type."


class AxisRangesDialog(Dialog):
    def __init__(self, plane: Plane) -> None:
        super().__init__(plane.window())
        across, up = plane.projection.axis_names
        self._names = shortened(across, 30), shortened(up, 30) or "Height"
        self.fields: list[QLineEdit] = []
        self._untouched: list[tuple[str, float]] = []
        grid = QGridLayout()
        for place, value in enumerate(plane.wanted_bounds):
            axis, end = divmod(place, 2)
            name, word = self._names[axis], ("from", "to")[end]
            text = show(round_to(value, plane.view.per_pixel[axis] / 10), 15)
            self._untouched.append((text, value))
            self.fields.append(described(QLineEdit(text), f"{name} {word}", _HINT))
            self.fields[-1].textChanged.connect(self._check)
            grid.addWidget(label(word if end else f"{name} {word}"), axis, 2 * end)
            grid.addWidget(self.fields[-1], axis, 2 * end + 1)
        self.equal = check_box(
            "Equal scales", "A unit is as long on both axes, so angles are true", self._check
        )
        self.equal.setChecked(plane.equal_scales)
        self.note = label(role="muted", wrap=True)
        self.note.setMinimumSize(340, 2 * self.fontMetrics().lineSpacing())
        self.lay_out("Axis ranges", column(grid, self.equal, self.note))
        self._check()
        self.fields[0].selectAll()
        self.fields[0].setFocus()

    def bounds(self) -> Bounds:
        left, right = self._range(0)
        bottom, top = self._range(1)
        return left, right, bottom, top

    def _range(self, axis: int) -> tuple[float, float]:
        name = self._names[axis]
        low, high = (self._value(place, name) for place in (2 * axis, 2 * axis + 1))
        if low >= high:
            raise InputError(f"{name} must go from a smaller number to a larger one.")
        if not is_drawable(low, high):
            raise InputError(
                f"The range of {name} is too {'wide' if high - low > 1e151 else 'narrow'} to draw."
            )
        return low, high

    def _value(self, place: int, name: str) -> float:
        typed, (shown, exact) = self.fields[place].text(), self._untouched[place]
        if not typed.strip():
            raise InputError(f"Type both ends of the range of {name}.")
        return exact if typed == shown else parse_number(typed)

    def _check(self, *_: object) -> None:
        try:
            self.bounds()
            note, valid = _EQUAL if self.equal.isChecked() else _HINT, True
        except InputError as error:
            note, valid = str(error), False
        self.note.setText(note)
        self.ok.setEnabled(valid)


def ask_axis_ranges(plane: Plane) -> None:
    if answer(dialog := AxisRangesDialog(plane)):
        plane.set_bounds(dialog.bounds(), dialog.equal.isChecked())
