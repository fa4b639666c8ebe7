"""A preview of a table, and the choices about how to read it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QLineEdit, QWidget

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.tables.columns.choosing import ranges_of
from perceptron_gui.files.tables.options import FILE_NAMES, OptionNeeded, ReadOptions, Source
from perceptron_gui.files.tables.previewing import Preview, Role, preview
from perceptron_gui.session.job import Job
from perceptron_gui.text.names import shortened
from perceptron_gui.ui.dialogs.prompts import Dialog
from perceptron_gui.ui.manual.window import offer_manual
from perceptron_gui.ui.widgets.controls import (
    Count,
    Dropdown,
    TickList,
    check_box,
    described,
    popup_menu,
    table_view,
)
from perceptron_gui.ui.widgets.grid_model import BACKGROUND, DISPLAY, FOREGROUND, GridModel
from perceptron_gui.ui.widgets.layouts import STRETCH, column, form, label, row

_MOST_FITTED = 30
_OFFERS = (
    ("&Feature", Role.FEATURE, False),
    ("&Class", Role.CLASS, False),
    ("One of &several class columns (one-hot)", Role.CLASS, True),
    ("Numeric &target, to predict", Role.TARGET, False),
    ("&Left out", Role.LEFT_OUT, False),
)
_SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "blanks", "|": "bar"}
_DECIMALS = {".": "point: 1.5", ",": "comma: 1,5"}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
}
_NO_COLUMNS_CHOSEN = dict.fromkeys(("label", "targets", "features", "classes")) | {"ignore": ()}
_ANOTHER_FILE, _NUMBERS = object(), object()
_HOW = "Click a column to change its role."


class ColumnRoles(GridModel):
    """The first rows, with each column marked by its role. A click on one offers the others."""

    chosen = Signal(int, Role, bool)
    """This carries the column, its new role, and whether it joins the other class columns."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self._texts: Sequence[Sequence[str]] = ()
        self._roles: tuple[Role, ...] = ()
        self.table = table_view("The first rows", self)
        self.table.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideNone)
        self.table.horizontalHeader().sectionClicked.connect(self._offer)
        self.table.clicked.connect(lambda index: self._offer(index.column()))
        self.table.setCursor(Qt.CursorShape.PointingHandCursor)

    def cell(self, row: int, column: int, role: int) -> object:
        own, palette = self._roles[column], self.table.palette()
        if role == BACKGROUND and own in (Role.CLASS, Role.TARGET):
            colour = QColor(palette.color(QPalette.ColorRole.Highlight))
            colour.setAlphaF(0.22)
            return colour
        if role == FOREGROUND and own in (Role.LEFT_OUT, Role.BIAS):
            return palette.color(QPalette.ColorRole.PlaceholderText)
        cells = self._texts[row]
        return cells[column] if role == DISPLAY and column < len(cells) else None

    def show_preview(self, seen: Preview) -> None:
        scrolled_to = self.table.horizontalScrollBar().value()
        self._texts, self._roles = seen.rows, seen.roles
        longest = 24 if len(seen.columns) <= _MOST_FITTED else 9
        headings = [
            f"{number}. {shortened(name, longest)}\n{role.value}"
            for number, (name, role) in enumerate(zip(seen.columns, seen.roles, strict=True), 1)
        ]
        self.reshape(headings, range(1, len(seen.rows) + 1))
        if len(headings) <= _MOST_FITTED:
            self.table.resizeColumnsToContents()
        self.table.horizontalScrollBar().setValue(scrolled_to)

    def _offer(self, place: int) -> None:
        menu, header = popup_menu(self.table), self.table.horizontalHeader()
        for title, role, one_hot in _OFFERS:
            if not one_hot or Role.CLASS in self._roles:
                menu.addAction(title, partial(self.chosen.emit, place, role, one_hot))
        corner = QPoint(max(header.sectionViewportPosition(place), 0), header.height())
        menu.popup(header.mapToGlobal(corner))


def cause_of(error: InputError) -> str:
    """Return an error's message, without any advice that is meant for the command line."""
    return error.cause if isinstance(error, OptionNeeded) else str(error)


class ReadTableDialog(Dialog):
    """A dialog on how to read a table. `options` are the choices, and `seen` their preview."""

    def __init__(
        self,
        parent: QWidget,
        source: Source,
        options: ReadOptions,
        question: str,
        choose_file: Callable[[QWidget], Path | None],
    ) -> None:
        super().__init__(parent)
        self.options = options
        self.seen: Preview | None = None
        self.job = Job(self)
        self._source, self._choose_file = source, choose_file
        self._message = label(f"{question or 'This is how the table is read.'} {_HOW}", wrap=True)
        self._question = self._message.text()
        self.columns = ColumnRoles(self)
        self.columns.chosen.connect(self._give_role)

        def layout_choice(hint: str, option: str) -> Dropdown:
            return Dropdown(
                hint, lambda value: self._change(**{option: value}, **_NO_COLUMNS_CHOSEN)
            )

        self.separator = layout_choice("What stands between two cells", "separator")
        self.decimal = layout_choice("How numbers are written", "decimal")
        self.encoding = layout_choice("Change this if letters look wrong", "encoding")
        self.sheet = layout_choice("The sheet of a workbook, or the array", "sheet")
        self.header = check_box(
            "First row names the columns",
            "Otherwise it is a point",
            lambda on: self._change(header=on, **_NO_COLUMNS_CHOSEN),
        )
        self.skip_lines = Count("Lines above the table", 0, 1_000_000, options.skip_lines)
        self.skip_lines.valueChanged.connect(
            lambda count: self._change(skip_lines=count, **_NO_COLUMNS_CHOSEN)
        )
        self.label = Dropdown("Where each row’s class is, or numbers instead", self._choose_label)
        self.label.setPlaceholderText("choose…")
        self.drop_duplicates = check_box(
            "Drop duplicate rows",
            "Keep the first of each",
            lambda on: self._change(drop_duplicates=on),
        )
        self.keep_case = check_box(
            "Keep “Cat” and “cat” apart",
            "Labels that differ only in letter case are one class otherwise",
            lambda on: self._change(keep_case=on, classes=None),
        )
        self.features = described(QLineEdit(), "Features", "Columns by name or number: 1, 3-32")
        self.features.editingFinished.connect(self._type_features)
        self.classes = TickList("Classes to keep", self._tick_classes)
        self.classes.setMaximumHeight(6 * self.fontMetrics().lineSpacing() + 20)
        self._form = form(
            ("Sheet", self.sheet),
            ("Separator", self.separator),
            ("Decimal mark", self.decimal),
            ("Encoding", self.encoding),
            ("Skip lines", self.skip_lines),
        )
        meaning = form(("Predict", self.label), ("Features", self.features))
        self._classes_heading = label("Classes to keep", "heading")
        choices = row(
            column(self._form, self.header, STRETCH),
            column(meaning, self.drop_duplicates, self.keep_case, STRETCH),
            column(self._classes_heading, self.classes),
            spacing=14,
        )
        table = self.columns.table
        content = column(self._message, table, choices, spacing=10, growing=table)
        self.lay_out("Read a table", content, "Open")
        offer_manual(self, "files.md")
        self.resize(780, 520)
        self.drop_duplicates.setChecked(options.drop_duplicates)
        self.keep_case.setChecked(options.keep_case)
        self.finished.connect(lambda: self.job.close())
        self._offer(None)
        self._change()

    def _change(self, **changes: Any) -> None:
        self.options = replace(self.options, **changes)
        self.ok.setEnabled(False)
        self.job.start(partial(preview, self._source, self.options), self._show, self._refuse)

    def _give_role(self, place: int, role: Role, one_hot: bool) -> None:
        if self.seen is not None:
            self.options = self.seen.with_role(self.options, place, role, one_hot=one_hot)
            self._change()

    def _choose_label(self, name: object) -> None:
        if name is _ANOTHER_FILE:
            if path := self._choose_file(self):
                self._change(labels=path, **_NO_COLUMNS_CHOSEN)
            elif self.seen is not None:
                self._show_answers(self.seen)
        elif name is _NUMBERS:
            if self.seen is not None and not self.seen.targets:
                self.options = self.seen.with_targets(self.options)
                self._change()
        elif self.seen is None or name != self.seen.label:
            self._change(labels=None, **_NO_COLUMNS_CHOSEN | {"label": name})

    def _type_features(self) -> None:
        if self.features.isModified():
            self.features.setModified(False)
            typed = tuple(filter(None, map(str.strip, self.features.text().split(","))))
            self._change(features=typed or None, ignore=())

    def _tick_classes(self, ticked: list[int]) -> None:
        assert self.seen is not None
        self.options = replace(self.options, classes=tuple(self.seen.classes[i] for i in ticked))
        self._allow_opening()

    def _allow_opening(self) -> None:
        seen = self.seen
        has_columns = seen and (seen.label or seen.targets) and seen.features
        self.ok.setEnabled(bool(has_columns) and self.options.classes != ())

    def _offer(self, seen: Preview | None) -> None:
        choices = {
            "separator": (self.separator, _SEPARATORS),
            "decimal": (self.decimal, _DECIMALS),
            "encoding": (self.encoding, _ENCODINGS),
            "sheet": (self.sheet, {name: name for name in seen.sheets} if seen else {}),
        }
        for option, (choice, titles) in choices.items():
            value = getattr(seen or self.options, option)
            choice.offer(titles if value is None or value in titles else {value: value} | titles)
            choice.show_value(value)
            self._form.setRowVisible(choice, value is not None if seen else bool(titles))

    def _show(self, seen: Preview) -> None:
        self._message.setText(self._question if self.seen is None else _HOW)
        self._offer(seen)
        self.header.setChecked(seen.header)
        self.seen = seen
        self._show_answers(seen)
        used = [place for place, name in enumerate(seen.columns) if name in seen.features]
        self.features.setText(ranges_of(used, ", "))
        kept = self.options.classes or seen.classes
        self.classes.show_names(
            seen.classes, {i for i, name in enumerate(seen.classes) if name in kept}
        )
        self.columns.show_preview(seen)
        self._allow_opening()

    def _show_answers(self, seen: Preview) -> None:
        """Offer what there is to predict: numbers, or the class in some column or file."""
        targets = ", ".join(shortened(name, 24) for name in seen.targets[:4])
        numbers = f"{targets}{'…' * bool(seen.targets[4:])} (numbers)" if targets else "numbers"
        titles = {_NUMBERS: numbers} | {name: f"{name} (class)" for name in seen.columns}
        if seen.label is not None and seen.label not in titles:
            one_hot = [place for place, role in enumerate(seen.roles) if role is Role.CLASS]
            where = f"columns {ranges_of(one_hot, ', ')}" if one_hot else seen.label
            titles[seen.label] = f"{where} (class)"
        if self.options.more_files:
            titles[FILE_NAMES] = "the file’s name"
        self.label.offer(titles | {_ANOTHER_FILE: "in another file…"})
        self.label.show_value(_NUMBERS if seen.targets else seen.label)
        for widget in (self._classes_heading, self.classes):
            widget.setVisible(not seen.targets)

    def _refuse(self, error: InputError) -> None:
        self._message.setText(cause_of(error))
