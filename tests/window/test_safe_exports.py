"""An export replaces only what it should, and says what it holds."""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from perceptron_gui.files import atomic
from tests.window.driver import accepting, naming, our_threads, overwriting, wait_until

AND = "x1,x2,class\n0,0,-1\n0,1,-1\n1,0,-1\n1,1,1\n"

QUIT_IN_MID_WRITE = """
import os, sys, threading
from pathlib import Path
from perceptron_gui.ui import app
from perceptron_gui.ui.exports import exporter

def stall(_):
    if list(target.parent.glob(".*.part")):
        print("writing", flush=True)
        threading.Event().wait()

def show_and_export(window):
    show(window)
    window.commands["export-points"].trigger()

target, show = Path(sys.argv[1]), app.MainWindow.show
os.fsync, app.MainWindow.show = stall, show_and_export
exporter.prompts.file_to_write = lambda *_: target
sys.exit(app.run_window(None))
"""


def cancel_during(user, monkeypatch, owner, call, command, *answers):
    """Clicks Cancel while an export is held up just after a call."""
    reached, cancelled, original = threading.Event(), threading.Event(), getattr(owner, call)

    def slowly(*arguments):
        original(*arguments)
        reached.set()
        cancelled.wait(60)

    monkeypatch.setattr(owner, call, slowly)
    user.will_answer(*answers)
    user.window.commands[command].trigger()
    wait_until(reached.is_set)
    user.window.banner.bars[1].cancel.click()
    cancelled.set()
    wait_until(lambda: not any(thread.name.endswith("task") for thread in our_threads()))
    user.settle()


@pytest.mark.parametrize(
    ("what", "name"),
    [
        *(("weights", f"old.{suffix}") for suffix in ("json", "csv", "npz", "py", "onnx")),
        ("points", "old.csv"),
        ("steps", "old.md"),
        ("history", "old.csv"),
        ("picture", "old.png"),
        ("picture", "old.svg"),
        ("animation", "old.gif"),
    ],
)
def test_cancelling_at_the_last_moment_leaves_the_old_file(
    user, monkeypatch, table_file, what, name
):
    path = table_file("old", name)
    layout = [accepting] if what in ("picture", "animation") else []
    cancel_during(user, monkeypatch, os, "fsync", f"export-{what}", *layout, overwriting(path))
    assert path.read_bytes() == b"old"
    assert not list(path.parent.glob(".*.part"))


def test_cancelling_too_late_says_that_the_file_was_written(user, monkeypatch, table_file):
    path = table_file("old")
    cancel_during(user, monkeypatch, atomic, "commit", "export-points", overwriting(path))
    assert path.read_bytes() != b"old"
    assert user.message == f"Exported {path}."


@pytest.mark.skipif(sys.platform == "win32", reason="Windows sends no signals")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_in_mid_write_leaves_only_the_old_file(tmp_path, number):
    (folder := tmp_path / "out").mkdir()
    (path := folder / "points.csv").write_text("old")
    with subprocess.Popen(
        [sys.executable, "-c", QUIT_IN_MID_WRITE, path],
        env=os.environ | {"XDG_DATA_HOME": str(tmp_path), "HOME": str(tmp_path)},
        cwd=Path(__file__).parents[2],
        stdout=subprocess.PIPE,
        text=True,
    ) as program:
        assert program.stdout.readline() == "writing\n"
        program.send_signal(number)
        assert program.wait(60) == {signal.SIGINT: 130, signal.SIGTERM: 143}[number]
    assert (list(folder.iterdir()), path.read_text()) == ([path], "old")


@pytest.mark.parametrize("what", ["points", "weights", "steps", "history"])
def test_no_export_replaces_a_file_that_the_work_came_from(user, table_file, tmp_path, what):
    def refused(path):
        before = path.read_bytes()
        user.will_answer(overwriting(path))
        user.command(f"export-{what}")
        return "file being read" in user.message and path.read_bytes() == before

    user.open(source := table_file(AND))
    user.will_answer(naming(test := table_file(AND, "test.csv")))
    user.command("test-file")
    assert refused(source) and refused(test)
    user.will_answer(naming(project := tmp_path / "gate.perceptron"))
    user.press("Ctrl+S")
    (alias := tmp_path / "alias.csv").hardlink_to(project)
    assert refused(source) and refused(test) and refused(alias)


def test_a_project_cannot_replace_a_table(user, table_file):
    user.open(table_file(AND))
    user.will_answer(naming(test := table_file(AND, "test.perceptron")))
    user.command("test-file")
    user.will_answer(overwriting(test))
    user.press("Ctrl+S")
    assert "file being read" in user.message
    assert test.read_text() == AND


@pytest.mark.parametrize(
    ("example", "keys", "what", "warning"),
    [
        ("and", [], "weights", "These weights are untrained."),
        ("and", ["Right"] * 5, "weights", "from step 5, before the end"),
        ("and", ["Right"] * 5, "steps", "only 5 of the run’s 24 steps"),
        ("and", ["Right"] * 5, "history", "only 1 of the run’s 6 epochs"),
        ("xor", ["Right"] * 5, "steps", "only 5 steps of a longer run"),
    ],
)
def test_an_export_from_before_the_end_says_so(user, tmp_path, example, keys, what, warning):
    user.example(example)
    user.press(*keys)
    user.export(tmp_path / "early.csv", f"export-{what}")
    assert warning in user.message
    assert "press End first" in user.message
    user.press("End")
    user.export(path := tmp_path / "whole.csv", f"export-{what}")
    assert user.message == f"Exported {path}."


@pytest.mark.parametrize("what", ["steps", "history"])
def test_a_table_from_the_start_is_whole_and_needs_no_warning(user, tmp_path, what):
    user.export(path := tmp_path / "whole.csv", f"export-{what}")
    assert user.message == f"Exported {path}."
