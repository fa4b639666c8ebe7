"""Points with numeric targets, and an independent way to predict them."""

import numpy as np

from perceptron_gui.data.dataset import Dataset, Targets
from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.learning.settings import Settings
from perceptron_gui.session.origin import Origin

LINE = np.array([[-2.0], [-1], [0], [1], [2], [0.5]]), np.array([-2.5, -1.4, 0.7, 1.6, 3.9, 1.5])


def wavy(count, inputs=1, targets=1):
    points = np.random.default_rng(0).uniform(-2, 2, (count, inputs)).round(2)
    return points, np.sin(points.sum(axis=1)[:, None] + np.arange(targets)).round(2)


def open_numeric(user, points, targets, names=None, **options):
    points = np.array(points, float)
    values = np.array(targets, float).reshape(len(points), -1)
    numbered = tuple(f"t{n + 1}" for n in range(values.shape[1]))
    names = names or (numbered if numbered[1:] else ("t",))
    features = tuple(f"x{n + 1}" for n in range(points.shape[1]))
    data = Dataset.numeric(points, features, Targets(values, names))
    user.document.open(Lecture.of(new_project(data, Settings())), Origin())
    user.document.change_settings(**options)
    user.document.scenes.mark_saved(user.document.scenes.current())
    user.settle()


def new_numeric(user, inputs, targets="1 number"):
    user.press("Ctrl+N")
    tab = user.open_tab(user.panes.points)
    user.choose(tab.inputs, inputs)
    user.choose(tab.targets, targets)
    return tab


def forwards(layers, points):
    """The outputs of tanh layers under a linear one."""
    values = np.array(points, float)
    for layer in layers[:-1]:
        values = np.tanh(values @ layer[:, 1:].T + layer[:, 0])
    return values @ layers[-1][:, 1:].T + layers[-1][:, 0]
