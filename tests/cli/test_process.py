"""What only a real process shows: imports, signals, pipes and encodings."""

import os
import signal
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

PROGRAM = [sys.executable, "-m", "perceptron_gui"]
PIPES = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")


def python(source, *words):
    return subprocess.run([sys.executable, "-c", source, *words], text=True, **PIPES)


def test_version(cli):
    assert cli("--version").out == f"perceptron-gui {version('perceptron-gui')}\n"


@pytest.mark.parametrize("words", [[], ["and.csv"]])
def test_the_way_to_the_window_is_light(words):
    done = python(
        """
import sys, types
def run_window(path):
    print(path, *{"numba", "pandas", "scipy"} & set(sys.modules))
    return 7
sys.modules["perceptron_gui.ui.app"] = types.SimpleNamespace(run_window=run_window)
from perceptron_gui.cli import main
sys.exit(main())
""",
        *words,
    )
    assert (done.returncode, done.stdout.split()) == (7, words or ["None"])


def test_only_render_needs_qt():
    done = python("""
import sys
sys.modules["PySide6"] = None
from perceptron_gui.cli import main
lines = ["train and.csv --out m.json", "predict m.json and.csv", "explain and.csv",
         "evaluate pets.csv --folds 2"]
sys.exit(max(main(line.split()) for line in lines))
""")
    assert done.returncode == 0, done.stderr


def test_text_survives_an_ascii_console(cli):
    cli("train pets.csv --out m.json")
    printed = subprocess.check_output(
        [*PROGRAM, "predict", "m.json", "--item", "1,1"],
        env=os.environ | {"PYTHONIOENCODING": "ascii"},
    )
    assert printed.strip() == rb"\u732b"


def test_piped_text_is_utf_8_whatever_the_locale(cli):
    cli("train pets.csv --out m.json")
    legacy = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    words = ["predict", "m.json", "--item", "1,1"]
    assert (
        subprocess.check_output([*PROGRAM, *words], env=os.environ | legacy).strip()
        == "猫".encode()
    )


@pytest.mark.skipif(os.name != "nt", reason="only Windows keeps an open file from being replaced")
def test_a_file_that_another_program_has_open_is_to_be_closed_there(cli):
    Path("w.csv").write_text("mine")
    with Path("w.csv").open():
        assert "Close it there" in cli("train and.csv --out w.csv").err
    assert Path("w.csv").read_text() == "mine" and not list(Path().glob("*.part"))


def test_the_entry_for_shortcuts_needs_no_streams():
    source = "import sys; sys.stdout = sys.stderr = None; from perceptron_gui.cli import window"
    done = python(f"{source}; sys.exit(window())", "train", "and.csv", "--out", "m.json")
    assert done.returncode == 0 and Path("m.json").exists()


def test_a_closed_pipe_is_quiet(cli):
    cli("train and.csv --out m.json")
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        words = ["predict", "m.json", "--item", "1,1"]
        done = subprocess.run([*PROGRAM, *words], stdout=pipe, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (141, b"")


@posix_only
def test_ctrl_c_is_quiet_and_writes_nothing():
    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    words = ["train", "xor.csv", "--epochs", "10000000", "--out", "m.json"]
    with subprocess.Popen([*PROGRAM, *words], preexec_fn=as_in_a_terminal, **PIPES) as process:
        assert b"xor.csv" in process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert b"Traceback" not in process.stderr.read()
    assert process.returncode == 130
    assert not Path("m.json").exists()


def test_ctrl_c_in_a_callback_still_quits():
    done = python(
        """
import ctypes, sys
from perceptron_gui.cli import dispatch, main
def interrupted():
    raise KeyboardInterrupt
dispatch.run = lambda words: ctypes.CFUNCTYPE(None)(interrupted)()
sys.exit(main())
"""
    )
    assert (done.returncode, done.stderr) == (130, "")
