"""The step table and the per-epoch history."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from pathlib import Path

from perceptron_gui.base.arrays import Counts, Floats
from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.explain.kinds import table_for
from perceptron_gui.explain.statement import Statement
from perceptron_gui.explain.step_table import MISTAKE, Cell, Row, rows
from perceptron_gui.files.atomic import atomic_write
from perceptron_gui.files.exports.formats import HISTORY_FORMATS, TABLE_FORMATS, checked_suffix
from perceptron_gui.files.exports.latex_table import latex_table
from perceptron_gui.files.spreadsheet import write_csv
from perceptron_gui.learning.loop.state import History
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.text.markup import one_line
from perceptron_gui.text.numbers import USABLE_DIGITS, plain, show

MAX_STEP_ROWS = 100_000
MAX_STEP_CELLS = 10_000_000

Rows = Iterable[list[Cell]]


def export_steps(run: Run, last_step: int, path: Path, progress: Progress = unwatched) -> None:
    """Write the start and the steps up to `last_step`, or to the end of a run that is shorter."""
    suffix = checked_suffix(path, TABLE_FORMATS)
    if reason := run.settings.why_untrainable:
        raise InputError(f"{reason} There are no steps to list.")
    # Test points and kept weights change no step, and only cost time.
    # Row 0 is read off step 1, even if the run stops before that.
    settings = run.settings.without(["keep", "stop_after"])
    timeline = Timeline(replace(run, settings=settings, test=None))
    if run.settings.stop_after is not None:
        last_step = min(last_step, run.settings.stop_after)
    table = table_for(run)
    header = table.header
    limit = min(MAX_STEP_ROWS, MAX_STEP_CELLS // len(header))
    timeline.seek(min(last_step, limit + 1), lambda _: progress(0.0))
    count = timeline.step
    if count > limit:
        raise InputError(
            f"A step table with {len(header):,} columns holds at most {limit:,} steps, and this "
            "run has more. Use fewer epochs or points, or export the history instead."
        )

    def watched() -> Iterator[Row]:
        for row in rows(table, timeline, 0, count):
            progress(row.number / max(count, 1))
            yield row

    # The table has the moving weights, whichever are kept.
    stated = {topic: text for topic, text in table.statement.items() if topic != "Keep"}
    if suffix == ".csv":
        write_csv(path, _csv(stated, header, watched(), has_mistakes=not table.is_numeric))
        return
    mark = MISTAKE if suffix == ".md" else "•"  # In LaTeX, a cross would read as "times".
    marks = "" if table.is_numeric else f", and {mark} marks a step with a mistake"
    stated["Rows"] = f"Row 0 is the start{marks}."
    header, labelled = ["step", *header], ([row.label(mark), *row.cells] for row in watched())
    if suffix == ".md":
        lines = _markdown(stated, header, labelled)
    else:
        lines = latex_table(stated, header, labelled, 1 + table.first_learnt)
    with atomic_write(path) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines)


def export_history(history: History, run: Run, path: Path, progress: Progress = unwatched) -> None:
    checked_suffix(path, HISTORY_FORMATS)
    columns: dict[str, Counts | Floats] = {}
    if not run.data.targets:
        columns["mistakes during the epoch"] = history.mistakes
        columns["wrong after the epoch"] = history.wrong
        if run.test is not None:
            columns["test points wrong after the epoch"] = history.test_wrong
    if run.settings.rule_for(len(run.data.classes)).has_loss:
        columns["loss after the epoch"] = history.losses
        if run.test is not None:
            columns["test loss after the epoch"] = history.test_losses

    def epochs() -> Rows:
        for epoch in range(history.epochs):
            progress(epoch / history.epochs)
            yield [epoch + 1, *(series[epoch].item() for series in columns.values())]

    write_csv(path, chain([["epoch", *columns]], epochs()))


def _csv(stated: Statement, header: list[str], body: Iterable[Row], has_mistakes: bool) -> Rows:
    """Yield the rows. The statement is a cell of row 0, so that the file is one plain table."""
    yield [*header, "step", *["mistake"] * has_mistakes, "conventions"]
    text = " ".join(f"{topic}: {text}" for topic, text in stated.items())
    for number, cells, mistaken in body:
        written = (
            plain(cell, USABLE_DIGITS) if isinstance(cell, float) else cell for cell in cells
        )
        yield [*written, number, *[int(mistaken)] * has_mistakes, "" if number else text]


def _markdown(stated: Statement, header: list[str], body: Rows) -> Iterator[str]:
    yield from (f"- **{topic}.** {_markdown_text(text)}" for topic, text in stated.items())
    yield ""
    yield _markdown_row(header)
    yield "|" + " ---: |" * len(header)
    yield from map(_markdown_row, body)


def _markdown_row(row: Iterable[Cell]) -> str:
    cells = (show(cell) if isinstance(cell, float) else _markdown_text(str(cell)) for cell in row)
    return f"| {' | '.join(cells)} |"


def _markdown_text(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|&~$]", r"\\\g<0>", one_line(text))
