from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui import repeat
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_SEED
from perceptron_gui.data.generators import Generation
from perceptron_gui.document import edits
from perceptron_gui.document.project import generated_project
from perceptron_gui.learning.evaluation import held_out
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.seeds import repeat_on_new_points, repeat_run
from tests.engine.cases import AND, XOR, cloud, dataset
from tests.oracle import Oracle


@pytest.mark.parametrize("first", [5, MAX_SEED - 3])
def test_each_seed_gives_its_own_run_and_all_runs_count(first):
    settings, shares = Settings(seed=first, epochs=6, keep="pocket"), []
    seeds = [(first + offset) % (MAX_SEED + 1) for offset in range(30)]
    exact = [Oracle(AND, replace(settings, seed=seed)).run() for seed in seeds]
    runs = repeat_run(Run(AND, settings), 30, shares.append)
    assert runs.updates.tolist() == [run.updates for run in exact]
    assert runs.mean_updates == sum(run.updates for run in exact) / 30
    assert 0 < runs.converged == sum(run.converged for run in exact) < 30
    assert runs.mean_test_error is None
    assert shares == sorted(shares)
    assert shares[-1] == 1


@pytest.mark.parametrize("keep", ["last", "pocket", "averaged"])
def test_the_test_error_is_that_of_the_kept_weights(keep):
    points, settings = cloud(60, 2, 2, noise=0.2), Settings(epochs=2, keep=keep)
    data, test = points.with_rows(np.arange(20)), points.with_rows(np.arange(20, 60))
    errors = []
    for seed in range(6):
        [(bias, *weights)] = Oracle(data, replace(settings, seed=seed)).run().kept
        errors.append(np.mean((test.points @ weights + bias >= 0) != test.labels))
    assert repeat_run(Run(data, settings, test), 6).test_errors.tolist() == errors


@pytest.mark.parametrize(
    ("options", "identical"),
    [
        ({"order": "file"}, True),
        ({"order": "first-mistake"}, True),
        ({"order": (2, 4, 1, 3)}, True),
        ({"rule": "batch"}, True),
        ({"rule": "batch", "init": "random"}, False),
        ({"order": "random-mistake"}, False),
        ({"order": "shuffle-once"}, False),
    ],
)
def test_it_says_when_every_seed_gives_the_same_run(options, identical):
    runs = repeat_run(Run(AND, Settings(**options), XOR), 20)
    assert ("Every seed" in repr(runs)) == (len(set(runs.updates)) == 1) == identical
    assert runs.runs == runs.converged == len(runs.test_errors) == 20


def test_starting_counts_get_no_figure_from_held_out_points():
    points, labels = [[x] for x in range(10)], [0] * 5 + [1] * 5
    trains = ~held_out(np.array(labels, np.uint8), 0.4, 0)
    assert repeat(points, labels, seeds=2, test_share=0.4).mean_test_error is not None
    assert repeat(points, labels, seeds=2, test_share=0.4, alpha=1 * trains).mean_test_error is None


@pytest.mark.parametrize(
    ("options", "words"),
    [({}, "did not converge"), ({"rule": "hebb"}, "finished."), ({"stop_after": 0}, "stopped")],
)
def test_runs_are_reported_as_they_ended(options, words):
    runs = repeat_run(Run(XOR, Settings(**options)), 5)
    assert runs.converged == 0
    assert repr(runs).startswith(f"5 runs {words}")


@pytest.mark.parametrize(
    ("data", "count"), [(AND, 0), (AND, 10_001), (dataset([[0], [1]], [0, 0]), 3)]
)
def test_bad_requests_are_refused(data, count):
    with pytest.raises(InputError):
        repeat_run(Run(data, Settings()), count)


@pytest.mark.parametrize(
    ("size", "updates", "error"), [(10, (8, 13), (0.1, 0.12)), (100, (85, 150), (0.012, 0.015))]
)
def test_caltechs_first_homework(size, updates, error):
    project = generated_project(Generation("line", size, 0, 0), settings_for("caltech"))
    runs = repeat_on_new_points(project, 1000)
    assert runs.converged == 1000
    assert updates[0] < runs.mean_updates < updates[1]
    assert error[0] < runs.mean_test_error < error[1]


@pytest.mark.parametrize("gap", [0, 0.5, 1])
def test_the_target_line_labels_the_rounded_points(gap):
    for seed in range(20):
        (x1, y1), (x2, y2) = np.random.default_rng(seed).uniform(-1, 1, (2, 2))
        data = Generation("line", 200, gap, seed).points()
        x, y = data.points.T
        left = ((x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)) / np.hypot(x2 - x1, y2 - y1)
        assert ((2.0 * data.labels - 1) * left >= gap / 2).all()
        assert np.array_equal(data.points, data.points.round(2).clip(-1, 1))
        assert len(data) == 200


def test_new_points_keep_the_projects_features_and_row_numbers():
    project = generated_project(Generation("blobs", 10, 0.3, 0), Settings(rule="hebb"))
    project = edits.use_features(project, [1]).then(edits.hold_out, 0.5).project
    last = int(project.split.train_rows[-1]) + 1
    project = edits.change_settings(project, order=(last,), init=(0, 0)).project
    assert last > 5
    assert repeat_on_new_points(project, 3).updates.tolist() == [1, 1, 1]
