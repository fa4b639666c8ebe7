"""What the student is told."""

from dataclasses import dataclass
from enum import StrEnum

from perceptron_gui.explain.step_lines import Line
from perceptron_gui.homework.checker.conventions import Changes, options_for


class Kind(StrEnum):
    AGREES = "agrees"
    """The settings as they are give the numbers."""
    RIGHT_IF = "right-if"
    """Conventions that contradict nothing stated give the numbers, and chance is ruled out."""
    COULD_BE = "could-be"
    """Some conventions give the numbers, but that confirms nothing."""
    SLIP = "slip"
    """A step is named at which the work went astray."""
    DIFFERS = "differs"

    @property
    def approves(self) -> bool:
        return self in (Kind.AGREES, Kind.RIGHT_IF)


@dataclass(frozen=True, slots=True)
class Explanation:
    """Changes to the settings with which the run has the student's numbers at `step`."""

    sentence: str
    changes: Changes
    courses: list[str]
    step: int
    conventions: Changes
    """The changes without a stop that only marks how far a table has got."""

    @property
    def options(self) -> list[str]:
        return options_for(self.changes)


@dataclass(frozen=True, slots=True, kw_only=True)
class Slip:
    """The step at which the student's numbers leave the run that has these `changes`."""

    headline: str
    detail: str
    row: int | None
    step: int
    cause: str
    changes: Changes
    lines: list[Line]
    """The step's arithmetic, which gives the answer away, and then the student's numbers."""

    @property
    def sentence(self) -> str:
        return f"{self.headline} {self.detail}".strip()

    @property
    def options(self) -> list[str]:
        return options_for(self.changes)


@dataclass(frozen=True, slots=True)
class FirstWrong:
    """The first of a step's values that differs, in the order of the computation."""

    name: str
    step: int
    yours: float
    should_be: float


@dataclass(frozen=True, slots=True, kw_only=True)
class CheckVerdict:
    """What the checker says. Only `solution`, `first_wrong` and a slip's `lines` give it away."""

    kind: Kind
    headline: str
    detail: str = ""
    first_difference: int | None = None
    explanations: tuple[Explanation, ...] = ()
    slip: Slip | None = None
    first_wrong: FirstWrong | None = None
    notes: tuple[str, ...] = ()
    solution: str = ""
    """A sentence with the weights at which training ends."""

    @property
    def agrees(self) -> bool:
        return self.kind is Kind.AGREES

    @property
    def is_explained(self) -> bool:
        """Whether some conventions, rounding or a usual slip account for the numbers."""
        return self.kind not in (Kind.SLIP, Kind.DIFFERS) or bool(self.slip and self.slip.cause)

    @property
    def sentence(self) -> str:
        named = [each.sentence for each in self.explanations[:1] if self.kind is Kind.COULD_BE]
        return " ".join(filter(None, [self.headline, *named, self.detail]))
