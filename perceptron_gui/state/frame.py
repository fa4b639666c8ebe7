"""What every pane shows at one moment."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from perceptron_gui.core.inputs import given_weights
from perceptron_gui.core.model import Model
from perceptron_gui.core.project import Project
from perceptron_gui.core.terms import term_count
from perceptron_gui.engine.snapshot import Run, Snapshot, Step


@dataclass(frozen=True, eq=False)
class Frame:
    """A project, its run, and the cursor's snapshot of that very run.

    There is no snapshot while the engine gets ready, or when it refuses with a `problem`.
    """

    project: Project
    run: Run
    snapshot: Snapshot | None = None
    problem: str = ""

    @cached_property
    def model(self) -> Model:
        """The moving weights; without a snapshot, those the run is known to start from."""
        if self.snapshot is not None:
            return self.snapshot.model
        data = self.run.data
        settings = self.run.settings.for_classes(len(data.classes))
        rows = settings.weight_rows(len(data.classes))
        shape = rows, 1 + term_count(len(data.features), settings.lift)
        given = not isinstance(settings.init, str)
        weights = given_weights(settings, shape) if given else np.zeros(shape)
        return Model(data.features, data.classes, weights, settings)

    @property
    def kept(self) -> Model:
        return self.model if self.snapshot is None else self.snapshot.kept

    @property
    def step(self) -> int:
        return 0 if self.snapshot is None else self.snapshot.step

    @property
    def updates(self) -> int:
        return 0 if self.snapshot is None else self.snapshot.updates

    @property
    def last_step(self) -> Step | None:
        return None if self.snapshot is None else self.snapshot.last_step

    @property
    def current_row(self) -> int | None:
        """The project's row that the last step visited."""
        step = self.last_step
        if step is None or step.point is None:
            return None
        return int(self.project.split.train_rows[step.point])
