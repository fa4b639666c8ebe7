from dataclasses import replace

import numpy as np

from perceptron_gui.data.dataset import Dataset, Targets
from perceptron_gui.document.project import new_project
from perceptron_gui.explain.advice.trying import advise
from perceptron_gui.learning.settings import Settings


def offers(data, settings):
    return advise(new_project(data, settings)).offers


def offered(data, settings):
    """The names of the remedies on offer, best first. Combined ones are joined by a plus."""
    return ["+".join(offer.remedy.names) for offer in offers(data, settings)]


def numeric(points, values):
    points, values = (np.array(each, float).reshape(len(each), -1) for each in (points, values))
    features = tuple(f"x{number}" for number in range(1, 1 + points.shape[1]))
    return Dataset.numeric(points, features, Targets(values, tuple("tuv"[: values.shape[1]])))


def curve(count, noise=0.0, seed=0):
    """Points of a sine wave."""
    rng = np.random.default_rng(seed)
    x = rng.uniform(-3, 3, count)
    return numeric(x, np.sin(x) + noise * rng.normal(size=count))


def overfitted():
    """A line with a weight for each of its few noisy points, which it learns by heart."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=(48, 7))
    data = numeric(x, 10 * (x[:, 0] + rng.normal(size=48)))
    settings = Settings(rule="batch-adaline", rate=0.3, epochs=120, standardize=True)
    project = new_project(data.with_rows(np.arange(8)), settings)
    return replace(project, test_file=data.with_rows(np.arange(8, 48)))
