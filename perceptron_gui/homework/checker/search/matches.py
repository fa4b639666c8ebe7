"""What a search finds."""

from collections.abc import Iterable
from dataclasses import dataclass

from perceptron_gui.homework.checker.conventions import Changes, courses
from perceptron_gui.homework.checker.fits import Fit
from perceptron_gui.homework.checker.search import chance
from perceptron_gui.homework.checker.trials import Trial


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Match:
    """Changes to the usual run, which were tried and gave some or all of the student's numbers."""

    changes: Changes
    fit: Fit
    trial: Trial
    surprise: float
    """How unusual the changes are, in bits."""
    overridden: list[str]
    """The stated settings that the changes contradict."""
    guessed_order: bool = False
    """Whether the order was chosen to suit rows that do not say which point they are about."""
    evidence: float = 0.0
    """How hard it would be to match all the student's numbers by chance, in bits."""
    wrong: int = 0
    """How many points the last weights get wrong."""
    is_unfinished: bool = False
    """Whether the weights still make mistakes, and the user did not say to stop there."""

    @property
    def lists_rows(self) -> bool:
        """Whether the order is a list of rows."""
        return isinstance(self.changes.get("order"), tuple)

    @property
    def is_beyond_chance(self) -> bool:
        return self.evidence >= self.surprise + chance.CONVINCING

    @property
    def is_convincing(self) -> bool:
        """Whether the work may be approved. With no surprise, nothing was chosen to suit it."""
        return not self.overridden and (self.is_beyond_chance or not self.surprise)

    @property
    def is_worth_naming(self) -> bool:
        return self.surprise <= max(chance.USUAL, self.evidence)


def likeliest_first(matches: Iterable[Match]) -> list[Match]:
    """Sort by surprise. Of two matches that are as likely, a known course's comes first."""
    return sorted(matches, key=lambda m: (m.surprise, len(m.changes), not courses(m.trial.run)))
