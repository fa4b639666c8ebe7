"""Taking what is on screen out of the window."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_gui.base.errors import Progress
from perceptron_gui.engine.sampling import snapshots
from perceptron_gui.engine.snapshot import Snapshot
from perceptron_gui.engine.timeline import END, Timeline
from perceptron_gui.files import exports
from perceptron_gui.files.atomic import require_another_file
from perceptron_gui.files.points_csv import save_points
from perceptron_gui.learning.models.model import Model
from perceptron_gui.plots import images
from perceptron_gui.plots.picture import Picture
from perceptron_gui.state.frame import Frame
from perceptron_gui.state.job import Job
from perceptron_gui.state.session import Session
from perceptron_gui.text.numbers import counted
from perceptron_gui.ui.dialogs import prompts
from perceptron_gui.ui.dialogs.picture_options import PictureDialog
from perceptron_gui.ui.preferences import Preferences

_CSV = {".csv": "CSV table"}
_PICTURES = {".png": "PNG image", ".svg": "SVG drawing"}
_ANIMATIONS = {".gif": "Animated GIF"}


class Exporter(QObject):
    """Asks where, then writes in the background. Nothing done after that changes the file.

    If the cursor is still on its way somewhere, as just after End, the export goes there too.
    """

    def __init__(self, window: QWidget, session: Session, preferences: Preferences) -> None:
        super().__init__(window)
        self.job = Job(self)
        self._window, self._session, self._preferences = window, session, preferences
        self._playback, self._notices = session.playback, session.notices

    def obstacle(self) -> str:
        return "Another export is under way." if self.job.busy else ""

    def weights(self) -> None:
        if path := self._ask_where("weights", exports.MODEL_FORMATS):
            frame, step = self._playback.frame, self._playback.destination

            def write(progress: Progress) -> str:
                exports.require_room(path, frame.run.settings.rule_for(len(frame.run.data.classes)))
                snapshot = _snapshot(frame, step, progress)
                model = snapshot.exported(frame.project.rows_left_out, frame.project.test_share)
                exports.export_model(model, path)
                return _early_weights(snapshot)

            self._write(path, write)

    def steps(self) -> None:
        if path := self._ask_where("steps", exports.TABLE_FORMATS):
            frame, step = self._playback.frame, self._playback.destination or END

            def write(progress: Progress) -> str:
                # Not after the writing, when a slow search could no longer be cancelled.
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
                exports.export_history(history, path, frame.run.test is not None, progress)
                return _missing_rows(snapshot, "epoch", snapshot.epoch_steps)

            self._write(path, write)

    def points(self) -> None:
        if path := self._ask_where("points", _CSV):
            self._write(path, partial(save_points, path, self._playback.frame.project.data))

    def picture(self) -> None:
        layout = self._ask_layout("Export a picture", scale=2)
        if not layout or not (path := self._ask_where(layout.plot, _PICTURES)):
            return
        picture = replace(Picture.of(self._session), racing=False)

        def draw(snapshot: Snapshot) -> None:
            arrived = replace(picture, frame=replace(picture.frame, snapshot=snapshot))
            if path.suffix.lower() == ".svg":
                content = images.svg_bytes(arrived, layout)
                self._write(path, lambda _: images.write_bytes(path, content))
            else:
                image = images.picture_image(arrived, layout)
                self._write(path, lambda _: images.write_bytes(path, images.png_bytes(image)))

        work = partial(_snapshot, picture.frame, self._playback.destination)
        self.job.start(work, draw, self._notices.report, "Training")

    def animation(self) -> None:
        layout = self._ask_layout("Export the run as an animation", scale=1, largest_scale=2)
        if not layout or not (path := self._ask_where(layout.plot, _ANIMATIONS)):
            return
        picture = replace(Picture.of(self._session), racing=False)

        def draw(moments: list[Snapshot]) -> None:
            self._draw_frames(images.frames(picture, moments, layout), len(moments), [], path)

        work = partial(snapshots, picture.frame.run, END, images.MOST_GIF_FRAMES)
        self.job.start(work, draw, self._notices.report, "Training")

    def copy_picture(self, plot: images.PlotName) -> None:
        layout = images.Layout(plot, scale=2, view=self._session.view())
        QApplication.clipboard().setImage(images.picture_image(Picture.of(self._session), layout))
        self._notices.say("The picture is on the clipboard.")

    def copy_equation(self, written: Callable[[Model], str]) -> None:
        frame = self._playback.frame
        with self._notices.reporting():
            if frame.snapshot and frame.snapshot.divergence:
                raise frame.snapshot.divergence.refusal()
            QApplication.clipboard().setText(written(frame.kept))
            self._notices.say("The equation is on the clipboard.")

    def _draw_frames(
        self, frames: Iterator[QImage], count: int, drawn: list[QImage], path: Path
    ) -> None:
        """Only this thread may draw. A turn of the job between frames gives progress and Cancel."""
        if (image := next(frames, None)) is None:
            self._write(path, partial(images.write_gif, path, drawn))
            return
        self.job.start(
            lambda progress: progress(len(drawn) / count),
            lambda _: self._draw_frames(frames, count, [*drawn, image], path),
            self._notices.report,
            "Drawing the animation",
        )

    def _ask_layout(self, title: str, scale: int, largest_scale: int = 4) -> images.Layout | None:
        self._hold_still()
        dialog = PictureDialog(self._window, title, scale, largest_scale)
        return dialog.chosen(self._session.view()) if prompts.answer(dialog) else None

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

    def _write(self, path: Path, work: Callable[[Progress], str | None]) -> None:
        """`work` may return a warning about what the file holds."""

        def done(warning: str | None) -> None:
            self._notices.say(f"Exported {path}. {warning or ''}".strip())

        self.job.start(work, done, self._notices.report, f"Writing {path.name}")


def _snapshot(frame: Frame, step: int, progress: Progress) -> Snapshot:
    if frame.snapshot is not None and frame.step == min(step, frame.snapshot.length):
        return frame.snapshot
    timeline = Timeline(frame.run)
    timeline.seek(step, progress)
    return timeline.snapshot()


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
        or snapshot.model.settings.named_rule.always_moves
    ):
        share = f"{rows:,} of the run’s {counted(total, noun)}"
    else:
        share = f"{counted(rows, noun)} of a longer run"
    return f"It holds only {share}. For them all, press End first, then export."
