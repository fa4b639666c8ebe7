"""The real window on the largest sets that it takes."""

import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest

from perceptron_gui.document import edits
from perceptron_gui.document.scene import Companion, Show
from perceptron_gui.explain.why import explain
from perceptron_gui.learning.evaluation import evaluate
from perceptron_gui.runs.cross_validation import cross_validate
from perceptron_gui.runs.seeds import repeat_run
from perceptron_gui.runs.task import Task
from perceptron_gui.runs.timeline import END, Timeline, trained
from perceptron_gui.session.job import Job
from perceptron_gui.ui.app import make_application
from tests.benchmarks.window import is_working, load, run_for, until_on_screen
from tests.engine.cases import cloud
from tests.window.driver import PLAIN, User, naming, wait_until

PICTURES, LONG, WIDE = (60_000, 784, 10), (5_000_000, 2, 2), (20_000, 1000, 64)


def measure():
    _application = make_application()
    with tempfile.TemporaryDirectory() as home:
        user = User(Path(home))
        yield end(user)
        yield undo_memory(user)
        for shape in (LONG, WIDE):
            gaps = dict(freezes(user, shape, Path(home)))
            worst = max(gaps, key=gaps.get)
            over = sum(gap > 250 for gap in gaps.values())
            measured = (
                f"{gaps[worst]:.0f} ms, on {worst}; {over} of {len(gaps)} actions over 250 ms"
            )
            yield f"longest freeze, {named(shape)}", measured, "250 ms", gaps[worst] <= 250
            measured = "{:.0f} ms into fresh memory, {:.0f} ms into used".format(*bare_copies(user))
            yield "a bare copy of those points", measured, "none", True
            waits = dict(cancellations(user.frame))
            worst = max(waits, key=waits.get)
            measured = f"{waits[worst]:.0f} ms, for {worst}"
            yield "slowest cancelled test to stop there", measured, "250 ms", waits[worst] <= 250
        user.leave()


def named(shape):
    return "{:,} × {:,}, {} classes".format(*shape)


def end(user):
    data, alone, shown = cloud(*PICTURES), [], []
    for _ in range(2):
        load(user, data, epochs=5)
        shown.append(until_on_screen(user, user.playback.to_end) / 1000)
        timeline = Timeline(user.frame.run)
        start = time.perf_counter()
        timeline.seek(END)
        alone.append(time.perf_counter() - start)
    ratio = min(shown) / min(alone)
    measured = f"{min(shown):.2f} s against {min(alone):.2f} s: {ratio:.2f}×"
    return f"End in the window, {named(PICTURES)}", measured, "1.5× the engine", ratio <= 1.5


def resident_bytes():
    return int(Path("/proc/self/status").read_text().split("VmRSS:")[1].split()[0]) * 1024


def one_point_edits(row):
    rows = np.array([row])
    return {
        "adding": lambda project: edits.add_points(project, project.data.points[rows] / 2, 0),
        "moving": lambda project: edits.set_values(project, rows, [0, 1], np.array([[0.5, row]])),
        "relabelling": lambda project: edits.relabel(
            project, rows, int(project.data.labels[row] == 0)
        ),
        "deleting": lambda project: edits.delete_points(project, rows),
    }


def undo_memory(user):
    before = resident_bytes()
    for row in range(10):
        user.document.edit("Edit", list(one_point_edits(row).values())[row % 4])
        wait_until(lambda: not user.playback.busy)
    run_for(500)
    user.settle()
    added = (resident_bytes() - before) / 1e6
    return "memory added by ten one-point edits there", f"{added:.0f} MB", "500 MB", added < 500


def pan_and_zoom(user):
    handle, centre = user.window.windowHandle(), user.pixel((0, 0))
    QTest.mousePress(handle, Qt.MouseButton.MiddleButton, PLAIN, centre)
    for index in range(4):
        QTest.mouseMove(handle, centre * (1 + index / 50))
        run_for(15)
    QTest.mouseRelease(handle, Qt.MouseButton.MiddleButton, PLAIN, centre)
    for notches in (3, 3, -3, -3):
        user.scroll((0, 0), notches)
        run_for(15)


def tour(user, data, home):
    """What a user does, by name. Each thing is followed by a wait for the worker."""
    tabs, options, commands = user.panes.tabs, user.session.options, user.window.commands

    def play():
        user.playback.play()
        run_for(400)
        user.playback.pause()

    def save():
        user.will_answer(naming(home / f"{len(data)}.perceptron"))
        user.command("save")

    yield "opening", partial(load, user, data, epochs=2)
    yield "playing", play
    yield "End", user.playback.to_end
    yield "panning and zooming", partial(pan_and_zoom, user)
    yield "a step back", partial(user.playback.step_by, -1)
    for name in ("table", "points", "predict", "testing", "compare", "why", "step"):
        yield f"the {name} tab", partial(tabs.open, getattr(tabs, name))
    for companion in (*Companion, None):
        yield f"the companion {companion}", partial(options.open_companion, companion)
    for what in (Show.DECISION_VIEW, Show.VECTORS, Show.WIDEST_LINE, Show.FAN, Show.COUNTS):
        yield f"turning on {what}", commands[what].trigger
        yield f"turning off {what}", commands[what].trigger
    yield "presenting", commands["present"].trigger
    yield "leaving the presentation", commands["present"].trigger
    for held in ("", " with test points"):
        if held:
            yield "holding out test points", commands["hold-out"].trigger
        for name, change in one_point_edits(7).items():
            yield f"{name} a point{held}", partial(user.document.edit, "Edit", change)
            yield f"undoing {name}{held}", commands["undo"].trigger
    yield "naming a file and saving", save
    yield "saving", commands["save"].trigger


def freezes(user, shape, home):
    """The longest gap between two firings of a 1 ms timer, during each part of the tour."""
    beats, heart = [], QTimer(interval=1)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()
    for name, action in tour(user, cloud(*shape), home):
        beats[:] = [time.perf_counter()]
        action()
        wait_until(lambda: not is_working(user))
        run_for(150)
        yield name, 1000 * np.diff([*beats, time.perf_counter()]).max()
    heart.stop()
    for job in user.window.findChildren(Job):
        job.close(patience=30)


def bare_copies(user):
    """An edit makes one such copy, or two with test points."""
    points, held, times = user.data.points, [], []
    for _ in range(8):  # The first few may be given memory that was freed a moment ago.
        start = time.perf_counter()
        held.append(points.copy())
        times.append(time.perf_counter() - start)
    start = time.perf_counter()
    np.copyto(held[0], points)
    return 1000 * np.median(times[4:]), 1000 * (time.perf_counter() - start)


def cancellations(frame):
    """Milliseconds until each kind of test ends, if cancelled at the worst moment."""
    run = frame.run
    tests = {
        "the evaluation": lambda _: evaluate(frame.kept, run.data),
        "cross-validation": partial(cross_validate, run.data, run.settings, 5, 10),
        "the seeds": partial(repeat_run, run, 200),
        "a pin": lambda progress: trained(run, progress).snapshot(),
        "the verdict": partial(explain, run.data, run.settings),
    }
    for name, work in tests.items():
        yield name, 1000 * longest_unwatched(work)


class TimedTask(Task):
    """Notes each time that its work asks whether it has been cancelled."""

    def __init__(self, work):
        self.checks = [time.perf_counter()]
        super().__init__(work)

    def _stop_if_cancelled(self):
        self.checks.append(time.perf_counter())
        super()._stop_if_cancelled()


def longest_unwatched(work):
    """A cancelled task ends at its next check, so the longest gap is the worst case."""
    task = TimedTask(work)
    task.finished(2.0)
    task.cancel()
    task.finished(120)
    return np.diff([*task.checks, time.perf_counter()]).max()
