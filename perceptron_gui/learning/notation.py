"""The symbols of each book, and where it writes the bias."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from perceptron_gui.text.markup import pretty_name, subscript

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Notation:
    """One book's symbols. Formulas are kept in the standard ones, and `written` converts them."""

    title: str
    weights: str = "w"
    inputs: str = "x"
    bias: str = ""
    """The symbol for the bias. Without one, it is numbered like the other weights."""
    score: str = "z"
    truth: str = "t"
    guess: str = "y"
    rate: str = "η"
    writes_rate: bool = True
    """Whether the book writes the rate even where it is 1."""
    label_update: str = "η t x"
    """How the book writes the update η t x."""
    threshold: str = "θ"
    error: str = ""
    """The book's name for truth − guess, if it has one."""
    zero_one: bool = False
    """Whether outputs are 0 and 1, rather than −1 and +1."""
    bias_last: bool = False
    output: str = "o"
    """The symbol for a network's output."""
    delta: str = "δ"
    delta_sign: int = 1
    """−1 if the book passes back ∂E/∂z, which is −δ."""

    @property
    def is_standard(self) -> bool:
        return self == Notation(self.title)

    @property
    def count(self) -> str:
        """The symbol for a point's count of mistakes: α, unless the book has that for its rate."""
        return "k" if self.rate == "α" else "α"

    def written(self, formula: str) -> str:
        """Put the book's symbol in place of each standard one that stands alone."""
        own = self.weights, self.inputs, self.score, self.truth, self.guess, self.output
        greek = self.rate, self.threshold, self.count, self.delta
        symbols = dict(zip("wxztyoηθαδ", (*own, *greek), strict=True))
        return re.sub(r"(?<![a-z])[wxztyoηθαδ](?![a-z])", lambda found: symbols[found[0]], formula)

    def feature(self, name: str) -> str:
        """Write x1 as the book's first input. Other names are the user's own, and stay."""
        if self.inputs != "x" and (numbered := re.fullmatch("x_?([0-9]+)", name)):
            return self.inputs + subscript(numbered[1])
        return pretty_name(name)

    def weight_names(self, terms: int) -> list[str]:
        """Name the weights in the order that the program holds them, with the bias first."""
        numbered = [self.weights + subscript(index) for index in range(terms + 2)]
        return [self.bias or numbered[-1 if self.bias_last else 0], *numbered[1:-1]]

    def arranged(self, values: Sequence[Item], with_bias: bool = True) -> list[Item]:
        """Put values that are led by the bias into the book's order."""
        bias, *rest = values
        if not with_bias:
            return rest
        return [*rest, bias] if self.bias_last else [bias, *rest]


NOTATIONS = {
    "standard": Notation("Standard"),
    "caltech": Notation("Caltech", score="s", truth="y", guess="h", writes_rate=False),
    "cs188": Notation("Berkeley CS188", inputs="f", truth="y*", writes_rate=False),
    "duda-hart": Notation("Duda and Hart", weights="a", inputs="y", score="g", guess="o"),
    "fausett": Notation("Fausett", bias="b", score="y_in", rate="α", bias_last=True),
    "hagan": Notation(
        "Hagan",
        inputs="p",
        bias="b",
        score="n",
        guess="a",
        rate="α",
        writes_rate=False,
        error="e",
        zero_one=True,
        bias_last=True,
        output="a",
        delta="s",
        delta_sign=-1,
    ),
    "li-hang": Notation("Li Hang", bias="b", truth="y", guess="ŷ", bias_last=True),
    "mit": Notation(
        "MIT",
        writes_rate=False,
        weights="θ",
        bias="θ₀",
        truth="y",
        guess="h",
        threshold="τ",
        bias_last=True,
    ),
    "ntu": Notation("NTU", score="s", truth="y", guess="h", writes_rate=False),
    "raschka": Notation("Raschka, 1st edition", truth="y", guess="ŷ"),
    "scikit-learn": Notation("scikit-learn"),
    "zero-one": Notation("0/1 outputs", zero_one=True),
    "zurada": Notation(
        "Zurada",
        inputs="y",
        score="net",
        truth="d",
        guess="o",
        rate="c",
        label_update="½ η (t − y) x",
        bias_last=True,
    ),
}
