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
from perceptron_gui.ui.manual.window import ManualWindow
from perceptron_gui.ui.widgets.look import app_icon
app = QApplication([])
print(perceptron_gui.__file__)
print(*(len(EXAMPLES[name].project().data) for name in ("iris", "letters", "digits")))
print(app_icon().pixmap(32).width())
manual = ManualWindow()
manual.bring_up("learning.md")
picture = manual.page.document().resource(2, "../assets/update.png")
print(manual.contents.count(), manual.contents.item(0).text()[:8], picture.isNull())
"""


def test_the_wheel_runs_outside_the_checkout_with_icon_examples_and_manual(tmp_path):
    builder = WheelBuilder(str(Path(__file__).parent.parent))
    [wheel] = builder.build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site := tmp_path / "site")
    environment = os.environ | {"PYTHONPATH": str(site)}
    output = subprocess.check_output(
        [sys.executable, "-c", _USE_IT], cwd=tmp_path, env=environment, text=True
    )
    pages = len([*Path(builder.root).glob("docs/*.md")])
    assert output.splitlines() == [
        *(str(site / "perceptron_gui/__init__.py"), "150 24 1797", "32"),
        f"{pages} Tutorial False",
    ]
