"""What one answer comes to."""

from dataclasses import dataclass
from enum import StrEnum, auto

from perceptron_gui.base.arrays import Floats
from perceptron_gui.explain.step_lines import Line

ONE_SLIP = 0.75
"""The score of a table that has one slip, and goes on correctly from it to the end."""
BEGUN = 0.5
"""What the updates before a table's first fault are worth, if they are all of the key's."""
UNPROVEN = 0.5
"""The score for rightly saying that no line separates the points, without showing it."""


class Grade(StrEnum):
    RIGHT = auto()
    PARTIAL = auto()
    WRONG = auto()
    REVIEW = auto()
    """The answer was read, but only the teacher can say what it is worth."""
    UNREADABLE = auto()
    MISSING = auto()
    UNMATCHED = auto()
    REPEATED = auto()


@dataclass(frozen=True, slots=True, eq=False)
class Judgement:
    """A grade with its reason, in words for both the teacher and the student."""

    grade: Grade
    sentence: str
    score: float | None = None
    """This is None wherever the teacher has to decide."""
    step: int | None = None
    """The step at which the work left the key."""
    slip: str = ""
    """What went wrong there, in the same words for everyone who did the same."""
    lines: tuple[Line, ...] = ()
    weights: Floats | None = None
    """What the student had at that `step`, or else at the end, in the order of `--init`."""
    final: Floats | None = None
    """The numbers that the student ended with, to compare with other variants' keys."""


def right(sentence: str, weights: Floats | None = None) -> Judgement:
    return Judgement(Grade.RIGHT, sentence, 1.0, weights=weights)
