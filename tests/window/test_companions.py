"""Where a companion sits, and what gives way to it."""

import pytest

from perceptron_gui.document.scene import Companion
from perceptron_gui.ui.companions import COMPANIONS


def area(widget):
    return widget.width() * widget.height()


def in_sight(user):
    return [name for name, pane in user.panes.companion.panes.items() if pane.isVisible()]


def layout(user):
    panes = user.panes
    return [
        user.plane.width(),
        *(pane.height() for pane in (panes.weights, panes.errors, panes.tabs)),
    ]


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
@pytest.mark.parametrize("presenting", [False, True])
def test_one_square_companion_sits_beside_a_larger_plane(launch, size, presenting):
    user = launch(size=size)
    panel = user.panes.companion
    assert not panel.isVisible()
    if presenting:
        user.present(size)
    for name, entry in COMPANIONS.items():
        user.press(entry.key)
        assert in_sight(user) == [name]
        assert user.window.size().toTuple() == size
        assert (0.58 if presenting else 0.85) < panel.width() / panel.height() < 1.15
        assert panel.height() > (430 if presenting else 370)
        assert area(user.plane) > 1.2 * area(panel)
        assert panel.switch.width() >= panel.switch.sizeHint().width()
        if not presenting:
            assert user.panes.training.rule.isVisible()
            assert user.panes.tabs.height() > 185


def test_the_plane_keeps_still_and_closing_gives_the_layout_back(user):
    user.press("Q")
    before, plane = layout(user), user.plane.size()
    user.press("N")
    assert user.plane.size() == plane
    user.press("F5", "W", "F5", "W", *"NNNNNN")
    assert not in_sight(user)
    assert layout(user) == pytest.approx(before, abs=3)


def test_quitting_with_a_companion_open_keeps_the_usual_layout(launch):
    first = launch()
    before = layout(first)
    first.press("Q", "N")
    first.leave()
    assert layout(launch()) == pytest.approx(before, abs=3)


def test_the_header_switches_and_closes_and_leaves_the_keys_with_the_plane(user):
    panel = user.panes.companion
    user.session.options.open_companion(Companion.HIDDEN_SPACE)
    user.settle()
    assert panel.switch.tabText(panel.switch.currentIndex()) == "Hidden space"
    user.click_on(panel.switch, panel.switch.tabRect(0).center())
    assert in_sight(user) == [Companion.NEURON]
    assert user.window.commands["neuron"].isChecked()
    user.press("End")
    user.click_on(panel.closer)
    assert not in_sight(user) and user.plane.hasFocus()
    assert len(user.panes.errors.counts.curves[0].counts) == user.frame.snapshot.epochs_done > 0


def test_a_taller_window_has_room_for_the_errors_and_then_the_weights(user):
    user.press("N")
    seen = []
    for height in (720, 950, 1200, 720):
        user.window.resize(1280, height)
        user.settle()
        seen.append([user.panes.errors.isVisible(), user.panes.weights.isVisible()])
    assert seen == [[False, False], [True, False], [True, True], [False, False]]
