"""What the panes say and do differently for a linear model, a kernel and a network."""

from dataclasses import dataclass

from perceptron_gui.learning.model import Model


@dataclass(frozen=True, slots=True)
class ModelKind:
    diagram_title: str = "Neuron"
    tiles_title: str = "Weights"
    """The heading over the first layer's weights, drawn as pictures."""
    no_proof: str = ""
    """Why the convergence proof cannot be drawn, if so."""
    no_weight_space: str = ""
    """Why weight space cannot be drawn, if so."""
    sizes_points: bool = False
    """Whether markers are sized by their counts α without being asked, as those are all it has."""
    has_short_line_names: bool = False
    """Whether a step has many lines with short names, which then never get rows of their own."""


_KERNEL = ModelKind(
    tiles_title="No weights: the sum of remembered pictures",
    no_proof="A kernel’s weights are never written out, so there is no w or w* to draw.",
    no_weight_space="A kernel has no weights to draw: it learns a count for each point instead.",
    sizes_points=True,
)
_NETWORK = ModelKind(
    diagram_title="Network",
    tiles_title="Hidden units’ weights",
    no_proof="No such proof exists for a hidden layer: its training can get stuck.",
    no_weight_space="A hidden layer has too many weights to draw on two axes.",
    has_short_line_names=True,
)


def kind_of(model: Model) -> ModelKind:
    return _KERNEL if model.kernel else _NETWORK if model.hidden_layers else ModelKind()
