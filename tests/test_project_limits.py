"""Projects from newer releases, from other people's disks, and ones made to take memory."""

import errno
import json
import os
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from perceptron_gui.base.errors import InputError
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.files.project_file import (
    read_project,
    read_project_and_table,
    save_project,
)
from perceptron_gui.files.table_link import TableLink
from perceptron_gui.files.tables.options import ReadOptions

LECTURE = Path(__file__).parent / "released/3/lecture.perceptron"


def rewritten(source, target, change=lambda document: None, packing=zipfile.ZIP_STORED):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(target, "w", packing) as new:
        change(document := json.loads(old.read("project.json")))
        for name in old.namelist():
            new.writestr(name, json.dumps(document) if name == "project.json" else old.read(name))
    return target


def refusal(tmp_path, place, value):
    def change(part):
        for key in ("scenes", *place[:-1]):
            part = part[key]
        part[place[-1]] = value

    save_project(current := tmp_path / "current.perceptron", read_project(LECTURE))
    with pytest.raises(InputError) as caught:
        read_project(rewritten(current, tmp_path / "a.perceptron", change))
    return str(caught.value)


@pytest.mark.parametrize(
    ("place", "value", "named"),
    [
        ((0, "settings", "dropout"), 0.5, "dropout"),
        ((1, "settings", "rule"), "winnow", "winnow"),
        ((1, "settings", "order"), "hardest", "hardest"),
        ((1, "settings", "hidden"), {"conv": 3}, "hidden"),
        ((0, "staging", "pins", 0, "dropout"), 0.5, "dropout"),
        ((0, "staging", "shown", 0), "sparkles", "sparkles"),
        ((0, "staging", "companion"), "gradients", "gradients"),
        ((0, "staging", "side"), "quiz", "quiz"),
        ((2, "generation", "shape"), "stars", "stars"),
        ((0, "arrays", "row_weights"), "points-1.npy", "row_weights"),
    ],
)
def test_an_unknown_name_means_a_newer_release(tmp_path, place, value, named):
    said = refusal(tmp_path, place, value)
    assert "newer" in said and named in said and "damaged" not in said


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ((0, "settings"), ["dropout"]),
        ((0, "staging", "side"), 7),
        ((0, "used"), [9]),
        ((0, "step"), -1),
    ],
)
def test_parts_that_do_not_fit_are_still_damage(tmp_path, place, value):
    said = refusal(tmp_path, place, value)
    assert "damaged" in said and "newer" not in said


def test_a_small_file_that_unpacks_to_a_large_one_is_refused(tmp_path):
    zeros = Dataset(np.zeros((800_000, 2)), np.zeros(800_000, np.uint8), ("a", "b"), ("x", "y"))
    save_project(saved := tmp_path / "a.perceptron", Lecture.of(new_project(zeros)))
    assert len(read_project(saved).scene.project.data) == 800_000
    packed = tmp_path / "b.perceptron"
    with pytest.raises(InputError):
        read_project(rewritten(saved, packed, packing=zipfile.ZIP_DEFLATED))
    assert len(read_project(rewritten(LECTURE, packed, packing=zipfile.ZIP_DEFLATED)).scenes) == 3


@pytest.fixture
def home(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path / "users/alice"))
    return tmp_path / "users/alice"


@pytest.mark.parametrize(
    ("folder", "written"),
    [
        ("users/alice/course/data", "t.csv"),
        ("users/alice/course", "data/t.csv"),
        ("users/alice/course/talks", "../data/t.csv"),
        ("users/bob", "t.csv"),
        ("users", "t.csv"),
        ("stick", "t.csv"),
    ],
)
def test_a_project_never_names_the_home_folder(tmp_path, home, folder, written):
    table, path = home / "course/data/t.csv", tmp_path / folder / "a.perceptron"
    options = ReadOptions(sheet="2", image=(1, 2), labels=table, more_files=(table,))
    path.parent.mkdir(parents=True)
    save_project(path, read_project(LECTURE), table=TableLink(table, options, "abc"))
    assert b"alice" not in path.read_bytes()
    found = (path.parent / written).resolve()
    expected = TableLink(found, replace(options, labels=found, more_files=(found,)), "abc")
    assert read_project_and_table(path)[1] == expected


def with_link(folder, **fields):
    link = {"path": "t.csv", "options": {}, "digest": ""} | fields
    path = rewritten(LECTURE, folder / "a.perceptron", lambda whole: whole.update(table=link))
    return read_project_and_table(path)[1]


@pytest.mark.parametrize("far", ["//server/share/t.csv", "/net/t.csv", "../" * 40 + "net/t.csv"])
def test_a_project_cannot_point_far_from_its_own_folder(tmp_path, far):
    link = with_link(tmp_path, path=far, options={"labels": far, "more_files": [far]})
    assert {link.path, *link.options.other_files} == {tmp_path / "t.csv"}


@pytest.mark.parametrize(
    "fields",
    [
        {"path": 3},
        {"path": "a\0"},
        {"options": {"from_the_future": 1}},
        {"options": {"skip_lines": 2**40}},
        {"options": {"features": [1]}},
        {"options": None},
    ],
)
def test_a_link_that_cannot_be_understood_does_not_keep_the_project_shut(tmp_path, fields):
    assert with_link(tmp_path, **fields) is None


@pytest.mark.parametrize(("call", "code"), [("chmod", errno.EPERM), ("fsync", errno.EINVAL)])
def test_a_share_that_lacks_modes_or_syncing_can_be_saved_on(tmp_path, monkeypatch, call, code):
    def refuse(*_, **__):
        raise OSError(code, os.strerror(code))

    (path := tmp_path / "a.perceptron").write_text("old")
    monkeypatch.setattr(os, call, refuse)
    save_project(path, read_project(LECTURE))
    assert len(read_project(path).scenes) == 3 and list(tmp_path.iterdir()) == [path]
