"""A rule's update and answers as one course writes them."""

from collections.abc import Sequence

from perceptron_gui.learning.notation import Item
from perceptron_gui.learning.settings import DEFAULTS, Settings
from perceptron_gui.text.numbers import counted

_RATE_DIVISORS = {"inverse": "{}", "inverse-sqrt": "√{}"}


class Wording:
    """The words and formulas for one run, whose `settings` have their rule named."""

    def __init__(self, settings: Settings, classes: tuple[str, ...]) -> None:
        symbols, rule = settings.symbols, settings.named_rule
        self.settings, self.classes, self.symbols, self.rule = settings, classes, symbols, rule
        self.has_one_neuron = settings.weight_rows(len(classes)) == 1
        self.is_numeric = bool(settings.targets)
        self.has_scaled_targets = settings.scales_targets
        self.decays, self.has_momentum = self.uses("l2"), self.uses("momentum")
        self.writes_rate = "rate" in rule.options and (
            symbols.writes_rate or settings.rate != 1 or self.uses("rate_decay")
        )
        self.batch_count = "N" if symbols.score == "n" else "n"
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

    def uses(self, option: str) -> bool:
        """Tell whether an option is set, and the rule has a use for it."""
        is_set = getattr(self.settings, option) != DEFAULTS[option]
        return is_set and self.settings.has(option, len(self.classes))

    def arranged(self, values: Sequence[Item]) -> list[Item]:
        """Put values that are led by the bias in the book's order, without a bias that is off."""
        return self.symbols.arranged(values, self.settings.bias)

    def level(self, output: int) -> int:
        """Convert an output of −1, 0 or +1 to the course's scale."""
        return max(output, 0) if self.zero_one else output

    def answer(self, output: int) -> str:
        return str(self.level(output)) if self.zero_one else ("−1", "0", "+1")[output + 1]

    def update(self, undecided: bool = False, with_rate: bool = True) -> str:
        """Write what a point adds to the weights."""
        formula, error = self.rule.update, self.symbols.error
        if self._adds == "difference":
            formula = "2η t x" if undecided else "η (t − y) x"
        elif self.zero_one and self._adds:
            formula = f"η {error or '(t − y)'} x"
        elif self._adds == "label" and not undecided:
            formula = self.symbols.label_update
        elif "δ" in formula:  # It includes the error factor.
            formula = "−" * (self.symbols.delta_sign < 0) + formula
        elif self.settings.has_squared_loss:
            formula = formula.replace("(t − z)", error or "(t − z)")
            formula = "2" * self.uses("error_factor") + formula
        if not (with_rate and self.writes_rate):
            formula = " ".join(formula.replace("−η ", "−").replace("η", "").split())
        return self.symbols.written(formula)

    def summed(self) -> str:
        """Write what a batch adds up: the update without the rate."""
        return f"Σ {self.update(self.may_be_undecided, with_rate=False)}"

    def falling_rate(self, rate: str, step: str) -> str:
        """Write the rate at a step, if it decays."""
        return f"{rate}/{_RATE_DIVISORS[self.settings.rate_decay].format(step)}"

    def descent(self, rate: str, pull: str, decay: str, carried: str, sign: str = "−") -> str:
        """Write η (pull − decay) + carried, in symbols or numbers, with the parts that apply."""
        inner = f"({pull} {sign} {decay})" if self.decays and decay else pull
        return rate + inner + f" + {carried}" * self.has_momentum

    def change(self, pull: str) -> str:
        """Write the whole change of the weights, given what the step's points ask for."""
        rate = f"{self.symbols.rate} " * self.writes_rate
        return self.descent(rate, pull, f"λ {self.symbols.weights}", "μ v")

    def point_change(self, undecided: bool = False) -> str:
        if self.decays:
            return self.change(self.update(undecided, with_rate=False))
        return self.update(undecided) + " + μ v" * self.has_momentum

    def over(self, count: str) -> str:
        """Write what divides a batch's sum, if anything does."""
        return f" / {count}" * (self.settings.combine == "mean")

    def whole_change(self) -> str:
        if self.settings.takes_batches:
            return self.change(self.summed() + self.over(self.batch_count))
        return self.point_change()

    @property
    def when(self) -> str:
        """The words that follow the update."""
        if self.decays and self.rule.by_sign:
            if self.rule.batch:
                return "once an epoch, with the sum over the mistakes"
            return f"on a mistake, and otherwise without {self.update(with_rate=False)}"
        if not self.uses("batch_size"):
            return self.rule.when
        batch = f"for each batch of {counted(self.settings.batch_size, 'point')}"
        return f"{self.rule.when}, {batch}" if "δ" in self.rule.update else batch

    def rule_in_a_line(self) -> str:
        formula = f"{self.learnt} += {self.whole_change()}".replace("+= −", "−= ")
        if not (self.decays or self.has_momentum):  # A longer one would not fit the panel.
            formula = formula.replace(" ", "\N{NO-BREAK SPACE}")
        line = f"{formula} {self.when}"
        if self.uses("rate_decay"):
            line += f"; {self.symbols.rate} falls as {self.falling_rate('1', 'k')}"
        return line
