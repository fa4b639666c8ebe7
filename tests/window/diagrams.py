"""Setting up a network in the window, and using the mouse on its diagram."""

from dataclasses import replace

import numpy as np
from PySide6.QtTest import QTest

from perceptron_gui.data.dataset import Dataset, Targets
from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Companion, Lecture
from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.session.origin import Origin

MAZUR = {
    "hidden": 2,
    "activation": "sigmoid",
    "output": "sigmoid",
    "rate": 0.5,
    "fixed_bias": True,
    "init": (0.35, 0.15, 0.2, 0.35, 0.25, 0.3, 0.6, 0.4, 0.45, 0.6, 0.5, 0.55),
}


def _named(letter, count):
    return tuple(f"{letter}{place + 1}" for place in range(count))


def numbers(points, targets):
    points, targets = np.array(points, float), np.array(targets, float)
    wanted = Targets(targets, _named("t", targets.shape[1]))
    return Dataset.numeric(points, _named("x", points.shape[1]), wanted)


def classes(points, labels):
    points, names = np.array(points, float), tuple(map(str, range(max(labels) + 1)))
    return Dataset(points, np.array(labels, np.uint8), _named("x", points.shape[1]), names)


def scattered(count=12, features=2, kinds=2):
    points = np.random.default_rng(0).normal(size=(count, features))
    return classes(points, [row % kinds for row in range(count)])


def mazurs_point():
    return numbers([[0.05, 0.1]], [[0.01, 0.99]])


def open_network(user, data, companion=Companion.NEURON, **options):
    settings = settings_for(None, **{"rule": "network", "order": "file"} | options)
    project = replace(new_project(data), settings=settings, automatic=frozenset())
    user.document.open(Lecture.of(project), Origin())
    user.session.options.open_companion(companion)
    user.settle()


def point_at_unit(user, layer, unit):
    pane = user.panes.neuron
    at = pane.diagram.layout.columns[layer + 1].squares[unit].center().toPoint()
    QTest.mouseMove(user.window.windowHandle(), pane.mapTo(user.window, at))
    user.settle()


def click_edge(user, *place):
    pane = user.panes.neuron
    user.click_on(pane, pane.diagram.layout.edges[WeightPlace(*place)].at(0.3).toPoint())
