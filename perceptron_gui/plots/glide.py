"""The short movement from one step's model to the next."""

from PySide6.QtCore import QEasingCurve, QObject, QVariantAnimation

from perceptron_gui.session.playback import Playback

EASING = QEasingCurve.Type.OutCubic
_MILLISECONDS = 220
_FASTEST_SPEED = 4


def new_glide(parent: QObject) -> QVariantAnimation:
    """Return an animation whose value is the share of the way, from 0 to 1."""
    glide = QVariantAnimation(parent, startValue=0.0, endValue=1.0)
    glide.setDuration(_MILLISECONDS)
    glide.setEasingCurve(EASING)
    return glide


def has_time_to_glide(playback: Playback) -> bool:
    return not playback.running or playback.speed <= _FASTEST_SPEED
