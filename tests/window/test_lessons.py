"""Every lesson, given in presentation with PageDown alone.

Each scene has the numbers of its question and conclusion below, in order, as read off the window.
"""

import re
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtWidgets import QLabel

from perceptron_gui.lessons import LESSONS
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import trained
from perceptron_gui.session.arithmetic import is_still_wrong
from tests.window.driver import naming

NUMBER = re.compile(r"(?<![\w.])[−+]?\d+(?:,\d{3})*(?:\.\d+)?", re.ASCII)


class Seen:
    """What is on screen, and `before`, what was there as the scene began."""

    def __init__(self, user):
        frame, picture, self.user = user.frame, user.plane.picture, user
        self.end, self.data, self.settings = frame.snapshot, user.data, frame.project.settings
        self.step, self.picture, self.model = frame.last_step, picture, frame.model
        self.updates, self.epochs = frame.updates, self.end.epochs_done
        self.verdict, self.split = user.session.analysis.verdict, frame.project.split
        self.wrong = len(user.plane.marks.wrong_rows)
        self.pin = picture.pinned[0].end if picture.pinned else None
        self.row = user.plane.marks.current_row
        self.history = self.end.history.first(self.epochs)

    @property
    def w(self):
        return self.model.matrix[0]

    @property
    def score(self):
        return self.step.visit.scores[0]

    @property
    def clearance(self):
        """How far the line keeps from every point. One through a point looks like a failure."""
        scores = (self.data.points @ self.w[1:] + self.w[0]) * (2.0 * self.data.labels - 1)
        return scores.min() / np.hypot(*self.w[1:])


def only(value, *truths):
    """A caption's numbers, once its words are found true too."""
    assert all(truths), truths
    return value


def ratio(larger, smaller):
    [factor] = set(np.round(larger[smaller != 0] / smaller[smaller != 0], 9))
    return factor


def turns(s):
    """The signs of the first moves of w₁."""
    path = []
    for step in range(6):
        s.user.playback.seek(step)
        s.user.settle()
        path.append(s.user.weights[0, 1])
    s.user.press("End")
    return np.sign(np.diff(path)).tolist()


def off_the_lowest(s):
    inputs = np.column_stack([np.ones(len(s.data)), s.data.points])
    lowest = np.linalg.lstsq(inputs, 2.0 * s.data.labels - 1)[0]
    return np.linalg.norm(s.w - lowest) / np.linalg.norm(lowest)


def diverges_unscaled(s):
    return trained(Run(s.data, replace(s.end.run.settings, standardize=False))).divergence


def missed(s):
    return int((s.model.guesses(s.split.test.points) != s.split.test.labels).sum())


def falls(losses):
    return (np.diff(losses) < 0).mean() > 0.7 and losses[-1] < losses[0] / 2


def chance(s):
    """The output for the last step's point, after the step."""
    return s.model.values(s.data.points[[s.step.visit.point]]).item()


def second_unit(s):
    return s.model.layers[0][1]


def is_dead(s):
    bias, *weights = second_unit(s)
    return (s.data.points @ weights + bias < 0).all() and (
        second_unit(s) == second_unit(s.before)
    ).all()


def at_work(s):
    """Which hidden units show both a value and a δ for the point on screen."""
    hidden = s.step.visit.layers[0]
    return ((hidden.values > 1) & (np.abs(hidden.gains) > 0.01)).tolist()


def goes_by_the_nearest(s):
    places = np.random.default_rng(0).uniform(-0.5, 1.5, (200, 2))
    nearest = np.linalg.norm(places[:, None] - s.data.points, axis=2).argmin(axis=1)
    return (s.model.guesses(places) == s.data.labels[nearest]).all()


def scores_follow_the_gains(s):
    change = (s.model.matrix - s.before.model.matrix) @ s.step.visit.inputs
    return (np.sign(change) == s.step.visit.gains).all()


def misses(s):
    """The RMSE of the kept weights, in training and in the test."""
    sets = s.split.train, s.split.test
    return [np.sqrt(np.mean((s.end.kept.values(d.points) - d.targets.values) ** 2)) for d in sets]


NUMBERS = {
    "first-update": [
        lambda s: [0, s.wrong],
        lambda s: only([s.score], s.step.visit.truth == 1, not s.step.updated),
        lambda s: only([s.score], s.step.updated, s.wrong < s.before.wrong, not s.still_wrong),
        lambda s: only(s.step.visit.inputs[1:], (s.step.change[0] == s.step.visit.inputs).all()),
        lambda s: only([ratio(s.before.w, s.first.w)], s.still_wrong),
        lambda s: only([s.updates, len(s.data)], s.end.converged, s.clearance > 1),
    ],
    "bias": [
        lambda s: only([s.wrong], s.w[0] == 0, (s.data.points @ s.w[1:] > 0).all()),
        lambda s: only([s.w[0]], s.wrong == 0, (s.w[1:] == s.first.w[1:]).all()),
        lambda s: only([s.step.visit.inputs[0], s.before.w[0], s.w[0]], s.step.mistakes),
        lambda s: only([s.epochs], s.history.mistakes.all(), s.w.any()),
        lambda s: only([], "With a bias, it can" in s.verdict.sentence, len(s.picture.witness)),
        lambda s: only([*set(s.before.w), s.updates, s.w[0]], s.clearance > 1),
    ],
    "rate": [
        lambda s: only([s.settings.rate, s.updates], s.end.converged),
        lambda s: only([s.updates, ratio(s.w, s.pin.model.matrix[0])], s.pin.updates == s.updates),
        lambda s: only(
            [s.pin.run.settings.rate, s.settings.rate, s.updates, s.pin.updates], s.end.converged
        ),
        lambda s: only([s.updates, s.pin.updates], s.end.converged, s.clearance > 0.1),
        lambda s: only([], s.picture.fan, s.end.converged),
    ],
    "convergence": [
        lambda s: [np.linalg.norm(s.verdict.widest), s.verdict.margin, s.verdict.radius],
        lambda s: only([], s.updates == 1),
        lambda s: only([s.verdict.mistake_bound, s.updates], s.end.converged),
        lambda s: only(
            [
                s.verdict.margin,
                s.verdict.mistake_bound,
                s.verdict.mistake_bound / s.first.verdict.mistake_bound,
                s.updates,
            ],
            s.end.converged,
        ),
        lambda s: only([], s.end.converged, s.clearance > 0.5),
        lambda s: [
            s.verdict.ruler.margin,
            s.verdict.ruler.radius,
            s.verdict.margin,
            s.verdict.radius,
        ],
    ],
    "pocket": [
        lambda s: only([s.epochs, s.wrong, len(s.data)], s.history.mistakes.all()),
        lambda s: only([], len(s.picture.witness)),
        lambda s: only([], (s.w == s.first.w).all(), s.end.kept_wrong <= s.history.wrong.min()),
        lambda s: only([s.wrong, s.end.kept_wrong], s.end.finished),
        lambda s: [s.end.kept_wrong],
    ],
    "xor": [
        lambda s: [1 + np.flatnonzero(s.history.mistakes < 4).max() + 1, s.history.mistakes[-1]],
        lambda s: only([], len(s.picture.witness) == 4),
        lambda s: only([s.updates], s.end.converged),
        lambda s: only([], s.end.converged),
        lambda s: only([s.updates], s.wrong == 0, goes_by_the_nearest(s)),
        lambda s: only([len(s.model.layers[0])], s.wrong == 0 < s.before.wrong),
        lambda s: only(
            [*s.step.visit.inputs[1:], *s.step.visit.wanted, *s.step.visit.values, chance(s)],
            np.abs(s.step.visit.layers[0].gains).min() > 0.1,
            s.wrong < s.before.wrong and not s.still_wrong,
        ),
        lambda s: only(
            [s.step.rate, s.step.visit.inputs[2]],
            (s.step.layers[0].change != 0).tolist() == [[True, True, False]] * 2,
        ),
    ],
    "adaline": [
        lambda s: only([1, -1, s.score, s.score - 1], not s.before.wrong, s.step.updated),
        lambda s: only(
            [],
            np.diff(s.history.losses).max() < 0,
            np.median(np.diff(s.history.wrong)) == 0 == s.wrong,
        ),
        lambda s: only([s.settings.rate], off_the_lowest(s) < 0.05, turns(s) == [1, -1, 1, -1, 1]),
        lambda s: only([s.settings.rate, s.epochs], off_the_lowest(s) > 0.5, min(turns(s)) > 0),
        lambda s: only(
            [0, 1, s.settings.rate],
            s.settings.standardize,
            0.05 < off_the_lowest(s) < 0.2,
            min(turns(s)) > 0,
        ),
        lambda s: only([s.settings.rate, s.epochs], off_the_lowest(s) < 0.01, diverges_unscaled(s)),
        lambda s: only([], s.wrong == 1, s.pin.kept_wrong == 0, s.end.finished),
        lambda s: only([1], falls(s.history.losses), s.wrong == 0),
    ],
    "classes": [
        lambda s: only([len(s.data.classes)], s.step.visit.truth == s.step.visit.scores.argmax()),
        lambda s: only([], sorted(s.step.visit.gains) == [-1, 0, 1], scores_follow_the_gains(s)),
        lambda s: only([s.updates], s.end.converged),
        lambda s: only([s.updates], s.end.converged),
        lambda s: only([*s.data.points.shape, s.wrong], s.data.labels[s.end.wrong_rows].all()),
    ],
    "digits": [
        lambda s: only(
            [*s.data.image, len(s.data.features), *np.unique(s.data.points)[::-1]],
            not s.before.model.matrix.any(),
            (s.model.matrix[s.step.visit.truth] == s.step.visit.inputs).all(),
            (s.model.matrix[s.step.visit.guess] == -s.step.visit.inputs).all(),
        ),
        lambda s: only([s.updates], s.end.converged),
        lambda s: [*s.data.points.shape, 4.0, s.model.outputs],  # The licence's version.
        lambda s: [len(s.split.test), missed(s), 100 - 100 * missed(s) / len(s.split.test)],
    ],
    "backpropagation": [
        lambda s: only([*s.step.visit.values, *s.step.visit.wanted], s.before.wrong > s.wrong == 0),
        lambda s: only(
            [s.step.rate, *s.step.visit.values, chance(s), -np.log(chance(s))],
            s.step.visit.loss == pytest.approx(-np.log(s.step.visit.values[0])),
        ),
        lambda s: only(
            [len(s.data)], s.wrong == 0, falls(s.history.losses), s.history.losses[-1] < 0.05
        ),
        lambda s: only([second_unit(s)[0], 0], is_dead(s), s.wrong, at_work(s) == [True, False]),
        lambda s: only([second_unit(s.before)[0]], at_work(s) == [False, True], s.wrong == 0),
        lambda s: [s.settings.hidden, len(s.step.points), s.wrong],
        lambda s: only([s.settings.momentum, s.wrong], s.end.step == 400),
        lambda s: only([len(s.model.layers[1])], s.wrong == 0),
    ],
    "overfitting": [
        lambda s: only([len(s.split.train), len(s.split.test)], np.ptp(misses(s)) < 0.05),
        lambda s: [s.settings.momentum, s.epochs, *misses(s)],
        lambda s: only(misses(s), misses(s.before)[1] < 0.7 * misses(s)[1]),
        lambda s: [1 + s.history.test_losses.argmin(), misses(s)[1]],
        lambda s: [s.settings.l2, misses(s)[1]],
    ],
}


def click_through(user, view, size):
    """Press PageDown until the conclusion is on screen."""
    scene = user.document.scenes.lecture.scene
    for _ in range(8):
        assert view.caption.text() == scene.caption
        check_nothing_is_clipped(view, size)
        user.press("PgDown")
        if user.playback.playing:
            user.press("PgDown")  # The test need not watch.
            seconds = (user.frame.step - scene.step) / user.playback.speed
            assert 2 < seconds < 20, "for an audience"
        if view.caption.text() == scene.conclusion:
            return f"{scene.caption} {scene.conclusion}"
    pytest.fail("It never came to its conclusion.")


def check_nothing_is_clipped(view, size):
    assert view.window().size().toTuple() == size
    for text in (each for each in view.findChildren(QLabel) if each.isVisible() and each.text()):
        flags = Qt.TextFlag.TextWordWrap if text.wordWrap() else 0
        needed = text.fontMetrics().boundingRect(QRect(0, 0, text.width(), 0), flags, text.text())
        assert needed.height() <= text.height() and needed.width() <= text.width(), text.text()
    if view.step.isVisible():
        assert not view.step.text.verticalScrollBar().maximum()
        assert not view.step.text.horizontalScrollBar().maximum()
    assert view.caption.font().pointSizeF() > 1.6 * view.font().pointSizeF() * size[1] / 768


@pytest.mark.parametrize("size", [(1024, 768), (1920, 1080)], ids=str)
@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_shows_what_its_captions_say(user, name, size):
    user.lesson(name)
    view, first = user.present(size), None
    assert len(NUMBERS[name]) == len(user.document.scenes.lecture.scenes)
    for numbers in NUMBERS[name]:
        before = Seen(user)
        assert before.end.step == user.document.scenes.lecture.scene.step
        caption = click_through(user, view, size)
        seen = Seen(user)
        first = first or seen
        action = user.document.scenes.lecture.scene.action
        if action and not action.plays and seen.end.step == before.end.step + 1:
            assert before.row == seen.row or name == "convergence", "the point in question"
        seen.before, seen.first, seen.still_wrong = before, first, is_still_wrong(user.frame)
        check_nothing_is_clipped(view, size)
        for text, value in zip(NUMBER.findall(caption), numbers(seen), strict=True):
            decimals = len(text.partition(".")[2])
            stated = float(text.replace("−", "-").replace(",", ""))
            assert stated == round(float(value), decimals), caption
        user.press("PgDown")
    assert user.document.scenes.presenting and not user.document.unsaved
    assert not user.window.banner.notice.is_problem


@pytest.mark.parametrize("name", LESSONS)
def test_a_saved_copy_of_a_lesson_is_the_same_lesson(user, name, tmp_path):
    user.lesson(name)
    user.will_answer(naming(tmp_path / "mine.perceptron"))
    user.press("Ctrl+S")
    user.open(tmp_path / "mine.perceptron")
    for scene in LESSONS[name].lecture().scenes:
        shown = user.document.scenes.on_screen()
        assert shown.looks_like(scene)
        assert (shown.cursor, shown.script) == (scene.cursor, scene.script)
        assert shown.project.settings == scene.project.settings
        assert np.array_equal(shown.project.data.points, scene.project.data.points)
        user.document.scenes.go_to(user.document.scenes.lecture.current + 1)
        user.settle()
    assert not user.document.unsaved
