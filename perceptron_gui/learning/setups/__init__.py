"""Laying a run out for the loop, and reading models and steps back from it."""

from perceptron_gui.base.arrays import Indices
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.rules.rule import ModelKind
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.setups.kernel import KernelSetup
from perceptron_gui.learning.setups.linear import RunSetup
from perceptron_gui.learning.setups.network import NetworkSetup

_SETUPS = {
    ModelKind.LINEAR: RunSetup,
    ModelKind.KERNEL: KernelSetup,
    ModelKind.NETWORK: NetworkSetup,
}


def setup_class(settings: Settings) -> type[RunSetup]:
    return _SETUPS[settings.kind]


def setup_for(data: Dataset, test: Dataset, settings: Settings, rows: Indices) -> RunSetup:
    """Lay out a run whose rule is named. `rows` has each training point's row in its table."""
    return setup_class(settings)(data, test, settings, rows)
