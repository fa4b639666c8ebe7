"""The numbers that an answer consists of. Only this file of the checker asks the kind of rule."""

from dataclasses import dataclass
from typing import Self

from perceptron_gui.runs.run import Run
from perceptron_gui.text.numbers import counted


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
        settings, data = run.settings, run.data
        layers = settings.layer_shapes(len(data.features), len(data.classes))
        if settings.rule_for(len(data.classes)).is_linear:
            [(neurons, width)] = layers
            weights = "the bias and " * settings.bias + counted(width - 1, "weight")
            each = f", for each of {neurons} classes" if neurons > 1 else ""
            return cls(neurons, width, True, f"These points need {weights}{each}.")
        if width := sum(rows * columns for rows, columns in layers):
            order = "each hidden unit’s, then each output’s, with the bias first"
            return cls(1, width, False, f"For this network, give all {width:,} weights: {order}.")
        wanted = f"For a kernel, give the count α of each of the {len(data):,} points."
        return cls(1, len(data), False, wanted)

    @property
    def sizes(self) -> list[int]:
        """How many numbers a set may have: with the biases, and then without them."""
        full = self.neurons * self.width
        return [full, full - self.neurons] if self.per_input else [full]

    @property
    def hints(self) -> list[str]:
        """The sentences for a student whose numbers may be in an unexpected order."""
        return [] if self.per_input else [self.wanted]
