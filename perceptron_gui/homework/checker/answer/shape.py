"""The numbers that an answer consists of."""

from dataclasses import dataclass
from typing import Self

from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.runs.run import Run


@dataclass(frozen=True, slots=True)
class AnswerShape:
    """The shape of one set of weights. A network's weights, or a kernel's counts, are one row."""

    neurons: int
    width: int
    per_input: bool
    """Whether each row is a bias and a weight for each input."""
    wanted: str
    """A sentence that tells the student which numbers to give."""

    @classmethod
    def of(cls, run: Run) -> Self:
        neurons, width, wanted = explainer_for(run.settings).wanted_answer(run)
        return cls(neurons, width, run.settings.rule_for(len(run.data.classes)).is_linear, wanted)

    @property
    def sizes(self) -> list[int]:
        """How many numbers a set may have: with the biases, and then without them."""
        full = self.neurons * self.width
        return [full, full - self.neurons] if self.per_input else [full]

    @property
    def hints(self) -> list[str]:
        """The sentences for a student whose numbers may be in an unexpected order."""
        return [] if self.per_input else [self.wanted]
