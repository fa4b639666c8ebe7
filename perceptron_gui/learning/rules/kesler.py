"""The multi-class perceptron: the true class gains η x, and the class that beat it loses η x."""

from typing import NamedTuple

from perceptron_gui.base.arrays import Floats
from perceptron_gui.learning.loop.learner import Learner
from perceptron_gui.learning.loop.scores import guess, is_as_high
from perceptron_gui.learning.loop.state import OUTPUT, Record
from perceptron_gui.learning.rules.rule import LINEAR, Ending, Rule


class Kesler(NamedTuple):
    def judge_sums(
        self, learner: Learner, weights: Floats, point: int, record: Record
    ) -> tuple[bool, bool]:
        recipe, truth = learner.recipe, learner.points.labels[point]
        winner, mistake = guess(record, recipe), False
        for rival in range(recipe.outputs):
            beats = is_as_high(record, rival, truth) if recipe.all_rivals else rival == winner
            loses = beats & (rival != truth)
            record.gains[OUTPUT, rival] = -1.0 if loses else 0.0
            mistake |= loses
        record.gains[OUTPUT, truth] = 1.0 if mistake else 0.0
        return mistake, mistake


RULES = (
    Rule(
        name="kesler",
        title="Multi-class (Kesler)",
        update="η x",
        when="for the true class, and the guess loses it",
        options=LINEAR | {"rivals", "all_epochs"},
        ending=Ending.CLEAN_EPOCH,
        arithmetic=Kesler,
        by_sign=True,
        compares_classes=True,
        converges=True,
        has_mistake_bound=True,
    ),
)
