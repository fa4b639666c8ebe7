"""The `Run`, which holds all that decides how training goes."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Indices
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.project import Project
from perceptron_gui.learning.settings import Settings


@dataclass(frozen=True, eq=False)
class Run:
    """The points and settings to train with. Test points only add a curve to the history.

    Runs compare by identity, which is how a stale snapshot is recognised.
    """

    data: Dataset
    settings: Settings
    test: Dataset | None = None
    rows: Indices | None = None
    """Each point's row in its table, from 1 and ascending, where some rows do not train."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "settings", self.settings.for_targets(self.data.target_names))

    @classmethod
    def of(cls, project: Project, carried: tuple[float, ...] | None = None) -> Self:
        """Return a project's run, which starts from the `carried` weights if there are any."""
        split, settings = project.split, project.run_settings
        if carried is not None:
            settings = replace(settings, init=carried, alpha=None)
        test = None if project.may_know_test_points else split.test
        return cls(
            split.train,
            settings,
            test,
            None if split.train is split.shown else split.train_rows + 1,
        )

    @property
    def bare(self) -> Self:
        """This run without a keeper or test points, which takes the same steps in less time."""
        return replace(self, settings=self.settings.without(["keep"]), test=None)

    @cached_property
    def row_numbers(self) -> Indices:
        return np.arange(1, len(self.data) + 1) if self.rows is None else self.rows
