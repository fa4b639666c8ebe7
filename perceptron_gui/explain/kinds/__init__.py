"""What is said differently of each kind of model, a file each. Only this file chooses."""

from perceptron_gui.explain.kinds.kernel import KernelExplainer
from perceptron_gui.explain.kinds.linear import Explainer
from perceptron_gui.explain.kinds.network import NetworkExplainer
from perceptron_gui.explain.step_lines import Line
from perceptron_gui.explain.step_table import StepTable
from perceptron_gui.learning.rules.rule import ModelKind
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.step import Step
from perceptron_gui.runs.run import Run

_EXPLAINERS = {
    ModelKind.LINEAR: Explainer(),
    ModelKind.KERNEL: KernelExplainer(),
    ModelKind.NETWORK: NetworkExplainer(),
}


def explainer_for(settings: Settings) -> Explainer:
    return _EXPLAINERS[settings.kind]


def table_for(run: Run) -> StepTable:
    return explainer_for(run.settings).table(run)


def step_lines(step: Step, run: Run, has_pictures: bool = False, digits: int = 6) -> list[Line]:
    """Write out a step, without the long lists of numbers if the caller `has_pictures` of them."""
    return explainer_for(run.settings).writer(step, run, has_pictures, digits).step_lines()
