"""The stages that subcommands share: check the outputs, read the points, train."""

from argparse import Namespace
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from perceptron_gui.base.arrays import Indices
from perceptron_gui.base.errors import InputError
from perceptron_gui.cli.console import note, watching
from perceptron_gui.cli.options import read_options_of, settings_of, typed_options
from perceptron_gui.data.classes import require_trainable
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document import edits
from perceptron_gui.document.edits import Effect
from perceptron_gui.document.project import Project, automatic_after, new_project
from perceptron_gui.document.scene import Lecture, Scene
from perceptron_gui.files.atomic import require_another_file, require_writable
from perceptron_gui.files.exports import checked_suffix
from perceptron_gui.files.project_file import SUFFIX, read_project
from perceptron_gui.files.tables.options import FILE_NAMES, naming
from perceptron_gui.files.tables.reading import LoadedPoints, read_dataset, read_test_set
from perceptron_gui.learning.automatic import CHOOSABLE
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.learning.settings import Settings, described, flag
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.runs.timeline import trained
from perceptron_gui.text.names import joined
from perceptron_gui.text.numbers import counted, plain


def check_outputs(options: Namespace, outputs: Sequence[tuple[Path, Collection[str]]]) -> None:
    """Refuse, before any long work, a path that cannot be written in one of its formats."""
    taken, tests = set(), [getattr(options, name, None) for name in ("test", "test_labels")]
    for path, formats in outputs:
        for source in filter(None, [options.file, *options.more_files, options.labels, *tests]):
            require_another_file(path, source)
        checked_suffix(path, formats)
        require_writable(path)
        if path.resolve() in taken:
            raise InputError(f"{path} is named for two outputs. Give each its own name.")
        taken.add(path.resolve())


@dataclass(frozen=True, slots=True, eq=False)
class Work:
    """What a FILE and the options come to. `rows` numbers the project's rows as the file does."""

    scene: Scene
    rows: Indices
    is_prepared: bool = False
    """Whether the scene is part of a lecture."""

    @property
    def project(self) -> Project:
        return self.scene.project

    @property
    def run(self) -> Run:
        run = Run.of(self.project, self.scene.carried)
        return replace(run, rows=self.rows[self.project.split.train_rows])


def read_work(options: Namespace) -> Work:
    """Read a table or a project. Options change a project as they would in the window."""
    return read_scenes(options, every_scene=False)[0]


def read_scenes(options: Namespace, *, every_scene: bool) -> list[Work]:
    # Bad settings are refused before a long read.
    settings = settings_of(options, Settings(targets=int(options.targets is not None)))
    if options.more_files and any(map(is_project, [options.file, *options.more_files])):
        raise InputError("A project cannot be read together with other files. Give it alone.")
    if getattr(options, "test_labels", None) and options.test is None:
        raise InputError("--test-labels goes with --test. Give both.")
    require_project_for_scene(options, options.file)
    if is_project(options.file):
        lecture = read_lecture(options.file, options)
        scenes = lecture.scenes if every_scene else [chosen_scene(lecture, options.file, options)]
        return [
            Work(
                _changed(scene, _overridden(scene.project, options), options),
                np.arange(1, len(scene.project.data) + 1),
                lecture.is_prepared,
            )
            for scene in scenes
        ]
    with watching("Reading") as progress:
        how = replace(read_options_of(options), bias=settings.bias)
        reading = read_dataset(options.file, how, progress)
    with naming(options.file, options.more_files):
        require_trainable(reading.dataset)
    report_reading(options.file, [reading.summary, *reading.notes])
    settings = settings_of(options, Settings().for_targets(reading.dataset.target_names))
    settings = _with_bias_input(settings, reading, options)
    project = new_project(reading.dataset, settings, reading.skipped_rows)
    scene = Scene(replace(project, automatic=CHOOSABLE))
    return [Work(_changed(scene, settings, options), reading.row_numbers)]


def _overridden(project: Project, options: Namespace) -> Settings:
    """Apply the options, and drop those of the project's own settings that no longer fit."""
    settings, typed = settings_of(options, project.settings), typed_options(options)
    stale = [name for name in settings.misfits(len(project.styles)) if name not in typed]
    if stale:
        dropped = joined([described(name, getattr(settings, name)) for name in stale])
        note(f"With these options there is no use for the project's {dropped}.")
    return settings.without(stale)


def _changed(scene: Scene, settings: Settings, options: Namespace) -> Scene:
    classes = len(scene.project.styles)
    named = settings.for_classes(classes)
    given = typed_options(options)
    for name in given:
        if not settings.has(name, classes):
            note(f"{named.why_unused(name, classes, flag(name))}, so that changes nothing.")
        elif name == "bias_input" and not settings.bias:
            note("The bias is off, so --bias-input changes nothing.")
    automatic = automatic_after(scene.project.automatic, given, has_course=bool(options.preset))
    edit = edits.with_settings(scene.project, settings.as_options(), automatic)
    if edit.note:
        raise InputError("The project's starting weights do not fit these options. Give --init.")
    if options.test_share is not None:
        edit = edit.then(edits.hold_out, options.test_share)
        if edit.note:
            note(edit.note)
    carried = scene.carried if edit.effect is Effect.KEEP_PLACE and options.init is None else None
    return replace(scene, project=edit.project, carried=carried)


def _with_bias_input(settings: Settings, reading: LoadedPoints, options: Namespace) -> Settings:
    if options.bias_input is None:
        settings = reading.with_bias_input(settings)
    if reading.bias_input is not None and settings.has_given_start:
        note(
            f"In --init the bias weight comes first, and its input is {settings.bias_input:g}. "
            "For a weight a column, in the file's order, add --no-bias."
        )
    return settings


def read_test_points(like: Dataset, options: Namespace) -> Dataset | None:
    """Read the points of --test, or return None if it is not given."""
    if options.test is None:
        return None
    if options.labels and not options.test_labels:
        answers = "targets" if like.targets else "classes"
        note(f"If {options.test.name} does not have its {answers}, give them with --test-labels.")
    with watching("Reading") as progress:
        how = replace(read_options_of(options), more_files=(), labels=options.test_labels)
        if (options.labels is None) != (how.labels is None) or how.label == FILE_NAMES:
            how = replace(how, label=None, targets=None)  # They name columns of another file.
        reading = read_test_set(options.test, like, how, progress)
    report_reading(options.test, [reading.summary, *reading.notes])
    return reading.dataset


def require_held_out_points(project: Project) -> None:
    """Refuse a share that comes to nothing."""
    if project.test_share and project.split.test is None:
        raise InputError(
            f"A split of {project.test_share:g} holds out none of the {len(project.data):,} "
            "points. Use a larger share or more points."
        )


def require_test_points_to_keep(work: Work, job: Run, way_out: str = "--test FILE") -> None:
    """Refuse --keep best-test where there is no test loss."""
    if job.settings.keep != "best-test" or job.test is not None:
        return
    require_held_out_points(work.project)
    if work.project.may_know_test_points:
        raise InputError(
            "--keep best-test needs test points, and the given weights may have learnt from "
            f"those held out. Start from --init random, or use {way_out}."
        )
    raise InputError(f"--keep best-test needs test points. Add --test-share 0.2, or use {way_out}.")


def is_project(path: Path) -> bool:
    return path.suffix.lower() == SUFFIX


def require_project_for_scene(options: Namespace, *paths: Path | None) -> None:
    if options.scene is not None and not any(map(is_project, filter(None, paths))):
        raise InputError(f"Only a {SUFFIX} project has scenes. Leave out --scene.")


def chosen_scene(lecture: Lecture, path: Path, options: Namespace) -> Scene:
    """Return the scene that --scene names, or else the one that the project was saved on."""
    count, number = len(lecture.scenes), options.scene or lecture.current + 1
    if number > count:
        raise InputError(
            f"{path.name} has {counted(count, 'scene')}, so there is no scene {number}."
        )
    if count > 1:
        others = "" if options.scene else " For another, add --scene N."
        report_reading(path, [f"Using scene {number} of {count}.{others}"])
    return lecture.at(number - 1).scene


def read_lecture(path: Path, options: Namespace) -> Lecture:
    if name := next(iter(read_options_of(options).stated()), None):
        raise InputError(f"{flag(name)} says how to read a table, and {path.name} is a project.")
    return read_project(path)


def report_reading(path: Path, notes: Sequence[str]) -> None:
    for line in notes:
        note(f"{path.name}: {line}")


def train_to_end(run: Run) -> Snapshot:
    with watching("Training") as progress:
        return trained(run, progress).snapshot()


def diverged(divergence: Divergence) -> InputError:
    """Make the error for a run that has diverged, with the option that would mend it."""
    rate = f"--rate {plain(divergence.safe_rate)}" if divergence.is_sure else "a lower --rate"
    return InputError(f"{divergence.sentence} Use {rate}.")
