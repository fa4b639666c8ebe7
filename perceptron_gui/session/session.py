"""The state of one window, wired together."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from perceptron_gui.document.scene import Display, Scene, Show, View
from perceptron_gui.session.analysis import Analysis
from perceptron_gui.session.beats import Beats
from perceptron_gui.session.clicker import Clicker
from perceptron_gui.session.comparison import Comparison
from perceptron_gui.session.document import Document
from perceptron_gui.session.notices import Notices
from perceptron_gui.session.options import Options
from perceptron_gui.session.playback import Playback


class Session(QObject):
    """Gestures edit `document`, `playback` follows it, and panes follow `playback`."""

    picture_changed = Signal()
    """This is emitted when the frame changes, or anything that is drawn over it."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.notices = Notices(self)
        self.options = Options(self)
        self.document = Document(self, self.notices)
        self.playback = Playback(self, self.document)
        self.playback.frame_changed.connect(self._check_weight)
        self.beats = Beats(self.playback, self.options, self.document)
        self.clicker = Clicker(self, self.document, self.playback, self.beats, self.options)
        self.analysis = Analysis(self, self.document, self.playback, self.options)
        self.comparison = Comparison(self, self.playback)
        self.view: Callable[[], View] = View
        """A function that returns the plane's view. The plane replaces it once it exists."""
        self.document.scenes.on_screen = self._on_screen
        self.document.opened.connect(self._begin)
        # These are connected last, so that the verdict and the pins have already followed the
        # frame.
        for signal in (
            self.playback.frame_changed,
            self.options.changed,
            self.options.weight_changed,
            self.options.pointed,
            self.document.selection_changed,
            self.analysis.changed,
            self.comparison.changed,
        ):
            signal.connect(self.picture_changed)

    def _check_weight(self) -> None:
        self.options.drop_weight_unless_in(self.playback.frame.run)

    def _begin(self, scene: Scene) -> None:
        self.comparison.pin_only(*(scene.display.pins if scene.display else ()))
        self.options.show_scene(scene.display, scene.view.decision)
        self.clicker.pick_the_point_in_question()

    def _on_screen(self) -> Scene:
        document, options, playback = self.document, self.options, self.playback
        display = Display(
            shown=options.shown - {Show.DECISION_VIEW},
            companion=options.companion,
            side=options.side,
            pins=tuple(self.comparison.pins),
            speed=playback.chosen_speed,
            camera=options.camera,
        )
        return replace(
            document.scenes.lecture.scene.at(document.scenes.cursor()),
            project=document.project,
            view=self.view(),
            display=display,
        )
