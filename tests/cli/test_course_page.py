"""docs/match-your-course.md shows what its commands print."""

import re
from pathlib import Path

import numpy as np
import pytest

from perceptron_gui.learning.presets import PRESETS

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "match-your-course.md").read_text("utf-8")
# The page gives some commands without their long outputs.
OUTPUTS = Path(__file__).with_name("course_outputs.txt").read_text("utf-8")
EXAMPLES = re.findall(r"^\$ perceptron-gui (.*)\n((?:[^$`].*\n)*)", PAGE + OUTPUTS, re.MULTILINE)


@pytest.mark.parametrize(("command", "output"), EXAMPLES, ids=[line for line, _ in EXAMPLES])
def test_a_command_prints_what_the_page_shows(cli, monkeypatch, command, output):
    monkeypatch.chdir(DOCS / "exercises")
    assert cli(command)[:2] == (0, output)


def test_every_command_on_the_page_is_run():
    shown = re.findall(r"^(?:\$ )?perceptron-gui (.*)", PAGE, re.MULTILINE)
    assert shown == [command for command, _ in EXAMPLES]


@pytest.mark.parametrize("preset", sorted({*PRESETS} - {"standard"}))
def test_every_preset_has_a_row_and_a_command(preset):
    assert f"\n| `{preset}` |" in PAGE
    assert any(f"--preset {preset} " in f"{command} " for command, _ in EXAMPLES)


def test_the_start_given_for_raschkas_2022_book_is_the_one_that_its_seed_draws():
    [typed] = re.findall(r"For its Iris example, add\s+`--init (\S+)`", PAGE)
    drawn = np.random.RandomState(1).normal(0, 0.01, 2)
    assert [*map(float, typed.split(","))] == pytest.approx([0, *drawn], abs=1e-8)
