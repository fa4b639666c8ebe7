"""Numeric targets in the window, from an empty plane to what is exported."""

import numpy as np


def new_numeric(user, inputs="2 inputs", targets="1 number"):
    user.press("Ctrl+N")
    tab = user.open_tab(user.panes.points)
    user.choose(tab.inputs, inputs)
    user.choose(tab.targets, targets)
    return tab


def test_mazurs_point_is_typed_into_an_empty_window(user):
    user.press("Ctrl+N")
    tab = user.open_tab(user.panes.points)
    user.choose(tab.targets, "2 numbers")
    for value, key in (("0.05", "Tab"), ("0.1", "Tab"), ("0.01", "Tab"), ("0.99", "Return")):
        user.type(value, key)
    assert user.data.points.tolist() == [[0.05, 0.1]]
    assert user.data.targets.values.tolist() == [[0.01, 0.99]]
    assert tab.grid.columns[:4] == ["x₁", "x₂", "t1", "t2"]
    user.press("Escape", "Right")
    np.testing.assert_array_less(0, user.weights)
