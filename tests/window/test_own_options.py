"""A rule with an option and quantities of its own, against arithmetic worked by hand."""

import pytest
from PySide6.QtWidgets import QScrollArea

from tests.window.test_beats import said


@pytest.fixture
def aggressive(user):
    user.lesson("first-update")
    user.choose(user.panes.training.rule, "Passive-aggressive")
    user.type_in(user.panes.training.fields["aggressiveness"], "1/2")
    user.plane.setFocus()
    return user


def test_the_step_tab_works_out_the_rules_own_quantities(aggressive):
    user = aggressive
    user.press("Right")
    assert said(user)[-5:-1] == [
        "With",
        "C = 0.5; ℓ = max(0, 1 − t z) = max(0, 1 − 1·4) = 0; ‖x‖² = 6",
        "Update",
        "none: w stays (0, 3, −2)",
    ]
    user.press("Right")
    assert said(user)[-6:-1:2] == [
        "C = 0.5; ℓ = max(0, 1 − t z) = max(0, 1 − 1·(−3)) = 4; ‖x‖² = 11",
        "min(C, ℓ/‖x‖²) t x = min(0.5, 4/11)·1·x = 0.363636·x = (0.363636, 0.363636, 1.09091)",
        "(0, 3, −2) → (0.363636, 3.36364, −0.909091)",
    ]


def test_the_left_panel_has_room_for_a_long_label_and_shows_no_rate(aggressive):
    training = aggressive.panes.training
    [left] = (a for a in aggressive.window.findChildren(QScrollArea) if a.isAncestorOf(training))
    assert left.horizontalScrollBar().maximum() == 0
    assert training.fields["aggressiveness"].isVisible() and not training.rate.isVisible()
