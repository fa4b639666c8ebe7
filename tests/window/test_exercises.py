"""Published exercises, done with the mouse and keyboard, against their published answers."""

import pytest

from tests.window.driver import naming
from tests.window.homework import (
    LI_HANG,
    ZURADA,
    follow_course,
    set_option,
    shown_counts,
    shown_sum,
    shown_weights,
    type_points,
    type_weights,
    words_in,
)


@pytest.fixture
def blank(user):
    user.press("Ctrl+N")
    follow_course(user, "0/1 outputs")
    return user


def test_one_update_on_one_typed_point(blank):
    """Udacity's quiz on the perceptron trick."""
    type_weights(blank, [-10, 3, 4])
    type_points(blank, 1, 1, 1)
    assert blank.data.classes == ("0", "1")
    blank.press("Right")
    assert shown_weights(blank) == [[-9.9, 3.1, 4.1]]
    blank.press("End")
    assert shown_weights(blank) == [[-9, 4, 5]]
    assert "10 updates" in blank.status
    assert shown_sum(blank) == (
        "w = start + η Σ α (2t − 1) x = (−10, 3, 4) + 0.1·[10·(+1)·(1, 1, 1)] = (−9, 4, 5)"
    )


def test_one_update_on_one_placed_point(blank):
    type_weights(blank, [-10, 3, 4])
    blank.press("2")
    blank.click((1, 1))
    assert blank.data.points.tolist() == [[1, 1]]
    blank.press("Right")
    assert shown_weights(blank) == [[-9.9, 3.1, 4.1]]


def test_weights_and_coordinates_may_be_fractions(blank):
    type_weights(blank, ["-5/2", "1/4", "3/4"])
    type_points(blank, "1/2", "-3/2", 1)
    blank.press("Right")
    assert shown_weights(blank) == [[-2.4, 0.3, 0.6]]


def test_cs188_has_three_classes_and_one_point(user, table_file):
    """Berkeley CS188's example of a multi-class update."""
    user.open(table_file("x1,x2,x3,class\n-2,3,1,2\n"))
    follow_course(user, "Berkeley CS188")
    user.press("2")
    user.will_answer(naming("0"))
    user.command("rename-class")
    user.command("add-class")
    user.will_answer(naming("1"))
    user.command("rename-class")
    assert list(user.panes.weights.grid.columns) == ["0", "1", "2"]
    set_option(user, "bias")
    type_weights(user, [0, -2, 2, 1], [0, 0, 3, 4], [0, 1, 4, -2])
    user.press("Right")
    assert shown_weights(user) == [[0, -2, 2, 1], [0, 2, 0, 3], [0, -1, 7, -1]]
    user.press("N")
    words = set(words_in(user.panes.neuron))
    assert {"f₁", "f₂", "f₃", "z(0) = 11", "z(1) = 13", "z(2) = 8", "max", "class 1"} <= words
    assert "bias" not in words


def test_li_hang_counts_the_mistakes_of_each_point(user, table_file):
    user.open(table_file(LI_HANG))
    follow_course(user, "Li Hang")
    user.choose(user.panes.training.order, "First mistake")
    user.press("End")
    assert shown_counts(user) == ["2", "0", "5"]
    assert shown_sum(user) == "w = η Σ α y x = 2·(+1)·(3, 3, 1) + 5·(−1)·(1, 1, 1) = (1, 1, −3)"
    user.press("Home", "Right", "Right")
    assert shown_counts(user) == ["1", "0", "1"]


def test_zurada_has_a_neuron_a_class(user, table_file):
    user.open(table_file(ZURADA))
    follow_course(user, "Zurada")
    type_weights(user, [1, -2, 0], [0, -1, 2], [1, 3, -1])
    user.press("N", "Right")
    words = words_in(user.panes.neuron)
    assert {"net(1) = 6", "net(2) = −4", "net(3) = 17"} <= set(words)
    assert [word for word in words if word.startswith("o =")] == ["o = +1", "o = −1", "o = +1"]
    assert [word for word in words if word in ("bias", "y₁", "y₂")] == ["y₁", "y₂", "bias"]
    assert words[words.index("bias") + 1] == "−1"
    assert "max" not in words
    user.press("N", "End")
    assert shown_weights(user) == [[5, 3, 5], [0, -1, 2], [-9, 1, 0]]
    assert "6 updates" in user.status
    assert {label: own.tolist() for label, own in user.plane.marks.neuron_lines.items()} == {
        0: [-5, 5, 3],
        1: [-2, 0, -1],
        2: [0, -9, 1],
    }
