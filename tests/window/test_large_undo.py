"""Undo keeps only the changed rows of a large set. Here every set counts as large."""

import numpy as np
import pytest

from perceptron_gui.document import earlier, edits


@pytest.mark.parametrize("seed", range(3))
def test_undo_and_redo_give_back_every_value(user, monkeypatch, table_file, seed):
    monkeypatch.setattr(earlier, "_SMALL_BYTES", 0)
    monkeypatch.setattr(earlier, "_VALUES_AT_ONCE", 12)
    rows = "".join(f"{n},{'' if n % 9 == 4 else n % 3},{n % 2},{'ab'[n % 2]}\n" for n in range(60))
    user.open(table_file(f"u,v,w,class\n{rows}"))
    chance, seen = np.random.default_rng(seed), [user.data.points.tobytes()]

    def change(project):
        rows = np.unique(chance.integers(0, len(project.data), chance.integers(1, 3)))
        values = chance.normal(size=(len(rows), len(project.data.features)))
        return [
            lambda: edits.add_points(project, values, 0),
            lambda: edits.set_values(project, rows, [0, 1], values[:, :2]),
            lambda: edits.delete_points(project, rows),
            lambda: edits.relabel(project, rows, 1),
            lambda: edits.delete_points(project, rows).then(edits.add_points, values, 0),
        ][chance.integers(5)]()

    for _ in range(12):
        gesture = object()
        for _ in range(chance.integers(1, 4)):
            assert user.document.edit("Edit", change, gesture)
        seen.append(user.data.points.tobytes())
    for key, wanted in (("Ctrl+Z", seen[-2::-1]), ("Ctrl+Y", seen[1:])):
        for points in wanted:
            user.press(key)
            assert user.data.points.tobytes() == points


def test_a_one_point_edit_keeps_one_row(user, monkeypatch):
    monkeypatch.setattr(earlier, "_SMALL_BYTES", 0)
    before = user.document.project
    after = edits.delete_points(before, np.array([7])).project
    kept = earlier.Earlier.of(before, after)
    assert kept._splice.rows.tolist() == [before.data.points[7].tolist()]
    assert not len(kept._project.data.points)
