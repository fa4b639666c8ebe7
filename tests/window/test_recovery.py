"""Offering back the work of windows that did not close."""

import shutil
from pathlib import Path

import pytest
from PySide6.QtWidgets import QApplication

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.project_file import read_project
from perceptron_gui.session import recovery
from perceptron_gui.session.origin import Origin
from perceptron_gui.ui.files import opener
from tests.window.driver import accepting, click_in_a_burst, naming, wait_until
from tests.window.holding_up import held_up

RELEASED = Path(__file__).parents[1] / "version_1.perceptron"


@pytest.fixture
def folder(tmp_path):
    """Three copies as the first release left them, with nothing beside them."""
    (folder := tmp_path / "home/recovery").mkdir(parents=True)
    for name in "abc":
        shutil.copy(RELEASED, folder / f"{name}.perceptron")
    return folder


def copies(folder):
    return len(list(folder.glob("*.perceptron")))


@pytest.mark.parametrize("clicks", [2, 3])
def test_a_burst_of_clicks_discards_one_copy(folder, launch, clicks):
    user = launch()
    click_in_a_burst(user, user.window.banner.offers[1], user.settle, clicks)
    assert copies(folder) == 2
    user.click_on(user.window.banner.offers[1])
    assert copies(folder) == 1


def test_a_double_click_restores_one_copy(folder, launch):
    user, opened = launch(), []
    user.document.opened.connect(opened.append)
    user.document.opened.connect(
        user.document.scenes.undo_stack.setClean
    )  # So no question hides it.
    click_in_a_burst(user, user.window.banner.offers[0], user.settle)
    assert len(opened) == 1


def test_a_double_click_on_cancel_does_not_discard_a_copy(folder, launch, table_file):
    user = launch()
    with held_up(opener, "read_dataset"):
        user.window.opener.open(table_file("a,b,c\n1.5,2.5,x\n2.5,1.5,y\n"))
        QApplication.processEvents()
        click_in_a_burst(user, user.window.banner.bars[0].cancel, user.settle)
    user.settle()
    assert (len(user.data), copies(folder)) == (20, 3)


@pytest.mark.parametrize("beside", [None, b"", b"[]", b'{"name": "x"}', b"\xff\x00"])
def test_a_copy_with_no_readable_origin_still_restores(folder, launch, beside):
    for name in "abc" if beside is not None else "":
        (folder / f"{name}.origin").write_bytes(beside)
    user = launch()
    user.click_on(user.window.banner.offers[0])
    assert user.document.origin == Origin("Recovered work")
    assert len(user.data) == len(read_project(RELEASED).scene.project.data)


def test_restored_work_knows_its_tables_and_how_they_were_read(launch, table_file, tmp_path):
    user = launch()
    user.open(table_file("a,b,class\n1,2,x\n3,4,y\n"))
    user.will_answer(accepting)
    user.command("change-reading")
    user.will_answer(naming(table_file("a,b,class\n1,3,x\n", "test.csv")))
    user.command("test-file")
    origin = user.document.origin
    user.leave()
    later = launch()
    later.click_on(later.window.banner.offers[0])
    assert later.document.origin == origin
    later.will_answer(naming(tmp_path / "kept"))
    later.press("Ctrl+S")
    wait_until(lambda: not any((tmp_path / "home/recovery").iterdir()))


def test_a_copy_that_is_half_written_never_has_the_name_of_other_work(tmp_path, monkeypatch):
    def fail(path):
        raise InputError("The disk is full.")

    copy, saved = recovery.RecoveryCopy(tmp_path / "a.perceptron"), read_project(RELEASED)
    copy.write(saved, Origin("first"))
    monkeypatch.setattr(recovery, "atomic_write", fail)
    with pytest.raises(InputError):
        copy.write(saved, Origin("second"))
    assert copy.origin() is None


@pytest.mark.parametrize("lock", ["1\npython\nlab-pc-7\nanother-machine\nanother-boot\n", ""])
def test_a_copy_locked_by_another_computer_or_a_power_cut_is_offered_once(folder, launch, lock):
    for name in "abc":
        (folder / f"{name}.lock").write_text(lock)
    offered = [bool(launch().window.banner.offers) for _ in range(4)]
    assert offered == [True, True, True, False]
