"""Why a student's numbers differ: another convention, or a slip. Every claim has been run."""

from perceptron_gui.checking.answers import read_answer
from perceptron_gui.checking.verdict import Explanation, Slip, Verdict, check

__all__ = ["Explanation", "Slip", "Verdict", "check", "read_answer"]
