"""The short movement from one step's model to the next."""

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation

from perceptron_gui.geometry.blend import blend
from perceptron_gui.learning.model import Model
from perceptron_gui.session.playback import Playback

EASING = QEasingCurve.Type.OutCubic
_MILLISECONDS = 220
_FASTEST_SPEED = 4


class Glide(QVariantAnimation):
    def __init__(self, parent: QObject, playback: Playback) -> None:
        super().__init__(parent, startValue=0.0, endValue=1.0)
        self._playback = playback
        self.setDuration(_MILLISECONDS)
        self.setEasingCurve(EASING)

    def start_from(self, model: Model) -> None:
        """Start to leave a model, unless the steps come too fast for that."""
        if not self._playback.running or self._playback.speed <= _FASTEST_SPEED:
            self._origin = model
            self.start()

    def towards(self, model: Model) -> Model:
        """Return the model to draw now, which is the given one unless a glide is under way."""
        share, is_moving = self.currentValue(), self.state() == self.State.Running
        return blend(self._origin, model, share) if is_moving and share < 1 else model
