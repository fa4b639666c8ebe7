"""The dialog for generating points."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_ROWS, MAX_SEED
from perceptron_gui.data.generators import GENERATORS, Generation
from perceptron_gui.document.project import Project, blank_project, generated_project
from perceptron_gui.learning.settings import Settings
from perceptron_gui.plots.paint.theme import Theme
from perceptron_gui.plots.picture import Picture
from perceptron_gui.plots.plane.plane import Plane
from perceptron_gui.runs.run import Run
from perceptron_gui.session.frame import Frame
from perceptron_gui.text.numbers import parse_number, show
from perceptron_gui.ui.dialogs.prompts import Dialog
from perceptron_gui.ui.widgets.controls import Count, Dropdown, check_box, described
from perceptron_gui.ui.widgets.layouts import STRETCH, column, form, label, row

_MOST_PREVIEWED = 2000


class GenerateDialog(Dialog):
    """A dialog that opens on the `last` choices, so that another size or seed is one change."""

    def __init__(self, parent: QWidget, last: Generation | None, theme: Theme) -> None:
        super().__init__(parent)
        titles = {name: generator.title for name, generator in GENERATORS.items()}
        self.shape = Dropdown("The shape of the points", lambda _: self._describe(), titles)
        self.points = Count("How many points in all", 4, MAX_ROWS, 100)
        self.classes = Count("How many classes", 3, 26, 4)
        self.amount = described(QLineEdit(), hint="A number such as 0.25 or 1/4")
        self.seed = Count("The same seed gives the same points", 0, MAX_SEED)
        self.whole = check_box(
            "Whole numbers", "Larger, and on the grid, for working by hand", lambda _: self._check()
        )
        self.preview = Plane(self, _picture(blank_project()))
        self.preview.set_look(theme)
        self.preview.setAccessibleName("Preview")
        self.preview.setMinimumSize(340, 300)
        self.note = label(role="muted", wrap=True)
        self.note.setMinimumSize(250, 6 * self.fontMetrics().lineSpacing())
        self._form = form(
            ("Shape", self.shape),
            ("Points", self.points),
            ("Classes", self.classes),
            ("Noise or gap", self.amount),
            ("Seed", self.seed),
            ("", self.whole),
        )
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        fields = column(self._form, self.note, STRETCH)
        content = row(fields, self.preview, spacing=14, growing=self.preview)
        self.lay_out("Generate points", content, "Generate")
        for field in (self.amount, self.points, self.classes, self.seed):
            field.textChanged.connect(self._check)
        for count in (self.points, self.classes, self.seed):
            count.setKeyboardTracking(True)
        self._describe()
        if last is not None:
            self._show(last)

    def generation(self) -> Generation:
        shape, amount = self.shape.value, parse_number(self.amount.text())
        classes = self.classes.value() if GENERATORS[shape].classes > 2 else 2
        size, seed = self.points.value(), self.seed.value()
        return Generation(shape, size, amount, seed, classes, self.whole.isChecked())

    def _show(self, generation: Generation) -> None:
        self.shape.show_value(generation.shape)
        self._describe()
        self.points.setValue(generation.size)
        self.amount.setText(show(generation.amount, 15))
        self.seed.setValue(generation.seed)
        self.whole.setChecked(generation.whole)
        if generation.classes > 2:
            self.classes.setValue(generation.classes)
        self._check()

    def _describe(self) -> None:
        generator = GENERATORS[self.shape.value]
        self.amount.setText(show(generator.amount))
        self._form.setRowVisible(self.classes, generator.classes > 2)
        if isinstance(caption := self._form.labelForField(self.amount), QLabel):
            caption.setText(generator.amount_name)
        self._check()

    def _check(self) -> None:
        try:
            generation = self.generation()
        except InputError as error:
            self.note.setText(str(error))
            self.ok.setEnabled(False)
            return
        note = generation.generator.note
        if generation.size > _MOST_PREVIEWED:
            note += f" The preview has {_MOST_PREVIEWED:,} points."
            generation = replace(generation, size=_MOST_PREVIEWED)
        self.note.setText(note)
        self.ok.setEnabled(True)
        self.preview.show_picture(_picture(generated_project(generation, Settings())))
        self.preview.fit()


def _picture(project: Project) -> Picture:
    return Picture(Frame(project, Run.of(project)))
