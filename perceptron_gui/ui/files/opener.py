"""The commands that bring work into the window, without ever losing what is there."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.generators import Generation
from perceptron_gui.document import edits
from perceptron_gui.document.edits.exercise import with_rate_as_given
from perceptron_gui.document.project import Project, blank_project, generated_project, new_project
from perceptron_gui.document.scene import Companion, Lecture, Scene
from perceptron_gui.files import project_file
from perceptron_gui.files.model_file import is_model_file, read_model
from perceptron_gui.files.table_link import TableLink
from perceptron_gui.files.tables.options import OptionNeeded, Pasted, ReadOptions, Source
from perceptron_gui.files.tables.reading import LoadedPoints, read_dataset, read_test_set
from perceptron_gui.homework.worksheets.set_file import is_set_file
from perceptron_gui.learning.automatic import CHOOSABLE
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.notation import NOTATIONS
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.settings import Settings
from perceptron_gui.lessons import Lesson
from perceptron_gui.lessons.examples import Example
from perceptron_gui.plots.paint.theme import Theme
from perceptron_gui.session.job import Job
from perceptron_gui.session.origin import Origin, digest_of
from perceptron_gui.session.session import Session
from perceptron_gui.ui.dialogs import prompts
from perceptron_gui.ui.dialogs.generate import GenerateDialog
from perceptron_gui.ui.dialogs.read_table import ReadTableDialog, cause_of
from perceptron_gui.ui.files.saver import Saver
from perceptron_gui.ui.preferences import Preferences

_IN_THE_WINDOW = ReadOptions(keep_incomplete=True)


class Opener(QObject):
    """A reader in the background, which replaces the document only once the new one is whole."""

    set_found = Signal(Path)
    """This is emitted for the set file of some worksheets, which is opened by marking answers."""

    def __init__(
        self, window: QWidget, session: Session, preferences: Preferences, saver: Saver
    ) -> None:
        super().__init__(window)
        # A dialog is about the document that was open when it appeared.
        self.job = Job(self, held=lambda: QApplication.activeModalWidget() is not None)
        self._window, self._preferences, self._saver = window, preferences, saver
        self._document, self._notices = session.document, session.notices
        self._options = session.options
        self._last_generation: Generation | None = None
        self._lesson: Lesson | None = None
        self._earlier_course = "standard"

    def new(self) -> None:
        note = (
            "Click to add a point, right-click for the next class. Then press Space. "
            "To predict numbers, or to type points, open the Points tab."
        )
        self._open_points(blank_project(), Origin(), note)

    def open_example(self, example: Example) -> None:
        opened = self._open_points(example.project(), Origin(example.title), example.note)
        if opened and example.companion:
            self._options.open_for_these_points(example.companion)

    def open_lesson(self, lesson: Lesson) -> None:
        if self.replace(lesson.lecture(self._course), Origin(lesson.title), ""):
            self._lesson = lesson

    def choose_course(self, course: str) -> None:
        """Take a course's conventions. A lesson takes only its symbols, and keeps its numbers."""
        document = self._document
        if self._lesson and document.scenes.is_lesson:
            lecture = self._lesson.lecture(course).at(document.scenes.lecture.current)
            note = f"The lesson keeps its own rule, in the symbols of {NOTATIONS[course].title}."
            self._show(lecture, document.origin, note)
        else:
            document.edit("Choose Course", partial(edits.choose_course, preset=course))
        self._earlier_course = "standard"

    def generate(self, theme: Theme) -> None:
        dialog = GenerateDialog(self._window, self._last_generation, theme)
        if prompts.answer(dialog):
            self._last_generation = generation = dialog.generation()
            generator, course = generation.generator, self._document.project.settings.notation
            # An exercise goes on with other points, but not with another book.
            settings = settings_for(course, Settings(epochs=generator.epochs))
            self.job.start(
                lambda _: generated_project(generation, settings),
                lambda project: self._open_points(project, Origin(generator.title), generator.note),
                self._notices.report,
                "Generating",
            )

    def choose_and_open(self) -> None:
        if not self.job.busy:  # The reader takes a second to import; choosing a file takes longer.
            self.job.start(lambda _: import_module("pandas"), lambda _: None, self._notices.report)
        if paths := prompts.files_to_open(
            self._window, self._preferences, "Open points, a project or a model"
        ):
            self.open(*paths)

    def open(self, path: Path, *more: Path) -> None:
        title = f"Reading {path.name}"
        if more and any(each.suffix.lower() == project_file.SUFFIX for each in (path, *more)):
            self._notices.complain("Open one project at a time. Only tables can be read together.")
        elif more:
            first, *others = sorted([path, *more])
            self._read_table(first, replace(_IN_THE_WINDOW, more_files=tuple(others)))
        elif path.suffix.lower() == project_file.SUFFIX:
            if not self._saver.finish():
                return
            self.job.start(
                # The digest comes first, so that a change during the reading counts as unseen.
                lambda _: (digest_of(path), *project_file.read_project_and_table(path)),
                lambda read: self._open_project(path, *read),
                self._notices.report,
                title,
            )
        elif path.suffix.lower() == ".json" and is_set_file(path):
            self.set_found.emit(path)
        elif path.suffix.lower() == ".json":
            self.job.start(
                lambda _: read_model(path) if is_model_file(path) else None,
                partial(self._load_model, path),
                self._notices.report,
                title,
            )
        else:
            self._read_table(path, _IN_THE_WINDOW)

    def paste(self) -> None:
        if text := QApplication.clipboard().text():
            self._read_table(Pasted(text), _IN_THE_WINDOW)
        else:
            self._notices.complain(
                "The clipboard holds no text. Copy cells from a spreadsheet first."
            )

    def change_reading(self) -> None:
        """Ask how to read the table again. It is looked for only now, as a project may lack it."""
        origin = self._document.origin
        if (table := origin.link) is not None:
            self._find_table(table)
        elif origin.source is not None and origin.options is not None:
            self._read_again(origin.source, origin.options)

    def choose_test_file(self) -> None:
        if path := prompts.file_to_open(self._window, self._preferences, "Open test points"):
            own = self._document.origin.options or _IN_THE_WINDOW
            self._read_test_file(
                path, replace(_IN_THE_WINDOW, classes=own.classes, keep_case=own.keep_case)
            )

    def replace(self, lecture: Lecture, origin: Origin, note: str, unsaved: bool = False) -> bool:
        self.job.cancel()
        if not self._saver.may_discard():
            return False
        self._show(lecture, origin, note, unsaved)
        return True

    @property
    def _course(self) -> str:
        """The course for a lesson. It outlasts examples and files that have none of their own."""
        own = self._document.project.settings.notation
        return self._earlier_course if own == "standard" else own

    def _open_points(
        self, project: Project, origin: Origin, note: str, unsaved: bool = False
    ) -> bool:
        """Open other points, or add them as a scene if they are for the lecture being prepared."""
        document = self._document
        if document.scenes.lecture.is_prepared and not document.scenes.is_lesson:
            self.job.cancel()
            name, lecture = origin.name, document.origin.name
            question = f"Add “{name}” to “{lecture}” as its next scene, or open it on its own?"
            replies = prompts.Reply.ADD_SCENE, prompts.Reply.OPEN_ALONE
            choice = prompts.ask(self._window, "A lecture is open", question, *replies)
            if choice is None:
                return False
            if choice is prompts.Reply.ADD_SCENE:
                tables = *document.origin.scene_tables, *origin.tables
                document.origin = replace(document.origin, scene_tables=tables)
                if added := document.scenes.add(Scene(project)):
                    self._introduce(document.scenes.lecture.scene, origin, note)
                return added
        return self.replace(Lecture.of(project), origin, note, unsaved)

    def _show(self, lecture: Lecture, origin: Origin, note: str, unsaved: bool = False) -> None:
        self._earlier_course = self._course
        self._document.open(lecture, origin, unsaved)
        self._introduce(lecture.scene, origin, note)

    def _introduce(self, scene: Scene, origin: Origin, note: str) -> None:
        if scene.project.data.image and scene.display is None:
            self._options.open_for_these_points(Companion.PICTURES)
        self._notices.say(note)
        whole = not (origin.options and origin.options.other_files)
        if isinstance(path := origin.path or (whole and origin.source), Path):
            self._preferences.add_recent(path)

    def _open_project(
        self, path: Path, digest: str, lecture: Lecture, table: TableLink | None
    ) -> None:
        before = self._document.origin
        if not self._saver.may_discard():
            return
        if self._document.origin is before:
            origin = Origin(path.stem, path, digest=digest).linked_to(table)
            self._show(lecture.at(0), origin, f"Opened {path.name}.")
        else:  # The work has just been saved, perhaps to this very file.
            self.open(path)

    def _read_table(
        self, source: Source, options: ReadOptions, earlier: Project | None = None
    ) -> None:
        """Read a table. One that is read again keeps the settings of the `earlier` project."""
        settings = _for_other_points(earlier.settings) if earlier else Settings()
        automatic = earlier.automatic if earlier else CHOOSABLE
        name = source.name if isinstance(source, Path) else "Pasted cells"

        if options.more_files:
            name += f" and {len(options.more_files):,} more"

        def read(progress: Progress) -> tuple[LoadedPoints, Project, str]:
            digest = digest_of(source) if isinstance(source, Path) else ""
            reading = read_dataset(source, replace(options, bias=settings.bias), progress)
            own = reading.with_bias_input(_for_targets(settings, reading.dataset))
            project = new_project(reading.dataset, own, reading.skipped_rows)
            return reading, with_rate_as_given(replace(project, automatic=automatic)), digest

        def show(result: tuple[LoadedPoints, Project, str]) -> None:
            reading, project, digest = result
            note = " ".join([reading.summary, *reading.notes])
            origin = Origin(name, source=source, options=options, source_digest=digest)
            self._open_points(project, origin, note, unsaved=isinstance(source, Pasted))

        again = partial(self._read_table, earlier=earlier)
        self.job.start(
            read, show, partial(self._misread, source, options, again), f"Reading {name}"
        )

    def _find_table(self, table: TableLink) -> None:
        """Look for the table that the points were read from, which may have moved or changed."""
        table = table.with_paths(partial(self._or_recent_copy, table.digest))
        files = table.path, *table.options.other_files
        if missing := next((path for path in files if not digest_of(path)), None):
            self._notices.complain(
                f"Your points are all here, but reading them anew needs {missing.name}, "
                f"which is not in {missing.parent}.",
                ("Find It…", partial(self._ask_for_missing, table, missing)),
            )
        elif table.digest in ("", digest_of(table.path)):
            self._read_again(table.path, table.options)
        else:
            warning = f"{table.path.name} is not as it was when the points on screen were read."
            self._read_again(table.path, table.options, warning)

    def _or_recent_copy(self, digest: str, path: Path) -> Path:
        """Look among the recent files for a missing table, of which only the name is known."""
        if digest_of(path) or not digest:
            return path
        namesakes = (other for other in self._preferences.recent_files() if other.name == path.name)
        return next((other for other in namesakes if digest_of(other) == digest), path)

    def _ask_for_missing(self, table: TableLink, missing: Path) -> None:
        chosen = prompts.file_to_open(self._window, self._preferences, f"Find {missing.name}")
        if chosen is None:
            return

        def moved(path: Path) -> Path:
            """Return a file's new path. Other missing files probably went to the same folder."""
            if path == missing:
                return chosen
            return path if digest_of(path) else chosen.parent / path.name

        self._notices.say("")
        self._find_table(table.with_paths(moved))

    def _read_again(self, source: Source, options: ReadOptions, warning: str = "") -> None:
        again = partial(self._read_table, earlier=self._document.project)
        self._ask_how(source, options, warning, again)

    def _read_test_file(self, source: Source, options: ReadOptions) -> None:
        data = self._document.project.data

        def use(reading: LoadedPoints) -> None:
            now = self._document.project.data
            if _names(now) != _names(data):
                self._read_test_file(source, options)
                return
            if isinstance(source, Path):
                origin = self._document.origin
                self._document.origin = replace(
                    origin, test_tables=(*origin.test_tables, source, *options.other_files)
                )
            self._document.edit("Use Test File", lambda p: edits.use_test_file(p, reading.dataset))
            self._notices.say(" ".join(["Test points:", reading.summary, *reading.notes]))

        failed = partial(self._misread, source, options, self._read_test_file)
        self.job.start(
            partial(read_test_set, source, data, options), use, failed, "Reading test points"
        )

    def _misread(
        self,
        source: Source,
        options: ReadOptions,
        again: Callable[[Source, ReadOptions], None],
        error: InputError,
    ) -> None:
        is_test = again == self._read_test_file
        if isinstance(error, OptionNeeded) and error.targets and not is_test:
            options = options.for_targets(error.targets)
        ask = partial(self._ask_how, source, options, cause_of(error), again)
        readable = not isinstance(source, Path) or source.is_file()
        self._notices.complain(cause_of(error), *([("Change…", ask)] if readable else []))
        if isinstance(error, OptionNeeded):
            ask()

    def _ask_how(
        self,
        source: Source,
        options: ReadOptions,
        question: str,
        again: Callable[[Source, ReadOptions], None],
    ) -> None:
        labels = partial(prompts.file_to_open, preferences=self._preferences, title="Open classes")
        dialog = ReadTableDialog(self._window, source, options, question, labels)
        if prompts.answer(dialog) and dialog.seen is not None:
            # A test file's features are found by the names of those in training.
            testing = again == self._read_test_file
            again(source, dialog.options if testing else dialog.seen.confirmed(dialog.options))

    def _load_model(self, path: Path, model: Model | None) -> None:
        if model is None:
            self._read_table(path, _IN_THE_WINDOW)
        elif self._document.edit("Load Model", lambda project: edits.load_model(project, model)):
            self._notices.say(f"These are the weights of {path.name}. Training goes on from them.")


def _names(data: Dataset) -> object:
    return data.features, data.classes, data.target_names


def _for_targets(settings: Settings, data: Dataset) -> Settings:
    """Drop what suits only classes or only numbers, if the points have changed between the two."""
    if bool(settings.targets) == bool(data.targets):
        return settings
    other = settings.for_targets(data.target_names)
    return other.without(other.misfits(len(data.classes))).after_rule(settings)


def _for_other_points(settings: Settings) -> Settings:
    """Drop the settings that name rows, or that may not fit other classes and features."""
    listed = ["order"] if isinstance(settings.order, tuple) else []
    settings = settings.without_given_start().without(["alpha", "lift", *listed])
    if settings.misfits(2) or settings.misfits(3):
        return replace(settings, rule=settings.rule_for(3 if settings.misfits(2) else 2).name)
    return settings
