"""The list of a lecture's scenes, with a picture of each, to jump to one or to reorder them."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, QPoint, QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QImage, QKeySequence, QPixmap, QShortcut, QTransform
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.document.scene import THE_END, Lecture, Scene
from perceptron_gui.plots import images
from perceptron_gui.plots.paint.chart import Chart
from perceptron_gui.plots.paint.theme import Theme
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.scenes import Scenes
from perceptron_gui.ui.dialogs.prompts import Dialog, answer
from perceptron_gui.ui.exports.gui_task import GuiJob, GuiTask, background
from perceptron_gui.ui.exports.offscreen import OffscreenPanes, SceneRun
from perceptron_gui.ui.widgets.controls import button, described
from perceptron_gui.ui.widgets.layouts import STRETCH, column, label, row

_THUMBNAIL, _DRAWN_AT = QSize(128, 88), (330, 290)
_AROUND = Qt.AspectRatioMode.KeepAspectRatioByExpanding
_MOST_CHUNKS = 20
"""A scene that takes more work than this is pictured as far as it has got."""


def show_scene_list(parent: QWidget, scenes: Scenes, theme: Theme) -> None:
    dialog = SceneList(parent, scenes, theme)
    if answer(dialog) and dialog.list.currentRow() != scenes.lecture.current:
        scenes.go_to(dialog.list.currentRow())


class SceneList(Dialog):
    """Each move or removal is made at once, and can be undone afterwards."""

    def __init__(self, parent: QWidget, scenes: Scenes, theme: Theme) -> None:
        super().__init__(parent)
        self._scenes, self._theme, self.job = scenes, theme, GuiJob(self)
        self._pictures: dict[object, QIcon] = {}
        self.list = described(QListWidget(), "The scenes")
        self.list.setIconSize(_THUMBNAIL)
        self.list.setWordWrap(True)
        self.list.setSpacing(2)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemDoubleClicked.connect(self.accept)
        self.earlier = button("Move Up", "Ctrl+Up, or drag it", partial(self._shift, -1))
        self.later = button("Move Down", "Ctrl+Down, or drag it", partial(self._shift, 1))
        self.remove = button(
            "Remove", "Remove this scene. Edit ▸ Undo brings it back", self._remove
        )
        edits = row(self.earlier, self.later, self.remove, STRETCH)
        # A presentation's undo reaches only what is improvised, so the list is left alone.
        if scenes.presenting:
            edits.insertWidget(3, label("Leave the presentation to change these.", "muted"))
        else:
            self.list.setDragDropMode(QListWidget.DragDropMode.InternalMove)
            self.list.model().rowsMoved.connect(self._take_drop, Qt.ConnectionType.QueuedConnection)
        for keys, pressed in (
            ("Ctrl+Up", self.earlier),
            ("Ctrl+Down", self.later),
            ("Del", self.remove),
        ):
            QShortcut(QKeySequence(keys), self, pressed.click)
        self.lay_out("Scenes", column(self.list, edits), "Go to It")
        self.cancel.setText("Close")
        self.resize(QSize(620, 660).boundedTo(parent.size() - QSize(24, 24)))
        self.list.currentRowChanged.connect(self._enable)
        self.finished.connect(lambda: self.job.close())
        self._fill(scenes.lecture.current)
        self.job.run(self._draw(scenes.current()), lambda _: None, lambda _: None)
        self.list.setFocus()

    def _fill(self, current: int) -> None:
        waiting = QPixmap(_THUMBNAIL)
        waiting.fill(QColor(self._theme.grid))
        self.list.clear()
        for number, scene in enumerate(self._scenes.lecture.scenes, 1):
            picture = self._pictures.get(scene.identity, QIcon(waiting))
            QListWidgetItem(picture, f"{number}.  {scene.caption or 'No caption'}", self.list)
        self.list.setCurrentRow(current)

    def _enable(self, current: int) -> None:
        may_edit, count = not self._scenes.presenting, self.list.count()
        self.earlier.setEnabled(may_edit and current > 0)
        self.later.setEnabled(may_edit and current < count - 1)
        self.remove.setEnabled(may_edit and count > 1)

    def _shift(self, places: int) -> None:
        self._move(self.list.currentRow(), self.list.currentRow() + places)

    def _take_drop(
        self, _: QModelIndex, old: int, last: int, parent: QModelIndex, gap: int
    ) -> None:
        self._move(old, gap - (gap > old))

    def _move(self, old: int, new: int) -> None:
        self._scenes.rearrange("Move Scene", lambda lecture: lecture.at(old).moved(new - old))
        self._fill(new)

    def _remove(self) -> None:
        index = self.list.currentRow()
        self._scenes.rearrange("Remove Scene", lambda lecture: lecture.at(index).without_scene())
        self._fill(self._scenes.lecture.current)

    def _draw(self, lecture: Lecture) -> GuiTask[None]:
        for scene in lecture.scenes:
            picture = QPixmap.fromImage((yield from self._thumbnail(scene)))
            icon = self._pictures[scene.identity] = QIcon(picture)
            icon.addPixmap(picture, QIcon.Mode.Selected)
            for index, now in enumerate(self._scenes.lecture.scenes):
                if now.identity is scene.identity:
                    self.list.item(index).setIcon(icon)

    def _thumbnail(self, scene: Scene) -> GuiTask[QImage]:
        """Draw the plane as the scene's action leaves it, since most scenes begin alike."""
        display = scene.display and replace(scene.display, companion=None)
        scene_run = SceneRun(
            replace(scene, display=display), Run.of(scene.project, scene.carried), self
        )
        frame = yield from background(partial(_last_frame, scene_run))
        with OffscreenPanes(scene_run, frame) as offscreen:
            plane = offscreen.add("plane", _DRAWN_AT, self._theme)
            yield from offscreen.show_frame(frame, 0.0)
            assert isinstance(plane, Chart)
            image = images.image_of(plane, self._theme, plane.size())
            # Axes and legends would be too small to read. Painting has settled their room.
            inside = QRectF(-plane.to_canvas(QPointF()), plane.view.rect.size())
            scale = QTransform.fromScale(plane.magnification, plane.magnification)
            image = image.copy(scale.mapRect(inside).toRect())
        # One shape for all keeps the captions in line. The margins that this adds are clear.
        frame_of_all = QRect(QPoint(), _THUMBNAIL.scaled(image.size(), _AROUND))
        frame_of_all.moveCenter(image.rect().center())
        return image.convertToFormat(QImage.Format.Format_ARGB32).copy(frame_of_all)


def _last_frame(scene_run: SceneRun, progress: Progress) -> Frame:
    scene = scene_run.scene
    step = max(scene.step, scene.action.step if scene.action else 0)
    try:
        timeline = Timeline(scene_run.run)
        for _ in zip(
            range(_MOST_CHUNKS), timeline.chunks(END if step == THE_END else step), strict=False
        ):
            progress(0.0)
        return scene_run.frame(timeline.snapshot())
    except InputError as error:
        return Frame(scene.project, scene_run.run, problem=str(error))
