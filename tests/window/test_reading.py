"""Saying what a table's columns mean, in the window's preview."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox

from perceptron_gui.document import edits
from tests.window.driver import LEFT, PLAIN, accepting, clicking, naming, wait_until

WITH_IDS = "".join(
    f"{842302 + 7919 * row * row},{row % 5}.5,{row % 3}.25,{'MB'[row % 2]}\n" for row in range(12)
)
WEATHER = (
    "outlook,windy,play\nsunny,no,yes\nrain,yes,no\ncloudy,no,yes\nrain,no,no\nsunny,yes,yes\n"
)


def at_rest(dialog):
    wait_until(lambda: not dialog.job.busy)


def roles(dialog):
    at_rest(dialog)
    return [heading.split("\n")[1] for heading in dialog.columns.columns]


def give_role(dialog, column, key):
    at_rest(dialog)
    header = dialog.columns.table.horizontalHeader()
    middle = header.sectionViewportPosition(column) + header.sectionSize(column) // 2
    QTest.mouseClick(header.viewport(), LEFT, PLAIN, QPoint(middle, 9))
    QTest.keyClick(QApplication.activePopupWidget(), key)


def change_reading(user, answer, *more):
    user.will_answer(lambda dialog: (at_rest(dialog), answer(dialog), accepting(dialog)), *more)
    user.command("change-reading")


@pytest.mark.parametrize(("key", "features"), [("l", ("x2", "x3")), ("f", ("x1", "x2", "x3"))])
def test_a_click_answers_the_question_about_an_id(user, table_file, key, features):
    def answer(dialog):
        give_role(dialog, 0, key)
        assert roles(dialog)[1:] == ["feature", "feature", "class"]
        accepting(dialog)

    user.open(table_file(WITH_IDS), answer)
    assert (user.data.features, user.data.classes) == (features, ("B", "M"))


def test_two_clicks_make_two_one_hot_columns_the_class(user, table_file):
    def answer(dialog):
        give_role(dialog, 2, "c")
        give_role(dialog, 3, "s")
        assert roles(dialog) == ["feature", "feature", "class", "class"]
        assert dialog.label.currentText() == "columns 3-4 (class)"
        accepting(dialog)

    user.open(table_file("a,b,cat,dog\n1.5,2,1,0\n2.5,1,0,1\n0.5,7,1,0\n3.5,0,0,1\n"), answer)
    assert (user.data.classes, user.data.labels.tolist()) == (("cat", "dog"), [0, 1, 0, 1])


HOUSES = "size,rooms,price\n" + "".join(
    f"{50 + 7 * row},{2 + row % 3},{90_000 + 13_100 * row}\n" for row in range(12)
)


def test_a_measurement_is_preselected_and_opens_with_one_click(user, table_file):
    def answer(dialog):
        assert roles(dialog) == ["feature", "feature", "numeric target"]
        assert dialog.label.currentText() == "price (numbers)"
        assert not dialog.classes.isVisible()
        accepting(dialog)

    user.open(table_file(HOUSES), answer)
    assert (user.data.features, user.data.target_names) == (("size", "rooms"), ("price",))
    assert user.data.targets.values[:2, 0].tolist() == [90_000, 103_100]


def test_any_columns_can_be_marked_as_targets(user, table_file):
    def answer(dialog):
        give_role(dialog, 0, "t")
        give_role(dialog, 1, "t")
        assert roles(dialog) == ["numeric target", "numeric target", "feature", "left out"]

    user.open(table_file("a,b,c,class\n1.5,2,3,x\n5,3.5,1,y\n"))
    user.document.edit(
        "Rule", lambda project: edits.with_settings(project, {"keep": "pocket"}, project.automatic)
    )
    change_reading(user, answer, clicking(QMessageBox.StandardButton.Discard))
    assert (user.data.features, user.data.target_names) == (("c",), ("a", "b"))
    assert user.document.project.settings.keep == "last"


def test_the_list_changes_between_numbers_and_a_class(user, table_file):
    def to_class(dialog):
        at_rest(dialog)
        user.choose(dialog.label, "rooms (class)")
        assert roles(dialog) == ["feature", "class", "feature"] and dialog.classes.isVisible()
        accepting(dialog)

    user.open(table_file(HOUSES), to_class)
    assert user.data.classes == ("2", "3", "4")
    change_reading(user, lambda dialog: user.choose(dialog.label, "numbers"))
    assert (user.data.features, user.data.target_names) == (("size", "price"), ("rooms",))


def test_features_can_be_typed_as_ranges(user, table_file):
    def answer(dialog):
        assert dialog.features.text() == "1-5"
        dialog.features.selectAll()
        QTest.keyClicks(dialog.features, "a, 3-4")
        QTest.keyClick(dialog.features, Qt.Key.Key_Return)
        assert roles(dialog)[:5] == ["feature", "left out", "feature", "feature", "left out"]

    user.open(table_file("a,b,c,d,e,class\n1,2,3,4,5,x\n5,3,1,2,9,y\n"))
    change_reading(user, answer)
    assert user.data.features == ("a", "c", "d")


def test_lines_can_be_skipped(user, table_file):
    user.open(table_file("9,9,a\n1,2,a\n3,4,b\n"))
    change_reading(user, lambda dialog: QTest.keyClick(dialog.skip_lines, Qt.Key.Key_Up))
    assert user.data.points.tolist() == [[1, 2], [3, 4]]


def test_classes_can_come_from_another_file_which_no_export_may_replace(user, table_file):
    labels = table_file("cat\ndog\ndog\n", "labels.txt")

    def answer(dialog):
        at_rest(dialog)
        QTimer.singleShot(0, lambda: naming(labels)(QApplication.activeModalWidget()))
        user.choose(dialog.label, "in another file…")
        accepting(dialog)

    user.open(table_file("1.5,2.25\n3.5,4.75\n0.5,9.5\n"), answer)
    assert [user.data.classes[label] for label in user.data.labels] == ["cat", "dog", "dog"]
    assert labels in user.document.origin.tables


def test_files_opened_together_are_a_class_each(user, table_file):
    table_file("1.5,2.5\n0.5,2.25\n", "cats.txt")
    folder = table_file("7.5,1.5\n8.5,0.25\n", "dogs.txt").parent
    user.window.preferences.put("folder", str(folder))
    user.open('"dogs.txt" "cats.txt"')
    assert (user.data.classes, user.data.labels.tolist()) == (("cats", "dogs"), [0, 0, 1, 1])
    assert "cats.txt and 1 more" in user.window.windowTitle()


def test_a_constant_column_becomes_the_bias_input(user, table_file):
    user.open(table_file("-1,0.5,2,1\n-1,1.5,3,1\n-1,4.5,1,-1\n-1,5.5,0,-1\n"))
    assert (len(user.data.features), user.document.project.settings.bias_input) == (2, -1)


def test_open_settles_which_of_two_arrays_is_read(user, tmp_path):
    first = [[1.5, 2.5, 0], [3.5, 0.5, 1], [4.5, 0.25, 1]]
    np.savez(path := tmp_path / "two.npz", first=first, second=first[:2])
    user.open(path, accepting)
    assert user.data.points.tolist() == [row[:2] for row in first]


def test_json_that_is_no_model_opens_as_a_table(user, table_file):
    user.open(table_file('[{"a": 1, "class": "x"}, {"a": 2.5, "class": "y"}]', "points.json"))
    assert (user.data.points.tolist(), user.data.classes) == ([[1], [2.5]], ("x", "y"))


def test_predict_offers_the_words_even_after_the_project_is_reopened(user, table_file, tmp_path):
    def answer(dialog):
        at_rest(dialog)
        user.choose(dialog.label, "play (class)")
        accepting(dialog)

    user.open(table_file(WEATHER), answer)
    user.press("End")
    user.will_answer(naming(path := tmp_path / "weather.perceptron"))
    user.press("Ctrl+Shift+S")
    user.open(path)
    tab = user.open_tab(user.panes.predict)
    for outlook, answer in (("rain", "Class no"), ("sunny", "Class yes")):
        user.choose(tab.fields[0], outlook)
        assert tab.answer.text() == answer
