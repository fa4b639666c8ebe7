"""Where things are, and how the other programs are run."""

import os
import subprocess
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
BUILD = ROOT / "build"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
PYTHON = "3.12"
AWKWARD_NAME = "Zoë Núñez"
"""A name with a blank and accents, under which the packages are tried."""


def run(*words: object, **options: Any) -> str:
    """Run a program, and return what it printed. Its errors go to the terminal."""
    done = subprocess.run([*map(str, words)], stdout=subprocess.PIPE, timeout=1800, **options)
    printed = done.stdout.decode(errors="replace")
    require(
        not done.returncode, f"{words[0]} {words[1:2]} failed with {done.returncode}:\n{printed}"
    )
    return printed


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise SystemExit(otherwise)


@contextmanager
def display() -> Iterator[str]:
    """Yield the name of a display of our own."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24", "-noreset"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


def train_in_the_window(project: Path, screen: str, meanwhile: Callable[[], None]) -> None:
    """In the window that has this project open, train to the end, save and quit.

    `meanwhile` is called while it is open.
    """
    on_screen, before = {"env": os.environ | {"DISPLAY": screen}}, project.read_bytes()
    title = f"{project.stem} - Perceptron GUI"
    window = run(
        "timeout", 120, "xdotool", "search", "--sync", "--onlyvisible", "--name", title, **on_screen
    )
    keys = "xdotool", "windowfocus", window.split()[0], "sleep", 2, "key", "--delay", 1500
    for _ in range(20):  # There is no telling when a window begins to take keys.
        run(*keys, "End", "ctrl+s", "End", **on_screen)
        if project.read_bytes() != before:
            break
    meanwhile()
    run(*keys, "ctrl+q", **on_screen)
    require(b'"step": 24' in project.read_bytes(), "The window did not train and save.")
