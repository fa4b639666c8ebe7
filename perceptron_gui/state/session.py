"""The state of one window, wired together."""

from PySide6.QtCore import QObject, Signal

from perceptron_gui.files.project_file import Saved
from perceptron_gui.state.analysis import Analysis
from perceptron_gui.state.comparison import Comparison
from perceptron_gui.state.document import Document
from perceptron_gui.state.notices import Notices
from perceptron_gui.state.options import Options, Show
from perceptron_gui.state.playback import Playback


class Session(QObject):
    """Gestures edit `document`, `playback` follows it, and panes follow `playback`."""

    picture_changed = Signal()
    """The frame, or anything that is drawn over it."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.notices = Notices(self)
        self.options = Options(self)
        self.document = Document(self, self.notices)
        self.playback = Playback(self, self.document)
        self.analysis = Analysis(self, self.playback, self.options)
        self.comparison = Comparison(self, self.playback)
        self.document.opened.connect(self._begin)
        # Connected last, so that the verdict and the pins have already followed the frame.
        for signal in (
            self.playback.frame_changed,
            self.options.changed,
            self.document.selection_changed,
            self.analysis.changed,
            self.comparison.changed,
        ):
            signal.connect(self.picture_changed)

    def _begin(self, saved: Saved) -> None:
        self.comparison.clear()
        self.options.show(Show.DECISION_VIEW, saved.view.decision)
