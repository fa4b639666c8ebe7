"""What leaves the window, and models that come back."""

import csv
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication

from perceptron_gui import load_model, train
from perceptron_gui.cli import main
from tests.window.driver import accepting, naming, wait_until

AND = "x1,x2,class\n0,0,-1\n0,1,-1\n1,0,-1\n1,1,1\n"


@pytest.fixture
def gate(user):
    user.example("and")
    user.press("End")
    return user


@pytest.mark.parametrize(
    ("command", "flag", "name"),
    [
        ("export-weights", "--out", "m.csv"),
        ("export-weights", "--out", "m.py"),
        ("export-steps", "--steps", "steps.md"),
        ("export-history", "--history", "history.csv"),
    ],
)
def test_the_window_and_the_command_line_write_the_same_file(
    gate, table_file, tmp_path, command, flag, name
):
    gate.export(tmp_path / name, command)
    other = tmp_path / f"other-{name}"
    assert main(["train", str(table_file(AND)), "--order", "file", flag, str(other)]) == 0
    assert (tmp_path / name).read_bytes() == other.read_bytes()


def test_the_weights_on_screen_are_the_ones_exported(gate, tmp_path):
    gate.press("Home", "Right")
    gate.export(tmp_path / "m.json")
    assert load_model(tmp_path / "m.json").bias.tolist() == [-0.2]


def test_a_model_file_loads_onto_the_points_by_name(user, table_file, tmp_path):
    points, names = np.array([[0, 0], [0, 1], [2, 0], [2, 1]]), ["x2", "x1"]
    model = train(points, [-1, 1, 1, -1], features=names, lift="quadratic", epochs=999)
    model.save(tmp_path / "m.json")
    user.example("xor")
    user.open(tmp_path / "m.json")
    probes = np.random.default_rng(0).normal(size=(20, 2))
    assert user.frame.model.scores(probes) == pytest.approx(model.scores(probes[:, ::-1]))

    user.example("iris")
    user.open(tmp_path / "m.json")
    assert "needs the features x2, x1" in user.message
    assert not user.weights.any()


def test_pictures_are_png_at_a_scale_vector_svg_and_gif(gate, tmp_path):
    gate.export(tmp_path / "plane.png", "export-picture", accepting)
    gate.export(tmp_path / "plane.svg", "export-picture", accepting)
    gate.export(tmp_path / "run.gif", "export-animation", accepting)
    with Image.open(tmp_path / "plane.png") as picture, Image.open(tmp_path / "run.gif") as film:
        assert picture.size == (1600, 1200)
        # The start, eleven updates and the end. All but the first update glide, in five frames.
        assert film.n_frames == 13 + 10 * 5
    tags = {
        element.tag.split("}")[1] for element in ElementTree.parse(tmp_path / "plane.svg").iter()
    }
    assert {"path", "text"} <= tags
    assert "image" not in tags


def test_the_equation_and_pictures_go_to_the_clipboard(gate):
    gate.command("copy-text")
    assert QApplication.clipboard().text() == "0.4*x1 + 0.2*x2 - 0.6 = 0"
    gate.command("copy-errors")
    assert QApplication.clipboard().image().width() == 1600


def test_saved_points_stay_text_in_a_spreadsheet_and_read_back_unchanged(
    user, table_file, tmp_path
):
    user.open(table_file("<i>u,v&w,class\n0,0.1,<b>x\n1,0,a<5\n0,1,=1+1\n"))
    before = user.data
    user.export(tmp_path / "saved.csv", "export-points")
    rows = csv.reader((tmp_path / "saved.csv").read_text("utf-8-sig").splitlines())
    assert not any(cell.startswith("=") for row in rows for cell in row)
    user.open(tmp_path / "saved.csv")
    assert (user.data.features, user.data.classes) == (before.features, before.classes)
    assert np.array_equal(user.data.points, before.points)


def test_an_export_just_after_end_has_the_final_weights_whatever_follows(user, tmp_path):
    user.example("xor")
    user.type_in(user.panes.training.fields["epochs"], "500000")
    user.will_answer(naming(tmp_path / "m.json"))
    user.press("End", "Ctrl+E", "Home", wait=False)
    user.settle()
    assert load_model(tmp_path / "m.json").training.steps == 2_000_000


def test_closing_waits_for_an_export(gate, tmp_path):
    gate.will_answer(accepting, naming(tmp_path / "run.gif"))
    gate.window.commands["export-animation"].trigger()
    gate.window.close()
    wait_until(lambda: not gate.is_open())
    assert (tmp_path / "run.gif").exists()


def test_weights_cannot_replace_the_file_that_the_points_came_from(user, table_file):
    user.open(path := table_file(AND))

    def name_it_and_confirm(dialog):
        dialog.setOption(dialog.Option.DontConfirmOverwrite)
        naming(path)(dialog)

    user.will_answer(name_it_and_confirm)
    user.press("Ctrl+E")
    assert "file being read" in user.message
    assert path.read_text() == AND


def test_a_loaded_model_survives_reloading_and_reordering_and_a_new_split(gate, tmp_path):
    gate.press("Home", "Right")
    gate.export(tmp_path / "m.json")
    for _ in range(2):
        gate.press("End")
        gate.open(tmp_path / "m.json")
        assert gate.weights.tolist() == [[-0.2, 0, 0]]
    gate.command("positive-class")
    assert gate.weights.tolist() == [[0.2, 0, 0]]
    gate.command("hold-out")
    assert gate.weights.tolist() == [[0.2, 0, 0]]
