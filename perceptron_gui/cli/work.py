"""The stages that subcommands share: check the outputs, read the points, train."""

from argparse import Namespace
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

from perceptron_gui.cli.console import note, watching
from perceptron_gui.cli.options import read_options_of, settings_of
from perceptron_gui.core.errors import Cancelled, InputError
from perceptron_gui.core.inputs import require_two_classes
from perceptron_gui.engine.snapshot import Run, Snapshot
from perceptron_gui.engine.timeline import trained
from perceptron_gui.files.atomic import atomic_write, require_another_file
from perceptron_gui.files.exports import checked_suffix
from perceptron_gui.files.tables import Reading, read_dataset
from perceptron_gui.files.tables.wording import naming


def check_outputs(source: Path, outputs: Sequence[tuple[Path, Collection[str]]]) -> None:
    """Refuse, before any long work, a path that cannot be written in one of its formats."""
    taken = set()
    for path, formats in outputs:
        require_another_file(path, source)
        checked_suffix(path, formats)
        # A write that is abandoned meets every obstacle, and changes nothing.
        with suppress(Cancelled), atomic_write(path):
            raise Cancelled
        if path.resolve() in taken:
            raise InputError(f"{path} is named for two outputs. Give each its own name.")
        taken.add(path.resolve())


def read_run(options: Namespace) -> tuple[Run, Reading]:
    settings = settings_of(options)
    with watching("Reading") as progress:
        reading = read_dataset(options.file, read_options_of(options), progress)
    with naming(options.file):
        require_two_classes(reading.dataset)
        settings = settings.for_classes(len(reading.dataset.classes))
    report_reading(options.file, [reading.summary, *reading.notes])
    return Run(reading.dataset, settings), reading


def report_reading(path: Path, notes: Sequence[str]) -> None:
    for line in notes:
        note(f"{path.name}: {line}")


def train_to_end(run: Run) -> Snapshot:
    with watching("Training") as progress:
        return trained(run, progress).snapshot()
