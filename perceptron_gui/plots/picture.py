"""All that a chart of the run is drawn from."""

from dataclasses import dataclass, field, replace
from typing import Self

from perceptron_gui.base.arrays import NO_ROWS, Floats, Indices
from perceptron_gui.document.project import Project
from perceptron_gui.document.scene import Show, Side
from perceptron_gui.explain.separability import Ruler, Verdict
from perceptron_gui.geometry.projection import FeaturePlane
from perceptron_gui.learning.model import Model
from perceptron_gui.runs.seeds import Fan
from perceptron_gui.session.comparison import Pinned
from perceptron_gui.session.frame import Frame, counts_obstacle
from perceptron_gui.session.session import Session


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    """A frame and what is laid over it. Rows are those of `frame.project.split.shown`."""

    frame: Frame
    shown: frozenset[Show] = frozenset()
    selection: Indices = field(default_factory=NO_ROWS.copy)
    witness: Indices = field(default_factory=NO_ROWS.copy)
    lone_class: int | None = None
    """The class that the witness sets against all the others together, if any."""
    widest: Floats | None = None
    pinned: tuple[Pinned, ...] = ()
    label: str = ""
    """What sets the current run apart from the pinned ones."""
    too_fast: bool = False
    """Whether steps pass too fast to read, so that the marks of a single step are left out."""
    playing: bool = False
    """Whether one frame follows another, in the window or in a GIF."""
    ruler: Ruler | None = None
    """The widest band and the radius, if they are drawn. `widest` is then the band's middle."""
    no_band: str = ""
    """The reason why the band is not drawn, although it was asked for."""
    fan: Fan | None = None
    pending: bool = False
    """Whether some of the picture is being worked out anew, and will be back."""
    unit: tuple[int, int] | None = None
    """The layer and index of a network's unit, which is shown in place of the whole model."""

    @classmethod
    def of(cls, session: Session) -> Self:
        frame, shown = session.playback.frame, session.options.shown
        verdict, comparison = session.analysis.verdict, session.comparison
        witness = NO_ROWS
        if verdict and session.options.side == Side.WHY:
            witness = frame.project.split.train_rows[verdict.witness]
        label = comparison.current_label if comparison.pinned else ""
        jobs = session.analysis.verdict_job, session.analysis.fan_job, comparison.job
        picture = cls(
            frame,
            shown,
            session.document.selection,
            witness,
            verdict.lone_class if verdict else None,
            pinned=comparison.pinned,
            label=label,
            too_fast=session.playback.too_fast,
            playing=session.playback.playing,
            fan=session.analysis.fan,
            pending=any(job.busy for job in jobs),
            unit=session.options.unit,
        )
        return picture.with_margin(verdict) if verdict and Show.WIDEST_LINE in shown else picture

    def with_margin(self, verdict: Verdict) -> Self:
        if ruler := verdict.ruler:
            return replace(self, widest=ruler.line[None], ruler=ruler)
        no_band = "No margin band: the rule measures in other coordinates"
        if verdict.separable is False:
            no_band = "No margin: these settings cannot separate the classes"
        elif verdict.widest is None:
            no_band = "No widest margin is known for this run"
        elif self.decision_view:
            no_band = ""  # The legend says already that its boundary is not drawn.
        return replace(self, widest=verdict.widest, no_band=no_band)

    @property
    def decision_view(self) -> bool:
        return Show.DECISION_VIEW in self.shown and not decision_view_obstacle(self.frame)

    @property
    def counts(self) -> Indices | None:
        """Each row's mistakes, where they size the markers."""
        if Show.COUNTS not in self.shown or counts_obstacle(self.frame.project):
            return None
        return self.frame.counts


def feature_plane(project: Project) -> FeaturePlane:
    means = project.means[list(project.used)]
    data, symbols = project.split.shown, project.settings.symbols
    return FeaturePlane(data, project.shown_axes, means, symbols, project.shown_target)


def decision_view_obstacle(frame: Frame) -> str:
    if len(frame.project.used) <= 2:
        return "The plane is exact already. Tick more than two features."
    return frame.problem


def has_neuron_a_class(model: Model) -> bool:
    """Tell whether each class has a neuron that answers by its own score, against the rest."""
    has_several = model.outputs > 1 and not model.targets
    return has_several and not model.settings.named_rule.compares_classes
