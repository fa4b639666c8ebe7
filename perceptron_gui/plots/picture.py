"""All that a chart of the run is drawn from."""

from dataclasses import dataclass, field
from typing import Self

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.editing.scene import Show, Side
from perceptron_gui.learning.models.model import Model
from perceptron_gui.state.comparison import Pinned
from perceptron_gui.state.frame import Frame, counts_obstacle
from perceptron_gui.state.session import Session


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    """A frame and what is laid over it. Rows are those of `frame.project.split.shown`."""

    frame: Frame
    shown: frozenset[Show] = frozenset()
    selection: Indices = field(default_factory=NO_ROWS.copy)
    witness: Indices = field(default_factory=NO_ROWS.copy)
    lone_class: int | None = None
    """The witness sets this class against all the others together."""
    widest: Floats | None = None
    pinned: tuple[Pinned, ...] = ()
    label: str = ""
    """What sets the current run apart from the pinned ones."""
    racing: bool = False
    """Leaves out the marks of a single step."""
    playing: bool = False
    """One frame follows another, in the window or in a GIF."""

    @classmethod
    def of(cls, session: Session) -> Self:
        frame, shown = session.playback.frame, session.options.shown
        verdict, comparison = session.analysis.verdict, session.comparison
        witness = NO_ROWS
        if verdict and session.options.side == Side.WHY:
            witness = frame.project.split.train_rows[verdict.witness]
        widest = verdict.widest if verdict and Show.WIDEST_LINE in shown else None
        label = comparison.current_label if comparison.pinned else ""
        return cls(
            frame,
            shown,
            session.document.selection,
            witness,
            verdict.lone_class if verdict else None,
            widest,
            comparison.pinned,
            label,
            session.playback.racing,
            session.playback.playing,
        )

    @property
    def decision_view(self) -> bool:
        return Show.DECISION_VIEW in self.shown and not decision_view_obstacle(self.frame)

    @property
    def counts(self) -> Indices | None:
        """Each row's mistakes, where they size the markers."""
        if Show.COUNTS not in self.shown or counts_obstacle(self.frame.project):
            return None
        return self.frame.counts


def decision_view_obstacle(frame: Frame) -> str:
    if len(frame.project.used) <= 2:
        return "The plane is exact already. Tick more than two features."
    return frame.problem


def has_neuron_a_class(model: Model) -> bool:
    """Whether each class has a neuron that answers by its own score, against the rest."""
    return model.outputs > 1 and not model.settings.named_rule.compares_classes
