"""What is drawn differently for each kind of model. No other file of the plots chooses."""

from functools import partial

from perceptron_gui.base.arrays import Floats
from perceptron_gui.geometry.grid_scores import grid_sums, kernel_grid
from perceptron_gui.geometry.projection import Cloud, FeaturePlane
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.rules.rule import ModelKind
from perceptron_gui.plots.charts.diagram import Diagram
from perceptron_gui.plots.charts.network_diagram import NetworkDiagram
from perceptron_gui.plots.charts.neuron_diagram import KernelDiagram, NeuronDiagram
from perceptron_gui.plots.paint.viewport import Viewport
from perceptron_gui.plots.plane.surface import Polynomials, Surface, sampled
from perceptron_gui.session.frame import Frame


class Drawing:
    """How a linear model is drawn. Kernels and networks change parts of this."""

    diagram: type[Diagram] = NeuronDiagram
    diagram_title = "Neuron"
    decision_view = staticmethod(Cloud.by_weights)
    no_weight_space = ""
    """Why weight space cannot be drawn, if so."""
    sizes_points = False
    """Whether markers are sized by their counts α without being asked, as those are all it has."""

    def surface(self, model: Model, plane: FeaturePlane, view: Viewport) -> Surface:
        return Polynomials(view.scores(plane.scores(model.matrix, model.settings.lift)), view)

    def has_slopes(self, model: Model) -> bool:
        return bool(model.weights.any())

    def pixel_weights(self, frame: Frame, count: int) -> tuple[Floats, str]:
        """Return each first unit's weights for the `count` pixels, and a title for them."""
        weights, title = frame.model.layers[0][:, 1 : 1 + count], "Weights"
        if frame.model.hidden_layers:
            title = (
                "First hidden layer’s weights"
                if frame.model.layers[2:]
                else "Hidden units’ weights"
            )
        if frame.model.settings.lift != "none":
            title += ", without the products"
        elif frame.model.settings.standardize:
            title += ", standardized"
        if frame.snapshot is not None:  # In the data's units, a seldom inked pixel would glare.
            weights = weights * frame.snapshot.space.scale[:count]
        return weights, title


class _KernelDrawing(Drawing):
    diagram = KernelDiagram
    decision_view = staticmethod(Cloud.by_scores)
    no_weight_space = "A kernel has no weights to draw: it learns a count for each point instead."
    sizes_points = True

    def surface(self, model: Model, plane: FeaturePlane, view: Viewport) -> Surface:
        return sampled(model, view, partial(kernel_grid, model, plane))

    def pixel_weights(self, frame: Frame, count: int) -> tuple[Floats, str]:
        points = frame.model.kernel.points
        weights = frame.model.weights @ (points - points.sum(0) / max(len(points), 1))
        return weights, "No weights: the sum of remembered pictures"


class _NetworkDrawing(Drawing):
    diagram, diagram_title = NetworkDiagram, "Network"
    decision_view = staticmethod(Cloud.by_scores)
    no_weight_space = "A hidden layer has too many weights to draw on two axes."

    def surface(self, model: Model, plane: FeaturePlane, view: Viewport) -> Surface:
        if model.is_linear:
            return super().surface(model, plane, view)
        scores = partial(grid_sums, model.layers, model.settings.activation, plane)
        return sampled(model, view, scores)

    def has_slopes(self, model: Model) -> bool:
        return super().has_slopes(model) if model.is_linear else not model.is_blank


_DRAWINGS = {
    ModelKind.LINEAR: Drawing(),
    ModelKind.KERNEL: _KernelDrawing(),
    ModelKind.NETWORK: _NetworkDrawing(),
}


def drawing_for(model: Model) -> Drawing:
    return _DRAWINGS[model.settings.kind]


def surface_of(model: Model, plane: FeaturePlane, view: Viewport) -> Surface:
    """Return a model's scores over the view. They are all 0 if they would overflow."""
    return drawing_for(model).surface(model, plane, view)
