"""Projects, questions before discarding, recovery, and what is remembered."""

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from perceptron_gui.files.project_file import read_project
from perceptron_gui.ui.dialogs.prompts import Button
from tests.window.driver import accepting, cancelling, clicking, naming, our_threads, wait_until

TWO_READINGS = "a,b,colour,shape\n1,2,red,round\n3,4,blue,round\n5,7,red,flat\n6,9,blue,flat\n"


def copies(tmp_path):
    return list((tmp_path / "home/recovery").glob("*.perceptron"))


def test_a_project_reopens_at_the_same_step_with_the_same_weights(user, launch, tmp_path):
    user.example("iris")
    user.click_on(user.panes.data.pair_or_all)
    user.press("Ctrl+Right")
    user.click((7.0, 4.0))
    user.press("Ctrl+Right", "Right", "Right")
    user.scroll((3, 1), 2)
    user.will_answer(naming(tmp_path / "lesson"))
    user.press("Ctrl+S")
    assert not user.document.unsaved

    later = launch()
    later.open(tmp_path / "lesson.perceptron")
    assert later.frame.step == user.frame.step == 153
    assert later.weights.tobytes() == user.weights.tobytes()
    assert np.array_equal(later.data.points, user.data.points)
    assert later.document.project.settings == user.document.project.settings
    assert later.plane.view.bounds == pytest.approx(user.plane.view.bounds)
    assert later.window.preferences.recent_files() == [tmp_path / "lesson.perceptron"]


def test_untouched_work_goes_without_a_question(user):
    user.press("End", "Ctrl+N", "Ctrl+Q")
    assert not user.is_open()


@pytest.mark.parametrize("chord", ["Ctrl+N", "Ctrl+Q"])
def test_unsaved_work_stays_unless_the_user_lets_it_go(user, chord):
    user.click((0, 0.9))
    user.will_answer(cancelling)
    user.press(chord)
    user.will_answer(clicking(Button.Save), cancelling)
    user.press(chord)
    assert user.is_open()
    assert len(user.data) == 21


def test_saving_on_the_way_out_leaves_no_recovery_copy(user, tmp_path):
    user.click((0, 0.9))
    wait_until(lambda: copies(tmp_path))
    user.will_answer(clicking(Button.Save), naming(tmp_path / "kept"))
    user.press("Ctrl+Q")
    assert len(read_project(tmp_path / "kept.perceptron").scene.project.data) == 21
    assert not copies(tmp_path)


def test_a_window_does_not_take_the_work_of_one_that_is_open(user, launch, tmp_path):
    user.click((0, 0.9))
    wait_until(lambda: copies(tmp_path))
    assert not launch().window.banner.offers

    user.leave()
    third, fourth = launch(), launch()
    assert not fourth.window.banner.offers
    third.click_on(third.window.banner.offers[0])
    assert len(third.data) == 21
    assert third.document.unsaved
    assert len(copies(tmp_path)) == 1


def test_an_offer_that_is_ignored_comes_again(user, launch):
    user.click((0, 0.9))
    user.leave()
    launch().press("Ctrl+Q")
    assert [offer.text() for offer in launch().window.banner.offers] == ["Restore", "Discard"]


def test_a_home_that_cannot_be_written_still_works_and_says_so(launch, table_file):
    user = launch(folder=table_file("") / "home")
    user.click((0, 0.9))
    wait_until(lambda: "recovery copy" in user.message)
    user.press("End")
    assert user.frame.snapshot.finished


def test_a_damaged_project_leaves_the_work(user, table_file):
    before = user.document.project
    user.open(table_file("not a zip", "broken.perceptron"))
    assert "damaged" in user.message
    assert user.document.project is before


def test_a_cancelled_load_leaves_the_work(user, table_file):
    before, window = user.document.project, user.window
    window.opener.open(table_file("a,b,c\n" + "1.5,2.5,x\n2.5,1.5,y\n" * 50_000))
    assert window.banner.bars[0].isVisible()
    window.banner.bars[0].cancel.click()
    user.settle()
    assert user.document.project is before


def test_two_equally_likely_readings_are_asked_about(user, table_file):
    def choose_shape(dialog):
        wait_until(lambda: dialog.label.count())
        assert not dialog.ok.isEnabled()
        user.choose(dialog.label, "shape (class)")
        accepting(dialog)

    user.open(table_file(TWO_READINGS), choose_shape)
    assert user.data.classes == ("flat", "round")


def test_change_reads_the_table_again_with_other_choices(user, table_file):
    def keep_apart(dialog):
        dialog.keep_case.click()
        dialog.drop_duplicates.click()
        accepting(dialog)

    user.open(table_file("a,b,class\n1,2,cat\n1,2,cat\n2,2,Cat\n3,4,dog\n"))
    assert (len(user.data), len(user.data.classes)) == (4, 2)
    user.will_answer(keep_apart)
    user.click_on(user.panes.data.change)
    assert (len(user.data), len(user.data.classes)) == (3, 3)


def test_theme_and_layout_are_remembered(user, launch):
    user.command("theme-dark")
    user.click_on(user.panes.training.more)
    user.press("Ctrl+Q")
    later = launch()
    assert later.plane.theme.paper == "#13171e"
    assert later.panes.training.more.isChecked()


def test_each_abandoned_copy_is_offered_in_turn_even_after_opening_a_file(launch, table_file):
    crashed = [launch(), launch()]
    for user in crashed:
        user.settle()
        user.click((0, 0.9))
    for user in crashed:
        user.leave()
    user = launch()
    user.open(table_file("a,b,class\n1,2,x\n3,4,y\n"))
    for answer in (0, 1):
        user.click_on(user.window.banner.offers[answer])
    assert (len(user.data), user.window.banner.offers) == (21, [])


def test_a_file_that_arrives_behind_a_dialog_waits_for_it(user, table_file):
    def rename_once_it_is_read(dialog):
        wait_until(lambda: len(our_threads()) == 1)
        QApplication.processEvents()
        naming("cats")(dialog)

    user.window.opener.open(table_file("a,b,class\n1,2,x\n3,4,y\n"))
    user.will_answer(rename_once_it_is_read, cancelling)
    user.command("rename-class")
    assert user.data.classes == ("cats", "B")
