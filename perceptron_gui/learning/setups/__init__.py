"""A setup lays a run out for the loop, and reads models and steps back from it."""

from perceptron_gui.learning.rules.rule import ModelKind
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.setups.base import RunSetup
from perceptron_gui.learning.setups.kernel import KernelSetup
from perceptron_gui.learning.setups.network import NetworkSetup

_SETUPS = {
    ModelKind.LINEAR: RunSetup,
    ModelKind.KERNEL: KernelSetup,
    ModelKind.NETWORK: NetworkSetup,
}


def setup_class(settings: Settings) -> type[RunSetup]:
    return _SETUPS[settings.kind]
