"""The pictures that can sit beside the plane. The View menu and their header follow this table."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from PySide6.QtWidgets import QWidget

from perceptron_gui.document.scene import Companion
from perceptron_gui.explain.convergence import rule_obstacle
from perceptron_gui.plots.charts.hidden_space import HiddenSpace
from perceptron_gui.plots.charts.neuron import Neuron
from perceptron_gui.plots.charts.pictures import Pictures
from perceptron_gui.plots.charts.proof import ProofPane
from perceptron_gui.plots.charts.scene_3d import scene_obstacle
from perceptron_gui.plots.charts.space_3d import Space3D
from perceptron_gui.plots.charts.weight_space import WeightSpace, weight_space_obstacle
from perceptron_gui.plots.paint.theme import Theme
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.session import Session


class Pane(Protocol):
    """A widget that follows the session while it is in sight."""

    shows_hints: bool
    """Whether the pane says what to click, scroll or choose. An export does not."""

    def set_look(self, theme: Theme, magnification: float, /) -> None: ...


class Entry(NamedTuple):
    title: str
    key: str
    hint: str
    make: Callable[[QWidget, Session], Pane]
    applies: Callable[[Frame], bool] = lambda _: True
    """Whether the header offers this companion for a frame. There is no room for them all."""
    needs_classes: bool = False

    def is_for(self, frame: Frame) -> bool:
        return not (self.needs_classes and frame.project.data.targets) and self.applies(frame)

    @property
    def plain_title(self) -> str:
        """The title as it is written outside the menu."""
        return self.title.replace("&", "").replace(" Space", " space")


def _has_depth(frame: Frame) -> bool:
    """Tell whether there is a third axis. A network's score is not drawn as a height."""
    is_level = frame.model.hidden_layers and len(frame.project.used) < 3
    return not (is_level or scene_obstacle(frame))


COMPANIONS = {
    Companion.NEURON: Entry("&Neuron", "N", "The neuron or network, with its numbers", Neuron),
    Companion.WEIGHT_SPACE: Entry(
        "&Weight Space",
        "W",
        "The path of the weights, and where they are heading",
        WeightSpace,
        lambda frame: not weight_space_obstacle(frame),
    ),
    Companion.HIDDEN_SPACE: Entry(
        "&Hidden Space",
        "H",
        "The points as a network’s output sees them",
        HiddenSpace,
        lambda frame: bool(frame.model.hidden_layers),
        needs_classes=True,
    ),
    Companion.SPACE_3D: Entry(
        "3-&D",
        "T",
        "The points and a flat plane through them",
        Space3D,
        _has_depth,
        needs_classes=True,
    ),
    Companion.PROOF: Entry(
        "Pr&oof",
        "O",
        "Why the updates must stop: the convergence proof, as the run goes",
        ProofPane,
        lambda frame: not rule_obstacle(frame.model),
        needs_classes=True,
    ),
    Companion.PICTURES: Entry(
        "Pict&ures",
        "I",
        "For pixels: the weights as pictures, and the ones they get wrong",
        Pictures,
        lambda frame: frame.project.data.image is not None,
        needs_classes=True,
    ),
}
