"""What happened in one step. Tabs, tables and drawings only format this."""

from dataclasses import dataclass

import numpy as np

from perceptron_gui.base.arrays import Counts, Floats


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class LayerPass:
    """What one layer made of a point. Every array but `inputs` has an entry for each unit."""

    inputs: Floats
    """What the weights multiply: the bias input, then the terms or the previous layer's values.

    A kernel's terms are the point's similarities to every training point.
    """
    sums: Floats
    """The weighted sums, less any threshold. A sum that ties with 0 is exactly 0."""
    values: Floats
    """What the activation makes of the sums. A step function leaves them as they are here."""
    gains: Floats
    """How many times η × `inputs` each unit gained. In a network this is δ."""


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class LayerUpdate:
    """One layer's weights in a step: a row a unit, led by the bias.

    A kernel's weights are α t for every training point.
    """

    before: Floats
    change: Floats
    """What the rule added. `after − before` would lose a small change to a large weight."""
    after: Floats
    parts: "ChangeParts | None" = None
    """How the change is made up, unless it is just η times one point's gains and inputs."""


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class ChangeParts:
    """A layer's change as `carried` + ηₖ g, with an entry for each weight in each part."""

    sums: Floats
    """Σ gain · input, over the step's points."""
    decay: Floats
    """λ w, which is 0 for a bias."""
    g: Floats
    """The sums, or their mean, less the decay. It is 0 for a fixed bias."""
    carried: Floats
    """μ times the last change."""


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Visit:
    """One point's part in a step. Its `scores`, `values` and `gains` are the output layer's."""

    point: int
    """The point's index in the run's data."""
    truth: int
    guess: int
    """The class that the weights predict. With numeric targets, both are 0."""
    wanted: Floats
    """Each output's t as the rule takes it: 0 or 1 for a chance, ±1, or a numeric target."""
    tied: bool
    """Whether other classes score as high as the guess."""
    inputs: Floats
    """The point as the rule sees it, led by the bias input."""
    outputs: tuple[int, ...]
    """Each neuron's own answer: ±1, or 0 where a tie or the margin leaves it undecided."""
    loss: float | None
    """The cross-entropy, or Σ (t − o)² without any ½."""
    quantities: tuple[tuple[float, ...], ...]
    """For each output, the values of the rule's own `Rule.quantities`, if it has any."""
    layers: tuple[LayerPass, ...]

    @property
    def scores(self) -> Floats:
        return self.layers[-1].sums

    @property
    def values(self) -> Floats:
        return self.layers[-1].values

    @property
    def gains(self) -> Floats:
        return self.layers[-1].gains

    @property
    def targets(self) -> list[int]:
        if len(self.scores) == 1:
            return [2 * self.truth - 1]
        return [1 if row == self.truth else -1 for row in range(len(self.scores))]

    def contenders(self, most: int) -> list[int]:
        """Choose the classes to show: the truth, the guess, those that moved, then the highest."""
        ranked = (-self.scores).argsort(kind="stable").tolist()
        moved = np.flatnonzero(self.gains).tolist()
        return sorted(list(dict.fromkeys([self.truth, self.guess, *moved, *ranked]))[:most])


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Step:
    """One step of a run, in the units that the rule trains in: z-scores when standardizing.

    It has a `visit` or, in a batch, `sums`; neither if it looked for a mistake and found none.
    `epoch` and `place` count from 1. `before`, `change` and `after` are the output layer's.
    """

    number: int
    epoch: int
    place: int
    mistakes: int
    updated: bool
    layers: tuple[LayerUpdate, ...]
    rate: float
    """This step's η, after any decay."""
    visit: Visit | None = None
    points: Counts | None = None
    """The points of a batch of a given size, as indices in the run's data."""
    shared_by: int = 1
    """What a batch's sums are divided by."""
    sums: Floats | None = None
    """A batch's Σ gain · input for the output layer."""

    @property
    def before(self) -> Floats:
        return self.layers[-1].before

    @property
    def change(self) -> Floats:
        return self.layers[-1].change

    @property
    def after(self) -> Floats:
        return self.layers[-1].after
