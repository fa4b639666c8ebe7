"""What a reopened project knows of its table, and the memory that its scenes take."""

import shutil
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtWidgets import QLabel

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture, Scene
from perceptron_gui.files.project_file import save_project
from tests.window.driver import accepting, cancelling, naming, overwriting, wait_until

TABLE = "a,b,class\n1,2,cat\n1,2,cat\n2,2,Cat\n3,4,dog\n"


def ticking(name):
    def answer(dialog):
        getattr(dialog, name).click()
        accepting(dialog)

    return answer


def save_beside_its_table(user, table, project):
    for path in (table, project):
        path.parent.mkdir(parents=True, exist_ok=True)
    table.write_text(TABLE)
    user.open(table)
    user.will_answer(ticking("keep_case"))
    user.click_on(user.panes.data.change)
    user.will_answer(naming(project))
    user.press("Ctrl+S")


@pytest.fixture
def student(user, launch, tmp_path):
    """Has opened the project in a folder that was moved after it was saved."""
    course = tmp_path / "course"
    save_beside_its_table(user, course / "data/pets.csv", course / "talks/pets.perceptron")
    shutil.move(course, tmp_path / "moved")
    student = launch(tmp_path / "elsewhere")
    student.open(tmp_path / "moved/talks/pets.perceptron")
    return student


def said_by_change(user):
    said = []

    def read(dialog):
        wait_until(dialog.ok.isEnabled)
        said.extend(label.text() for label in dialog.findChildren(QLabel))
        cancelling(dialog)

    user.will_answer(read)
    user.click_on(user.panes.data.change)
    return " ".join(said)


def test_change_goes_on_from_the_choices_that_were_saved(student):
    assert "not as it was" not in said_by_change(student)
    student.will_answer(ticking("drop_duplicates"))
    student.click_on(student.panes.data.change)
    assert (len(student.data), len(student.data.classes)) == (3, 3)


def test_a_changed_table_is_called_so_and_changes_no_point(student, tmp_path):
    (tmp_path / "moved/data/pets.csv").write_text(TABLE + "9,9,dog\n")
    assert "pets.csv is not as it was" in said_by_change(student)
    assert len(student.data) == 4


def test_a_table_that_has_gone_can_be_found(student, tmp_path):
    shutil.move(tmp_path / "moved/data/pets.csv", tmp_path / "renamed.csv")
    student.click_on(student.panes.data.change)
    assert "pets.csv, which is not in" in student.message and len(student.data) == 4
    student.will_answer(naming(tmp_path / "renamed.csv"), ticking("drop_duplicates"))
    student.click_on(student.window.banner.offers[0])
    assert (len(student.data), len(student.data.classes)) == (3, 3)


def test_no_export_replaces_the_table_of_a_reopened_project(student, tmp_path):
    student.will_answer(overwriting(table := tmp_path / "moved/data/pets.csv"))
    student.command("export-points")
    assert table.read_text() == TABLE


def test_the_author_still_finds_a_table_that_the_project_only_names(user, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "alice"))
    save_beside_its_table(user, tmp_path / "alice/pets.csv", tmp_path / "stick/a.perceptron")
    user.open(tmp_path / "stick/a.perceptron")
    assert "This is how the table is read" in said_by_change(user)


def test_scenes_that_share_a_large_set_do_not_each_keep_a_copy(user, tmp_path):
    points = np.random.default_rng(0).normal(size=(20_000, 40))
    labels, names = (points[:, 0] > 0).astype(np.uint8), tuple(f"f{n}" for n in range(40))
    project = new_project(Dataset(points, labels, names, ("a", "b")))
    scenes = [Scene(replace(project, used=(*range(n), *range(n + 1, 40)))) for n in range(2, 32)]
    save_project(path := tmp_path / "large.perceptron", Lecture(tuple(scenes)))
    tracemalloc.start()
    try:
        user.open(path)
        user.press(*["PgDown"] * 29)
        held = tracemalloc.take_snapshot().traces
    finally:
        tracemalloc.stop()
    assert user.panes.scenes.pager.place.text() == "30 of 30"
    assert sum(block.size > points.nbytes / 2 for block in held) < 10
