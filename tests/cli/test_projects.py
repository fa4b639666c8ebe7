"""The subcommands on a project file."""

import json
from pathlib import Path

import pytest

from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.files.project_file import save_project
from perceptron_gui.learning.settings import Settings
from tests.engine.cases import AND

RELEASED = Path(__file__).parents[1] / "released/1"


def project(name):
    return f"'{RELEASED / name}.perceptron'"


def model(name):
    return json.loads((RELEASED / f"{name}.json").read_bytes())


def test_train_goes_to_the_end_and_says_how_to_stop_where_it_was_saved(cli):
    assert "--stop-after 19" in cli(f"train {project('carried')}").err
    document = cli(f"train {project('carried')} --stop-after 19 --json").json
    assert document["weights"] == model("carried")["weights"]


def test_options_override_the_projects_and_restart_its_run(cli):
    settings = cli(f"train {project('carried')} --rate 2 --json").json["settings"]
    assert (settings["rate"], settings["keep"], settings["init"]) == (2, "pocket", "zeros")


def test_predict_takes_a_project_for_its_weights_or_its_points(cli):
    own, exported = project("carried"), f"'{RELEASED}/carried.json'"
    expected = cli(f"predict {exported} {own} --json").json
    assert len(expected["scores"]) == 14
    assert cli(f"predict {own} {own} --json").json == expected


def test_evaluate_uses_the_projects_test_points(cli):
    assert cli(f"evaluate {project('kesler-pocket-held-out')} --json").json["tested"] == 5
    assert cli(f"evaluate {project('all-features-test-file')} --json").json["tested"] == 6
    assert (
        cli(f"evaluate {project('given-start-held-out')} --init zeros --json").json["tested"] == 4
    )


def test_explain_reads_a_project(cli):
    verdict = cli(f"explain {project('batch-averaged-label')} --json").json
    assert verdict["witness_rows"] == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (f"evaluate {project('given-start-held-out')}", "--init zeros"),
        (f"evaluate {project('given-start-held-out')} --folds 2", "--init zeros"),
        (f"evaluate {project('defaults')}", "no test points"),
        (f"train {project('defaults')} --label x1", "--label"),
        (f"train {project('given-start-held-out')} --lift quadratic", "--init"),
    ],
)
def test_refusals(cli, line, message):
    result = cli(line)
    assert result.status == 1
    assert message in result.err


def test_another_rule_drops_the_projects_own_options_but_not_typed_ones(cli):
    saved = new_project(AND, Settings(rule="network", hidden=2, momentum=0.5))
    save_project(Path("net.perceptron"), Lecture.of(saved))
    result = cli("train net.perceptron --rule online --json")
    assert result.json["settings"]["rule"] == "online"
    assert "no use for the project's units 2 and momentum 0.5" in result.err
    assert "no use for --hidden" in cli("train net.perceptron --rule online --hidden 3").err
