"""Takes the docs' pictures of the real window and plane, into the folder given."""

import sys
import tempfile
from pathlib import Path

from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QPainter
from PySide6.QtTest import QTest

from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Display, Scene, Show, View
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.sampling import snapshot_at
from perceptron_gui.ui.app import make_application
from perceptron_gui.ui.exports.gui_task import finish
from perceptron_gui.ui.exports.offscreen import SceneRun
from perceptron_gui.ui.exports.stills import PictureOptions, still_image
from tests.exports.samples import dataset
from tests.tutorial import follow_tutorial
from tests.window.driver import LEFT, User, wait_until


def one_update():
    """The example that opens docs/learning.md."""
    data = dataset([[-1, 2], [3, 3], [-3, -1], [1, -2]], [1, 1, 0, 0], classes=("−1", "+1"))
    settings = Settings(order="file", update="label", rate=1, bias=False, init=(3, 0))
    project = new_project(data, settings)
    view = View((-4.5, 4.5, -3.2, 4.8), equal_scales=True)
    scene = Scene(project, view, display=Display(shown=frozenset([Show.VECTORS])))
    scene_run = SceneRun(scene, Run.of(project))
    frame = scene_run.frame(snapshot_at(scene_run.run, 1))
    return finish(still_image(scene_run, frame, PictureOptions(size=(580, 520))))


def check_a_table(user):
    """Step 6 has the wrong sign."""
    checker = user.window.checker
    checker.points.setPlainText("1, 2, +1\n2, -1, -1\n-1, 1, +1\n0, -2, -1\n3, 1, -1")
    checker.weights.setPlainText("1, 1, 2\n0, -1, 3\n0, -1, 3\n0, -1, 3\n-1, -4, 2\n-2, -5, 0")
    wait_until(lambda: checker.checker.job.result)
    QTest.mouseClick(checker.verdict.buttons[0], LEFT)
    user.settle()
    # Offscreen, the dialog has no title bar to cover the top of the panel behind it.
    checker.setGeometry(checker.geometry().adjusted(0, -32, 0, 0))
    user.settle()
    picture = user.window.grab()
    with QPainter(picture) as painter:
        painter.drawPixmap(checker.pos() - user.window.pos(), checker.grab())
    checker.close()
    return picture


def tutorial(folder):
    """Each picture has only the panes that its step is about."""
    with tempfile.TemporaryDirectory() as home:
        user = User(Path(home), size=(1100, 700))
        user.command("theme-light")
        window, panes = user.window, user.panes
        shots = {
            "points": ("points", panes.training, user.plane),
            "step 3": ("step", user.plane, panes.weights, panes.tabs),
            "xor": ("xor", user.plane, panes.weights, panes.tabs),
            "curved": ("curved", user.plane),
        }
        for moment in follow_tutorial(user, Path(home)):
            if moment in shots:
                name, *parts = shots[moment]
                wait_until(lambda: user.plane.drawn_model() is user.frame.model)
                area = QRect()
                for part in parts:
                    area |= QRect(part.mapTo(window, QPoint()), part.size())
                window.grab(area.adjusted(-5, -5, 5, 5)).save(str(folder / f"tutorial-{name}.png"))
            elif moment == "shown":
                window.checker.grab().save(str(folder / "tutorial-check.png"))
        user.leave()


def main(folder):
    _application = make_application()
    one_update().save(str(folder / "update.png"))
    tutorial(folder)
    with tempfile.TemporaryDirectory() as home:
        user = User(Path(home))
        user.command("theme-light")
        user.press(*["Ctrl+Right"] * 2, "Shift+Right")
        wait_until(lambda: user.plane.drawn_model() is user.frame.model)  # The boundary glides.
        user.window.grab().save(str(folder / "window.png"))
        user.command("theme-dark")
        user.example("xor")
        user.open_tab(user.panes.why)
        user.press("End")
        user.window.grab().save(str(folder / "why.png"))
        user.command("theme-light")
        user.example("xor-hidden")
        user.open_tab(user.panes.step)
        user.press("End", "N", "Left")
        user.window.grab().save(str(folder / "network.png"))
        user.example("and")
        user.press("N", "Ctrl+K")
        check_a_table(user).save(str(folder / "check.png"))
        user.lesson("convergence")
        user.go_to_scene(4)
        user.present((1280, 720))
        user.press("End")
        user.window.grab().save(str(folder / "lecture.png"))
        user.leave()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
