"""Prepares a lecture, and reads back what a scene has on screen."""

from PySide6.QtTest import QTest

from perceptron_gui.document.scene import Show
from tests.window.driver import LEFT, Button, accepting, naming

AS_NEW, IN_PLACE = Button.Save, Button.SaveAll
CAPTIONS = ["The <b>start</b> & more", "Why not?", ""]


def writing(caption):
    def answer(dialog):
        dialog.field.setPlainText(caption)
        accepting(dialog)

    return answer


def pressing(user, name):
    """Press a button of the list of scenes for the scene on screen, and close the list."""

    def answer(dialog):
        assert getattr(dialog, name).isEnabled()
        QTest.mouseClick(getattr(dialog, name), LEFT)
        QTest.mouseClick(dialog.cancel, LEFT)

    user.will_answer(answer)
    user.press("Ctrl+J")


def caption(user, text):
    user.will_answer(writing(text))
    user.press("F2")


def on_screen(user):
    picture, options = user.plane.picture, user.session.options
    return {
        "points": user.data.points.tolist(),
        "settings": user.document.project.settings,
        "step": user.frame.step,
        "weights": user.weights.tolist(),
        "bounds": [round(edge, 9) for edge in user.plane.wanted_bounds],
        "shown": (picture.shown - {Show.DECISION_VIEW}, picture.decision_view),
        "witness": picture.witness.tolist(),
        "pins": [(pin.label, pin.end.updates) for pin in picture.pinned],
        "beside": (options.companion, options.side),
        "speed": user.playback.speed,
        "caption": user.document.scenes.lecture.scene.caption,
    }


def prepare(user, tmp_path):
    """Three scenes, as they were on screen. The window has them saved, and is at the last."""
    user.example("and")
    user.press("V", "Shift+B", "Shift+Right", "Shift+Right", "N", "]")
    caption(user, CAPTIONS[0])
    scenes = [on_screen(user)]
    user.press("Ctrl+M", "V", "N")
    user.click((0.2, 1.2))
    user.click((1.3, 1.3))
    user.open_tab(user.panes.why)
    user.scroll((0.5, 0.5), -2)
    user.press("Right")
    user.press("Ctrl+Right")
    caption(user, CAPTIONS[1])
    scenes.append(on_screen(user))
    user.press("Ctrl+M", "Home", "Q")
    user.command("pin")
    user.type_in(user.panes.training.fields["rate"], "1")
    user.press("End", "M")
    user.command("side-errors")
    scenes.append(on_screen(user))
    assert scenes[1]["witness"] and scenes[2]["pins"] and scenes[0]["step"] == 4
    user.will_answer(naming(tmp_path / "lecture.perceptron"))
    user.press("Ctrl+S")
    return scenes
