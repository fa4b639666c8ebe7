"""This package says whether weights can separate points. Start at `verdict.linear_verdict`.

`deciding` finds weights that separate the points, or a `witness` that none do. Both come from the
`solver`, which works on `constraints`. Then `margins` and `guarantees` say how soon a run
converges, and `verdict` writes the sentence, or `networks` for a network.
"""

from perceptron_gui.explain.separability.margins import Ruler
from perceptron_gui.explain.separability.verdict import (
    BOUND_DOES_NOT_APPLY,
    Verdict,
    band_in_words,
    length_text,
)

__all__ = ["BOUND_DOES_NOT_APPLY", "Ruler", "Verdict", "band_in_words", "length_text"]
