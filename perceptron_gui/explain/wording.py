"""A rule's update and answers as one course writes them."""

from collections.abc import Sequence

from perceptron_gui.learning.notation import Item
from perceptron_gui.learning.settings import Settings


class Wording:
    """The words and formulas for one run, whose `settings` have their rule named."""

    def __init__(self, settings: Settings, classes: tuple[str, ...]) -> None:
        symbols, rule = settings.symbols, settings.named_rule
        self.settings, self.classes, self.symbols, self.rule = settings, classes, symbols, rule
        self.has_one_neuron = settings.weight_rows(len(classes)) == 1
        self.writes_rate = "rate" in rule.options and (symbols.writes_rate or settings.rate != 1)
        self.learnt = symbols.written(rule.learnt)
        """The symbol for what the rule changes."""
        has_ties = "tie" in rule.options and rule.activation == "step"
        self.may_be_undecided = has_ties and (settings.tie_is_mistake or settings.margin > 0)
        """Whether a step can answer 0, for neither class."""
        self._adds = settings.update if "update" in rule.options else None
        fits = self._adds == "label" and not self.may_be_undecided
        named = symbols.is_standard and classes == ("0", "1")
        self.zero_one = rule.activation == "sigmoid" or (fits and (symbols.zero_one or named))
        """Whether outputs are written as 0 and 1. Courses then write η t x as η (t − y) x."""

    def arranged(self, values: Sequence[Item]) -> list[Item]:
        """Put values that are led by the bias in the book's order, without a bias that is off."""
        return self.symbols.arranged(values, self.settings.bias)

    def level(self, output: int) -> int:
        """Convert an output of −1, 0 or +1 to the course's scale."""
        return max(output, 0) if self.zero_one else output

    def answer(self, output: int) -> str:
        return str(self.level(output)) if self.zero_one else ("−1", "0", "+1")[output + 1]

    def update(self, undecided: bool = False) -> str:
        """Write what a point adds to the weights."""
        formula = self.rule.update
        if self._adds == "difference":
            formula = "2η t x" if undecided else "η (t − y) x"
        elif self.zero_one and self._adds:
            formula = f"η {self.symbols.error or '(t − y)'} x"
        elif self._adds == "label" and not undecided:
            formula = self.symbols.label_update
        formula = formula if self.writes_rate else formula.replace("η", "")
        return self.symbols.written(formula).strip()

    def summed(self) -> str:
        """Write what a batch adds up: the update without the rate."""
        update = self.update(undecided=self.may_be_undecided)
        return "Σ " + " ".join(update.replace(self.symbols.rate, "", self.writes_rate).split())

    def rule_in_a_line(self) -> str:
        rule, added = self.rule, self.update()
        if rule.batch:
            mean = " / n" if self.settings.combine == "mean" else ""
            added = (f"{self.symbols.rate} " if self.writes_rate else "") + self.summed() + mean
        formula = f"{self.learnt} += {added}".replace(" ", "\N{NO-BREAK SPACE}")
        return f"{formula} {rule.when}"
