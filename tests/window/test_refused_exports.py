"""What the window will not hand over, and why."""

from PySide6.QtWidgets import QApplication

from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.files.project_file import save_project
from perceptron_gui.learning.settings import Settings
from tests.engine.cases import AND


def test_a_diverged_run_gives_no_equation_and_no_weights(user, tmp_path):
    project = new_project(AND, Settings(rule="adaline", rate=3))
    save_project(tmp_path / "wild.perceptron", Lecture.of(project))
    user.open(tmp_path / "wild.perceptron")
    user.press("End")
    QApplication.clipboard().setText("as it was")
    user.command("copy-text")
    assert QApplication.clipboard().text() == "as it was"
    assert "diverged" in user.message
    export = user.window.commands["export-weights"]
    assert not export.isEnabled() and "diverged" in export.toolTip()
