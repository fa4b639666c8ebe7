"""A run as a table with a row a step, computed on demand."""

from collections.abc import Iterator
from typing import NamedTuple

from perceptron_gui.engine.run import Run
from perceptron_gui.engine.step_table.columns import Cell, StepTable
from perceptron_gui.engine.step_table.other_models import KernelTable, NetworkTable
from perceptron_gui.engine.timeline import Timeline
from perceptron_gui.learning.models.kernel_learner import KernelLearner
from perceptron_gui.learning.models.learner import Learner
from perceptron_gui.learning.models.network_learner import NetworkLearner
from perceptron_gui.learning.step import Step

__all__ = ["MISTAKE", "Cell", "Row", "StepTable", "rows", "steps", "table_for"]

MISTAKE = "✗"


class Row(NamedTuple):
    number: int
    cells: list[Cell]
    mistaken: bool

    def label(self, mark: str = MISTAKE) -> str:
        return f"{mark} {self.number}" if self.mistaken else str(self.number)


def rows(table: StepTable, timeline: Timeline, first: int, last: int) -> Iterator[Row]:
    """Like `steps`, but from row 0, the start, if `first` is 0."""
    if first == 0:
        yield from (Row(0, table.start_row(step), False) for step in steps(timeline, 1, 1))
    for step in steps(timeline, first, last):
        yield Row(step.number, table.row(step), bool(step.mistakes))


def steps(timeline: Timeline, first: int, last: int) -> Iterator[Step]:
    """Steps `first` to `last`, counted from 1, as far as the run goes. This moves the cursor."""
    for number in range(max(first, 1), last + 1):
        timeline.seek(number)
        step = timeline.last_step()
        if step is None or step.number != number:
            return
        yield step


def table_for(run: Run) -> StepTable:
    tables: dict[type[Learner], type[StepTable]] = {
        KernelLearner: KernelTable,
        NetworkLearner: NetworkTable,
    }
    return tables.get(run.settings.rule_for(len(run.data.classes)).learner, StepTable)(run)
