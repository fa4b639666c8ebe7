"""What is in sight beside a network's diagram, and that none of it collides."""

import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF

from tests.window.diagrams import MAZUR, mazurs_point, open_network, scattered
from tests.window.homework import legend
from tests.window.numeric import new_numeric, open_numeric, wavy


def offered(user):
    switch = user.panes.companion.switch
    return [switch.tabText(tab) for tab in range(switch.count()) if switch.isTabVisible(tab)]


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
def test_a_networks_loss_stays_in_sight_once_beside_its_diagram(launch, size):
    user = launch(size=size)
    below, panel = user.panes.errors_below, user.panes.companion
    open_network(user, scattered(), epochs=3)
    user.press("End")
    assert below.isVisible() and not user.panes.errors.isVisible()
    assert len(below.chart.losses.curves[0].losses) == 3
    assert user.window.size().toTuple() == size
    assert user.plane.width() * user.plane.height() > panel.width() * panel.height()
    user.press("N")
    assert user.panes.errors.isVisible() and not below.isVisible()
    user.press("N")
    user.choose(user.panes.training.rule, "Perceptron")
    assert panel.isVisible() and not below.isVisible()


def test_the_header_offers_only_pictures_that_can_be_drawn(user):
    open_network(user, scattered(), hidden=2)
    assert offered(user) == ["Network", "Hidden space"]
    user.choose(user.panes.training.rule, "Adaline")
    assert offered(user) == ["Neuron", "Weight space", "3-D"]


def test_every_weight_of_mazurs_network_is_written_clear_of_the_units_numbers(user):
    open_network(user, mazurs_point(), **MAZUR)
    user.press("Right")
    layout, metrics = user.panes.neuron.diagram.layout, QFontMetricsF(QFont())
    labels = [box for place, box in layout.labels.items() if place.input]
    assert len(labels) == 8
    width = metrics.horizontalAdvance("δ = −0.0088") + 2
    for square in (each for column in layout.columns[1:] for each in column.squares.values()):
        under = QRectF(
            square.center().x() - width / 2, square.bottom(), width, 2 * metrics.height()
        )
        assert not any(map(under.intersects, labels))


def test_a_presented_diagram_has_the_chain_rule_that_it_promises(user):
    open_network(user, mazurs_point(), **MAZUR)
    user.press("Right")
    view = user.present((1024, 768))
    assert not view.step.isVisible()
    pane = user.panes.neuron
    place = next(place for place in pane.diagram.layout.labels if place.input)
    user.click_on(pane, (pane.diagram.layout.box_of(place).center() * pane.scale).toPoint())
    assert view.step.isVisible() and pane.isVisible()
    assert "∂E/∂w" in view.step.text.toPlainText()
    user.press("Escape")
    assert view.isVisible() and not view.step.isVisible()


def test_the_call_for_a_first_point_goes_once_there_is_one(user):
    new_numeric(user, "1 input")
    assert "Type a point" in user.message
    user.click((0.5, 0.5))
    assert len(user.data) == 1 and not user.message


def test_the_diagonal_of_predicted_against_true_is_not_named_for_a_run(user):
    open_numeric(user, *wavy(12, inputs=3), epochs=2)
    user.command("pin")
    keys = legend(user.plane)
    assert "predicted = true" in keys and not any(key.startswith("same") for key in keys)


@pytest.mark.parametrize(("hidden", "missed"), [(4, True), (5, False), ((2, 2), False)])
def test_the_decision_view_misses_only_lines_that_a_slice_would_have(user, hidden, missed):
    open_network(user, scattered(features=3), hidden=hidden)
    assert any("hidden unit’s line" in key for key in legend(user.plane)) == missed


def test_a_batchs_rows_do_not_read_as_its_mistakes(user):
    open_network(user, scattered(), batch_size=3)
    user.press("Right")
    assert "3 points: rows 1, 2, 3; " in user.panes.step.text.toPlainText()
