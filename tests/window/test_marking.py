"""Mark Answers and Practice, and a set for a class list, in the window."""

import csv
import json

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel

from perceptron_gui.homework.practice import Practice
from perceptron_gui.learning.presets import PRESETS
from tests.printed import pages_of
from tests.students import save, updating_steps, worked, written
from tests.window.driver import LEFT, accepting, naming, overwriting, wait_until


def set_for(user, folder, *names, earlier=None):
    save(folder / "class.csv", ["Name"], *([name] for name in names))

    def choose(dialog):
        if earlier:
            user.answer_next(naming(earlier))
            user.choose(dialog.source, "Add to an earlier set…")
        else:
            user.choose(dialog.course, "MIT")
            QTest.keyClicks(dialog.title, "Week 2")
            user.answer_next(naming(folder / "class.csv"))
            QTest.mouseClick(dialog.roster, LEFT)
        accepting(dialog)

    user.will_answer(choose, overwriting(folder / "week.pdf"))
    user.command("worksheets")
    variants = json.loads((folder / "week-set.json").read_text())["variants"]
    return [
        own
        | {
            "labels": [2 * n - 1 for n in own["labels"]],
            "points": [[*map(int, p)] for p in own["points"]],
        }
        for own in variants
    ]


def click(user, button, *answers):
    user.will_answer(*answers)
    QTest.mouseClick(button, LEFT)
    user.settle()


def listed(marks):
    return [[marks.grid.index(r, c).data() for c in range(4)] for r in range(marks.grid.rowCount())]


def test_a_class_is_set_marked_and_gone_through_on_the_plane(user, tmp_path):
    ann, bo, _ = set_for(user, tmp_path, "Ann", "<b>Bo</b>", "Cy")
    assert "Week 2: variant 2" in pages_of(tmp_path / "week-sheets/sheet-002-b-Bo-b.pdf")[0]
    step = updating_steps(worked(bo))[1]
    slipped = worked(bo, {step: "bias"})
    save(
        tmp_path / "in.csv",
        ["name", "answer"],
        ["ann", written(worked(ann))],
        ["<b>Bo</b>", written(slipped)],
    )
    user.command("mark")
    marks = user.window.marks
    assert marks.set_button.text() == "week-set.json" and not marks.export.isEnabled()
    click(user, marks.table_button, naming(tmp_path / "in.csv"))
    assert listed(marks) == [
        ["Ann", "1", "right", "1"],
        ["<b>Bo</b>", "2", "partial", "0.75"],
        ["Cy", "3", "missing", ""],
    ]
    assert "1 × The bias was not updated." in marks.slips.text()

    cell = marks.table.visualRect(marks.grid.index(0, 0)).center()
    QTest.mouseClick(marks.table.viewport(), LEFT, pos=cell)
    marks.activateWindow()
    wait_until(marks.isActiveWindow)
    QTest.keyClick(marks.windowHandle(), Qt.Key.Key_Down)
    user.settle()
    assert user.data.points.tolist() == bo["points"] and user.frame.step == step
    assert user.weights.tolist() == [worked(bo)[step - 1]]
    [pin] = user.session.comparison.pinned
    assert pin.end.model.matrix.tolist() == [slipped[step - 1]]
    assert pin.label == "given weights" and "given weights are the student’s" in user.message
    assert f"Step {step} has a slip" in marks.detail.text()

    user.choose(marks.filter, "For you to look at (1)")
    assert [row[0] for row in listed(marks)] == ["Cy"]
    click(user, marks.export, naming(tmp_path / "marks.csv"))
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as stream:
        assert [row["score"] for row in csv.DictReader(stream)] == ["1.0", "0.75", ""]
    assert len([*(tmp_path / "marks-feedback").iterdir()]) == 3


def test_a_late_student_is_added_without_a_question_or_a_change(user, tmp_path):
    before = set_for(user, tmp_path, "Bo", "Cy")
    after = set_for(user, tmp_path, "Al", "Bo", "Cy", earlier=tmp_path / "week-set.json")
    assert after[:2] == before and after[2]["student"]["name"] == "Al"
    assert "Week 2: variant 3" in pages_of(tmp_path / "week.pdf")[2]


def test_opening_a_set_file_leads_to_marking_and_bad_answers_say_why(user, tmp_path):
    set_for(user, tmp_path, "Ann")
    user.open(tmp_path / "week-set.json")
    marks = user.window.marks
    click(user, marks.table_button, naming(tmp_path / "class.csv"))
    assert marks.isVisible() and "Put the heading Answer" in marks.status.text()


def type_row(window, *numbers):
    for field, number in zip([*window.fields], numbers, strict=True):
        field.setFocus()
        field.selectAll()
        QTest.keyClicks(field, str(number))
    QTest.keyClick(field, Qt.Key.Key_Tab if numbers[0] else Qt.Key.Key_Return)
    assert not window.course.hasFocus()


def test_practice_checks_each_row_and_never_shows_the_next(user, monkeypatch):
    monkeypatch.setattr("perceptron_gui.ui.homework.practice.random_seed", lambda: 1)
    user.command("practice")
    window = user.window.practice
    user.settle()
    user.choose(window.course, "MIT")
    user.settle()
    window.activateWindow()
    wait_until(window.isActiveWindow)
    data = window.practice.sheet.run.data
    own = {
        "points": data.points.astype(int).tolist(),
        "labels": [2 * n - 1 for n in data.labels.tolist()],
    }
    before = [0, 0, 0]
    for step, after in enumerate(worked(own), 1):
        x, y = own["points"][(step - 1) % len(data)]
        score = before[0] + before[1] * x + before[2] * y
        QApplication.processEvents()
        shown = [label for label in window.findChildren(QLabel) if label.isVisible()]
        assert f"step {step}," in window.hint.text() and not any(f.text() for f in window.fields)
        if step == 1:
            type_row(window, score + 1, 99, 99, 99)
            assert "score is not right" in window.hint.text()
            type_row(window, score, *(-w for w in after[1:]), -after[0])
            assert window.hint.text() == "The update has the wrong sign."
            assert len([each for each in window.findChildren(QLabel) if each.isVisible()]) == len(
                shown
            )
        type_row(window, score, *after[1:], after[0])
        before = after
    assert window.hint.text().startswith("Done") and "1 row took another try" in window.hint.text()
    assert not window.fields


@pytest.mark.parametrize("course", PRESETS)
def test_practice_can_be_finished_in_every_course(course):
    practice = Practice(course, 1)
    while not practice.is_done:
        step, cells = (
            practice.step,
            [f"{n:.6g}" for n in practice.row(practice.step, practice.asked)],
        )
        assert practice.check([*cells[:-1], "99"]).hint and practice.step == step
        assert all(practice.check(cells).cells)
    assert practice.weights().tolist() == practice.sheet.end.model.learnt[0].tolist()
