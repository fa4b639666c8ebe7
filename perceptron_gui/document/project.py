"""Everything a user can edit and undo, as one immutable value."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count
from string import ascii_uppercase
from typing import Any

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices, Mask
from perceptron_gui.data.classes import with_all_classes
from perceptron_gui.data.dataset import Dataset, same_points, sample_of, typical_point
from perceptron_gui.data.generators import Generation
from perceptron_gui.data.pixels import Pixels
from perceptron_gui.learning.automatic import CHOOSABLE, chosen, in_force, left_automatic, units_for
from perceptron_gui.learning.settings import Settings

_USUAL_PAIRS: dict[tuple[str, ...], tuple[str, str]] = {
    ("1",): ("-1", "1"),
    ("-1",): ("-1", "1"),
    ("0",): ("0", "1"),
}


@dataclass(frozen=True, slots=True)
class ClassStyle:
    """How a class is drawn. `slot` picks its marker and default colour, and outlasts edits."""

    slot: int
    colour: str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Split:
    """A project's points by role, reduced to the features in use.

    `shown` is the project's rows followed by the test file's, and the indices point into it.
    A row that lacks a value has neither role.
    """

    shown: Dataset
    train: Dataset
    train_rows: Indices
    test: Dataset | None
    test_rows: Indices


@dataclass(frozen=True, eq=False, kw_only=True)
class Project:
    """The points, their classes and the settings to train with.

    `used` lists the features that train, ascending, and `axes` the one or two of them on show. Test
    points are either `held_out` rows, which were drawn as a `test_share`, or a `test_file` with the
    same features and classes as `data`. `generated` tells how the points were made, if the program
    made them, and what they were then.
    """

    data: Dataset
    styles: tuple[ClassStyle, ...]
    used: tuple[int, ...]
    axes: tuple[int, ...]
    settings: Settings = field(default_factory=Settings)
    automatic: frozenset[str] = frozenset()
    """The settings that are chosen to suit the points, whenever the rule has a loss."""
    given: Mapping[str, object] = field(default_factory=dict)
    """The settings that the user typed, since `settings` cannot tell a typed default from none."""
    test_share: float = 0.0
    held_out: Mask | None = None
    test_file: Dataset | None = None
    skipped_rows: int = 0
    generated: tuple[Generation, Dataset] | None = None
    shown_target: int = 0
    """Which of several numeric targets the plane shows."""

    def __post_init__(self) -> None:
        """Forget that a setting was typed, once it has another value or is automatic again."""
        object.__setattr__(self, "settings", self.settings.for_targets(self.data.target_names))
        given = {
            name: value
            for name, value in self.given.items()
            if getattr(self.settings, name) == value and name not in self.automatic
        }
        object.__setattr__(self, "given", given)
        if self.shown_target >= self.settings.targets:
            object.__setattr__(self, "shown_target", 0)

    @cached_property
    def generation(self) -> Generation | None:
        """The recipe for more points like these, or None once they have been edited."""
        if self.generated is None:
            return None
        generation, original = self.generated
        unedited = len(self.styles) == generation.classes and same_points(self.data, original)
        return generation if unedited else None

    @cached_property
    def split(self) -> Split:
        shown, own = self.data.with_features(self.used), len(self.data)
        is_test = np.zeros(own, np.bool_) if self.held_out is None else self.held_out
        if self.test_file is not None:
            shown = shown.followed_by(self.test_file.with_features(self.used))
            is_test = np.arange(len(shown)) >= own
        complete = shown.complete_rows()
        train_rows = np.flatnonzero(complete & ~is_test)
        test_rows = np.flatnonzero(complete & is_test)
        train = shown if len(train_rows) == len(shown) else shown.with_rows(train_rows)
        test = shown.with_rows(test_rows) if len(test_rows) else None
        return Split(shown, train, train_rows, test, test_rows)

    @property
    def choices(self) -> list[str]:
        """The names of the settings that are being chosen from the training points."""
        return in_force(self.automatic, self.settings, len(self.styles))

    @cached_property
    def run_settings(self) -> Settings:
        """The settings to train with, in which every automatic one has its number."""
        if not self.choices:
            return self.settings
        return chosen(self.settings, self.automatic, self.split.train)

    @property
    def chosen_values(self) -> dict[str, Any]:
        return {name: getattr(self.run_settings, name) for name in self.choices}

    @property
    def may_know_test_points(self) -> bool:
        """Whether the run starts from weights that may have been fitted to the held-out rows."""
        return self.held_out is not None and self.settings.has_learnt_before

    @property
    def incomplete_rows(self) -> int:
        return len(self.split.shown) - len(self.split.train_rows) - len(self.split.test_rows)

    @property
    def rows_left_out(self) -> int:
        """The number of rows of the table that were left out for a missing class or value."""
        gaps = ~self.split.shown.complete_rows()[: len(self.data)]
        return self.skipped_rows + int(np.count_nonzero(gaps))

    @cached_property
    def means(self) -> Floats:
        """The typical value of every feature, over the training points alone."""
        if len(self.used) == len(self.data.features):
            return typical_point(sample_of(self.split.train.points))
        return typical_point(self.data.points[sample_of(self.split.train_rows)])

    @cached_property
    def pixels(self) -> Pixels | None:
        return Pixels.of(self.data, self.used)

    @property
    def weight_meaning(self) -> object:
        """A value that is equal for two projects only if their weights mean the same."""
        slots = tuple(style.slot for style in self.styles)
        return self.used, self.data.features, slots, self.settings.targets

    @property
    def layer_shapes(self) -> list[tuple[int, int]]:
        counts = len(self.used), len(self.styles)
        units = units_for(*counts) if "hidden" in self.choices else self.settings.hidden
        return replace(self.settings, hidden=units).layer_shapes(*counts)

    @property
    def plane_columns(self) -> tuple[int, ...]:
        """What a place on the plane sets: the `axes`, and with one input the target that is up."""
        is_curve = self.data.targets and len(self.axes) == 1
        return (*self.axes, len(self.data.features) + self.shown_target) if is_curve else self.axes

    @property
    def shown_axes(self) -> tuple[int, ...]:
        """The `axes`, as columns of the split's datasets."""
        return tuple(self.used.index(axis) for axis in self.axes)


def new_project(data: Dataset, settings: Settings | None = None, skipped_rows: int = 0) -> Project:
    """Make a project that trains on every feature, and has targets or two classes at least.

    If the settings are a plain perceptron's, a rule that is chosen later gets automatic ones.
    """
    settings = settings or Settings()
    is_plain = settings.without(["rule", "rate", "init", "notation"]) == settings
    if partners := _USUAL_PAIRS.get(data.classes):
        data = with_all_classes(data, partners)
    while len(data.classes) < 2 and not data.targets:
        data = replace(data, classes=(*data.classes, unused_class_name(data.classes)))
    features = tuple(range(len(data.features)))
    return Project(
        data=data,
        styles=tuple(ClassStyle(slot) for slot in range(len(data.classes))),
        used=features,
        axes=features[:2],
        settings=settings,
        automatic=CHOOSABLE if is_plain else CHOOSABLE - {"rate"},
        skipped_rows=skipped_rows,
    )


def automatic_after(
    automatic: frozenset[str], options: Collection[str], *, has_course: bool
) -> frozenset[str]:
    """Return the settings that stay automatic once these options, and maybe a course, are given."""
    return left_automatic(automatic, [*options, "preset"] if has_course else options)


def generated_project(generation: Generation, settings: Settings) -> Project:
    data = generation.points()
    if data.targets:  # A course's perceptron needs classes.
        settings = settings.for_targets(data.target_names)
        settings = settings.without(settings.misfits(len(data.classes)))
    return replace(new_project(data, settings), generated=(generation, data))


def blank_project() -> Project:
    # An epoch of a few clicked points is short, and close ones can need several hundred.
    nothing = Dataset(np.empty((0, 2)), np.empty(0, np.uint8), ("x1", "x2"), ())
    return new_project(nothing, Settings(epochs=1000))


def unused_class_name(classes: tuple[str, ...]) -> str:
    taken = {name.casefold() for name in classes}
    names = (letter + str(lap or "") for lap in count() for letter in ascii_uppercase)
    return next(name for name in names if name.casefold() not in taken)
