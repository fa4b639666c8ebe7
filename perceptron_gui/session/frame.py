"""What every pane shows at one moment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_gui.base.arrays import NO_ROWS, Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_COUNTED_POINTS
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.project import Project
from perceptron_gui.explain.step_parts import Beat, Stage
from perceptron_gui.geometry.sample import sample_rows
from perceptron_gui.learning.evaluation import Fit, fit_of
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.setups import setup_class
from perceptron_gui.learning.step import Step, Visit
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.text.numbers import show

_QUICK_PRODUCTS, _FEWEST_SAMPLED = 250_000, 100


@dataclass(frozen=True, eq=False)
class Frame:
    """A project, its run, and the cursor's snapshot of that very run.

    There is no snapshot while the engine gets ready, or when it refuses with a `problem`.
    """

    project: Project
    run: Run
    snapshot: Snapshot | None = None
    problem: str = ""
    stage: Stage | None = None
    """How much of `snapshot.upcoming` is shown, or None between two steps."""

    @property
    def beat(self) -> Beat | None:
        return self.stage.beat if self.stage else None

    def has_reached(self, beat: Beat, layer: int = 0) -> bool:
        """Tell whether the step on show has come to a stage. A finished one has passed them all."""
        return self.stage is None or not Stage(beat, layer).is_past(self.stage)

    @cached_property
    def model(self) -> Model:
        """The model at the cursor. Without a snapshot, it is the one that the run starts from."""
        if self.snapshot is not None:
            return self.snapshot.model
        settings = self.run.settings.for_classes(len(self.run.data.classes))
        return setup_class(settings).sketched_start(self.run.data, settings)

    @property
    def diverged(self) -> bool:
        return self.snapshot is not None and self.snapshot.divergence is not None

    @property
    def kept(self) -> Model:
        return self.model if self.snapshot is None else self.snapshot.kept

    @property
    def keep(self) -> str:
        """What `kept` is. Until an epoch has had a test loss, no weights have the lowest."""
        keep, is_chosen = self.run.settings.keep, self.snapshot and self.snapshot.best_epoch
        return "last" if keep == "best-test" and not is_chosen else keep

    @property
    def kept_name(self) -> str:
        """The words for `kept` that follow "the"."""
        is_best = self.keep == "best-test"
        return "weights with the lowest test loss" if is_best else f"{self.keep} weights"

    @cached_property
    def fit(self) -> Fit | None:
        """How the moving weights do on numeric targets, or on a sample of very many."""
        return quick_fit(self.model, self.run.data)

    @cached_property
    def test_fit(self) -> Fit | None:
        """The same on the test points."""
        return None if self.run.test is None else quick_fit(self.model, self.run.test)

    @cached_property
    def kept_test_fit(self) -> Fit | None:
        return None if self.run.test is None else quick_fit(self.kept, self.run.test)

    @property
    def step(self) -> int:
        return 0 if self.snapshot is None else self.snapshot.step

    @property
    def updates(self) -> int:
        return 0 if self.snapshot is None else self.snapshot.updates

    @property
    def last_step(self) -> Step | None:
        """The step that has just been taken. There is none during a beat of the next one."""
        return None if self.snapshot is None or self.beat else self.snapshot.last_step

    @property
    def shown_step(self) -> Step | None:
        """The step whose beat is on screen, or else the last step."""
        return self.snapshot.upcoming if self.snapshot and self.beat else self.last_step

    @property
    def current_row(self) -> int | None:
        """The project's row that the shown step visits."""
        visit = self.shown_step and self.shown_step.visit
        return int(self.project.split.train_rows[visit.point]) if visit else None

    @property
    def batch_rows(self) -> Indices:
        """The project's rows that the shown step takes together, if it is a batch of some."""
        points = self.shown_step.points if self.shown_step else None
        return NO_ROWS if points is None else self.project.split.train_rows[points]

    @cached_property
    def counts(self) -> Indices:
        """The updates that each row of `project.split.shown` has caused, as in `Snapshot.alpha`."""
        split = self.project.split
        counts = np.zeros(len(split.shown), np.intp)
        if self.snapshot is None:
            given = (self.run.settings.alpha or ())[: len(counts)]
            counts[: len(given)] = given
        elif self.snapshot.alpha is not None:
            counts[split.train_rows] = self.snapshot.alpha
        return counts

    @property
    def ends_the_list(self) -> bool:
        """Whether a typed order has just had its first pass, as it has after each picked point."""
        order = self.run.settings.order
        return isinstance(order, tuple) and self.step == len(order) and not self.beat

    @property
    def rests_on_a_step(self) -> bool:
        """Whether the last step is of interest itself, rather than the end of all training."""
        if self.snapshot is None:
            return False
        stopped = self.step == self.run.settings.stop_after
        return stopped or self.ends_the_list or not self.snapshot.finished

    @property
    def visit(self) -> Visit | None:
        return None if self.last_step is None else self.last_step.visit


def quick_fit(model: Model, data: Dataset) -> Fit | None:
    """Return the fit to as many points as can be scored between two frames, if there is one."""
    if not (data.targets and len(data)):
        return None
    most = max(_QUICK_PRODUCTS // sum(layer.size + 20 for layer in model.layers), _FEWEST_SAMPLED)
    try:
        return fit_of(model, data.with_rows(sample_rows(len(data), most)))
    except InputError:
        return None


def rmse_in_words(fit: Fit, data: Dataset) -> str:
    """Write the RMSE of a `quick_fit` to the data."""
    is_whole = fit.tested == len(data)
    return f"RMSE {show(fit.rmse, 4)}" if is_whole else f"RMSE about {show(fit.rmse, 2)}"


def counts_obstacle(project: Project) -> str:
    """Say why no point has a count of its mistakes, or return "" if they have."""
    if not project.settings.counts_mistakes(len(project.styles)):
        return "Only the perceptron on two classes, and a kernel, count each point’s mistakes."
    if len(project.split.train) > MAX_COUNTED_POINTS:
        return f"Each point’s mistakes are counted for up to {MAX_COUNTED_POINTS:,} points."
    return ""
