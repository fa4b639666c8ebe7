"""`repeat`, from the command line and from Python."""

import json
import zipfile
from fractions import Fraction
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from perceptron_gui import InputError, repeat, train
from perceptron_gui.data.generators import Generation
from perceptron_gui.document import edits
from perceptron_gui.document.project import generated_project
from perceptron_gui.document.scene import Lecture, Scene
from perceptron_gui.files.project_file import save_project
from perceptron_gui.learning.presets import settings_for
from tests.engine.cases import cloud

CLOUD = cloud(60, 2, 2, noise=0.2)
TABLE = pd.DataFrame(CLOUD.points.round(2), columns=["a", "b"]).assign(kind=CLOUD.labels)
OWN, OTHER = TABLE[:30], TABLE[30:]
X, Y = OWN[["a", "b"]], OWN.kind


@pytest.fixture(autouse=True)
def _files(_folder_of_files):
    OWN.to_csv("own.csv", index=False)
    OTHER.to_csv("other.csv", index=False)
    project = generated_project(Generation("line", 10, 0, 0), settings_for("caltech"))
    save_project(Path("line.perceptron"), Lecture.of(project))
    save_project(Path("carried.perceptron"), Lecture((Scene(project, carried=(5.0, 1.0, 1.0)),)))
    save_project(
        Path("edited.perceptron"), Lecture.of(edits.set_values(project, [0], [0], 5).project)
    )


def test_the_means_are_those_of_training_seed_by_seed(cli):
    models = [train(X, Y, epochs=3, keep="pocket", seed=seed) for seed in range(4, 12)]
    updates = np.mean([model.training.updates for model in models])
    error = pytest.approx(np.mean([model.predict(OTHER) != OTHER.kind for model in models]))
    line = "repeat own.csv --test other.csv --seeds 8 --seed 4 --epochs 3 --keep pocket"
    document = cli(f"{line} --json").json
    assert (document["runs"], document["converged"]) == (8, 0)
    assert (document["mean_updates"], document["mean_test_error"]) == (updates, error)
    assert f"{document['mean_test_error']:.1%}" in cli(line).out
    test = OTHER[["b", "a"]], OTHER.kind
    runs = repeat(X, Y, seeds=8, seed=4, epochs=3, keep="pocket", test=test)
    assert (runs.mean_updates, runs.mean_test_error) == (updates, error)


def test_a_typed_order_goes_by_the_files_rows_beside_held_out_points(cli):
    options = "--order 28,2,28 --json"
    accuracy = cli(f"evaluate own.csv --split 1/5 {options}").json["accuracy"]
    document = cli(f"repeat own.csv --test-share 1/5 {options}").json
    runs = repeat(X, Y, order=[28, 2, 28], test_share=Fraction(1, 5))
    assert document["mean_test_error"] == runs.mean_test_error == pytest.approx(1 - accuracy)
    assert document["identical"]
    assert train(X, Y, test_share="1/5").training.test_share == 0.2


def test_given_weights_get_no_held_out_figure(cli):
    result = cli("repeat own.csv --test-share 0.2 --init 0,1,1 --seeds 2 --json")
    assert "mean_test_error" not in result.json
    assert "--init zeros" in result.err
    assert repeat(X, Y, seeds=2, test_share=0.2, init=[0, 1, 1]).mean_test_error is None
    assert "Mean test error" in cli("repeat own.csv --test other.csv --init 0,1,1 --seeds 2").out


def test_a_saved_project_draws_new_points(cli):
    assert 0.09 < cli("repeat line.perceptron --new-points --json").json["mean_test_error"] < 0.13


def test_runs_begin_at_the_projects_start(cli):
    assert cli("repeat carried.perceptron --json").json == cli("repeat line.perceptron --json").json


@pytest.mark.parametrize("change", [{"size": 10**12}, {"amount": 4}, {"seed": -1}])
def test_a_generation_that_cannot_be_is_damage(cli, change):
    with zipfile.ZipFile("line.perceptron") as good, zipfile.ZipFile("x.perceptron", "w") as bad:
        document = json.loads(good.read("project.json"))
        document["scenes"][0]["generation"] |= change
        for name in good.namelist():
            bad.writestr(name, json.dumps(document) if name == "project.json" else good.read(name))
    assert "damaged" in cli("repeat x.perceptron --new-points").err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("absent.csv --seeds 10001", "10,000"),
        ("own.csv --new-points", "generated"),
        ("edited.perceptron --new-points", "edited"),
        ("and.csv --test-share 1%", "holds out none"),
        ("own.csv --test other.csv --test-share 0.2", "only one"),
    ],
)
def test_refusals(cli, line, message):
    result = cli(f"repeat {line}")
    assert result.status
    assert message in result.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"test": X}, "pair"),
        ({"test": (X, Y + 1)}, "class '2'"),
        ({"test": (X[:0], Y[:0])}, "no test points"),
        ({"test": ([[1, 2, 3]], [0])}, "In the test points"),
        ({"test": (X, Y), "test_share": 0.2}, "not both"),
        ({"test_share": 0.001}, "holds out none"),
    ],
)
def test_refusals_in_python(options, message):
    with pytest.raises(InputError, match=message):
        repeat(X, Y, **options)
