"""A look at a source and at the choices made about it, for the user to change them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum

from perceptron_gui.base.errors import Progress, unwatched
from perceptron_gui.base.limits import MAX_CLASSES
from perceptron_gui.files.tables.columns.choosing import chosen_if_there, names_as_typed
from perceptron_gui.files.tables.columns.class_columns import class_column, find_label
from perceptron_gui.files.tables.columns.roles import default_roles
from perceptron_gui.files.tables.columns.target_columns import find_targets
from perceptron_gui.files.tables.labels import find_classes
from perceptron_gui.files.tables.options import (
    AUTOMATIC,
    FILE_NAMES,
    OptionNeeded,
    ReadOptions,
    Source,
    naming,
)
from perceptron_gui.files.tables.sources import gather


class Role(Enum):
    FEATURE = "feature"
    WORDS = "feature of words"
    CLASS = "class"
    TARGET = "numeric target"
    BIAS = "bias input"
    LEFT_OUT = "left out"


_ANSWERS = Role.CLASS, Role.TARGET


@dataclass(frozen=True, slots=True)
class Preview:
    """How a source would be read. A choice that means nothing for its format is None."""

    separator: str | None
    decimal: str | None
    encoding: str | None
    header: bool
    sheets: tuple[str, ...]
    sheet: str | None
    columns: tuple[str, ...]
    numeric: frozenset[str]
    """The columns that are not of words."""
    rows: tuple[tuple[str, ...], ...]
    label: str | None
    """The class column as `ReadOptions.label` takes it, or None if it is undecided."""
    targets: tuple[str, ...]
    """The columns of numbers to predict. With any, there is no class column."""
    features: tuple[str, ...]
    classes: tuple[str, ...]
    """All the classes in the file, kept or not. It is empty if they are undecided or too many."""
    roles: tuple[Role, ...]
    """The role of each of `columns`. The classes may come from elsewhere instead."""

    def confirmed(self, options: ReadOptions) -> ReadOptions:
        """Return options that read the source as shown, and leave no question about its columns."""
        options = self._with_answers(options)
        if len(self.sheets) > 1 and not options.more_files:
            options = replace(options, sheet=self.sheet)
        if Role.BIAS in self.roles and self.roles[0] is not Role.FEATURE:
            return options  # Named features would hide the bias input.
        return replace(options, features=self.features, ignore=())

    def _with_answers(self, options: ReadOptions) -> ReadOptions:
        if options.labels:
            return options
        return replace(options, label=self.label, targets=_typed(self.targets))

    def with_targets(self, options: ReadOptions) -> ReadOptions:
        """Predict the numbers in the class columns or, failing those, in the last feature."""
        pairs = list(zip(self.columns, self.roles, strict=True))
        names = [name for name, role in pairs if role is Role.CLASS and name in self.numeric]
        names = names or [name for name, role in pairs if role is Role.FEATURE][-1:]
        return options.for_targets(options.label or "1" if options.labels else _typed(names))

    def with_role(
        self, options: ReadOptions, column: int, role: Role, *, one_hot: bool = False
    ) -> ReadOptions:
        """Give a column a role. A new class column replaces the old, or joins it if `one_hot`.

        A new target joins the others. Classes and targets replace each other.
        """
        replaced = {
            Role.CLASS: (Role.TARGET,) if one_hot else _ANSWERS,
            Role.TARGET: (Role.CLASS,),
        }.get(role, ())
        roles = [Role.LEFT_OUT if old in replaced else old for old in self.roles]
        roles[column] = role
        pairs = list(zip(self.columns, roles, strict=True))
        used = [name for name, own in pairs if own in (Role.FEATURE, Role.WORDS)]
        features = (*(name for name in self.features if name in used), *used)
        options = replace(options, features=tuple(dict.fromkeys(features)), ignore=())
        if role not in _ANSWERS and self.roles[column] not in _ANSWERS:
            return self._with_answers(options)
        return replace(
            options,
            label=_typed([name for name, own in pairs if own is Role.CLASS]),
            targets=_typed([name for name, own in pairs if own is Role.TARGET]),
            ignore=tuple(name for name, own in pairs if own is Role.LEFT_OUT),
            labels=None,
            classes=None,
            all_classes=None,
            positive=None,
        )


def preview(
    source: Source, options: ReadOptions = AUTOMATIC, progress: Progress = unwatched
) -> Preview:
    """Read a source in spite of typos and open choices. Unknown columns count as not chosen."""
    with naming(source, options.more_files):
        table, options = gather(source, replace(options, lenient=True), progress)
    ignored = chosen_if_there(table, options.ignore)
    features = [i for i in chosen_if_there(table, options.features or ()) if i not in ignored]
    label: list[int] = []
    targets: list[int] = []
    classes = None
    with suppress(OptionNeeded):
        if not (targets := find_targets(table, options)):
            label = find_label(table, options.label, features, ignored)
            classes = find_classes(class_column(table, label), options.keep_case)
    if features or options.features == ():
        features, bias = [index for index in features if index not in label + targets], None
    else:
        features, bias = default_roles(table, label + targets, ignored, options)
    # Classes or targets from outside the table are in last columns that the file does not have.
    by_name = bool(options.more_files) and table.declared_label == len(table.columns) - 1
    by_name = by_name and table.headings[-1] == FILE_NAMES
    width = len(table.columns) - (len(targets) or 1 if options.labels else by_name)
    roles = {i: Role.WORDS if table.columns[i].is_text else Role.FEATURE for i in features}
    roles |= dict.fromkeys(label, Role.CLASS) | dict.fromkeys(targets, Role.TARGET)
    if bias is not None:
        roles[bias] = Role.BIAS
    return Preview(
        separator=table.separator,
        decimal=table.number_format.decimal if table.separator or table.sheet else None,
        encoding=table.encoding,
        header=table.header,
        sheets=table.sheets,
        sheet=table.sheet,
        columns=tuple(table.names[:width]),
        numeric=frozenset(
            n for n, c in zip(table.names, table.columns, strict=True) if not c.is_text
        ),
        rows=tuple((*row, *[""] * (width - len(row))) for row in table.first_rows),
        label=_typed([table.names[index] for index in label]),
        targets=tuple(table.names[index] for index in targets),
        features=tuple(table.names[index] for index in features),
        classes=tuple(classes.names) if classes and len(classes.names) <= MAX_CLASSES else (),
        roles=tuple(roles.get(index, Role.LEFT_OUT) for index in range(width)),
    )


def _typed(names: Sequence[str]) -> str | None:
    return names_as_typed(names) if names else None
