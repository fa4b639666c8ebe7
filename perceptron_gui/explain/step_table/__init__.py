"""A run as a table with a row a step, computed on demand."""

from collections.abc import Iterator
from typing import NamedTuple

from perceptron_gui.explain.step_table.columns import Cell, StepTable
from perceptron_gui.explain.step_table.other_models import KernelTable, NetworkTable
from perceptron_gui.learning.loop.kernel import KernelSums
from perceptron_gui.learning.loop.network import NetworkWeights
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline

__all__ = ["MISTAKE", "Cell", "Row", "StepTable", "rows", "table_for"]

MISTAKE = "✗"


class Row(NamedTuple):
    number: int
    cells: list[Cell]
    mistaken: bool

    def label(self, mark: str = MISTAKE) -> str:
        return f"{mark} {self.number}" if self.mistaken else str(self.number)


def rows(table: StepTable, timeline: Timeline, first: int, last: int) -> Iterator[Row]:
    """Yield rows `first` to `last`, where row 0 is the start. This moves the cursor."""
    if first == 0:
        yield from (Row(0, table.start_row(step), False) for step in timeline.steps(1, 1))
    for step in timeline.steps(first, last):
        yield Row(step.number, table.row(step), bool(step.mistakes))


def table_for(run: Run) -> StepTable:
    tables: dict[type, type[StepTable]] = {
        KernelSums: KernelTable,
        NetworkWeights: NetworkTable,
    }
    return tables.get(run.settings.rule_for(len(run.data.classes)).layout, StepTable)(run)
