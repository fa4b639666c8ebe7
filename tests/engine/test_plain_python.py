"""Small work needs no compiler, and a debugger can see a rule take each step."""

import inspect
import os
import subprocess
import sys
from pathlib import Path

import pytest

from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from tests.engine.cases import XOR


@pytest.mark.parametrize("name", RULES)
def test_a_profiler_sees_each_point_in_the_rules_own_file(name):
    rule, calls = RULES[name], []
    file, line = inspect.getfile(rule.arithmetic), Timeline(Run(XOR, Settings(rule=name, epochs=5)))

    def note(frame, event, _):
        code = frame.f_code
        if event == "call" and code.co_filename == file and code.co_name in ("gain", "judge_sums"):
            calls.append(frame.f_lineno)

    sys.setprofile(note)
    try:
        line.seek(line.length)
    finally:
        sys.setprofile(None)
    assert Path(file).parent.name == "rules"
    assert len(calls) == line.step * (len(XOR) if rule.batch else 1) > 0


def imports_numba(source, folder):
    """Each piece of work in `source` calls `done`, after which the next starts as if afresh."""
    start = """
import sys, threading
from perceptron_gui.learning import trainer
def done(name):
    started = any(thread.name == "numba-compiler" for thread in threading.enumerate())
    if started or "numba" in sys.modules:
        print("numba:", name)
    trainer._plain_seconds.clear()
"""
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    command = [sys.executable, "-c", start + source]
    printed = subprocess.check_output(command, cwd=folder, env=variables, encoding="utf-8")
    return [line for line in printed.splitlines() if line.startswith("numba:")]


def test_small_commands_never_import_numba(tmp_path):
    (tmp_path / "and.csv").write_text("0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
    (tmp_path / "xor.csv").write_text("0,0,0\n0,1,1\n1,0,1\n1,1,0\n")
    source = """
from perceptron_gui.cli import main
for words in [
    "train and.csv",
    "train xor.csv",
    "check and.csv --answer=-4,3,2",
    "check and.csv --answer=7,-3.3,19",
    "worksheet --variants 10 --out sheets.pdf --key key.pdf",
]:
    main(words.split())
    done(words)
"""
    assert imports_numba(source, tmp_path) == []
    assert (tmp_path / "key.pdf").exists()


def test_small_lessons_never_import_numba(tmp_path):
    source = """
import gc
from pathlib import Path
from perceptron_gui.lessons import LESSONS
from perceptron_gui.ui.app import make_application
from tests.window.driver import User
gc.disable()
application = make_application()
user = User(Path("home").absolute())
for name in sorted(LESSONS.keys() - {"digits"}):
    user.lesson(name)
    user.press("Right", "End")
    done(name)
user.leave()
"""
    assert imports_numba(source, tmp_path) == []
