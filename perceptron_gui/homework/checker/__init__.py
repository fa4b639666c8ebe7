"""Why a student's numbers differ: another convention, or a slip. Every claim has been run."""

from perceptron_gui.homework.checker.answers import read_answer
from perceptron_gui.homework.checker.judging import check
from perceptron_gui.homework.checker.verdict import Explanation, Kind, Slip, Verdict

__all__ = ["Explanation", "Kind", "Slip", "Verdict", "check", "read_answer"]
