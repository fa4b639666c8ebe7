"""The window agrees with the command line, and its test figures owe nothing to test labels."""

import json
import re

import numpy as np
import pytest

from perceptron_gui import train
from perceptron_gui.cli import main
from tests.engine.cases import cloud
from tests.window.driver import naming


def as_csv(points, labels):
    header = ",".join([*(f"f{column}" for column in range(points.shape[1])), "class"])
    rows = (
        ",".join([*("" if np.isnan(value) else f"{value:.3f}" for value in point), f"c{label}"])
        for point, label in zip(points, labels, strict=True)
    )
    return "\n".join([header, *rows])


def noise(seed):
    return np.random.default_rng(seed).normal(size=(60, 500)), np.arange(60) % 2


def printed(capsys, *words):
    assert main([*map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(("features", "classes"), [(4, 2), (3, 3), (9, 6)])
def test_open_end_and_export_give_the_model_of_train(
    user, table_file, tmp_path, capsys, features, classes
):
    data = cloud(80, features, classes, noise=0.2)
    points, labels = data.points.copy(), data.labels.copy()
    points[[3, 79], [0, 2]], labels[79] = np.nan, 9  # The only row of a class has a gap.
    user.open(path := table_file(as_csv(points, labels)))
    user.press("End")
    user.export(tmp_path / "m.json")
    assert user.plane.picture.decision_view
    assert json.loads((tmp_path / "m.json").read_text()) == printed(capsys, "train", path)


def test_pure_noise_scores_as_chance_does(user, table_file):
    tab, held_out, folds = user.panes.testing, [], []
    for seed in range(8):
        user.open(table_file(as_csv(*noise(seed))))
        user.command("folds")
        folds.append(float(re.search(r"[\d.]+", tab.folds.outcome.text())[0]))
        tab.share.show_value(50)
        user.command("hold-out")
        user.press("End")
        held_out.append(float(re.search(r"[\d.]+", tab.accuracy.text())[0]))
        user.press("Ctrl+Z")
    assert (np.mean(held_out), np.mean(folds)) == pytest.approx((50, 50), abs=6)


def test_weights_from_a_model_file_get_no_held_out_figure(user, table_file, tmp_path):
    points, labels = noise(0)
    train(points.round(3), labels).save(tmp_path / "m.json")
    user.open(table_file(as_csv(points, labels)))
    user.command("hold-out")
    user.open(tmp_path / "m.json")
    user.press("End")
    tab = user.panes.testing
    assert user.weights.any()
    assert tab.no_figure.isVisible() and not tab.accuracy.isVisible()
    assert [curve.name for curve in user.panes.errors.counts.curves if "test" in curve.name] == []
    user.click_on(tab.afresh)
    assert tab.accuracy.isVisible() and "of 12 test points" in tab.accuracy.text()
    assert not tab.accuracy.text().startswith("100")


def test_exported_settings_and_the_project_repeat_a_held_out_run_in_mid_epoch(
    user, table_file, tmp_path, capsys
):
    data = cloud(50, 3, 2, noise=0.2)
    user.open(path := table_file(as_csv(data.points, data.labels)))
    user.command("hold-out")
    user.press("Ctrl+Right", "Right", "Right")
    user.export(tmp_path / "m.json")
    user.will_answer(naming(project := tmp_path / "p.perceptron"))
    user.press("Ctrl+S")
    exported = json.loads((tmp_path / "m.json").read_text())
    settings = exported["settings"]
    assert (settings["test_share"], settings["stop_after"]) == (0.2, 42)

    again = train(user.data.points, user.data.labels, **settings)
    assert again.weights.tolist() == exported["weights"]
    assert printed(capsys, "train", path, "--test-share", 0.2, "--stop-after", 42) == exported
    assert printed(capsys, "train", project, "--stop-after", 42) == exported
