"""Taking what is on screen out of the window."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from perceptron_gui.core.errors import InputError, Progress
from perceptron_gui.core.model import Model
from perceptron_gui.engine.sampling import snapshots
from perceptron_gui.engine.snapshot import Snapshot
from perceptron_gui.engine.timeline import END
from perceptron_gui.files import exports
from perceptron_gui.files.points_csv import save_points
from perceptron_gui.files.project_file import View
from perceptron_gui.plots import pictures
from perceptron_gui.plots.picture import Picture
from perceptron_gui.state.frame import Frame
from perceptron_gui.state.job import Job
from perceptron_gui.state.session import Session
from perceptron_gui.ui.dialogs import asking
from perceptron_gui.ui.dialogs.picturing import PictureDialog
from perceptron_gui.ui.preferences import Preferences

_CSV = {".csv": "CSV table"}
_PICTURES = {".png": "PNG image", ".svg": "SVG drawing"}
_ANIMATIONS = {".gif": "Animated GIF"}


class Exporter(QObject):
    """Asks where, waits for the cursor to rest, then writes in the background."""

    def __init__(
        self, window: QWidget, session: Session, preferences: Preferences, view: Callable[[], View]
    ) -> None:
        super().__init__(window)
        self.job = Job(self)
        self._window, self._session, self._preferences, self._view = (
            window,
            session,
            preferences,
            view,
        )

    def obstacle(self) -> str:
        return "Another export is under way." if self.job.busy else ""

    def weights(self) -> None:
        def write(frame: Frame, path: Path, _: Progress) -> None:
            exports.export_model(frame.exported(), path)

        self._export("weights", exports.MODEL_FORMATS, write)

    def steps(self) -> None:
        def write(frame: Frame, path: Path, progress: Progress) -> None:
            numbers = frame.project.split.train_rows + 1
            exports.export_steps(frame.run, frame.step or END, path, progress, numbers)

        self._export("steps", exports.TABLE_FORMATS, write)

    def history(self) -> None:
        def write(frame: Frame, path: Path, _: Progress) -> None:
            if frame.snapshot is None:
                raise InputError(frame.problem)
            history = frame.snapshot.history[: frame.snapshot.epochs_done]
            exports.export_history(history, path, frame.run.test is not None)

        self._export("history", exports.HISTORY_FORMATS, write)

    def points(self) -> None:
        self._export(
            "points", _CSV, lambda frame, path, done: save_points(path, frame.project.data, done)
        )

    def picture(self) -> None:
        def draw(layout: pictures.Layout, path: Path) -> None:
            picture = Picture.of(self._session)
            if path.suffix.lower() == ".svg":
                content = pictures.svg_bytes(picture, layout)
                self._write(path, lambda _: pictures.write_bytes(path, content))
            else:
                image = pictures.picture_image(picture, layout)
                self._write(path, lambda _: pictures.write_bytes(path, pictures.png_bytes(image)))

        self._export_drawing("Export a picture", 2, _PICTURES, draw)

    def animation(self) -> None:
        def film(layout: pictures.Layout, path: Path) -> None:
            picture = Picture.of(self._session)
            layout.pixels(".gif")

            def draw(moments: list[Snapshot]) -> None:
                self._draw_frames(pictures.frames(picture, moments, layout), len(moments), path)

            work = partial(snapshots, picture.frame.run, END, pictures.MOST_GIF_FRAMES)
            self.job.start(work, draw, self._complain, "Training for the animation")

        self._export_drawing("Export the run as an animation", 1, _ANIMATIONS, film)

    def copy_picture(self, plot: pictures.PlotName) -> None:
        layout = pictures.Layout(plot, scale=2, view=self._view())
        QApplication.clipboard().setImage(pictures.picture_image(Picture.of(self._session), layout))
        self._session.notices.say("The picture is on the clipboard.")

    def copy_equation(self, written: Callable[[Model], str]) -> None:
        QApplication.clipboard().setText(written(self._session.playback.frame.kept))
        self._session.notices.say("The equation is on the clipboard.")

    def _draw_frames(self, frames: Iterator[QImage], count: int, path: Path) -> None:
        images: list[QImage] = []

        # Only this thread may draw. A turn of the job between frames gives progress and Cancel.
        def draw_next(_: None) -> None:
            if (image := next(frames, None)) is None:
                self._write(path, partial(pictures.write_gif, path, images))
                return
            images.append(image)
            share = len(images) / count
            self.job.start(
                lambda done: done(share), draw_next, self._complain, "Drawing the animation"
            )

        draw_next(None)

    def _export(
        self, what: str, formats: Mapping[str, str], write: Callable[[Frame, Path, Progress], None]
    ) -> None:
        def start(path: Path) -> None:
            self._write(path, partial(write, self._session.playback.frame, path))

        self._ask_where(f"Export the {what}", what, formats, start)

    def _export_drawing(
        self,
        title: str,
        scale: int,
        formats: Mapping[str, str],
        draw: Callable[[pictures.Layout, Path], None],
    ) -> None:
        self._hold_still()
        dialog = PictureDialog(self._window, title, scale)
        if asking.answer(dialog):
            layout = dialog.chosen(self._view())
            self._ask_where(title, layout.plot, formats, partial(draw, layout))

    def _ask_where(
        self, title: str, what: str, formats: Mapping[str, str], start: Callable[[Path], None]
    ) -> None:
        self._hold_still()
        stem = f"{Path(self._session.document.origin.name).stem}-{what}".replace(" ", "-").lower()
        path = asking.file_to_write(self._window, self._preferences, title, stem, formats)

        def checked(path: Path) -> None:
            with self._session.notices.reporting():
                exports.checked_suffix(path, formats)
                start(path)

        if path is not None:
            self._session.playback.when_settled(partial(checked, path))

    def _hold_still(self) -> None:
        if self._session.playback.playing:
            self._session.playback.pause()

    def _write(self, path: Path, work: Callable[[Progress], None]) -> None:
        done = f"Exported {path}."
        self.job.start(
            work, lambda _: self._session.notices.say(done), self._complain, f"Writing {path.name}"
        )

    def _complain(self, error: InputError) -> None:
        self._session.notices.complain(str(error))
