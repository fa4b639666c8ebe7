"""Place or load points, watch it learn, export the weights."""

import json

import numpy as np
import PySide6
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication

from perceptron_gui import load_model
from perceptron_gui.cli import main
from perceptron_gui.lessons.examples import EXAMPLES
from tests.window.driver import LEFT, PLAIN, RIGHT, naming

PEOPLE = "height,weight,kind\n1.5,60.5,cat\n1.7,72.25,dog\n1.4,55,cat\n1.9,80.5,dog\n1.6,58,cat\n"


def test_clicked_points_end_up_separated_by_the_exported_model(user, tmp_path):
    a, b = [(-1, 1), (0.2, 1.5), (-1.5, -0.3)], [(1, 0.5), (0.6, -1), (1.5, 1.2)]
    user.press("Ctrl+N")
    for first, second in zip(a, b, strict=True):
        user.click(first)
        user.click(second, RIGHT)
    user.press("End")
    user.export(tmp_path / "model")

    assert user.data.points[::2] == pytest.approx(np.array(a), abs=0.02)
    assert list(load_model(tmp_path / "model.json").predict(a + b)) == [*"AAABBB"]
    assert user.status.startswith("Converged")


def test_an_opened_file_exports_the_document_that_train_prints(user, table_file, tmp_path, capsys):
    path = table_file(PEOPLE + "1.8,,dog\n")
    user.example("xor")  # Its settings must not linger.
    user.open(path)
    user.press("End")
    user.export(tmp_path / "m.json")

    assert main(["train", str(path), "--json"]) == 0
    assert json.loads((tmp_path / "m.json").read_text()) == json.loads(capsys.readouterr().out)


def test_a_dropped_file_opens(user, table_file):
    dropped = QMimeData()
    dropped.setUrls([QUrl.fromLocalFile(table_file(PEOPLE))])
    details = Qt.DropAction.CopyAction, dropped, LEFT, PLAIN
    centre = user.window.rect().center()
    entry = QPointF(centre) if PySide6.__version_info__ >= (6, 12) else centre
    QApplication.sendEvent(user.window.windowHandle(), QDragEnterEvent(entry, *details))
    QApplication.sendEvent(user.window.windowHandle(), QDropEvent(QPointF(centre), *details))
    user.settle()
    assert user.data.features == ("height", "weight")
    assert "points.csv" in user.window.windowTitle()


def test_the_and_gate_reads_as_on_paper(user):
    user.example("and")
    user.press("Right")
    text = " ".join(user.panes.step.text.toPlainText().split())
    assert "z = 0·1 + 0·0 + 0·0 = 0" in text
    assert "z = 0, so y = +1: class 1" in text
    assert "t = −1: class -1, a mistake" in text
    assert "0.1·(−2)·x = (−0.2, 0, 0)" in text
    assert "(0, 0, 0) → (−0.2, 0, 0)" in text

    user.press("End")
    assert user.panes.weights.equation.text() == "0.4·x₁ + 0.2·x₂ − 0.6 = 0"
    assert user.status == "Converged in 6 epochs · 11 updates · 0 points wrong"
    mistakes, wrong = (curve.counts.tolist() for curve in user.panes.errors.counts.curves)
    assert (mistakes, wrong) == ([2, 3, 3, 2, 1, 0], [3, 2, 1, 2, 0, 0])


def test_kesler_steps_say_who_gained_and_lost(user):
    user.example("three")
    user.press("Shift+Right")
    step, text = user.frame.visit, user.panes.step.text.toPlainText()
    assert f"{'ABC'[step.truth]} gains and A loses" in text
    assert text.count("z = ") == 3


def test_a_batch_step_shows_its_sum(user):
    user.example("and")
    user.choose(user.panes.training.rule, "Batch perceptron")
    user.press("Right")
    text = " ".join(user.panes.step.text.toPlainText().split())
    assert "3 mistakes among 4 points" in text
    assert "Σ (t − y) x = (−6, −2, −2)" in text
    assert "(−0.15, −0.05, −0.05)" in text


def test_a_typed_weight_starts_a_run_from_it(user):
    user.example("and")
    for row, value in enumerate(["0.3", "-0,1", "0.2"]):
        user.click_cell(user.panes.weights.table, row, 0)
        user.type(value)
    assert user.weights.tolist() == [[0.3, -0.1, 0.2]]
    user.press("End")
    assert user.weights == pytest.approx(np.array([[-0.5, 0.3, 0.2]]))
    user.press("Home")
    assert user.weights.tolist() == [[0.3, -0.1, 0.2]]


def test_a_preset_sets_its_conventions(user, table_file):
    user.open(table_file("x1,x2,class\n3,3,1\n4,3,1\n1,1,-1\n"))
    user.choose(user.panes.training.course, "Li Hang")
    user.press("End")
    assert user.weights.tolist() == [[-3, 1, 1]]


@pytest.mark.parametrize("name", EXAMPLES)
def test_each_example_has_a_note_and_ends_as_it_says(user, name):
    user.example(name)
    assert user.message == EXAMPLES[name].note
    user.press("End")
    leaves_points_wrong = name in ("xor", "iris", "valley", "outlier", "logistic", "digits")
    assert bool(len(user.frame.snapshot.wrong_rows)) == leaves_points_wrong


def test_no_points_get_a_sentence_and_one_point_trains(user):
    user.press("Ctrl+N", "End", "Space")
    assert "No points" in user.status
    assert "No points" in user.window.commands["export-weights"].toolTip()
    user.click((0, 0))
    user.press("End")
    assert user.status == "Converged in 2 epochs · 1 update · 0 points wrong"
    assert len(user.data) == 1


def test_identical_points_in_two_classes_train_to_the_limit(user):
    user.press("Ctrl+N")
    user.click((1, 1))
    user.click((1, 1), RIGHT)
    user.press("End")
    assert user.status.startswith("Not converged")


@pytest.mark.parametrize(
    ("text", "words"),
    [("", "empty|no rows|no data"), (PEOPLE.replace("80.5", "8O.5"), "8O.5")],
)
def test_a_bad_file_leaves_the_points(user, table_file, text, words):
    before = user.document.project
    user.open(table_file(text))
    assert any(word in user.message for word in words.split("|"))
    assert user.document.project is before


def test_values_that_overflow_get_a_sentence_and_stay(user, table_file):
    user.open(table_file("x1,x2,class\n1e308,1e308,a\n-1e308,1e308,b\n1e308,-1e308,b\n"))
    user.press("End")
    assert "too large" in user.status
    assert len(user.data) == 3


def test_a_bad_rate_is_refused(user):
    user.type_in(user.panes.training.fields["rate"], "0")
    assert "rate" in user.message
    assert user.panes.training.fields["rate"].text() == "0.1"


def test_an_unwritable_path_gets_a_sentence(user, tmp_path):
    def name_then_remove_folder(dialog):
        naming(folder / "m.json")(dialog)
        folder.rmdir()

    (folder := tmp_path / "stick").mkdir()
    user.will_answer(name_then_remove_folder)
    user.press("Ctrl+E")
    assert "Cannot write" in user.message


def test_a_typed_value_counts_when_a_button_is_clicked_without_enter(user):
    user.example("and")
    user.click_on(user.panes.training.fields["rate"])
    user.press("Ctrl+A", "1")
    user.click_on(user.window.transport.buttons["end"])
    assert user.weights.tolist() == [[-6, 4, 2]]


def test_zero_one_classes_read_as_their_course_writes_them(user, table_file):
    user.open(table_file("x1,x2,class\n0,0,0\n0,1,0\n1,0,0\n1,1,1\n"))
    user.choose(user.panes.training.course, "0/1 outputs")
    user.press("Right")
    text = " ".join(user.panes.step.text.toPlainText().split())
    assert "η (t − y) x = 0.1·(0 − 1)·x = (−0.1, 0, 0)" in text
