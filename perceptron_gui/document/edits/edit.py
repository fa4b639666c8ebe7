"""A changed project, with what the change does to the run."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from typing import Any

from perceptron_gui.document.project import Project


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
