"""The scripts that start a checkout, run on a small stand-in for the package."""

import os
import re
import shutil
import subprocess
import sys
import venv
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="stands in for Linux's tools")


def program(path, text):
    path.write_text(text)
    path.chmod(0o755)


@pytest.fixture
def checkout(tmp_path):
    """It is as pip leaves it. It has no pip that works, so any download fails the test."""
    root = tmp_path / "first"
    shutil.copytree(ROOT / "scripts", root / "scripts")
    venv.create(root / ".venv", symlinks=True)
    for name in ("pyproject.toml", ".venv/installed-onnx", ".venv/installed-test"):
        (root / name).write_text("the same")
    (root / "here.py").write_text("import os; print(os.path.dirname(__file__))")
    [packages] = root.glob(".venv/lib/*/site-packages")
    (packages / "_editable_impl_perceptron_gui.pth").write_text(str(root))
    (packages / "pytest.py").write_text("import here")
    for name in ("pip", "perceptron-gui"):
        program(root / ".venv/bin" / name, f"#!{root}/.venv/bin/python\nimport here\n")
    return root


@pytest.fixture
def start(tmp_path):
    """Run a command on a system with no libraries, and return its output and what apt was asked."""
    (tools := tmp_path / "tools").mkdir()
    asked = tmp_path / "asked"
    program(tools / "ldconfig", "#!/bin/sh\n")
    program(tools / "sudo", '#!/bin/sh\nexec "$@"\n')
    program(tools / "apt-get", f'#!/bin/sh\necho "$@" >>"{asked}"\n')
    environment = os.environ | {"PATH": f"{tools}:{os.environ['PATH']}", "PYTHONPATH": ""}

    def run(*words):
        asked.write_text("")
        done = subprocess.run(
            words, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=60
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip(), set(re.findall(r"lib\S+", asked.read_text()))

    return run


@on_linux
@pytest.mark.parametrize("script", ["run", "test"])
def test_a_checkout_that_moves_goes_on_without_a_download(checkout, start, script):
    for name in ("Zoë’s folder", "it's the third"):
        checkout = checkout.rename(checkout.with_name(name))
        assert start(checkout / "scripts" / script)[0] == str(checkout)
        assert start(checkout / ".venv/bin/pip")[0] == str(checkout)
        assert "first" not in (checkout / ".venv/bin/activate").read_text().split("/")


@on_linux
def test_a_copy_runs_its_own_code_and_leaves_the_original_alone(checkout, start):
    copy = shutil.copytree(checkout, checkout.with_name("copy"), symlinks=True)
    launcher = (checkout / ".venv/bin/pip").read_bytes()
    for root in (copy, checkout):
        assert start(root / "scripts/run", "train")[0] == str(root)
    assert (checkout / ".venv/bin/pip").read_bytes() == launcher


@on_linux
def test_each_command_asks_only_for_the_libraries_that_it_loads(checkout, start):
    from perceptron_gui.cli.dispatch import COMMANDS

    run = checkout / "scripts/run"
    window, drawing = start(run)[1], start(run, "render")[1]
    assert {"libegl1", "libxkbcommon0"} < drawing < window == start(run, "points.csv")[1]
    assert "libxcb-cursor0" in window and not any("xcb" in name for name in drawing)
    for command in [*COMMANDS, "--help", "--version"]:
        assert start(run, command)[1] == (drawing if command in ("render", "worksheet") else set())


def test_the_commands_that_get_no_libraries_import_no_qt():
    source = """
import sys
from perceptron_gui.cli import dispatch
for name in dispatch.COMMANDS.keys() - {"render", "worksheet"}:
    __import__(f"perceptron_gui.cli.{name}")
sys.exit("PySide6" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", source], check=True, timeout=120)


def test_run_cmd_calls_a_python_that_may_be_a_batch_file():
    lines = (ROOT / "scripts/run.cmd").read_text().splitlines()
    uses = [line for line in lines if "%python%" in line]
    assert uses and all(line.startswith("call ") for line in uses)
