"""The choice of the shortcuts that suit a run."""

from typing import Any

from perceptron_gui.learning.accelerated import boxes, late
from perceptron_gui.learning.accelerated.estimates import (
    PLANE,
    EstimatedSteps,
    SignEstimator,
    WinnerEstimator,
)
from perceptron_gui.learning.accelerated.registers import (
    InRegisters,
    SignsInRegisters,
    UnrecordedLoss,
)
from perceptron_gui.learning.accelerated.schedules import NoLateCount, Prefetching, ShuffledInPlace
from perceptron_gui.learning.accelerated.wrong import BlockCounter
from perceptron_gui.learning.loop.epochs import Loop
from perceptron_gui.learning.loop.learner import EachNeuron
from perceptron_gui.learning.loop.linear import LinearWeights
from perceptron_gui.learning.loop.measures import MeanLoss
from perceptron_gui.learning.loop.schedules import InBatches, PointByPoint
from perceptron_gui.learning.rules.kesler import Kesler


def with_shortcuts(plain: Loop) -> Loop:
    """Return a loop that numba can compile, and that takes the same steps as `plain`."""
    learner, schedule, (count, width) = (
        plain.learner,
        plain.schedule,
        plain.learner.points.inputs.shape,
    )
    if in_turn := isinstance(schedule, PointByPoint):
        schedule = ShuffledInPlace(*schedule)
    elif isinstance(schedule, InBatches):
        schedule = schedule._replace(in_turn=ShuffledInPlace(*schedule.in_turn))
    if not isinstance(learner.layout, LinearWeights) or learner.recipe.is_numeric:
        return plain._replace(schedule=schedule)

    recipe, estimator = learner.recipe, _estimator_for(plain)
    is_wide_and_long = count >= late.FEWEST_POINTS and width >= late.FEWEST_INPUTS
    visits_each_once = in_turn and (len(schedule.shuffled_for) or not len(schedule.order))
    counts_late = (
        is_wide_and_long and visits_each_once and recipe.outputs == 1 and not recipe.pocket
    )
    counts_late = counts_late and estimator is not None
    if in_turn and _fits_in_registers(plain):
        schedule = SignsInRegisters() if recipe.by_sign else InRegisters()
    elif in_turn:
        late_count = late.LateCount.of(plain.training) if counts_late else NoLateCount()
        schedule = Prefetching(schedule, late_count)

    training: Any
    if width == PLANE and recipe.pocket and count >= boxes.FEWEST_BOXED:
        training = boxes.BoxCounter.of(plain.training)
    else:
        training = BlockCounter.of(plain.training, scores_blocks=not counts_late)
    loop = plain._replace(schedule=schedule, training=training, test=BlockCounter.of(plain.test))
    if isinstance(plain.mean_loss, MeanLoss) and isinstance(learner.rule, EachNeuron):
        loop = loop._replace(mean_loss=UnrecordedLoss())
    if estimator is not None:
        loop = loop._replace(learner=estimator(*learner), schedule=EstimatedSteps(schedule))
    return late.LateLoop(*loop) if counts_late else loop


def _estimator_for(plain: Loop) -> Any:
    rule, recipe = plain.learner.rule, plain.learner.recipe
    # An estimator leaves no record of its points, and a batch of one shows its point's.
    if isinstance(plain.schedule, InBatches) and recipe.batch_size == 1:
        return None
    if isinstance(rule, Kesler):
        return None if recipe.all_rivals else WinnerEstimator
    return SignEstimator if recipe.by_sign and isinstance(rule, EachNeuron) else None


def _fits_in_registers(plain: Loop) -> bool:
    learner, recipe = plain.learner, plain.learner.recipe
    return (
        isinstance(learner.rule, EachNeuron)
        and (recipe.outputs, learner.points.inputs.shape[1]) == (1, PLANE)
        and not (len(plain.schedule.order) or recipe.average or recipe.threshold or recipe.margin)
    )
