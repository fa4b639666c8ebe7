"""Frames, gestures and stalls in the real window, on an X server."""

import math
import os
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QObject, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.document import edits
from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Companion, Lecture
from perceptron_gui.files.tables.reading import read_dataset
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.session.origin import Origin
from perceptron_gui.ui.app import make_application
from tests.benchmarks.training import peak_bytes
from tests.engine.cases import cloud
from tests.window.driver import LEFT, PLAIN, User, wait_until

PLAY_MILLISECONDS = 3000
CURVES = {
    "a Gaussian kernel": {"rule": "kernel"},
    "a polynomial kernel": {"rule": "kernel", "kernel": "polynomial"},
    "the quadratic lift": {"lift": "quadratic"},
    "an 8-unit network": {"rule": "network", "hidden": 8},
}


def measure():
    _application = make_application()
    with tempfile.TemporaryDirectory() as home:
        os.environ["NUMBA_CACHE_DIR"] = home  # Empty, as at a first launch.
        user, compiling = first_launch(Path(home))
        yield compiling
        yield from memory(user)
        yield from editing(user)
        yield from sonar(user)
        for count, limit in ((1000, 16), (100_000, 16), (1_000_000, 33)):
            load(user, cloud(count, 2, 2), epochs=10_000_000)
            paced, flat_out = (median_frame(user, speed) for speed in (2000, math.inf))
            slower = max(paced, flat_out)
            measured = f"{paced:.1f} ms; flat out {flat_out:.1f} ms"
            yield (
                f"a frame while playing, {count:,} points",
                measured,
                f"{limit} ms",
                slower <= limit,
            )
            if count < 1_000_000:
                theirs = mlxtend_redraw(user.data)
                measured = f"{slower:.1f} ms against {theirs:.0f} ms: {theirs / slower:.1f}×"
                yield "the slower of those beside mlxtend", measured, "10×", theirs >= 10 * slower
        yield from stalls(user)
        yield from curves(user)
        yield from diagram(user)
        yield from at_rest(user)
        user.leave()


def first_launch(home):
    """Zooms the plane over and over while a large run trains and its rule is being compiled."""
    user, beats, heart = User(home), [], QTimer(interval=10)

    def zoom():
        user.window.plane.zoom(1.1 if len(beats) % 2 else 1 / 1.1)
        beats.append(time.perf_counter())

    load(user, cloud(100_000, 2, 2))
    heart.timeout.connect(zoom)
    heart.start()
    user.press("End")
    heart.stop()
    gaps = 1000 * np.diff(beats)
    measured = f"median {np.median(gaps):.0f} ms, longest {gaps.max():.0f} ms"
    measured += f", for {gaps.sum() / 1000:.0f} s"
    return user, (
        "between frames of zooming while 100,000 points train and their rule compiles",
        measured,
        "median 100 ms",
        np.median(gaps) <= 100,
    )


def load(user, data, **settings):
    project = edits.use_features(new_project(data), range(len(data.features))).project
    user.document.open(
        Lecture.of(replace(project, settings=settings_for(None, **settings))), Origin()
    )
    user.settle()


def run_for(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def paint_now():
    """A scene's changes reach the screen after two rounds of posted events."""
    for _ in range(3):
        QApplication.sendPostedEvents()


def is_working(user):
    return user.playback.busy or user.window.plane.job.busy or user.window.saver.job.busy


def until_on_screen(user, gesture):
    start = time.perf_counter()
    gesture()
    wait_until(lambda: not is_working(user))
    paint_now()
    return 1000 * (time.perf_counter() - start)


class Watcher(QObject):
    """Notes when an object last got, and how often it has got, one kind of event."""

    def __init__(self, watched, kind):
        super().__init__(watched)
        self.kind, self.count, self.latest = kind, 0, 0.0
        watched.installEventFilter(self)

    def eventFilter(self, _, event):
        if event.type() == self.kind:
            self.count, self.latest = self.count + 1, time.perf_counter()
        return False


def median_frame(user, speed):
    """From the frame timer firing until every pane is painted and flushed to the X server."""
    timer, shown, costs = user.playback.findChild(QTimer), [user.frame], []
    tick = Watcher(timer, QEvent.Type.Timer)

    def finish_frame():
        if user.frame is not shown.pop():
            paint_now()
            costs.append(time.perf_counter() - tick.latest)
        shown.append(user.frame)

    timer.timeout.connect(finish_frame)
    user.playback.set_speed(speed)
    user.playback.play()
    run_for(PLAY_MILLISECONDS)
    timer.timeout.disconnect(finish_frame)
    timer.removeEventFilter(tick)
    user.playback.pause()
    return 1000 * np.median(costs)


def curves(user):
    for name, settings in CURVES.items():
        load(user, cloud(1000, 2, 2), epochs=1_000_000, **settings)
        user.playback.seek(20_000)  # By now a kernel remembers some hundreds of points.
        user.settle()
        assert settings.get("rule") != "kernel" or len(user.frame.model.kernel.points) >= 200
        paced, flat_out = (median_frame(user, speed) for speed in (2000, math.inf))
        yield (
            f"a frame while playing, 1,000 points, {name}",
            f"{paced:.1f} ms; flat out {flat_out:.1f} ms",
            "25 ms",
            max(paced, flat_out) <= 25,
        )


def diagram(user):
    load(user, cloud(1000, 2, 2), rule="network")
    user.document.change_settings(hidden=(8, 8), epochs=1_000_000)
    user.session.options.open_companion(Companion.NEURON)
    user.playback.seek(2000)
    user.settle()
    assert [len(layer) for layer in user.panes.neuron.diagram.pictures.responses] == [8, 8, 1]
    slow, paced, flat_out = (median_frame(user, speed) for speed in (60, 2000, math.inf))
    user.session.options.open_companion(None)
    yield (
        "a frame while playing, 1,000 points, a 2-8-8-1 network with its unit pictures",
        f"{paced:.1f} ms; step by step {slow:.1f} ms; flat out {flat_out:.1f} ms",
        "33 ms",
        max(slow, paced, flat_out) <= 33,
    )


def stalls(user):
    beats, heart = [], QTimer(interval=1)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    handle, centre = user.window.windowHandle(), user.pixel((0, 0))
    pauses = []
    user.playback.play()
    heart.start()
    QTest.mousePress(handle, Qt.MouseButton.MiddleButton, PLAIN, centre)
    for index in range(40):
        QTest.mouseMove(handle, centre * (1 + index / 200))
        run_for(15)
    QTest.mouseRelease(handle, Qt.MouseButton.MiddleButton, PLAIN, centre)
    for notches in [1] * 30 + [-1] * 30:
        user.scroll((0, 0), notches)
        run_for(15)
    heart.stop()
    for _ in range(10):
        pauses.append(until_on_screen(user, user.playback.pause))
        user.playback.play()
        run_for(150)
    user.playback.pause()
    longest = 1000 * np.diff(beats).max()
    yield (
        "longest stall while playing, panning and zooming 1,000,000",
        f"{longest:.0f} ms",
        "100 ms",
        longest <= 100,
    )
    yield (
        "slowest of 10 pauses, flat out on 1,000,000",
        f"{max(pauses):.0f} ms",
        "50 ms",
        max(pauses) <= 50,
    )


def at_rest(user):
    run_for(500)
    paints = Watcher(user.window, QEvent.Type.UpdateRequest)
    run_for(3000)
    yield "repaints in 3 s at rest", str(paints.count), "none", not paints.count


def editing(user):
    load(user, cloud(100_000, 2, 2))
    user.playback.step_by(5000)
    user.settle()
    handle, start = user.window.windowHandle(), user.pixel((1, 1))
    clicks = [
        until_on_screen(
            user,
            lambda index=index: QTest.mouseClick(handle, LEFT, PLAIN, start * (1 + index / 99)),
        )
        for index in range(20)
    ]
    user.command("brush")
    QTest.mousePress(handle, LEFT, PLAIN, start)
    strokes = [
        until_on_screen(user, lambda index=index: QTest.mouseMove(handle, start * (1 - index / 50)))
        for index in range(1, 21)
    ]
    QTest.mouseRelease(handle, LEFT, PLAIN, start)
    user.command("add")
    assert len(user.data) > 100_040
    for work, times in (("clicks", clicks), ("brush movements", strokes)):
        yield (
            f"slowest of 20 {work} among 100,000, until on screen",
            f"{max(times):.0f} ms",
            "50 ms",
            max(times) <= 50,
        )


def memory(user):
    load(user, cloud(1_000_000, 2, 2), epochs=1000)
    user.playback.to_end()
    user.settle()
    assert user.frame.snapshot.epochs_done == 1000
    peak = peak_bytes() / 1e6
    yield (
        "peak memory of the window, 1,000,000 points, 1,000 epochs",
        f"{peak:.0f} MB",
        "700 MB",
        peak < 700,
    )


def sonar(user):
    if not (path := os.environ.get("PERCEPTRON_SONAR")):
        return
    load(user, read_dataset(Path(path)).dataset, order="file", epochs=400_000)
    user.command("decision_view")
    seconds = until_on_screen(user, user.playback.to_end) / 1000
    last = user.frame.step
    yield (
        "sonar to convergence in the window",
        f"{last:,} steps in {seconds:.1f} s",
        "seconds",
        seconds < 10,
    )
    steps = np.random.default_rng(0).integers(last, size=100).tolist()
    slowest = max(
        until_on_screen(user, lambda step=step: user.playback.seek(step)) for step in steps
    )
    yield "slowest of 100 seeks in it, until on screen", f"{slowest:.0f} ms", "50 ms", slowest <= 50


def mlxtend_redraw(data):
    """Milliseconds to redraw the plane alone, at the size it has in the window."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure
    from mlxtend.plotting import plot_decision_regions
    from sklearn.linear_model import Perceptron

    labels = data.labels.astype(int)
    model, canvas = (
        Perceptron().fit(data.points, labels),
        FigureCanvasAgg(Figure((6.5, 5.5), dpi=100)),
    )
    axes, times = canvas.figure.add_subplot(), []
    for _ in range(7):
        start = time.perf_counter()
        axes.clear()
        plot_decision_regions(data.points, labels, model, ax=axes)
        canvas.draw()
        times.append(time.perf_counter() - start)
    return 1000 * np.median(times)
