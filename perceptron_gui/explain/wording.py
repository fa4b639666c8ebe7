"""A rule's update and answers as one course writes them."""

from dataclasses import dataclass
from functools import cached_property

from perceptron_gui.learning.notation import Notation
from perceptron_gui.learning.settings import Settings


@dataclass(frozen=True)
class Wording:
    """The words and formulas for one run, whose `settings` have their rule named."""

    settings: Settings
    classes: tuple[str, ...]

    @property
    def symbols(self) -> Notation:
        return self.settings.symbols

    @property
    def has_one_neuron(self) -> bool:
        return self.settings.weight_rows(len(self.classes)) == 1

    @property
    def learnt(self) -> str:
        """The symbol for what the rule changes."""
        return self.symbols.written(self.settings.named_rule.learnt)

    @cached_property
    def may_be_undecided(self) -> bool:
        """Whether a step can answer 0, for neither class."""
        settings = self.settings
        rule = settings.named_rule
        return (
            "tie" in rule.options
            and rule.activation == "step"
            and (settings.tie_is_mistake or settings.margin > 0)
        )

    @cached_property
    def zero_one(self) -> bool:
        """Whether outputs are written as 0 and 1. Courses then write η t x as η (t − y) x."""
        if self.settings.named_rule.activation == "sigmoid":
            return True
        named = self.symbols.is_standard and self.classes == ("0", "1")
        fits = self._update == "label" and not self.may_be_undecided
        return fits and (self.symbols.zero_one or named)

    @property
    def writes_rate(self) -> bool:
        has_rate = "rate" in self.settings.named_rule.options
        return has_rate and (self.symbols.writes_rate or self.settings.rate != 1)

    def level(self, output: int) -> int:
        """Convert an output of −1, 0 or +1 to the course's scale."""
        return max(output, 0) if self.zero_one else output

    def answer(self, output: int) -> str:
        return str(self.level(output)) if self.zero_one else ("−1", "0", "+1")[output + 1]

    def update(self, undecided: bool = False) -> str:
        """Write what a point adds to the weights."""
        formula = self.settings.named_rule.update
        if self._update == "difference":
            formula = "2η t x" if undecided else "η (t − y) x"
        elif self.zero_one and self._update:
            formula = f"η {self.symbols.error or '(t − y)'} x"
        elif self._update == "label" and not undecided:
            formula = self.symbols.label_update
        return self.symbols.written(
            formula if self.writes_rate else formula.replace("η", "")
        ).strip()

    def summed(self) -> str:
        """Write what a batch adds up: the update without the rate."""
        update = self.update(undecided=self.may_be_undecided)
        return "Σ " + " ".join(update.replace(self.symbols.rate, "", self.writes_rate).split())

    def rule_in_a_line(self) -> str:
        rule, added = self.settings.named_rule, self.update()
        if rule.batch:
            mean = " / n" if self.settings.combine == "mean" else ""
            added = (f"{self.symbols.rate} " if self.writes_rate else "") + self.summed() + mean
        formula = f"{self.learnt} += {added}".replace(" ", "\N{NO-BREAK SPACE}")
        return f"{formula} {rule.when}"

    @property
    def _update(self) -> str | None:
        return self.settings.update if "update" in self.settings.named_rule.options else None
