"""The checker says whether a student's weights are right, and if not, why they differ.

Start reading at `judging.check`. It trains the real rule for the conventions that it names.

1. `answer` turns the student's text into readings, which are the arrays that it may mean.
2. `trials` trains a run, and `fits` compares it with a reading. If they agree, that is all.
3. `search` tries other `conventions`, such as another tie, order or rate. It weighs how easily
   each match could be chance, and whether it contradicts the `exercise` as it was stated.
4. `slips` looks for the one step at which the arithmetic went wrong.
5. `final_weights` and `tables` choose between these accounts, and return a `CheckVerdict`.

For a rule with a loss, `values` checks what is inside a step, such as a δ, and a network's weights.
"""

from perceptron_gui.homework.checker.answer.parsing import read_answer
from perceptron_gui.homework.checker.judging import check
from perceptron_gui.homework.checker.verdict import CheckVerdict, Explanation, Kind, Slip

__all__ = ["CheckVerdict", "Explanation", "Kind", "Slip", "check", "read_answer"]
