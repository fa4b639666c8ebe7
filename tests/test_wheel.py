"""The wheel holds all that the running program needs."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

_USE_IT = """
from PySide6.QtWidgets import QApplication
import perceptron_gui
from perceptron_gui.lessons.examples import EXAMPLES
from perceptron_gui.ui.widgets.look import app_icon
app = QApplication([])
print(perceptron_gui.__file__)
print(*(len(EXAMPLES[name].project().data) for name in ("iris", "letters", "digits")))
print(app_icon().pixmap(32).width())
"""


def test_the_wheel_runs_outside_the_checkout_with_icon_and_examples(tmp_path):
    builder = WheelBuilder(str(Path(__file__).parent.parent))
    [wheel] = builder.build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")
    environment = os.environ | {"PYTHONPATH": str(site)}
    output = subprocess.check_output(
        [sys.executable, "-c", _USE_IT], cwd=tmp_path, env=environment, text=True
    )
    assert output.splitlines() == [str(site / "perceptron_gui/__init__.py"), "150 24 1797", "32"]
