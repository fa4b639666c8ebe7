from pathlib import Path

import pytest

from perceptron_gui.document.scene import Lecture, Scene
from perceptron_gui.files.project_file import save_project
from perceptron_gui.lessons.examples import EXAMPLES


@pytest.fixture(autouse=True)
def _gates(_folder_of_files):
    scenes = tuple(Scene(EXAMPLES[name].project(), step=1000) for name in ("and", "or", "xor"))
    save_project(Path("gates.perceptron"), Lecture(scenes, current=1))
    save_project(Path("one.perceptron"), Lecture(scenes[:1]))


def test_the_scene_on_screen_is_used_unless_another_is_named(cli):
    saved = cli("predict gates.perceptron --item 0,1")
    named = cli("predict gates.perceptron --item 0,1 --scene 1")
    assert (saved.out, named.out) == ("1\n", "-1\n")  # OR, then AND.
    assert "scene 2 of 3. For another, add --scene N." in saved.err
    assert "scene 1 of 3.\n" in named.err
    assert "scene" not in cli("train one.perceptron").err
    separable = [cli(f"explain gates.perceptron --scene {n} --json").json for n in (2, 3)]
    assert [verdict["separable"] for verdict in separable] == [True, False]


@pytest.mark.parametrize(
    "command", ["train", "evaluate --folds 2", "repeat --seeds 2", "render --out a.html"]
)
def test_a_scene_that_is_not_there_is_refused(cli, command):
    assert "3 scenes, so there is no scene 4" in cli(f"{command} gates.perceptron --scene 4").err
    assert "Leave out --scene" in cli(f"{command} and.csv --scene 1").err
    assert cli(f"{command} gates.perceptron --scene 0").status == 2
