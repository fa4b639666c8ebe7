"""A tour of an installed copy, run by its own Python in an empty folder.

Packages leave out what seems unused, so this uses every part that could have needed it.
"""

import ast
import csv
import importlib
import io
import json
import pkgutil
import shlex
import sys
import time
import zipfile
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path

import numpy as np
import scipy.io
from PySide6.QtWidgets import QApplication

import perceptron_gui
from perceptron_gui.cli import main
from perceptron_gui.document.scene import Lecture
from perceptron_gui.files.exports.formats import MODEL_FORMATS, TABLE_FORMATS
from perceptron_gui.files.project_file import save_project
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.trainer import Trainer
from perceptron_gui.lessons import LESSONS
from perceptron_gui.lessons.examples import EXAMPLES
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.session.job import Job
from perceptron_gui.ui.app import make_application
from perceptron_gui.ui.main_window import MainWindow

GATE = [[0, 0, -1], [0, 1, -1], [1, 0, -1], [1, 1, 1]]
STARTS = {
    ".png": b"\x89PNG", ".svg": b"<?xml", ".pdf": b"%PDF", ".gif": b"GIF89a", ".html": b"<!doctype",
}  # fmt: skip


def command(line: str) -> str:
    with redirect_stdout(io.StringIO()) as printed:
        assert main(shlex.split(line)) == 0, line
    return printed.getvalue()


def every_import() -> None:
    """Import each module, and all that any of them imports on first use."""
    assert Path(sys.prefix) in Path(perceptron_gui.__file__).parents
    for found in pkgutil.walk_packages(perceptron_gui.__path__, "perceptron_gui."):
        source = Path(importlib.import_module(found.name).__file__ or "").read_text("utf-8")
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.ImportFrom) and node.module:
                importlib.__import__(node.module, fromlist=[name.name for name in node.names])
            elif isinstance(node, ast.Import):
                importlib.import_module(node.names[0].name)


def every_file_format() -> None:
    lines = [",".join(map(str, row)) for row in GATE]
    Path("gate.csv").write_text("\n".join(["x1,x2,class", *lines]))
    Path("größe.txt").write_text("\n".join(["größe,höhe,class", *lines]), "utf-16")
    Path("gate.json").write_text(json.dumps([dict(zip("aby", row, strict=True)) for row in GATE]))
    Path("gate.svm").write_text("".join(f"{t} 1:{x} 2:{y}\n" for x, y, t in GATE))
    header = "@relation gate", "@attribute a real", "@attribute b real", "@attribute class {-1,1}"
    Path("gate.arff").write_text("\n".join([*header, "@data", *lines]))
    np.save("gate.npy", GATE)
    np.savez_compressed("gate.npz", data=GATE)
    scipy.io.savemat("gate.mat", {"data": GATE})
    cells = "".join(f"<row>{''.join(f'<c><v>{n}</v></c>' for n in row)}</row>" for row in GATE)
    with zipfile.ZipFile("gate.xlsx", "w", zipfile.ZIP_DEFLATED) as book:
        link = '<Relationship Id="a" Type="{}/officeDocument" Target="xl/workbook.xml"/>'
        kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
        book.writestr("_rels/.rels", f"<Relationships>{link.format(kinds)}</Relationships>")
        book.writestr(
            "xl/workbook.xml", '<workbook><sheets><sheet name="a" r:id="a"/></sheets></workbook>'
        )
        book.writestr(
            "xl/_rels/workbook.xml.rels",
            '<Relationships><Relationship Id="a" Target="worksheets/a.xml" '
            f'Type="{kinds}/worksheet"/></Relationships>',
        )
        book.writestr(
            "xl/worksheets/a.xml", f"<worksheet><sheetData>{cells}</sheetData></worksheet>"
        )
    tables = ["größe.txt", *map(str, Path().glob("gate.*"))]
    save_project(Path("gate.perceptron"), Lecture.of(EXAMPLES["and"].project()))
    for name in [*tables, "gate.perceptron"]:
        model = json.loads(command(f"train {name} --order file --json"))
        assert np.allclose(model["bias"] + model["weights"][0], [-0.6, 0.4, 0.2]), name
    command("train merged_pets.xls")


def every_rule() -> None:
    for rule in RULES:
        command(f"train gate.csv --rule {rule} --out model.json")
        assert len(command("predict model.json gate.csv").splitlines()) >= len(GATE), rule
    assert json.loads(command("explain gate.csv --json"))["separable"]
    assert "agree" in command("check gate.csv --order file --answer=-0.6,0.4,0.2")
    command("evaluate merged_pets.xls --folds 2")
    command("repeat gate.csv")


def every_export() -> None:
    for suffix in MODEL_FORMATS:
        command(f"train gate.csv --out weights{suffix}")
    for suffix in TABLE_FORMATS:
        command(f"train gate.csv --steps steps{suffix} --history history.csv")
    for suffix, start in STARTS.items():
        command(f"render gate.csv --out picture{suffix}")
        assert Path(f"picture{suffix}").read_bytes().startswith(start), suffix


def homework() -> None:
    Path("class.csv").write_text("name\nZoë\n", "utf-8")
    outputs = "--out s.pdf --key k.pdf --each each --moodle q.xml --set set.json --json"
    [variant] = json.loads(command(f"worksheet --roster class.csv {outputs}"))["variants"]
    with Path("answers.csv").open("w", encoding="utf-8", newline="") as stream:
        answer = variant["bias"] + variant["weights"][0]
        csv.writer(stream).writerows([["name", "w0", "w1", "w2"], ["Zoë", *answer]])
    marks = json.loads(command("mark set.json answers.csv --out marks.csv --feedback f --json"))
    assert marks["marks"][0]["score"] == 1 and b"/FontFile" in Path("s.pdf").read_bytes()


def compiled_run() -> None:
    """A run that fails to compile stays plain and says nothing, so ask its trainer."""
    project = EXAMPLES["digits"].project()
    timeline = Timeline(Run.of(project))
    trainer: Trainer = timeline._trainer
    trainer.expect(10**9)
    wait_until(lambda: trainer.is_compiled)
    timeline.seek(timeline.length)
    assert timeline.snapshot().kept_wrong < 0.05 * len(project.data)


def every_lesson() -> None:
    window = MainWindow(Path("preferences"))
    session = window.session

    def settle() -> None:
        wait_until(
            lambda: not (session.playback.busy or any(job.busy for job in window.findChildren(Job)))
        )

    window.show()
    for name in LESSONS:
        window.commands[f"lesson-{name}"].trigger()
        window.present(True)
        while window.commands["next-scene"].isEnabled():
            window.commands["next-scene"].trigger()
            settle()
            window.repaint()
            assert not (session.playback.frame.problem or window.banner.notice.is_problem), name
        window.present(False)
    for name in ("check-work", "practice", "mark", "manual"):
        window.commands[name].trigger()
        settle()
    assert "Tutorial" in window.manual.contents.item(0).text() and window.manual.page.toPlainText()
    window.interrupt()


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 600
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        QApplication.processEvents()
        time.sleep(0.01)


def fail(*fault: object) -> None:
    """End the tour on an exception in a slot, which Qt would only print."""
    sys.__excepthook__(*fault)
    faults.append(fault)


faults: list[object] = []
application, sys.excepthook = make_application(), fail
for stop in (
    every_import,
    every_file_format,
    every_rule,
    every_export,
    homework,
    compiled_run,
    every_lesson,
):
    began = time.monotonic()
    stop()
    assert not faults
    print(
        f"Passed in {time.monotonic() - began:.0f} s: {stop.__name__.replace('_', ' ')}", flush=True
    )
