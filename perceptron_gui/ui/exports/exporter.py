"""The commands that export or copy what is on screen, and the dialog that previews a picture."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_gui.base.errors import Progress
from perceptron_gui.files import exports
from perceptron_gui.files.atomic import require_another_file
from perceptron_gui.files.points_csv import save_points
from perceptron_gui.learning.model import Model
from perceptron_gui.plots.charts.small_charts import Histogram, SampleChart
from perceptron_gui.plots.charts.space_3d import Space3D
from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.paint.theme import THEMES
from perceptron_gui.plots.plane.live_plane import LivePlane
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.sampling import snapshot_at
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.runs.timeline import END
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import counted
from perceptron_gui.ui.dialogs import prompts
from perceptron_gui.ui.dialogs.prompts import Dialog
from perceptron_gui.ui.exports import stills, web_page
from perceptron_gui.ui.exports.animation import USUAL_SPEED, write_animation
from perceptron_gui.ui.exports.gui_task import GuiJob, GuiTask
from perceptron_gui.ui.exports.offscreen import PLOTS, SceneRun, plot_name, plots_for
from perceptron_gui.ui.exports.stills import SHAPES, PictureOptions
from perceptron_gui.ui.preferences import Preferences
from perceptron_gui.ui.widgets.controls import Dropdown
from perceptron_gui.ui.widgets.layouts import STRETCH, column, form, label, row

_CSV = {".csv": "CSV table"}
_ANIMATIONS = {".gif": "Animated GIF"}
_PREVIEW = QSize(480, 360)
_SPEEDS = {
    1.0: "Slow: 1 a second",
    USUAL_SPEED: f"Medium: {USUAL_SPEED:g} a second",
    8.0: "Fast: 8 a second",
}


class PictureDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        plots: Mapping[str | Chart, str],
        draw: Callable[[PictureOptions], GuiTask[QImage]],
        animated: bool,
    ) -> None:
        super().__init__(parent)
        self._draw, self._job, self._scales = draw, GuiJob(self), range(1, 3 if animated else 5)
        themes = {name: name.title() for name in THEMES}
        self.plot = Dropdown("What to draw", self._refresh, plots)
        self.shape = Dropdown("That of your slides", self._refresh, {name: name for name in SHAPES})
        self.theme = Dropdown("The colours", self._refresh, themes)
        self.scale = Dropdown("For PNG and GIF. SVG and PDF are sharp at any size", lambda _: None)
        self.scale.setMinimumContentsLength(16)
        self.speed = Dropdown("How many updates it shows each second", lambda _: None, _SPEEDS)
        self.speed.show_value(USUAL_SPEED)
        self.preview = label("Drawing…", "muted", name="Preview")
        self.preview.setWordWrap(True)
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(_PREVIEW)
        fields = form(
            ("Plot", self.plot),
            ("Shape", self.shape),
            ("Theme", self.theme),
            ("Size", self.scale),
            ("Speed", self.speed),
        )
        title = "Export the run as an animation" if animated else "Export a picture"
        self.lay_out(title, row(column(fields, STRETCH), self.preview, spacing=14), "Export…")
        fields.setRowVisible(self.speed, animated)
        self.finished.connect(lambda _: self._job.close())
        self._offer_scales(1 if animated else 2)
        self._refresh()

    def chosen(self) -> PictureOptions:
        size, theme = SHAPES[self.shape.value], THEMES[self.theme.value]
        return PictureOptions(self.plot.value, size, self.scale.value, theme)

    def _offer_scales(self, scale: int) -> None:
        width, height = SHAPES[self.shape.value]
        self.scale.offer({n: f"{n * width} × {n * height} pixels" for n in self._scales})
        self.scale.show_value(scale)

    def _refresh(self, _: object = None) -> None:
        self._offer_scales(self.scale.value)
        options = self.chosen()
        fitting = _PREVIEW.width() / options.size[0] * self.devicePixelRatioF()
        drawing = self._draw(replace(options, scale=fitting))
        self._job.run(drawing, self._show, lambda error: self.preview.setText(str(error)))

    def _show(self, image: QImage) -> None:
        image.setDevicePixelRatio(self.devicePixelRatioF())
        self.preview.setPixmap(QPixmap.fromImage(image))


class Exporter(QObject):
    """The exports, each of which asks where and then writes the work as it is, in the background.

    If the cursor is still on its way somewhere, as just after End, the export goes there too.
    """

    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        super().__init__(window)
        self.job = GuiJob(self)
        self._window, self._session, self._preferences = window, session, preferences
        self._playback, self._notices = session.playback, session.notices

    def obstacle(self) -> str:
        return "Another export is under way." if self.job.busy else ""

    def weights(self) -> None:
        if path := self._ask_where("weights", exports.MODEL_FORMATS):
            frame, step = self._playback.frame, self._playback.destination

            def write(progress: Progress) -> str:
                exports.require_room(path, frame.run.settings)
                snapshot = _snapshot(frame, step, progress)
                model = snapshot.exported(frame.project.rows_left_out, frame.project.test_share)
                exports.export_model(model, path)
                return _early_weights(snapshot)

            self._write(path, write)

    def steps(self) -> None:
        if path := self._ask_where("steps", exports.TABLE_FORMATS):
            frame, step = self._playback.frame, self._playback.destination or END

            def write(progress: Progress) -> str:
                # This comes before the writing, after which a slow search could no longer be
                # cancelled.
                last = None if step == END else _snapshot(frame, step, progress)
                exports.export_steps(frame.run, step, path, progress)
                return _missing_rows(last, "step", 1) if last else ""

            self._write(path, write)

    def history(self) -> None:
        if path := self._ask_where("history", exports.HISTORY_FORMATS):
            frame, step = self._playback.frame, self._playback.destination or END

            def write(progress: Progress) -> str:
                snapshot = _snapshot(frame, step, progress)
                history = snapshot.history.first(snapshot.epochs_done)
                exports.export_history(history, frame.run, path, progress)
                return _missing_rows(snapshot, "epoch", snapshot.epoch_steps)

            self._write(path, write)

    def points(self) -> None:
        if path := self._ask_where("points", _CSV):
            self._write(path, partial(save_points, path, self._playback.frame.project.data))

    def picture(self) -> None:
        if dialog := self._ask_options(animated=False):
            options = dialog.chosen()
            name = options.plot if isinstance(options.plot, str) else "chart"
            if path := self._ask_where(name, stills.FORMATS):
                frame, step = self._playback.frame, self._playback.destination
                moment = frame if frame.snapshot and frame.step == step else step
                self._draw(path, stills.write_still(self._scene_run(), moment, options, path))

    def animation(self) -> None:
        if dialog := self._ask_options(animated=True):
            options, speed = dialog.chosen(), dialog.speed.value
            if path := self._ask_where(str(options.plot), _ANIMATIONS):
                self._draw(path, write_animation(self._scene_run(), END, options, speed, path))

    def web_page(self) -> None:
        document = self._session.document
        if path := self._ask_where("page", web_page.FORMATS):
            lecture, title = document.scenes.current(), document.origin.name
            scene_runs = [
                SceneRun(scene, Run.of(scene.project, scene.carried), self._window)
                for scene in lecture.scenes
            ]
            # Everyday work has chosen no side pane, and the window has the errors there.
            side = None if lecture.is_prepared or self._session.options.companion else "errors"
            self._draw(path, web_page.write_web_page(title, scene_runs, path, side=side))

    def copy_picture(self, plot: str) -> None:
        def done(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._notices.say("The picture is on the clipboard.")

        options = PictureOptions(plot, scale=2)
        drawing = stills.still_image(self._scene_run(), self._playback.frame, options)
        self.job.run(drawing, done, self._notices.report)

    def copy_companion(self) -> None:
        if companion := self._session.options.companion:
            self.copy_picture(plot_name(companion))

    def copy_equation(self, written: Callable[[Model], str]) -> None:
        frame = self._playback.frame
        with self._notices.reporting():
            if frame.snapshot and frame.snapshot.divergence:
                raise frame.snapshot.divergence.refusal()
            QApplication.clipboard().setText(written(frame.kept))
            self._notices.say("The equation is on the clipboard.")

    def _scene_run(self) -> SceneRun:
        """Return the scene on screen, with the view in sight unless that follows the points."""
        scene, plane = self._session.document.scenes.on_screen(), self._window.findChild(LivePlane)
        unbounded = scene.view.bounds is None
        if plane and not (plane.due_view or (unbounded and plane.picture.decision_view)):
            view = replace(scene.view, bounds=plane.view.bounds, equal_scales=plane.equal_scales)
            scene = replace(scene, view=view)
        if scene.display and (space := self._window.findChild(Space3D)) and space.isVisible():
            camera = space.camera.turn, space.camera.tilt
            scene = replace(scene, display=replace(scene.display, camera=camera))
        return SceneRun(scene, self._playback.frame.run, self._window)

    def _ask_options(self, animated: bool) -> PictureDialog | None:
        self._hold_still()
        frame = self._playback.frame
        plots: dict[str | Chart, str] = {name: PLOTS[name] for name in plots_for(frame)}
        for chart in () if animated else self._window.findChildren(Chart):
            if isinstance(chart, Histogram | SampleChart) and chart.isVisible():
                plots[chart] = chart.accessibleName()
        preview = partial(stills.still_image, self._scene_run(), frame)
        dialog = PictureDialog(self._window, plots, preview, animated)
        return dialog if prompts.answer(dialog) else None

    def _ask_where(self, what: str, formats: Mapping[str, str]) -> Path | None:
        self._hold_still()
        origin = self._session.document.origin
        stem = f"{Path(origin.name).stem}-{what}".replace(" ", "-").lower()
        title = f"Export the {what}"
        if path := prompts.file_to_write(self._window, self._preferences, title, stem, formats):
            with self._notices.reporting():
                exports.checked_suffix(path, formats)
                for source in filter(None, (origin.path, *origin.tables)):
                    require_another_file(path, source)
                return path
        return None

    def _hold_still(self) -> None:
        if self._playback.playing:
            self._playback.pause()
        self._playback.await_cursor()

    def _write(self, path: Path, work: Callable[[Progress], str | None]) -> None:
        """Write a file in the background. `work` may return a warning about what the file holds."""
        self.job.start(work, self._announcer(path), self._notices.report, f"Writing {path.name}")

    def _draw(self, path: Path, task: GuiTask[object]) -> None:
        tell = self._announcer(path)
        self.job.run(task, lambda _: tell(None), self._notices.report, f"Drawing {path.name}")

    def _announcer(self, path: Path) -> Callable[[str | None], None]:
        say = self._notices.for_later()
        return lambda warning: say(f"Exported {path}. {warning or ''}".strip())


def _snapshot(frame: Frame, step: int, progress: Progress) -> Snapshot:
    if frame.snapshot is not None and frame.step == min(step, frame.snapshot.length):
        return frame.snapshot
    return snapshot_at(frame.run, step, progress)


def _early_weights(snapshot: Snapshot) -> str:
    if snapshot.finished:
        return ""
    if snapshot.step:
        state = f"These weights are from step {snapshot.step:,}, before the end of the run."
    elif isinstance(snapshot.run.settings.init, str):
        state = "These weights are untrained."
    else:
        state = "These are the starting weights, untrained by this run."
    return f"{state} For the final ones, press End first, then export."


def _missing_rows(snapshot: Snapshot, noun: str, steps_a_row: int) -> str:
    if snapshot.finished:
        return ""
    rows, total = snapshot.step // steps_a_row, snapshot.length // steps_a_row
    # A length at the epoch limit may only mean that the end has not been found yet.
    if (
        snapshot.length < snapshot.run.settings.epochs * snapshot.epoch_steps
        or snapshot.model.settings.named_rule.moves_when_right
    ):
        share = f"{rows:,} of the run’s {counted(total, noun)}"
    else:
        share = f"{counted(rows, noun)} of a longer run"
    return f"It holds only {share}. For them all, press End first, then export."
