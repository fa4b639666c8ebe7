"""The tool, toggles and panes that the user has chosen. None of them is undoable."""

from dataclasses import replace
from enum import StrEnum, auto

from PySide6.QtCore import QObject, Signal

from perceptron_gui.document.scene import Companion, Display, Show, Side
from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.runs.run import Run


class Tool(StrEnum):
    ADD = auto()
    BRUSH = auto()
    SELECT = auto()
    ERASE = auto()
    PROBE = auto()
    PICK = auto()


class Options(QObject):
    changed = Signal()
    weight_changed = Signal()
    pointed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.tool = Tool.ADD
        self.shown: frozenset[Show] = frozenset()
        self.companion: Companion | None = None
        self.side = Side.STEP
        self.camera: tuple[float, float] | None = None
        self.weight: WeightPlace | None = None
        """The selected weight, which the Step tab writes the chain rule for."""
        self.unit: tuple[int, int] | None = None
        """The layer and index of the unit that the pointer is on in the diagram."""
        self._from_scene = Display()

    @property
    def wants_verdict(self) -> bool:
        drawn = Show.WIDEST_LINE in self.shown or self.companion == Companion.PROOF
        return drawn or self.side == Side.WHY

    def show_scene(self, display: Display | None, decision_view: bool) -> None:
        """Take on the display of a scene that has just opened.

        A scene without one keeps the user's own choices, and drops those that came with the last
        scene.
        """
        last, self._from_scene = self._from_scene, display or Display()
        self.camera = self._from_scene.camera
        self.select_weight(None)
        if display is None:
            # The markers' sizes come and go with the kernel.
            self.shown -= last.shown - {Show.COUNTS}
            self.companion = None if self.companion == last.companion else self.companion
            self.side = Side.STEP if self.side == last.side else self.side
        else:
            self.shown, self.companion, self.side = display.shown, display.companion, display.side
        self.shown -= {Show.DECISION_VIEW}
        self.shown |= {Show.DECISION_VIEW} if decision_view else set()
        self.changed.emit()

    def open_for_these_points(self, companion: Companion) -> None:
        """Open a companion that closes again when other points are opened."""
        self._from_scene = replace(self._from_scene, companion=companion)
        self.open_companion(companion)

    def put_beside(self, side: Side) -> None:
        if side != self.side:
            self.side = side
            self.changed.emit()

    def choose_side(self, side: Side) -> None:
        """Put a pane beside the presented plane, in place of any companion."""
        self.open_companion(None)
        self.put_beside(side)

    def choose_next_side(self) -> None:
        sides = list(Side)
        self.choose_side(sides[(sides.index(self.side) + (not self.companion)) % len(sides)])

    def turn_to(self, camera: tuple[float, float] | None) -> None:
        self.camera = camera
        self.changed.emit()

    def select_weight(self, weight: WeightPlace | None) -> None:
        if weight != self.weight:
            self.weight = weight
            self.weight_changed.emit()

    def point_at(self, unit: tuple[int, int] | None) -> None:
        if unit != self.unit:
            self.unit = unit
            self.pointed.emit()

    def drop_weight_unless_in(self, run: Run) -> None:
        if self.weight is None:
            return
        layer, unit, place = self.weight
        shapes = run.settings.layer_shapes(len(run.data.features), len(run.data.classes))
        units, width = shapes[layer] if layer < len(shapes) else (0, 0)
        if not (unit < units and place < width and (place or run.settings.bias)):
            self.select_weight(None)

    def use(self, tool: Tool) -> None:
        self.tool = tool
        self.changed.emit()

    def open_companion(self, companion: Companion | None) -> None:
        """Open a companion in place of any other, or with None close it."""
        if companion != self.companion:
            self.companion = companion
            self.changed.emit()

    def show(self, what: Show, on: bool) -> None:
        if on != (what in self.shown):
            self.shown ^= {what}
            self.changed.emit()
