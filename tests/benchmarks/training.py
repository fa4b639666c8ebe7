"""Training, the verdict and memory against their targets, with peers timed in the same run."""

import os
import subprocess
import sys
import tempfile
import time
import warnings
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from perceptron_gui.explain.why import explain
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.cross_validation import cross_validate
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.seeds import repeat_run
from perceptron_gui.runs.timeline import trained
from tests.engine.cases import cloud

EPOCHS = 50
SEEDS = 2000
POINTS = 300_000


def measure():
    """Rows of (work, measured, target, met)."""
    parts = first_run, training, pocket, descents, network, experiments, verdicts, scaling
    return (row for part in parts for row in part())


def best_seconds(*works, repeats=3):
    """The works take turns, so that a busy spell hits them all. Only the first waits for numba."""
    return np.min([[seconds(work) for work in works] for _ in range(repeats)], axis=0).tolist()


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def train(data, settings):
    return trained(Run(data, settings)).snapshot().exported()


def first_run():
    times = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as home:
            (file := Path(home, "and.csv")).write_text("0,0,0\n0,1,0\n1,0,0\n1,1,1\n")
            command = [sys.executable, "-m", "perceptron_gui", "train", file]
            empty_cache = os.environ | {"NUMBA_CACHE_DIR": home}
            launch = partial(subprocess.check_output, command, env=empty_cache)
            times.append([seconds(launch), seconds(launch)])
    first, later = np.min(times, axis=0)
    measured = f"{first:.1f} s against {later:.1f} s: {first / later:.1f}×"
    yield "the first `train`, against a later one", measured, "at most 1.3×", first <= 1.3 * later


def pocket():
    settings = Settings(keep="pocket", epochs=1)
    train(cloud(100_000, 2, 2), settings)
    taken = seconds(partial(train, cloud(1_000_000, 2, 2), settings))
    yield "a pocket, 1,000,000 × 2, one epoch", f"{taken:.1f} s", "under 10 s", taken < 10


def training():
    from sklearn.linear_model import Perceptron

    for count, features, classes, target in (
        (1_000_000, 2, 2, 3),
        (100_000, 60, 2, 2),
        (100_000, 2, 10, 5),
    ):
        data = cloud(count, features, classes)
        for order, how, repeats in (("file", "in file order", 5), ("shuffle", "shuffled", 2)):
            peer = Perceptron(tol=None, max_iter=EPOCHS, shuffle=order == "shuffle")
            ours, theirs = best_seconds(
                partial(train, data, Settings(order=order, epochs=EPOCHS)),
                partial(peer.fit, data.points, data.labels),
                repeats=repeats,
            )
            title = f"train {count:,} × {features}, {classes} classes, {EPOCHS} epochs, {how}"
            yield against(title, ours, theirs, target, "scikit-learn")


def against(title, ours, theirs, target, peer):
    measured = f"{ours:.2f} s against {theirs:.2f} s: {theirs / ours:.2f}×"
    return title, measured, f"{target}× {peer}", theirs / ours >= target


def descents():
    from sklearn.linear_model import Perceptron, SGDClassifier

    plain = {"tol": None, "max_iter": EPOCHS, "shuffle": False}
    sgd = partial(SGDClassifier, penalty=None, learning_rate="constant", eta0=0.01, **plain)
    for title, rule, classes, peer, target in (
        ("Adaline", "adaline", 2, sgd("squared_error"), 2),
        ("logistic", "logistic", 2, sgd("log_loss"), 1),
        ("one against the rest", "online", 10, Perceptron(**plain), 3),
    ):
        data = cloud(POINTS, 2, classes)
        settings = Settings(rule=rule, rate=0.01, order="file", epochs=EPOCHS)
        ours, theirs = best_seconds(
            partial(train, data, settings), partial(peer.fit, data.points, data.labels)
        )
        title += f", {POINTS:,} × 2, {classes} classes, {EPOCHS} epochs, in file order"
        yield against(title, ours, theirs, target, type(peer).__name__)


def network():
    """Both take plain steps on shuffled batches of 32, with the peer's usual ReLU units."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    for features, hidden, classes, epochs, target in (
        (2, (16, 16), 2, 20, 3),
        (784, (32,), 10, 10, 1),
    ):
        data, options = cloud(20_000, features, classes), {"activation": "relu", "batch_size": 32}
        settings = Settings(rule="network", init="random", hidden=hidden, rate=0.01, **options)
        peer = MLPClassifier(hidden, solver="sgd", alpha=0, momentum=0, max_iter=epochs, **options)
        peer.set_params(learning_rate_init=0.01, n_iter_no_change=epochs, random_state=0)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            ours, theirs = best_seconds(
                partial(train, data, replace(settings, epochs=epochs)),
                partial(peer.fit, data.points, data.labels),
            )
        shape = "-".join(map(str, (features, *hidden, settings.weight_rows(classes))))
        title = f"a {shape} network, 20,000 points in batches of 32, {epochs} epochs"
        yield against(title, ours, theirs, target, "MLPClassifier")


def within(limit, title, work):
    (taken,) = best_seconds(work)
    return title, f"{taken:.2f} s", f"under {limit} s", taken < limit


def experiments():
    from perceptron_gui.lessons.examples import EXAMPLES

    folds = partial(cross_validate, EXAMPLES["iris"].project().data, Settings(epochs=300), 5, 100)
    yield within(2, "5 folds × 100 on Iris, 300 epochs", folds)
    settings = replace(settings_for("ntu", Settings()), order="shuffle-once")
    # As in the NTU homework, the points are separable with room to spare.
    data = cloud(500, 4, 2, noise=0)
    scores = train(data, Settings(epochs=10_000)).scores(data.points)[:, 0]
    data = data.with_rows(np.abs(scores) > np.quantile(np.abs(scores), 0.2))
    seeds = partial(repeat_run, Run(data, settings), SEEDS)
    yield within(2, f"{SEEDS:,} seeds, {len(data)} × 4, separable", seeds)


def verdicts():
    for noise, kind in ((0, "separable"), (0.05, "not separable")):
        verdict = partial(explain, cloud(1_000_000, 2, 2, noise), Settings())
        yield within(1, f"verdict on 1,000,000 × 2, {kind}", verdict)


def scaling():
    for order, how in (("file", "in file order"), ("shuffle", "shuffled")):
        few, many = (long_run_apart(count, order) for count in (100_000, 1_000_000))
        for what, unit, low, high in zip(("time", "memory"), ("s", "MB"), few, many, strict=True):
            yield (
                f"{what} from 100,000 to 1,000,000 points, 1,000 epochs, {how}",
                f"{low:.3g} to {high:.3g} {unit}: {high / low:.1f}×",
                "at most 10×",
                high <= 10 * low,
            )


def long_run_apart(count, order):
    """Seconds and peak megabytes, in a process that has done nothing else."""
    command = [sys.executable, "-m", "tests.benchmarks.training", str(count), order]
    output = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)
    return [float(figure) for figure in output.split()]


def long_run(count, order):
    train(cloud(100_000, 2, 2), Settings(epochs=5, order=order))  # This loads the compiled rule.
    taken = seconds(partial(train, cloud(count, 2, 2), Settings(epochs=1000, order=order)))
    return taken, peak_bytes() / 1e6


def peak_bytes():
    """getrusage would report the parent process's peak if that were higher."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) * 1024


if __name__ == "__main__":
    print(*long_run(int(sys.argv[1]), sys.argv[2]))
