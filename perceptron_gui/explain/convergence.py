"""The two inequalities of the convergence proof, and a run's way between them.

An update adds s·a to the weights: s is the step size, and a is t x, or Kesler's vector. With w* the
widest separator at length 1, a·w* ≥ γ and ‖a‖ ≤ R. The update happens only if a·w ≤ c, which is 0
but for a margin or a threshold. So w·w* gains at least sγ, and ‖w‖² at most s²R² + 2sc.
All of it is in the units that the rule trains in.
"""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.explain.separability import Verdict
from perceptron_gui.learning.model import Model, Outcome, learnt_of
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline

_UPDATES_IN_FULL = 200
_WORK_AHEAD = 30_000_000
"""A run is followed for this many multiplications past the cursor: a fraction of a second."""
_TOO_FINE = "These numbers are too large, or the margin too thin, to draw the proof."


def rule_obstacle(model: Model) -> str:
    """Say why the proof is not drawn for a model's settings, whatever the points; or nothing."""
    settings, classes = model.settings, len(model.classes)
    rule = settings.rule_for(classes)
    if model.targets:
        return "The proof is about separating classes, and these points have numbers to predict."
    is_one_layer = settings.has("hidden", classes) and not settings.hidden_units
    if not is_one_layer and (reason := explainer_for(settings).no_proof):
        return reason
    if rule.moves_when_right:
        return (
            "The proof needs a rule that moves only on mistakes. "
            "This one also moves on points that are right."
        )
    if settings.rate_decay != "none":
        return "The proof needs updates of one size, and here the rate decays."
    if not rule.converges:
        return "The proof is for the perceptron’s update, and this rule has another."
    if not rule.has_mistake_bound:
        return "The proof counts one point’s update at a time, and a batch adds up many at once."
    if classes > 2 and not rule.compares_classes:
        return "Here each class has a neuron, and a proof, of its own. Kesler’s rule has just one."
    if classes > 2 and settings.rivals == "all":
        return "When several rivals lose at once, an update need not bring w any nearer to w*."
    if settings.threshold and not settings.bias:
        return "With a fixed threshold and no bias, the proof fails: the run may never end."
    return ""


class Proof:
    """The proof for a timeline that is at step 0 and has no `rule_obstacle`."""

    def __init__(self, timeline: Timeline, verdict: Verdict) -> None:
        if verdict.separable is False:
            raise InputError(
                "The proof needs weights w* that get every point right. These settings cannot "
                "separate the points, so there is no w*, and nothing makes the updates stop."
            )
        if verdict.separable is None:
            raise InputError(
                "The proof needs weights w* that get every point right: none was found."
            )
        if verdict.widest is None or not (verdict.margin and verdict.radius):
            raise InputError(_TOO_FINE)
        space, settings = timeline.space, timeline.settings
        target = space.from_data_units(learnt_of(verdict.widest, replace(settings, threshold=0.0)))
        self.space, self.radius, self.margin = space, verdict.radius, verdict.margin
        self.target = target.ravel() / math.hypot(*target.flat)
        """The widest separator w*, with the rows of several classes end to end."""
        self.step_size = settings.rate * settings.gain_multiple
        self.slack = 2 * self.step_size * (settings.margin + abs(settings.threshold))
        """What a margin or a threshold lets ‖w‖² gain at each update, besides s²R²."""
        self._stride = math.hypot(self.step_size * self.radius, math.sqrt(self.slack))
        self.at_start = self.measure(timeline.moving_model())
        self.is_plain = not (self.at_start[1] or self.slack)
        """Whether the run is as in the books, so that the bounds cross at (R/γ)²."""
        if not (self.crossing < 1e100 and 1e-100 < self.step_size * self.radius < 1e100):
            raise InputError(_TOO_FINE)

    def measure(self, model: Model) -> tuple[float, float]:
        """Return w·w* and ‖w‖."""
        weights = self.space.from_data_units(model.learnt[0]).ravel()
        return float(weights @ self.target), math.hypot(*weights.tolist())

    def floor(self, updates: Floats) -> Floats:
        """Return the least that w·w* can be after so many updates."""
        return self.at_start[0] + updates * self.step_size * self.margin

    def ceiling(self, updates: Floats) -> Floats:
        """Return the most that ‖w‖ can be after so many updates."""
        return np.hypot(self.at_start[1], np.sqrt(updates) * self._stride)

    @property
    def crossing(self) -> float:
        """The number of updates past which w·w* would be more than ‖w‖, which it cannot be."""
        gain = np.float64(self.step_size * self.margin)
        with np.errstate(all="ignore"):
            along, length, stride = np.array([*self.at_start, self._stride]) / gain
            half = stride * stride / 2 - along
            return float(half + np.sqrt(half * half + max(length * length - along * along, 0)))


@dataclass(frozen=True, slots=True, eq=False)
class ProofTrail:
    proof: Proof
    rows: Floats
    """The values of k, w·w* and ‖w‖ after each of the first updates, then ever further apart."""
    last_step: int
    outcome: Outcome | None
    """How the run ends, or None if it goes on past `last_step`."""

    @classmethod
    def of(cls, run: Run, verdict: Verdict, cursor: int, progress: Progress = unwatched) -> Self:
        """Follow a run to its end, or else well past the step at the `cursor`."""
        timeline = Timeline(run.bare)
        proof = Proof(timeline, verdict)
        work_per_step = len(proof.target) * max(1, len(run.data) // timeline.epoch_steps)
        last, rows = 2 * cursor + _WORK_AHEAD // work_per_step, [(0, *proof.at_start)]
        while timeline.step < min(last, timeline.length):
            done = timeline.updates
            for _ in timeline.walk(last, updates=done + 1 + done // _UPDATES_IN_FULL):
                progress(timeline.step / last)
            if timeline.updates > done:
                rows.append((timeline.updates, *proof.measure(timeline.moving_model())))
        return cls(proof, np.array(rows), timeline.step, timeline.outcome)

    @property
    def updates(self) -> int:
        return int(self.rows[-1, 0])

    def up_to(self, updates: int, model: Model) -> Floats:
        """Return the rows up to `updates`, ending with `model`, which is the one at that moment."""
        return np.vstack(
            [self.rows[self.rows[:, 0] < updates], (updates, *self.proof.measure(model))]
        )
