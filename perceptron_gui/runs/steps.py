"""Reading the last step off the loop's state."""

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.ties import snapped
from perceptron_gui.learning.compiled.scores import is_positive, is_undecided, settled
from perceptron_gui.learning.compiled.state import NO_POINT, Recipe, State
from perceptron_gui.learning.model import decide
from perceptron_gui.learning.models.learner import Learner
from perceptron_gui.learning.recipes import gain_multiple
from perceptron_gui.learning.step import LayerPass, LayerUpdate, Step, Visit


def step_of(state: State, learner: Learner, recipe: Recipe) -> Step | None:
    """The step that led to `state`."""
    tally, settings = state.tally[0], learner.settings
    if not (number := int(tally["step"])):
        return None
    updated, mistakes = tally["last_update"] == number, int(tally["last_misstep"] == number)
    before = state.previous if updated else state.weights
    after = learner.shown(state.weights)
    changes = [np.zeros_like(layer) for layer in after]
    visit = sums = None
    if settings.named_rule.batch:
        sums = snapped(*np.split(state.sums, 2)) * gain_multiple(settings)
        changes = [settings.rate * sums / (1 if recipe.summed else len(learner.data))]
        mistakes = int(tally["mistakes"])
    elif (point := int(tally["point"])) != NO_POINT:
        gains = state.gains * gain_multiple(settings) if updated else np.zeros_like(state.gains)
        visit = _visit(learner, recipe, before, point, gains)
        changes = learner.changes(visit)
    epoch, place = divmod(number - 1, recipe.epoch_steps)
    return Step(
        number=number,
        epoch=epoch + 1,
        place=place + 1,
        mistakes=mistakes,
        updated=bool(updated),
        layers=tuple(
            LayerUpdate(before=old, change=change, after=new)
            for old, change, new in zip(learner.shown(before), changes, after, strict=True)
        ),
        visit=visit,
        sums=sums,
    )


def _visit(learner: Learner, recipe: Recipe, before: Floats, point: int, gains: Floats) -> Visit:
    truth = int(learner.points.labels[point])
    totals, sizes = learner.sums(before, point)
    scores = [settled(*pair, recipe) for pair in zip(totals.tolist(), sizes.tolist(), strict=True)]
    guess, tied = int(is_positive(scores[0], recipe)), False
    if len(scores) > 1:
        guess = int(decide(totals[:, None], sizes[:, None], recipe.tie_is_positive)[0])
        tied = bool(
            np.count_nonzero(snapped(totals - totals[guess], sizes + sizes[guess]) == 0) > 1
        )
    hidden, inputs = learner.passes(before, point, gains)
    sums = np.array(scores)
    values = learner.blank.outputs_of(sums)
    output = LayerPass(inputs=inputs, sums=sums, values=values, gains=gains[: len(scores)])
    return Visit(
        point=point,
        truth=truth,
        guess=guess,
        tied=tied,
        inputs=learner.points.inputs[point].copy(),
        outputs=tuple(
            0 if is_undecided(z, recipe) else 2 * is_positive(z, recipe) - 1 for z in scores
        ),
        loss=learner.loss(scores, truth),
        layers=(*hidden, output),
    )
