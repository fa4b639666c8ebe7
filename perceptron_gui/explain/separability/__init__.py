"""Whether a run can converge, and why."""

from perceptron_gui.explain.separability.ruler import Ruler
from perceptron_gui.explain.separability.verdict import Verdict, explain
from perceptron_gui.explain.separability.wording import BOUND_DOES_NOT_APPLY, length_text

__all__ = [
    "BOUND_DOES_NOT_APPLY",
    "Ruler",
    "Verdict",
    "explain",
    "length_text",
]
