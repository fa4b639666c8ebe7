"""What is said and saved for a rule that has no rate and no loss, but an option of its own."""

from dataclasses import replace
from pathlib import Path

import pytest

from perceptron_gui.document import edits
from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Display, Lecture, Scene
from perceptron_gui.files.project_file import read_project, save_project
from perceptron_gui.learning.settings import Settings
from tests.engine.cases import dataset

RULE = "--rule passive-aggressive --order file"
OWN = Settings(rule="passive-aggressive", aggressiveness=0.5)
POINTS = dataset([[0, 0], [1, 1]], [0, 1])


def saved(settings, pin):
    scene = Scene(new_project(POINTS, settings), display=Display(pins=(pin,)))
    save_project(Path("saved.perceptron"), Lecture((scene,)))
    return Path("saved.perceptron")


def test_a_project_keeps_the_option_in_its_run_and_its_pins():
    pin = replace(OWN, aggressiveness=3.0)
    [scene] = read_project(saved(OWN, pin)).scenes
    assert (scene.project.settings, scene.display.pins) == (OWN, (pin,))


def test_a_model_file_has_the_option_only_under_its_own_rule(cli):
    assert "aggressiveness" not in cli("train and.csv --json").json["settings"]
    own = cli(f"train and.csv {RULE} --aggressiveness 1/4 --json").json["settings"]
    assert own["aggressiveness"] == 0.25


def test_a_course_brings_its_symbols_and_leaves_the_rule():
    settings = edits.choose_course(new_project(POINTS, OWN), "hagan").project.settings
    assert (settings.rule, settings.aggressiveness, settings.notation) == (OWN.rule, 0.5, "hagan")


def test_the_help_says_whose_option_it_is(cli):
    assert "itself.For--rulepassive-aggressive." in "".join(cli("train --help").out.split())


def test_latex_spells_the_rules_symbols(cli):
    cli(f"train and.csv {RULE} --epochs 1 --stop-after 2 --steps steps.tex")
    text = Path("steps.tex").read_text("utf-8")
    assert r"$\ell$/$\Vert$x$\Vert$" in text and r"\codepoint{" not in text


@pytest.mark.parametrize(
    ("options", "remedy"),
    [("--epochs 1", "--epochs 10"), ("--epochs 20 --aggressiveness 0.01", "--aggressiveness 1")],
)
def test_advice_finds_the_cure_within_the_rule(cli, options, remedy):
    said = cli(f"explain and.csv {RULE} {options}").out
    assert f"Add {remedy}: " in said and "No one change" not in said and "--rate" not in said


def test_the_checker_reads_back_the_exported_step_table(cli):
    cli(f"train and.csv {RULE} --epochs 2 --steps steps.csv")
    assert cli(f"check and.csv {RULE} --epochs 2 --table steps.csv").out.startswith("These agree.")


@pytest.mark.parametrize(
    ("rows", "sentence"),
    [
        # At step 5 the point (0, 0) is right, but scores only −1/3.
        ("-1,0,0 -1,0,0 -1,0,0 -1/3,2/3,2/3 -1/3,2/3,2/3", "This step is no mistake, but the rule"),
        ("-1,0,0 -2,0,-1", "The update is 0 here"),
    ],
)
def test_the_checker_does_not_take_an_update_for_a_mistake(cli, rows, sentence):
    numbered = (f"{step},{row}" for step, row in enumerate(rows.split(), 1))
    Path("mine.csv").write_text("\n".join(["step,w0,w1,w2", *numbered]), "utf-8")
    assert sentence in cli(f"check and.csv {RULE} --table mine.csv").out
