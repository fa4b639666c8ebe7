"""Laying a run out for the loop, and reading models and steps back from it."""

import numpy as np

from perceptron_gui.base.arrays import Indices
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.inputs import given_layers
from perceptron_gui.learning.loop.kernel import KernelSums
from perceptron_gui.learning.loop.linear import LinearWeights
from perceptron_gui.learning.loop.network import NetworkWeights
from perceptron_gui.learning.model import Kernel, Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.setups.kernel import KernelSetup
from perceptron_gui.learning.setups.linear import RunSetup
from perceptron_gui.learning.setups.network import NetworkSetup

_SETUPS = {LinearWeights: RunSetup, KernelSums: KernelSetup, NetworkWeights: NetworkSetup}


def setup_for(data: Dataset, test: Dataset, settings: Settings, rows: Indices) -> RunSetup:
    """Lay out a run whose rule is named. `rows` has each training point's row in its table."""
    return _SETUPS[settings.named_rule.layout](data, test, settings, rows)


def sketched_start(data: Dataset, settings: Settings) -> Model:
    """Return as much of the starting model as is known without looking at the points."""
    features, classes = len(data.features), len(data.classes)
    if shapes := settings.layer_shapes(features, classes):
        return Model.of(data, settings, *given_layers(settings, shapes))
    kernel = Kernel(data.points[:0], settings.gamma or 1.0, np.zeros(features), np.ones(features))
    bias = np.zeros((settings.weight_rows(classes), 1))
    return Model(data.features, data.classes, settings, (bias,), kernel)
