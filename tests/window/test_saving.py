"""Saving never loses work: neither this window's nor another's."""

import errno
import os
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest

from perceptron_gui.base.errors import InputError
from perceptron_gui.document import edits
from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.files import atomic
from perceptron_gui.files.project_file import read_project, save_project
from perceptron_gui.session.origin import Origin, digest_of
from perceptron_gui.ui.dialogs.prompts import Button
from perceptron_gui.ui.files import saver
from tests.engine.cases import cloud
from tests.window.driver import LEFT, PLAIN, cancelling, clicking, naming, overwriting, wait_until
from tests.window.holding_up import held_up, letting_go_when_awaited

SAVE, REPLACE = clicking(Button.Save), clicking(Button.Discard)


def points_in(path):
    return len(read_project(path).scene.project.data)


def entering(dialog):
    QTest.keyClick(dialog, Qt.Key.Key_Return)


@pytest.fixture
def lesson(user, tmp_path):
    """A file of 20 points, open in a window that has one more."""
    user.will_answer(naming(path := tmp_path / "lesson.perceptron"))
    user.press("Ctrl+S")
    user.click((0, 0.9))
    return path


@pytest.fixture
def changed(user, lesson, launch):
    """The same, after another window has saved 22 points in it."""
    other = launch()
    other.open(lesson)
    other.click((0.3, 0.9))
    other.click((-0.3, 0.9))
    other.press("Ctrl+S", "Ctrl+Q")
    user.settle()
    return lesson


def choose(user, path, *answers):
    user.open(path, *answers)


def pick_recent(user, path, *answers):
    user.will_answer(*answers)
    user.window.recent_menu.aboutToShow.emit()
    user.window.recent_menu.actions()[0].trigger()
    user.settle()


def drop(user, path, *answers):
    user.will_answer(*answers)
    files, at = QMimeData(), QPointF(5, 5)
    files.setUrls([QUrl.fromLocalFile(path)])
    user.window.dropEvent(QDropEvent(at, Qt.DropAction.CopyAction, files, LEFT, PLAIN))
    user.settle()


@pytest.mark.parametrize("reopen", [choose, pick_recent, drop])
def test_saving_on_the_way_to_the_same_file_opens_what_was_saved(user, lesson, reopen):
    reopen(user, lesson, SAVE)
    assert (len(user.data), points_in(lesson)) == (21, 21)
    assert (user.message, user.document.unsaved) == ("Opened lesson.perceptron.", False)


def test_saving_other_work_as_the_file_being_opened_opens_what_was_saved(user, lesson):
    user.example("xor")
    user.click((0.5, 0.5))
    user.open(lesson, SAVE, overwriting(lesson))
    assert (len(user.data), points_in(lesson)) == (5, 5)


def test_not_saving_goes_back_to_the_file(user, lesson):
    user.open(lesson, clicking(Button.Discard))
    assert (len(user.data), points_in(lesson)) == (20, 20)


def test_a_damaged_file_asks_nothing_about_unsaved_work(user, lesson, table_file):
    user.open(table_file("not a zip", "broken.perceptron"))
    assert "damaged" in user.message
    assert (len(user.data), user.document.unsaved) == (21, True)


def test_enter_keeps_both_versions_of_a_file_that_changed(user, changed):
    user.will_answer(entering, lambda dialog: dialog.accept())
    user.press("Ctrl+S")
    assert (points_in(changed), points_in(changed.with_stem("lesson copy"))) == (22, 21)


def test_a_file_that_changed_is_replaced_only_when_the_user_says_so(user, changed):
    user.will_answer(cancelling)
    user.press("Ctrl+S")
    user.will_answer(overwriting(changed), cancelling)
    user.press("Ctrl+Shift+S")
    assert (points_in(changed), user.document.unsaved) == (22, True)
    user.will_answer(REPLACE)
    user.press("Ctrl+S")
    assert points_in(changed) == 21
    user.click((0.3, 0.9))
    user.press("Ctrl+S")
    assert not user.document.unsaved


def test_saving_on_the_way_out_asks_about_a_file_that_changed(user, changed, tmp_path):
    user.will_answer(SAVE, cancelling)
    user.press("Ctrl+Q")
    assert user.is_open()
    user.will_answer(SAVE, SAVE, naming(tmp_path / "mine"))
    user.press("Ctrl+Q")
    assert not user.is_open()
    assert (points_in(changed), points_in(tmp_path / "mine.perceptron")) == (22, 21)


@pytest.mark.parametrize("disturb", [os.remove, lambda path: os.utime(path, (0, 0))])
def test_a_file_with_nothing_new_in_it_is_saved_without_a_question(user, lesson, disturb):
    disturb(lesson)
    user.press("Ctrl+S")
    assert points_in(lesson) == 21


def test_restored_work_saves_to_its_own_file(user, lesson, launch):
    user.leave()
    later = launch()
    assert "“lesson”" in later.message
    later.click_on(later.window.banner.offers[0])
    assert later.window.windowTitle().startswith("lesson")
    later.press("Ctrl+S")
    assert points_in(lesson) == 21


def test_restored_work_asks_before_replacing_what_was_saved_to_make_way(user, lesson, launch):
    user.leave()
    later = launch()
    later.open(lesson)
    later.click((0.3, 0.9))
    later.click((-0.3, 0.9))
    later.will_answer(SAVE)
    later.click_on(later.window.banner.offers[0])
    later.will_answer(cancelling)
    later.press("Ctrl+S")
    assert (len(later.data), points_in(lesson)) == (21, 22)


def test_a_project_cannot_replace_a_recovery_copy(user, lesson, launch, tmp_path):
    user.leave()
    (copy,) = tmp_path.glob("home/recovery/*.perceptron")
    later = launch()
    later.will_answer(overwriting(copy))
    later.press("Ctrl+S")
    assert "Nothing was saved" in later.message
    assert points_in(copy) == 21


def test_the_buttons_of_both_questions_are_wide_enough(user, tmp_path):
    spare = []

    def measuring(answer):
        def measure(box):
            spare.extend(button.width() - button.sizeHint().width() for button in box.buttons())
            answer(box)

        return measure

    user.will_answer(naming(path := tmp_path / "a.perceptron"))  # A short name, a narrow box.
    user.press("Ctrl+S")
    user.click((0, 0.9))
    path.write_text("changed")
    user.will_answer(measuring(SAVE), measuring(cancelling))
    user.press("Ctrl+N")
    assert min(spare) >= 0


def add_a_point(user):
    QTest.mouseClick(user.window.windowHandle(), LEFT, PLAIN, user.pixel((0.4, 0.9)))


def test_an_edit_made_while_saving_stays_unsaved(user, lesson):
    with held_up(atomic, "commit"):
        user.press("Ctrl+S", wait=False)
        assert user.window.banner.bars[2].isVisible()
        add_a_point(user)
    user.settle()
    assert (points_in(lesson), len(user.data)) == (21, 22) and user.window.isWindowModified()
    user.press("Ctrl+S")
    assert points_in(lesson) == 22 and not user.window.isWindowModified()


def test_cancelled_saving_leaves_the_old_file_and_the_work_unsaved(user, lesson):
    with held_up(atomic, "commit"):
        user.press("Ctrl+S", wait=False)
        user.window.banner.bars[2].cancel.click()
    wait_until(lambda: not list(lesson.parent.glob(".*.part")))
    user.settle()
    assert points_in(lesson) == 20 and user.window.isWindowModified()


@pytest.mark.parametrize("leave", ["close", "interrupt"])
def test_the_window_closes_only_once_the_file_is_written(user, lesson, monkeypatch, leave):
    with held_up(atomic, "commit") as go:
        user.press("Ctrl+S", wait=False)
        letting_go_when_awaited(user.window.saver.job, go, monkeypatch)
        getattr(user.window, leave)()
        assert points_in(lesson) == 21 and not user.is_open()


def test_work_that_is_saved_on_the_way_out_is_written_before_it_goes(user, lesson, monkeypatch):
    job, waits = user.window.saver.job, []
    with held_up(atomic, "commit") as go:
        wait = job.wait
        # The first wait is the short one for a small file.
        monkeypatch.setattr(job, "wait", lambda s: (waits and go.set(), waits.append(wait(s))))
        user.will_answer(clicking(Button.Save))
        user.press("Ctrl+N")
    assert points_in(lesson) == 21 and not len(user.data)


@pytest.fixture
def full_disk(monkeypatch):
    def refuse():
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(atomic, "commit", refuse)


def test_a_failed_save_is_still_told_after_the_next_edit(user, lesson, full_disk):
    user.press("Ctrl+S")
    add_a_point(user)
    assert "No space left" in user.message and points_in(lesson) == 20


def test_an_export_that_ends_later_does_not_hide_a_failed_save(user, lesson, monkeypatch):
    def refuse(*_):
        raise InputError("The disk is full.")

    monkeypatch.setattr(saver, "save_project", refuse)
    with held_up(atomic, "commit"):
        user.will_answer(naming(points := lesson.with_name("points.csv")))
        user.window.exporter.points()
        user.window.saver.save()
        wait_until(lambda: user.message == "The disk is full.")
    user.settle()
    assert user.message == f"The disk is full. Exported {points}."


@pytest.mark.parametrize("opening", [False, True])
def test_the_work_stays_if_the_save_that_it_waits_for_fails(
    user, table_file, tmp_path, monkeypatch, full_disk, opening
):
    user.open(table_file("a,b,class\n1,2,x\n3,4,y\n5,1,x\n"))
    with held_up(atomic, "commit") as go:
        user.will_answer(naming(tmp_path / "new.perceptron"))
        user.press("Ctrl+S", wait=False)
        letting_go_when_awaited(user.window.saver.job, go, monkeypatch)
        if opening:
            user.window.opener.open(Path(__file__).parents[1] / "version_1.perceptron")
        else:
            user.window.close()
    user.settle()
    assert user.is_open() and "No space left" in user.message


def test_changes_that_are_kept_while_a_save_is_under_way_stay_unsaved(user, lesson):
    user.press("Ctrl+M", "Ctrl+S", "F5")
    user.click((0.4, 0.9))
    with held_up(atomic, "commit"):
        user.will_answer(clicking(Button.Save))
        user.press("Ctrl+S", "Escape", wait=False)
    user.settle()
    assert user.document.unsaved
    assert len(user.document.scenes.lecture.scenes) == 3 and len(user.data) == 22


def test_one_changed_value_early_in_a_large_file_is_noticed(tmp_path):
    project, path = new_project(cloud(400_000, 2, 2)), tmp_path / "large.perceptron"
    save_project(path, Lecture.of(project))
    origin = Origin(path=path, digest=digest_of(path))
    assert not origin.changed_elsewhere()
    moved = edits.set_values(project, np.array([0]), [0], np.array([[9.0]])).project
    save_project(path, Lecture.of(moved))
    assert origin.changed_elsewhere()
