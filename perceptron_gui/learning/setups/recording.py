"""The `Step` that the loop has recorded."""

import numpy as np

from perceptron_gui.base.ties import snapped
from perceptron_gui.learning.loop.scores import (
    guess,
    is_as_high,
    is_positive,
    is_undecided,
    score,
    target,
)
from perceptron_gui.learning.loop.state import NO_POINT, State
from perceptron_gui.learning.model import sigmoids
from perceptron_gui.learning.setups.base import RunSetup
from perceptron_gui.learning.step import LayerPass, LayerUpdate, Step, Visit


def last_step(state: State, setup: RunSetup) -> Step | None:
    """Return the step that led to `state`."""
    tally, settings = state.tally[0], setup.settings
    if not (number := int(tally["step"])):
        return None
    updated = bool(tally["last_update"] == number)
    mistakes = int(tally["last_mistaken_step"] == number)
    before = setup.layers(state.previous if updated else state.weights)
    changes = [np.zeros_like(layer) for layer in before]
    visit = sums = None
    if settings.named_rule.batch:
        sums = snapped(*np.split(state.batch_sums, 2)) * settings.gain_multiple
        changes = [settings.effective_rate * sums / setup.loop.schedule.shared_by]
        mistakes = int(tally["epoch_mistakes"])
    elif tally["point"] != NO_POINT:
        visit = _visit(state, setup, [*map(len, before)], updated)
        changes = setup.changes(visit)
    epoch, place = divmod(number - 1, setup.recipe.epoch_steps)
    layers = zip(before, changes, setup.layers(state.weights), strict=True)
    return Step(
        number=number,
        epoch=epoch + 1,
        place=place + 1,
        mistakes=mistakes,
        updated=updated,
        layers=tuple(LayerUpdate(before=old, change=gain, after=new) for old, gain, new in layers),
        visit=visit,
        sums=sums,
    )


def _visit(state: State, setup: RunSetup, units: list[int], updated: bool) -> Visit:
    record, recipe, rule = state.record, setup.recipe, setup.settings.named_rule
    point, outputs = int(state.tally["point"][0]), range(recipe.outputs)
    truth, guessed = int(setup.points.labels[point]), guess(record, recipe)
    scores = np.array([score(record, output, recipe) for output in outputs])
    gains = record.gains * setup.settings.gain_multiple if updated else np.zeros_like(record.gains)
    layers, inputs = [], setup.terms(point)
    for layer, count in enumerate(units):
        sums = scores if layer == len(units) - 1 else record.sums[layer, :count].copy()
        recorded = record.values[layer + 1, : 1 + count].copy()
        values = recorded[1:]
        if len(units) == 1:  # A lone neuron's rule goes straight from its score to its gain.
            values = sigmoids(sums) if rule.activation == "sigmoid" else sums
        layers.append(
            LayerPass(inputs=inputs, sums=sums, values=values, gains=gains[layer, :count])
        )
        inputs = recorded
    rivals = [k for k in outputs if k != guessed] if recipe.outputs > 1 else []
    judge, x = setup.loop.learner.rule, setup.points.inputs[point].copy()
    return Visit(
        point=point,
        truth=truth,
        guess=guessed,
        tied=any(is_as_high(record, k, guessed) and is_as_high(record, guessed, k) for k in rivals),
        inputs=x,
        outputs=tuple(
            0 if is_undecided(z, recipe) else 2 * is_positive(z, recipe) - 1
            for z in scores.tolist()
        ),
        loss=float(judge.point_loss(record, truth, recipe)) if rule.has_loss else None,
        quantities=tuple(
            judge.neuron.quantities(x, target(truth, k, recipe), scores[k])
            for k in (outputs if rule.quantities else ())
        ),
        layers=tuple(layers),
    )
