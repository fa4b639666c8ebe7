"""The places in the loop where a rule, a model or a schedule puts its own function."""

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.learning.compiled.marks import pasted
from perceptron_gui.learning.compiled.state import Goal, Point, Points, Recipe, Scratch, State

BY_SIGN = False
"""The rule reads only which side of a boundary a score is on, and its gains are at most 1."""
ONE_ROW = False
"""A linear model has a single row of weights. What a constant rules out is never compiled."""
ON_A_PLANE = False
"""Its inputs are the bias input, x and y."""
BY_BLOCKS = False
"""There are enough points to count the wrong ones a block at a time."""
FAST_2D = False
"""The run suits `fast_2d`."""
BOXED = False
"""There are `Scratch.boxes`."""
COUNTS_LATE = False
"""There is a `Scratch.late`."""
KEEPS_MORE = False
"""Than the last weights."""


def gain(t: float, z: float, mistake: bool) -> float:
    """How many times η x a neuron gains from a point with the target t = ±1 and the score z."""
    raise NotImplementedError


def loss(t: float, z: float) -> float:
    """A neuron's loss on that point."""
    return 0.0


def judge(
    weights: Floats, points: Points, point: Point, recipe: Recipe, near: float, gains: Floats
) -> tuple[bool, bool]:
    """Whether a point is a mistake, and whether it moves the weights; if so, fill in `gains`.

    No score, and no gap between two, that is larger than `near` can be a tie or within the margin.
    """
    raise NotImplementedError


def move(weights: Floats, points: Points, point: Point, recipe: Recipe, gains: Floats) -> None:
    """Make the update that `judge` has found."""
    raise NotImplementedError


def find_wrong(weights: Floats, points: Points, recipe: Recipe, enough: int, found: Indices) -> int:
    """Count misclassified points until there are `enough`. List them unless `found` is empty."""
    raise NotImplementedError


def predicted(weights: Floats, points: Points, point: Point, recipe: Recipe) -> int:
    """A point's class, for a model that finds its wrong points one by one."""
    raise NotImplementedError


@pasted
def mean_loss(weights: Floats, points: Points, recipe: Recipe) -> float:
    return 0.0


def near_range(weights: Floats, largest: Floats, recipe: Recipe, steps: float) -> float:
    """The `near` that `judge` may rely on during so many steps, before the margin is added."""
    return 0.0


def take_steps(state: State, points: Points, recipe: Recipe, scratch: Scratch, goal: Goal) -> int:
    """Take steps up to a goal within this epoch, and return how many points were scored."""
    raise NotImplementedError
