"""Undoing edits, and the project file."""

import io
import json
import os
import zipfile
from dataclasses import astuple
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QObject

from perceptron_gui.base.errors import InputError
from perceptron_gui.document import edits
from perceptron_gui.document.scene import Lecture, Scene, View
from perceptron_gui.files.project_file import read_project, save_project
from perceptron_gui.lessons.examples import EXAMPLES
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.session.document import Document
from perceptron_gui.session.notices import Notices
from perceptron_gui.session.origin import Origin

VERSION_1 = Path(__file__).with_name("version_1.perceptron")


def random_edit(seed, project):
    chance, data = np.random.default_rng(seed), project.data
    label, rows = (
        int(chance.integers(len(data.classes))),
        np.flatnonzero(chance.random(len(data)) < 0.2),
    )
    changes = [
        partial(edits.add_points, points=chance.normal(size=(3, 4)), label=label),
        partial(
            edits.set_values,
            rows=rows,
            columns=[1],
            values=chance.choice([np.nan, 1 / 3], (len(rows), 1)),
        ),
        partial(edits.delete_points, rows=rows),
        partial(edits.relabel, rows=rows, label=label),
        edits.add_class,
        partial(
            edits.rename_class, label=label, typed=str(chance.choice(["<b>x", "=1+1", "猫", "-1"]))
        ),
        partial(edits.recolour_class, label=label, colour="#12ab34"),
        partial(edits.remove_class, label=label),
        partial(edits.use_features, used=np.flatnonzero(chance.random(4) < 0.6).tolist()),
        partial(edits.show_axis, axis=0, feature=int(chance.integers(4))),
        partial(edits.change_settings, seed=seed, lift=str(chance.choice(["none", "quadratic"]))),
        partial(edits.hold_out, share=0.25),
        partial(edits.use_test_file, test=data.with_rows(rows)),
    ]
    return changes[seed % len(changes)](project)


def contents(project):
    """Everything in a project, as plain values."""

    def plain(value):
        if isinstance(value, np.ndarray):
            return value.shape, value.tobytes()
        return tuple(map(plain, value)) if isinstance(value, tuple) else value

    return plain(astuple(project))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("projects")


@given(st.lists(st.integers(0, 10_000), max_size=12))
def test_any_edits_save_whole_and_undo_to_the_original(qapp, folder, seeds):
    owner = QObject()
    document = Document(owner, Notices(owner))
    document.open(Lecture.of(EXAMPLES["iris"].project()), Origin())
    original = contents(document.project)
    for seed in seeds:
        document.edit("Edit", partial(random_edit, seed))

    edited, view = contents(document.project), View((0.1, 0.7, -3.0, 9.0), False, True)
    save_project(folder / "p.perceptron", Lecture((Scene(document.project, view, 77),)))
    reopened = read_project(folder / "p.perceptron").scene
    assert (contents(reopened.project), reopened.view, reopened.step) == (edited, view, 77)

    document.scenes.undo_stack.setIndex(0)
    assert (contents(document.project), document.unsaved) == (original, False)
    document.scenes.undo_stack.setIndex(document.scenes.undo_stack.count())
    assert contents(document.project) == edited


def test_a_version_1_project_opens_whole():
    saved = read_project(VERSION_1).scene
    project = saved.project
    assert project.data.points.tolist() == [[0, 0], [0, 1], [1, 0], [1, 1], [2, 2]]
    assert (project.data.classes, project.styles[1].colour) == (("no", "yes"), "#12ab34")
    assert project.split.test.points.tolist() == [[2, 2]]
    assert (saved.view, saved.carried) == (View((-1, 3, -1, 3), decision=False), (0.3, -0.1, 0.2))
    timeline = Timeline(Run(project.split.train, project.settings))
    timeline.seek(saved.step)
    assert timeline.model().matrix == pytest.approx(np.array([[-0.6, 0.4, 0.2]]))


def test_a_failed_write_leaves_the_old_file_whole(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    path = tmp_path / "p.perceptron"
    path.write_bytes(VERSION_1.read_bytes())
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(InputError, match="No space left"):
        save_project(path, Lecture.of(EXAMPLES["iris"].project()))
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], VERSION_1.read_bytes())


def with_field(folder, key, value):
    content = io.BytesIO()
    with zipfile.ZipFile(VERSION_1) as source, zipfile.ZipFile(content, "w") as changed:
        for name in source.namelist():
            member = source.read(name)
            changed.writestr(
                name,
                json.dumps(json.loads(member) | {key: value}) if name == "project.json" else member,
            )
    (path := folder / "changed.perceptron").write_bytes(content.getvalue())
    return path


def test_a_newer_project_says_so(folder):
    with pytest.raises(InputError, match="newer"):
        read_project(with_field(folder, "version", 99))


@given(st.integers(0, 10_000), st.integers(0, 30), st.binary(max_size=30))
def test_damaged_bytes_give_the_same_project_or_a_clear_error(folder, start, lost, noise):
    whole = VERSION_1.read_bytes()
    start %= len(whole)
    (path := folder / "damaged.perceptron").write_bytes(
        whole[:start] + noise + whole[start + lost :]
    )
    try:
        project = read_project(path).scene.project
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert contents(project) == contents(read_project(VERSION_1).scene.project)


scalars = st.none() | st.booleans() | st.integers(-2, 4) | st.floats() | st.text(max_size=2)
fields = [
    "features",
    "classes",
    "styles",
    "used",
    "axes",
    "settings",
    "test_share",
    "view",
    "step",
    "carried",
]


@given(
    st.sampled_from(fields),
    scalars
    | st.lists(scalars, max_size=3)
    | st.dictionaries(st.sampled_from(["init", "rule", "lift"]), scalars),
)
def test_any_field_gives_a_usable_project_or_a_clear_error(folder, key, value):
    try:
        project = read_project(with_field(folder, key, value)).scene.project
    except InputError as error:
        assert "damaged" in str(error)
    else:
        assert len(Timeline(Run(project.split.train, project.settings)).model().classes) == 2
