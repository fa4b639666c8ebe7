"""A run laid out for the loop. This serves a linear model, and the other kinds change parts."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices, Labels
from perceptron_gui.base.errors import InputError, stop_if_cancelled
from perceptron_gui.base.ties import snapped
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.inputs import InputSpace, given_layers
from perceptron_gui.learning.loop.activations import ACTIVATIONS
from perceptron_gui.learning.loop.descent import RATE_DECAYS, FullUpdate
from perceptron_gui.learning.loop.epochs import Loop
from perceptron_gui.learning.loop.learner import EachNeuron, Learner
from perceptron_gui.learning.loop.linear import LinearWeights
from perceptron_gui.learning.loop.measures import MeanLoss, NoLoss, WrongCounter
from perceptron_gui.learning.loop.schedules import BY_MISTAKE_ORDERS, InBatches
from perceptron_gui.learning.loop.state import TALLY, Points, Recipe, Record, State
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.rules.rule import Ending
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.setups.rows import schedule_for, starting_counts
from perceptron_gui.learning.step import Visit
from perceptron_gui.text.numbers import rounded_down

DIVERGING_GAIN = 1e6
"""A run has diverged once a gain is this many times the largest error at the start."""
USUAL_EPOCHS = 100

_TRAVEL = {"linear": 50, "sigmoid": 300}
"""The rate times the number of steps that brings a neuron near the bottom of its loss."""
_WORK_PER_CHUNK = 6_000_000
"""A chunk of training has about this many multiplications: a few milliseconds, compiled."""
_WORK_PER_POINT = 24
"""What a point costs besides its multiplications."""
_PLAIN_SECONDS_PER_WORK = 3e-7
_MOST_ONE_BY_ONE = 16


class RunSetup:
    """The `loop` of one run, and its state at the `start`.

    All that is learnt is one matrix, so any model can be replayed, pocketed and averaged alike.
    """

    def __init__(self, data: Dataset, test: Dataset, settings: Settings, rows: Indices) -> None:
        """`settings` name their rule, and `rows` has each training point's row in its table."""
        self.data, self.test, self.settings = data, test, settings
        self.space = space = InputSpace.fit(data, settings)
        self.points = space.points(data)
        with np.errstate(over="ignore"):
            self.tests = space.points(test, first=len(data))
        stop_if_cancelled()
        rule, classes = settings.named_rule, len(data.classes)
        self.outputs = settings.weight_rows(classes)
        self.shapes = settings.layer_shapes(len(data.features), classes)
        self.layout = layout = self.new_layout()
        counts = starting_counts(settings, rows)
        weights = self.starting_weights(counts)
        self.recipe = recipe = self._recipe(weights)
        self.check_range(weights)

        units = [count for count, _ in self.shapes[:-1]] + [self.outputs]
        scratch = Record.of(units, self.points.inputs.shape[1])
        arithmetic = settings.arithmetic
        judge = EachNeuron(arithmetic) if rule.learns_classes_apart else arithmetic
        # A point with numeric targets is never wrong, so none is counted.
        training, tests = (
            WrongCounter(layout, each.part(0, 0) if recipe.is_numeric else each, recipe, scratch)
            for each in (self.points, self.tests)
        )
        is_summed = settings.takes_batches or not settings.has_plain_steps
        schedule = schedule_for(settings, rows)
        self.loop = Loop(
            learner=Learner(judge, layout, self.points, recipe),
            schedule=self.in_batches(schedule, self._descent()) if is_summed else schedule,
            training=training,
            test=tests,
            mean_loss=MeanLoss(scratch) if rule.has_loss else NoLoss(),
            test_points=self.tests,
            pocketed=np.zeros(len(data) + 1 if recipe.pocket else 0, np.intp),
        )
        keeps = settings.keep != "last"
        self.start = State(
            weights=weights,
            previous=weights.copy(),
            kept=weights.copy()
            if recipe.pocket
            else np.zeros_like(weights[: len(weights) * keeps]),
            record=Record.of(units, self.points.inputs.shape[1]),
            batch_sums=np.zeros((2, weights.size if is_summed else 0)),
            batch=np.zeros(recipe.batch_size if is_summed and not rule.batch else 0, np.int32),
            velocity=np.zeros(weights.size if settings.momentum else 0),
            counts=counts if settings.counts_mistakes(classes) else counts[:0],
            tally=np.zeros(1, TALLY),
        )
        self._work = self.work_per_point(weights) + _WORK_PER_POINT
        self.points_per_chunk = max(1, _WORK_PER_CHUNK // self._work)

    @staticmethod
    def sketched_start(data: Dataset, settings: Settings) -> Model:
        """Return as much of the starting model as is known without looking at the points."""
        shapes = settings.layer_shapes(len(data.features), len(data.classes))
        return Model.of(data, settings, *given_layers(settings, shapes))

    @staticmethod
    def trains_unscaled(spreads: Floats, count: int) -> bool:
        """Tell whether `count` points near 0 need no scaling, given the spread of each term."""
        return bool(spreads.max() <= min(3.0, 3 * spreads.min()))

    @staticmethod
    def pace(settings: Settings, lengths: Floats, width: int, most: float) -> tuple[float, float]:
        """Choose a rate and up to `most` epochs, given each point's ‖x‖² over `width` inputs."""
        rule, count, typical = settings.rule_for(2), len(lengths), float(lengths.mean())
        usual = min(most, USUAL_EPOCHS)
        # A step on x moves its own score by η‖x‖² times its error, and σ's slope is at most ¼.
        is_sigmoid = rule.activation == "sigmoid"
        travel = _TRAVEL[rule.activation] * min(1.0, width / typical)
        steps, rate = 1.0, (4 if is_sigmoid else 1) / typical
        if not rule.batch:
            size = min(settings.batch_size, count)
            alone = 0.5 / typical if is_sigmoid else min(0.05 / typical, 1 / float(lengths.max()))
            steps, rate = count / size, min(rate, size * alone)
        # Past what it takes to get there, a smaller rate lets the last weights settle.
        rate = rounded_down(min(rate, travel / (usual * steps)))
        epochs = min(max(usual, travel / (rate * steps)), most)
        return rate, epochs

    def new_layout(self) -> Any:
        return LinearWeights()

    def in_batches(self, in_turn: Any, descent: FullUpdate) -> InBatches:
        return InBatches(in_turn, descent)

    def starting_weights(self, counts: Indices) -> Floats:
        """Return the weights at step 0, as if each point had already caused `counts` updates."""
        weights = self.space.starting_weights(self.outputs)
        if counts.any():
            multiples = self._rate * counts * (2.0 * self.points.labels - 1.0)
            with np.errstate(over="ignore", invalid="ignore"):
                parts = np.vstack([weights, multiples[:, None] * self.points.inputs])
                weights = snapped(parts.cumsum(axis=0)[-1:], np.abs(parts).max(axis=0))
        return weights

    def check_range(self, start: Floats) -> None:
        """Refuse up front a run whose numbers could leave the range of a float."""
        move, ceiling = self.recipe.rate, self.recipe.ceiling
        if self.settings.rate * self.settings.l2 >= 2:
            raise InputError(
                "The rate times the weight decay (l2) is 2 or more, so the decay would make the "
                "weights grow. Use a smaller one of either."
            )
        if not self.recipe.by_sign and math.isfinite(ceiling):
            # One step past the ceiling is taken, and its loss squares the scores after it.
            largest = float(self.points.largest.max())
            move = max(move * ceiling, 1.0) * max(move * largest * largest, 1.0) * 1e145
        self.space.check_range(start, move, self.points, self.tests)

    def would_overflow(self, weights: Floats) -> bool:
        """Tell whether a diverging step has left weights whose scores or loss may not be finite."""
        return False  # `check_range` has allowed for that step.

    def layers(self, weights: Floats) -> list[Floats]:
        """Return a copy of each layer, with a row a unit, in the units of the inputs."""
        return [weights.copy()]

    def model(self, weights: Floats) -> Model:
        layers = self.space.layers_to_data_units(self.layers(weights))
        return Model.of(self.data, self.settings, *layers)

    def terms(self, point: int) -> Floats:
        """Return what the first layer multiplies for a training point, led by the bias input."""
        return np.array(self.points.inputs[point])

    def changes(self, visit: Visit) -> list[Floats]:
        """Return what a visit's gains added to each layer."""
        rate = self.settings.effective_rate
        return [np.outer(layer.gains, rate * layer.inputs) for layer in visit.layers]

    def work_per_point(self, weights: Floats) -> int:
        """Estimate the multiplications that one point takes."""
        return weights.size

    def plain_seconds_per_step(self) -> float:
        """Estimate how long plain Python takes over a step, with its share of the counting."""
        count, recipe = len(self.data), self.recipe
        passes = 2 if self.settings.named_rule.has_loss else 1
        work = passes * (self._work + _WORK_PER_POINT * (self.outputs - 1) / 4)
        work *= count if recipe.epoch_steps == 1 else recipe.batch_size
        counting = min(count, _MOST_ONE_BY_ONE + count / 100) * self._work / 2
        work += counting * (1 / recipe.epoch_steps + recipe.pocket / 5)
        return max(work, 1) * _PLAIN_SECONDS_PER_WORK

    def plain_counter(self, counter: WrongCounter) -> Any:
        """Return the quickest counter of the same points that needs no compiler."""
        is_few = len(counter.points.labels) <= _MOST_ONE_BY_ONE
        return counter if is_few else _AllAtOnce(self, counter.points)

    @property
    def steps_in_numpy(self) -> bool:
        """Whether its steps are matrix products, which a compiler would not speed up."""
        return False

    @property
    def measures_in_numpy(self) -> bool:
        """Whether `measure` stands in for the loop's counters and loss, compiled or not."""
        return False

    def measure(self, weights: Floats, points: Points) -> tuple[Indices, float]:
        """Return the wrong points and the mean loss."""
        raise NotImplementedError

    def guesses(self, weights: Floats, points: Points) -> Labels:
        model, inputs = self.model_of_inputs(weights), points.inputs[:, 1:]
        if self.outputs == 1 and self.recipe.threshold:
            # The loop subtracts the threshold last, like one more term.
            model = model.with_layers(np.append(model.matrix, -self.recipe.threshold)[None])
            inputs = np.column_stack([inputs, np.ones(len(inputs))])
        return model.guesses(inputs)

    def model_of_inputs(self, weights: Floats) -> Model:
        """Return a model of the inputs themselves, which predicts in the loop's own order."""
        layers = self.layers(weights)
        for layer in layers:
            layer[:, 0] *= self.settings.bias_input if self.settings.bias else 0.0
        return Model((), self.data.classes, self._unlifted, tuple(layers))

    def _descent(self) -> FullUpdate:
        settings = self.settings
        places = [np.arange(rows * width) % width for rows, width in self.shapes]
        return FullUpdate(
            takes_mean=settings.combine == "mean",
            momentum=settings.momentum,
            l2=settings.l2 / settings.gain_multiple,
            rate_decay=[*RATE_DECAYS].index(settings.rate_decay),
            learns_bias=not settings.fixed_bias,
            is_bias=np.concatenate(places) == 0,
        )

    @cached_property
    def _unlifted(self) -> Settings:
        return replace(self.settings, lift="none")

    @property
    def _rate(self) -> float:
        return self.settings.effective_rate * self.settings.gain_multiple

    def _recipe(self, start: Floats) -> Recipe:
        settings, rule, order = self.settings, self.settings.named_rule, self.settings.order
        count = len(order) if isinstance(order, tuple) else max(len(self.data), 1)
        batch_size = count if rule.batch else min(settings.batch_size, count)
        with np.errstate(over="ignore"):
            scores = float(np.abs(start).max(initial=0.0) * self.points.largest.sum())
        largest_target = float(np.abs(self.points.targets).max(initial=1.0))
        ceiling = DIVERGING_GAIN * (largest_target + abs(settings.threshold) + scores)
        return Recipe(
            outputs=self.outputs,
            rate=self._rate,
            by_sign=rule.by_sign,
            threshold=settings.threshold,
            margin=settings.margin,
            tie_is_positive=settings.tie_is_positive,
            tie_is_mistake=settings.tie_is_mistake,
            all_rivals=settings.rivals == "all",
            is_numeric=bool(settings.targets),
            output=ACTIVATIONS.index(settings.output_function(len(self.data.classes))),
            squared_loss=settings.has_squared_loss,
            # To diverge is to overshoot at too high a rate, which a rule without one cannot do.
            ceiling=ceiling if "rate" in rule.options else math.inf,
            epoch_steps=1 if order in BY_MISTAKE_ORDERS else math.ceil(count / batch_size),
            batch_size=batch_size,
            stops_when_clean=rule.ending is Ending.CLEAN_EPOCH and not settings.all_epochs,
            pocket=settings.keep == "pocket",
            average=settings.keep == "averaged",
        )


@dataclass(frozen=True)
class _AllAtOnce:
    """Stands in for a `WrongCounter` in plain Python, where numpy is far quicker than a loop."""

    setup: RunSetup
    points: Points

    def list_wrong(self, weights: Floats, found: Indices) -> int:
        wrong = np.flatnonzero(self.setup.guesses(weights, self.points) != self.points.labels)
        found[: len(wrong)] = wrong
        return len(wrong)

    def count_wrong(self, weights: Floats, enough: int) -> tuple[int, int]:
        count = len(self.points.labels)
        return self.list_wrong(weights, np.empty(count, np.intp)), count
