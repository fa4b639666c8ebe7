"""The Worksheets dialog, and the step table's statement."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from perceptron_gui.ui.dialogs.prompts import Button
from tests.printed import pages_of
from tests.window.driver import (
    LEFT,
    accepting,
    cancelling,
    clicking,
    naming,
    overwriting,
    wait_until,
)


def previewed(dialog):
    wait_until(lambda: dialog.note.text() != "Working…")
    return dialog.key.grab().toImage()


def typed(dialog, **numbers):
    for name, number in numbers.items():
        field = getattr(dialog, name)
        field.selectAll()
        QTest.keyClicks(field, str(number))
    return previewed(dialog)


def asking_for(variants):
    def answer(dialog):
        typed(dialog, variants=variants)
        accepting(dialog)

    return answer


def test_the_preview_follows_the_choices_and_the_set_is_what_it_showed(user, tmp_path):
    shown = []

    def choose(dialog):
        first = previewed(dialog)
        assert typed(dialog, points=6, variants=3) != first
        typed(dialog, most=160, fewest=150)
        assert dialog.refusal.isVisible() and "Hardly any" in dialog.refusal.text()
        assert not dialog.ok.isEnabled() and not dialog.key.isVisible()
        user.choose(dialog.course, "Hagan")
        typed(dialog, fewest=3, most=5)
        shown.append(dialog.key.shown[0])
        accepting(dialog)

    user.export(tmp_path / "week.pdf", "worksheets", choose)
    assert "week-key.pdf, week-set.json and week-points" in user.message
    assert len(pages_of(tmp_path / "week.pdf")) == 3
    key = pages_of(tmp_path / "week-key.pdf")[0]
    assert shown[0].answer in " ".join(key.split()) and "The error is e" in key
    user.open(tmp_path / "week-points/variant-001.perceptron")
    user.press("End")
    assert user.weights.tolist() == shown[0].end.model.matrix.tolist()


def test_the_points_on_screen_get_a_sheet_and_key(user, tmp_path):
    def choose(dialog):
        user.choose(dialog.source, "The points on screen")
        assert not dialog.variants.isVisible()
        accepting(dialog)

    user.example("and")
    user.export(tmp_path / "and.pdf", "worksheets", choose)
    assert "w = (−0.6, 0.4, 0.2)" in pages_of(tmp_path / "and-key.pdf")[0]
    assert not (tmp_path / "and-points").exists()


def test_it_asks_before_replacing_the_keys(user, tmp_path):
    key = tmp_path / "a-key.pdf"
    key.write_text("old")
    user.will_answer(asking_for(1), naming(tmp_path / "a.pdf"), cancelling)
    user.command("worksheets")
    assert key.read_text() == "old" and not (tmp_path / "a.pdf").exists()
    user.will_answer(accepting, naming(tmp_path / "a.pdf"), clicking(Button.Yes))
    user.command("worksheets")
    assert len(pages_of(key)) == 1


def test_cancelling_among_the_pages_leaves_nothing_and_the_next_set_is_whole(user, tmp_path):
    (folder := tmp_path / "out").mkdir()
    job = user.window.exporter.job
    user.will_answer(asking_for(100), naming(folder / "a.pdf"))
    user.window.commands["worksheets"].trigger()
    wait_until(lambda: job.title == "Drawing the sheets" and job.share_done > 0)
    [cancel] = [
        button
        for button in user.window.banner.findChildren(type(user.panes.table.later))
        if button.text() == "Cancel" and button.isVisible()
    ]
    QTest.mouseClick(cancel, LEFT)
    user.settle()
    assert not [*folder.iterdir()]
    user.export(folder / "a.pdf", "worksheets", asking_for(2))
    assert len(pages_of(folder / "a.pdf")) == 2


def test_the_step_table_states_its_conventions_and_starts_at_row_0(user):
    user.example("and")
    tab = user.open_tab(user.panes.table)
    assert tab.statement.text() == (
        "Perceptron; rate 0.1; start zeros; order as in the file; score 0 is positive"
    )
    labels = [tab.grid.headerData(row, Qt.Orientation.Vertical) for row in range(5)]
    assert labels == ["0", "✗ 1", "2", "3", "✗ 4"]
    user.click_cell(tab.table, 2, 0)
    user.click_cell(tab.table, 0, 0)
    assert user.frame.step == 0


def export_again(user, path, choose, *answers):
    user.will_answer(choose, overwriting(path), *answers)
    user.command("worksheets")


def of_the_screen(user):
    def choose(dialog):
        user.choose(dialog.source, "The points on screen")
        accepting(dialog)

    return choose


def contents(folder):
    return {path: path.read_bytes() for path in folder.glob("a*/*")} | {
        path: path.read_bytes() for path in folder.glob("a*.pdf")
    }


def test_a_smaller_set_leaves_nothing_of_the_larger_one(user, tmp_path):
    user.example("and")
    user.export(path := tmp_path / "a.pdf", "worksheets", asking_for(4))
    export_again(user, path, asking_for(2), clicking(Button.Yes))
    assert len([*(tmp_path / "a-points").iterdir()]) == len(pages_of(tmp_path / "a-key.pdf")) == 2
    export_again(user, path, of_the_screen(user), clicking(Button.Yes))
    assert not (tmp_path / "a-points").exists() and "a-points" not in user.message


@pytest.mark.parametrize("variants", [1, 3])
def test_no_set_replaces_or_removes_a_variant_that_is_open_or_was_worked_on(
    user, tmp_path, variants
):
    user.export(path := tmp_path / "a.pdf", "worksheets", asking_for(2))
    user.open(tmp_path / "a-points/variant-002.perceptron")
    before = contents(tmp_path)
    export_again(user, path, asking_for(variants))
    assert "variant-002.perceptron is open" in user.message and contents(tmp_path) == before
    user.press("Q", "Ctrl+S")
    user.example("and")
    before = contents(tmp_path)
    export_again(user, path, asking_for(variants))
    assert "variant-002.perceptron has changed" in user.message and contents(tmp_path) == before
