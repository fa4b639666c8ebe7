"""Files saved by released versions, a folder a format version.

Each project has beside it the model that its release exported at the project's step.
"""

import math
from dataclasses import replace
from pathlib import Path

import pytest

from perceptron_gui.document.scene import THE_END, Action, Companion, Display, Show, Side, View
from perceptron_gui.files.model_file import read_model
from perceptron_gui.files.project_file import read_project
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline

PROJECTS = sorted(Path(__file__).parent.glob("released/*/*.perceptron"))


@pytest.mark.parametrize("path", PROJECTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_released_project_replays_to_the_bits_that_its_release_exported(path):
    saved, expected = read_project(path).scene, read_model(path.with_suffix(".json"))
    project = saved.project
    timeline = Timeline(Run.of(project, saved.carried))
    timeline.seek(saved.step)
    model = timeline.snapshot().exported()
    # exp and tanh may differ in the last bit between machines.
    is_smooth = model.settings.named_rule.activation == "sigmoid" or model.hidden_layers
    tolerance = 1e-12 if is_smooth else 0
    for name, numbers in expected.numbers().items():
        assert model.numbers()[name] == pytest.approx(numbers, rel=tolerance, abs=tolerance)
    assert (model.features, model.classes) == (expected.features, expected.classes)
    assert (model.words, model.targets) == (expected.words, expected.targets)
    assert (project.data.image is not None) == (path.stem == "pictures")
    now, then = model.training, expected.training
    assert (now.steps, now.updates, now.converged) == (then.steps, then.updates, then.converged)
    assert now.mistakes_per_epoch.tolist() == then.mistakes_per_epoch.tolist()
    assert now.wrong_per_epoch.tolist() == then.wrong_per_epoch.tolist()
    points = project.split.train
    if not model.targets:
        assert (expected.guesses(points.points) != points.labels).sum() == now.wrong == then.wrong


def test_a_released_lecture_has_every_scene_as_it_was_prepared():
    first, second, third = read_project(
        Path(__file__).parent / "released/3/lecture.perceptron"
    ).scenes
    assert [scene.caption for scene in (first, second, third)] == ["Beats, <b>γ</b>", "In 3-D", ""]
    assert first.display == Display(
        shown=frozenset(Show) - {Show.DECISION_VIEW},
        side=Side.WHY,
        pins=(replace(first.project.settings, rule="online", rate=1),),
        speed=math.inf,
    )
    assert (first.step, first.view) == (5, View((-1, 2, -0.5, 1.5), True, False))
    assert second.display == Display(companion=Companion.SPACE_3D, camera=(1.25, -0.5))
    assert third.display is None and third.project.generation.whole
    assert {scene.script[1:] for scene in (first, second, third)} == {("", None)}


def test_a_released_lecture_keeps_its_actions_and_conclusions():
    scenes = read_project(Path(__file__).parent / "released/4/actions.perceptron").scenes
    assert [scene.script for scene in scenes] == [
        ("Which way?", "w₁ rises.", Action(2, 1)),
        ("", "", Action(THE_END, plays=True)),
    ]
