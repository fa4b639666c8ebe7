"""The plane under Adaline, logistic regression, a kernel and a network."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QVariantAnimation
from PySide6.QtGui import QColor, QImage

from perceptron_gui.cli import main
from perceptron_gui.data.generators import Generation
from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.files.project_file import save_project
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.plots.plane.region_marks import shading_of
from perceptron_gui.session.origin import Origin
from tests.window.driver import in_widget, wait_until

MOONS = Generation("moons", 60, 0.1, 1).points()

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def saved(data=MOONS, **options):
    return Lecture.of(new_project(data, settings_for(None, **options)))


def load(user, data=MOONS, **options):
    user.open_tab(user.panes.why)
    user.document.open(saved(data, **options), Origin())
    user.settle()


def legend(user):
    user.plane.grab()
    return [key.text for key in user.plane.legend()]


def colour_at(user, place):
    return user.plane.grab().toImage().pixelColor(in_widget(user.plane, place).toPoint())


def test_a_kernel_sizes_the_points_until_told_not_to_and_no_other_rule_does(user):
    load(user)
    user.choose(user.panes.training.rule, "Kernel perceptron")
    user.press("End")
    scales, alpha = user.plane.scatter.scales(np.arange(60)), user.frame.snapshot.alpha
    assert scales[alpha > 0].min() > scales[alpha == 0].max()
    assert user.window.commands["counts"].isChecked()
    user.press("C", "Home")
    assert user.plane.scatter.counts is None
    user.press("C")
    user.choose(user.panes.training.rule, "Perceptron")
    assert user.plane.scatter.counts is None


def test_hidden_lines_are_where_each_unit_sums_to_zero_and_names_cover_nothing(user):
    hidden = np.array([[0.2, 1, 1], [50, 1, 0], [0.25, 1, 1], [-0.1, 0.1, 1]])
    load(user, rule="network", init=(*hidden.ravel(), 0, 1, 0, 1, -1))
    lines, view = user.plane.hidden_lines(), user.plane.view
    assert [line.name for line in lines] == ["h₁", "h₃", "h₄"]
    taken = user.plane.scatter.pixels(np.arange(60))
    for line, unit in zip(lines, hidden[[0, 2, 3]], strict=True):
        for pixel in (*line.ends.reshape(2, 2), line.named_at):
            assert unit @ (1, *view.to_data(*pixel)) == pytest.approx(0, abs=1e-9)
        assert np.abs(taken - line.named_at).max(axis=1).min() >= 20
        taken = np.vstack([taken, line.named_at])
    assert "hidden unit’s line" in legend(user)


@pytest.mark.parametrize("rule", ["kernel", "network"])
def test_a_curved_boundary_glides_but_has_no_handle_vectors_or_origin(user, rule):
    load(user, rule=rule, bias=False, order="file")
    user.press("Shift+Right")
    glide, starts = user.plane.findChild(QVariantAnimation), []
    wait_until(lambda: glide.state() != QVariantAnimation.State.Running)
    before = user.frame.model.scores(MOONS.points)
    glide.stateChanged.connect(lambda: starts.append(user.plane.drawn_model().scores(MOONS.points)))
    user.press("Shift+Right" if rule == "kernel" else "Right")
    wait_until(lambda: glide.state() != QVariantAnimation.State.Running)
    assert starts[0] == pytest.approx(before) != starts[-1]

    user.press("End", "V")
    assert "No vectors: this rule has no single weight vector" in legend(user)
    assert "origin" not in legend(user)
    project, bounds = user.document.project, user.plane.wanted_bounds
    corners = user.plane.surface().divided().borders[:, :2]
    markers = user.plane.scatter.pixels(np.arange(60))
    clearance = np.hypot(*(corners[:, None] - markers).T).min(axis=0)
    user.drag(user.plane.view.to_data(*corners[np.abs(clearance - 40).argmin()]), (1.5, 1))
    assert user.document.project is project and user.plane.wanted_bounds != bounds


def test_a_pin_keeps_its_own_kind_of_boundary(user):
    load(user, rule="kernel")
    user.command("pin")
    user.choose(user.panes.training.rule, "Logistic")
    [pin] = (line for line in user.plane.marks.boundaries if line.kind == "pin")
    assert pin.model.guesses(MOONS.points).tolist() == MOONS.labels.tolist()
    assert pin.name in legend(user)
    image, pinned = user.plane.grab().toImage(), QColor(user.plane.theme.pins[0])
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    rows, columns = np.nonzero(pixels[50:] == pinned.rgb())
    line = np.column_stack([columns, rows])
    assert np.linalg.svd(line - line.mean(axis=0), compute_uv=False)[1] > 20 * len(line) ** 0.5


@pytest.mark.parametrize(
    "rule, key", [("adaline", "score z, from −1 to +1"), ("logistic", "probability of class B")]
)
def test_the_colour_deepens_away_from_the_boundary(user, rule, key):
    load(user, rule=rule, init=(0, 0.8, 0))
    user.command("theme-light")
    assert key in legend(user)
    far_left, left, right, far_right = (colour_at(user, (x, 1.27)) for x in (-1.3, -0.3, 0.3, 1.3))
    assert far_left.red() < left.red() - 8 and far_left.red() < far_left.blue()
    assert far_right.blue() < right.blue() - 8 and far_right.blue() < far_right.red()


def test_the_previous_line_of_a_descent_shows_when_stepping_but_not_in_play(user):
    load(user, rule="logistic")
    user.press("Right", "Right")
    assert [line.kind for line in user.plane.marks.boundaries] == ["previous"]
    user.playback.set_speed(60)
    user.press("Space")
    wait_until(lambda: user.frame.step > 2)
    assert not user.plane.picture.too_fast and not user.plane.marks.boundaries
    user.press("Space")
    assert [line.kind for line in user.plane.marks.boundaries] == ["previous"]


def test_a_kernels_previous_curve_shows_only_on_the_step_that_moved_it(user):
    load(user, rule="kernel")
    user.press("Shift+Right", "Shift+Right")
    assert [line.kind for line in user.plane.marks.boundaries] == ["previous"]
    user.press("End")
    assert not user.plane.marks.boundaries


@pytest.mark.parametrize(
    "options",
    [{"rule": "adaline"}, {"rule": "network", "activation": "relu"}, {"rule": "logistic"}],
    ids=str,
)
def test_huge_weights_draw_without_nan(user, options):
    three = Generation("classes", 60, 0.5, 1, 3).points()
    load(user, replace(three, points=three.points * 1e3), rate=1e3, **options)
    user.press("End", "P")
    assert np.abs(user.frame.model.scores(user.data.points)).max() > 1e6
    for factor in (1, 1e-140):
        user.plane.zoom(factor)
        assert not any("nan" in text for text in legend(user))
        depths = shading_of(user.frame.model, user.plane.surface().values).depths
        assert ((depths >= 0) & (depths <= 1)).all()


@pytest.mark.parametrize("rule", ["logistic", "kernel", "network"])
def test_pictures_of_every_kind_are_made_and_the_svg_is_small(qtbot, tmp_path, rule):
    save_project(project := tmp_path / "moons.perceptron", saved(rule=rule, epochs=20))
    for suffix in ("png", "svg", "gif"):
        step = ["--step", "3"] if suffix == "gif" else []
        assert main(["render", str(project), "--out", f"{tmp_path}/plane.{suffix}", *step]) == 0
    assert not QImage(str(tmp_path / "plane.png")).isNull()
    drawing = (tmp_path / "plane.svg").read_text("utf-8")
    assert len(drawing) < 150_000
    assert {"logistic": "probability", "kernel": "more mistakes", "network": "h₁"}[rule] in drawing
