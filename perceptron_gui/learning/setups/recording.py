"""The `Step` that the loop has recorded."""

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.ties import snapped
from perceptron_gui.learning.activations import sigmoids
from perceptron_gui.learning.loop.schedules import InBatches
from perceptron_gui.learning.loop.scores import (
    guess,
    is_as_high,
    is_positive,
    is_undecided,
    output_target,
    score,
    target,
)
from perceptron_gui.learning.loop.state import NO_POINT, State
from perceptron_gui.learning.setups.base import RunSetup
from perceptron_gui.learning.step import ChangeParts, LayerPass, LayerUpdate, Step, Visit


def last_step(state: State, setup: RunSetup) -> Step | None:
    """Return the step that led to `state`."""
    tally, settings = state.tally[0], setup.settings
    if not (number := int(tally["step"])):
        return None
    updated = bool(tally["last_update"] == number)
    mistakes = int(tally["last_mistaken_step"] == number)
    before = setup.layers(state.previous if updated else state.weights)
    changes = [np.zeros_like(layer) for layer in before]
    visit = sums = points = None
    parts: list[ChangeParts | None] = [None] * len(before)
    epoch, place = divmod(number - 1, setup.recipe.epoch_steps)
    point, rate, shared_by = int(tally["point"]), settings.effective_rate, 1
    if isinstance(schedule := setup.loop.schedule, InBatches):
        count = len(schedule.in_turn.order) or len(setup.data)
        size = min(setup.recipe.batch_size, count - place * setup.recipe.batch_size)
        rate = schedule.descent.rate_at(rate, number)
        shared_by = size if schedule.descent.takes_mean else 1
        changes, made_of = _descent(state, setup, before, rate, shared_by)
        parts, point = [*made_of], NO_POINT if settings.takes_batches else int(state.batch[0])
        if settings.takes_batches:
            sums, mistakes = made_of[-1].sums, int(tally["batch_mistakes"])
            points = state.batch[:size].copy() if len(state.batch) else None
    if point != NO_POINT:
        visit = _visit(state, setup, point, [*map(len, before)], updated)
        changes = changes if parts[0] else setup.changes(visit)
    layers = zip(before, changes, setup.layers(state.weights), parts, strict=True)
    return Step(
        number=number,
        epoch=epoch + 1,
        place=place + 1,
        mistakes=mistakes,
        updated=updated,
        layers=tuple(
            LayerUpdate(before=old, change=gain, after=new, parts=own)
            for old, gain, new, own in layers
        ),
        rate=rate,
        visit=visit,
        points=points,
        shared_by=shared_by,
        sums=sums,
    )


def _descent(
    state: State, setup: RunSetup, before: list[Floats], rate: float, shared_by: int
) -> tuple[list[Floats], list[ChangeParts]]:
    """Return each layer's change in a step of `InBatches`, and its parts."""
    settings, is_bias = setup.settings, setup.loop.schedule.descent.is_bias
    sums = snapped(*state.batch_sums) * settings.gain_multiple
    decay = np.where(is_bias, 0.0, settings.l2 * np.concatenate(before, axis=None))
    moves = ~(is_bias & settings.fixed_bias)
    g = np.where(moves, sums / shared_by - decay, 0.0)
    change = np.where(moves, rate * sums / shared_by - rate * decay, 0.0)
    carried = np.zeros_like(change)
    if settings.momentum:
        carried, change = snapped(state.velocity - change, np.abs(change)), state.velocity
    changes, *layered = (
        setup.layers(each.reshape(state.weights.shape))
        for each in (change, sums, decay, g, carried)
    )
    return changes, [
        ChangeParts(sums=sums, decay=decay, g=g, carried=carried)
        for sums, decay, g, carried in zip(*layered, strict=True)
    ]


def _visit(state: State, setup: RunSetup, point: int, units: list[int], updated: bool) -> Visit:
    record, recipe, rule = state.record, setup.recipe, setup.settings.named_rule
    points, outputs = setup.points, range(recipe.outputs)
    truth, guessed = int(points.labels[point]), 0 if recipe.is_numeric else guess(record, recipe)
    scores = np.array([score(record, output, recipe) for output in outputs])
    gains = record.gains * setup.settings.gain_multiple if updated else np.zeros_like(record.gains)
    layers, inputs = [], setup.terms(point)
    for layer, count in enumerate(units):
        sums = scores if layer == len(units) - 1 else record.sums[layer, :count].copy()
        recorded = record.values[layer + 1, : 1 + count].copy()
        values = recorded[1:]
        if "output" not in rule.options:  # A lone neuron goes straight from score to gain.
            values = sigmoids(sums) if rule.activation == "sigmoid" else sums
        layers.append(
            LayerPass(inputs=inputs, sums=sums, values=values, gains=gains[layer, :count])
        )
        inputs = recorded
    rivals = (
        [k for k in outputs if k != guessed] if recipe.outputs > 1 and not recipe.is_numeric else []
    )
    judge, x = setup.loop.learner.rule, setup.points.inputs[point].copy()
    return Visit(
        point=point,
        truth=truth,
        guess=guessed,
        wanted=np.array([output_target(points, point, k, recipe) for k in outputs]),
        tied=any(is_as_high(record, k, guessed) and is_as_high(record, guessed, k) for k in rivals),
        inputs=x,
        outputs=tuple(
            0 if is_undecided(z, recipe) else 2 * is_positive(z, recipe) - 1
            for z in scores.tolist()
        ),
        loss=float(judge.point_loss(record, points, point, recipe)) if rule.has_loss else None,
        quantities=tuple(
            judge.neuron.quantities(x, target(truth, k, recipe), scores[k])
            for k in (outputs if rule.quantities else ())
        ),
        layers=tuple(layers),
    )
