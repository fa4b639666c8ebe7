"""A changed project with its effect on the run, and helpers that keep the rest of it in step."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from typing import Any

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_FEATURES
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.terms import term_count
from perceptron_gui.document.project import Project
from perceptron_gui.learning.automatic import left_automatic
from perceptron_gui.learning.settings import Settings, described

UNDO = "Undo brings {} back."


class Effect(IntEnum):
    """What an edit does to the run. Of two edits made as one, the later in this list counts."""

    KEEP_PLACE = auto()
    """The steps are the same, so the cursor stays."""
    STEP_ON = auto()
    """The steps so far are the same, and the cursor goes on to the last of the listed rows."""
    CARRY = auto()
    """A new run goes on from the weights on screen."""
    RESTART = auto()
    SHOW_START = auto()
    """The run restarts from weights that were just given, and even Live fit stays at step 0."""


@dataclass(frozen=True, slots=True, eq=False)
class Edit:
    """A changed project. `note` tells the user of anything that changed besides what was asked."""

    project: Project
    effect: Effect
    note: str = ""
    untouched: tuple[int, int] = (0, 0)
    """How many of the first points, and of the last, are known to be unchanged."""

    def then(self, change: Callable[..., "Edit"], *arguments: Any) -> "Edit":
        later = change(self.project, *arguments)
        return Edit(
            later.project, max(self.effect, later.effect), f"{self.note} {later.note}".strip()
        )

    def giving(self, names: Iterable[str]) -> "Edit":
        """Return this edit with just the named settings counting as typed by the user."""
        given = {name: getattr(self.project.settings, name) for name in names}
        return replace(self, project=replace(self.project, given=given))


Change = Callable[[Project], Edit]


def reshaped(project: Project) -> Edit:
    """Restart after the number or meaning of the weights has changed, without given weights."""
    settings = project.settings
    if term_count(len(project.used), settings.lift) > MAX_FEATURES:
        raise InputError(
            f"Squares and products of {len(project.used)} features would make more than "
            f"{MAX_FEATURES:,} terms. Use fewer features."
        )
    if not settings.has_given_start:
        return Edit(project, Effect.RESTART)
    note = f"The given weights no longer fit, so they are set aside. {UNDO.format('them')}"
    return Edit(replace(project, settings=settings.without_given_start()), Effect.RESTART, note)


def without_misfits(project: Project) -> Edit:
    settings, classes = project.settings, len(project.styles)
    if not (misfits := settings.misfits(classes)):
        return Edit(project, Effect.KEEP_PLACE)
    lost = " and ".join(described(name, getattr(settings, name)) for name in misfits)
    note = f"This rule has no use for {lost}. {UNDO.format('them' if misfits[1:] else 'it')}"
    return Edit(replace(project, settings=settings.without(misfits)), Effect.RESTART, note)


def starting_at(project: Project, settings: Settings, weights: Floats) -> Project:
    """Start from `weights`. That ends the automatic choices, so the hidden units are fixed."""
    units = project.run_settings.hidden if "hidden" in project.choices else settings.hidden
    settings = replace(settings, init=tuple(weights.ravel().tolist()), hidden=units)
    return replace(
        project, settings=settings, automatic=left_automatic(project.automatic, ["init"])
    )


def with_class_order(project: Project, order: Sequence[int]) -> Project:
    ordered = with_each_dataset(project, lambda data: data.with_class_order(order))
    return replace(ordered, styles=tuple(project.styles[label] for label in order))


def with_each_dataset(project: Project, change: Callable[[Dataset], Dataset]) -> Project:
    test = None if project.test_file is None else change(project.test_file)
    return replace(project, data=change(project.data), test_file=test)
