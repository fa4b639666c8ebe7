"""The Predict page, which gives the class or the numbers for a typed item or a drawn one."""

import re
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLineEdit

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.data.pixels import Pixels
from perceptron_gui.data.words import WordColumn, columns_of, encoded
from perceptron_gui.document import edits
from perceptron_gui.plots.plane.probe import score_lines
from perceptron_gui.session.session import Session
from perceptron_gui.text.names import shortened
from perceptron_gui.text.numbers import parse_number, show
from perceptron_gui.ui.tabs.tab import Tab
from perceptron_gui.ui.widgets.controls import Dropdown, button, scale_font
from perceptron_gui.ui.widgets.drawing_pad import DrawingPad
from perceptron_gui.ui.widgets.layouts import column, form, holder, label, row, scrolled
from perceptron_gui.ui.widgets.look import Look

_DRAW = "Draw a picture"
_MOST_DRAWN = 3
"""The most scores that are listed beside a drawing."""
_MOST_FIELDS = 200
"""The most features that get a field each. With more, their values are pasted into one field."""


class PredictTab(Tab):
    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look)
        self.fields: list[QLineEdit | Dropdown] = []
        self.answer, self.scores = label(role="heading", wrap=True), label(role="muted", wrap=True)
        scale_font(self.answer, 1.15)
        self._columns: dict[str, WordColumn | None] = {}
        self._area = scrolled(column())
        self.pad = DrawingPad()
        self.clear = button("Clear", "Start a new drawing", self.pad.clear)
        self.add = button("Add as", "Add the drawing as a point of this class", self._add_drawing)
        self.label = Dropdown("The class to add the drawing to", session.document.choose_class)
        self.label.setAccessibleName("Class of the drawing")
        self.label.setMinimumContentsLength(2)
        self._buttons = holder(row(self.clear, self.add, self.label, spacing=4))
        # Long scores are cut off rather than push the buttons out of the tab.
        self.scores.setMinimumHeight(1)
        self.scores.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._beside = column(
            self.answer, self.scores, self._area, self._buttons, growing=self._area
        )
        layout = row(self.pad, self._beside, spacing=8)
        layout.setStretch(0, 4)
        layout.setStretch(1, 5)
        self.setLayout(column(layout, margin=8))
        self.pad.hide()
        self._buttons.hide()
        self.pad.drawn.connect(self.refresh_if_shown)
        session.document.opened.connect(self.pad.clear)
        session.document.class_chosen.connect(self.refresh_if_shown)

    def refresh(self) -> None:
        pixels = None if self.frame.project.data.targets else self.frame.project.pixels
        self.pad.setVisible(pixels is not None)
        self._buttons.setVisible(pixels is not None)
        self._area.setVisible(pixels is None)
        self._beside.setStretch(1, pixels is not None)
        try:
            answer, *scores = self._typed() if pixels is None else self._drawn(pixels)
        except InputError as error:
            answer, scores = self._prompt("Type") if pixels is None else _DRAW, [str(error)]
        if self.frame.diverged:
            answer, scores = "The run has diverged", ["Lower the rate to get weights that predict."]
        self.answer.setText(answer)
        self.scores.setText(("\n" if pixels or len(scores) <= 3 else ",  ").join(scores))

    def _drawn(self, pixels: Pixels) -> list[str]:
        model = self.frame.kept
        self.pad.follow(pixels, self.look.theme)
        self.label.offer({i: shortened(name, 40) for i, name in enumerate(model.classes)})
        self.label.show_value(self.session.document.current_class)
        is_drawn = bool(self.pad.inked.any())
        self.add.setEnabled(is_drawn)
        if not is_drawn:
            return [_DRAW, "The left button draws, and the right one erases."]
        if model.is_blank:
            return ["Not trained yet", "Every score is 0. Press Space."]
        return score_lines(model, pixels.point(self.pad.inked)[list(pixels.used)], _MOST_DRAWN)

    def _add_drawing(self) -> None:
        document, label = self.session.document, self.label.value
        assert document.project.pixels is not None
        points = document.project.pixels.point(self.pad.inked)[None]
        self.session.notices.say(
            f"Added the drawing as row {len(document.project.data) + 1:,}, "
            f"of class {self.label.currentText()}."
        )
        if document.edit("Add Drawing", partial(edits.add_points, points=points, label=label)):
            self.pad.clear()

    def _typed(self) -> list[str]:
        model, words = self.frame.kept, self.frame.run.data.words
        columns = columns_of(model.features, words)
        if list(columns.items()) != list(self._columns.items()):
            self._make_fields(columns)
        if len(self.fields) < len(columns):
            return self._pasted()
        for field, feature in zip(self.fields, columns, strict=True):
            name = shortened(model.settings.symbols.feature(feature), 24)
            field.setAccessibleName(name)
            if isinstance(caption := self._form.labelForField(field), QLabel):
                caption.setText(name)
        item = dict(zip(columns, map(_value_of, self.fields), strict=True))
        if None in item.values():
            return [self._prompt("Type"), "One value for each feature."]
        return self._answer(np.array(encoded(item, model.features, words)))

    def _pasted(self) -> list[str]:
        model, [field] = self.frame.kept, self.fields
        assert isinstance(field, QLineEdit)
        values, wanted = re.findall(r"[^\s,;]+", field.text()), len(model.features)
        if len(values) != wanted:
            count = f" That is {len(values):,}." if values else ""
            how = f"{wanted:,} values, with commas or spaces between them.{count}"
            return [self._prompt("Paste"), how]
        return self._answer(np.array([*map(parse_number, values)]))

    def _prompt(self, verb: str) -> str:
        aim = "for a prediction" if self.frame.project.data.targets else "to classify"
        return f"{verb} an item {aim}"

    def _answer(self, point: Floats) -> list[str]:
        lines = score_lines(self.frame.kept, point)
        return [",  ".join(lines)] if self.frame.project.data.targets else lines

    def _make_fields(self, columns: dict[str, WordColumn | None]) -> None:
        project = self.frame.project
        means = dict(zip(project.data.features, project.means.tolist(), strict=True))
        self._columns = columns
        if len(columns) > _MOST_FIELDS and not any(columns.values()):
            self.fields = [row_field := QLineEdit(maxLength=100 * len(columns))]
            row_field.textChanged.connect(self.refresh_if_shown)
            self._area.setWidget(holder(form(("Values", row_field))))
            return
        self.fields = [
            self._choice(words) if words else self._number(means[name])
            for name, words in columns.items()
        ]
        self._form = form(*zip(columns, self.fields, strict=True))
        self._area.setWidget(holder(self._form))

    def _choice(self, column: WordColumn) -> Dropdown:
        titles = {word: shortened(word, 40) for word in column.words}
        return Dropdown("One of the words in the data", lambda _: self.refresh_if_shown(), titles)

    def _number(self, mean: float) -> QLineEdit:
        field = QLineEdit(placeholderText=f"such as {show(mean, 3)}")
        field.textChanged.connect(self.refresh_if_shown)
        return field


def _value_of(field: QLineEdit | Dropdown) -> float | str | None:
    if isinstance(field, Dropdown):
        return str(field.value)
    return parse_number(text) if (text := field.text().strip()) else None
