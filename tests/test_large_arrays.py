"""The shortcuts for large arrays give what the plain ways do."""

import numpy as np
import pytest

from perceptron_gui.base.errors import InputError
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings


def wide_model(matrix, **settings):
    classes = max(len(matrix), 2)
    names = tuple(map(str, range(matrix.shape[1] - 1))), tuple(map(str, range(classes)))
    return Model(*names, Settings(**settings).for_classes(classes), (matrix,))


@pytest.mark.parametrize("scale", [1e-9, 0.1, 1e9])
@pytest.mark.parametrize(
    ("outputs", "tie"), [(1, "positive"), (1, "negative"), (3, None), (9, None)]
)
def test_wide_guesses_match_whole_number_arithmetic_at_ties(scale, outputs, tie):
    chance = np.random.default_rng(outputs)
    points, weights = chance.integers(-3, 4, (3000, 20)), chance.integers(-2, 3, (outputs, 21))
    scores = points @ weights[:, 1:].T + weights[:, 0]
    wanted = scores.argmax(axis=1)
    if outputs == 1:
        wanted = scores[:, 0] >= 0 if tie == "positive" else scores[:, 0] > 0
    model = wide_model(weights * scale, **({"tie": tie} if tie else {}))
    assert np.array_equal(model.guesses(points.astype(float)), wanted)


@pytest.mark.parametrize(("value", "cause"), [(np.nan, "missing value"), (1e308, "too large")])
def test_a_wide_point_that_cannot_be_scored_is_refused(value, cause):
    points = np.ones((5, 20))
    points[3, :2] = value
    with pytest.raises(InputError, match=cause):
        wide_model(np.ones((1, 21))).guesses(points)
