"""What the plane draws of numeric targets, mini-batches and step units, and what the mouse does."""

import re

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QColor
from sklearn.linear_model import LinearRegression

from perceptron_gui.plots.charts.weight_space import weight_space_obstacle
from tests.window.driver import RIGHT, accepting
from tests.window.exporting import exported
from tests.window.homework import colour_at, is_near, legend, words_in
from tests.window.numeric import LINE, forwards, new_numeric, open_numeric, wavy
from tests.window.showing import LENGTHS, XOR, load


def has_ink(user, place, colour=None):
    return is_near(colour_at(user.plane, place), colour or user.plane.theme.ink)


def test_a_click_places_an_input_and_its_target_and_a_drag_moves_both(user):
    new_numeric(user, "1 input")
    user.press("Escape", "G")
    user.click((1, 1))
    user.click((-1, 0))
    user.drag((1, 1), (0, -1))
    assert user.data.cells(np.arange(2), [0, 1]).tolist() == [[0, -1], [-1, 0]]
    user.press("B")
    user.drag((-1, -1.5), (1, -1.5))
    assert len(user.data) > 12
    assert user.data.targets.values[2:] == pytest.approx(-1.5, abs=0.3)


def test_the_curve_is_the_networks_and_the_error_joins_it_to_the_point(user):
    open_numeric(user, [[-2], [0], [2]], [3, -3, 2], rule="network", hidden=(3, 2), rate=0.01)
    user.document.change_settings(order="file")
    user.press("Right", "Right")
    user.plane._glide.stop()
    layers = user.frame.model.layers
    for x in (-1.5, -0.7, 1.2):
        [[height]] = forwards(layers, [[x]])
        assert has_ink(user, (x, height)) and not has_ink(user, (x, height + 1))
    [[height]], wrong = forwards(layers, [[0]]), user.plane.theme.wrong
    assert has_ink(user, (0, height - 0.3), wrong) and not has_ink(user, (0, height + 0.3), wrong)
    assert "error" in legend(user.plane) and "wrong" not in legend(user.plane)
    user.press("P")
    user.hover((1, 2))
    said, x = map(float, re.findall(r"= (\S+)", user.plane.probed.replace("−", "-")))
    assert said == pytest.approx(forwards(layers, [[x]])[0, 0], 1e-5)


def test_two_inputs_shade_the_plane_in_the_colours_of_the_points(user):
    new_numeric(user, "2 inputs")
    user.press("Escape")
    user.type_in(user.window.targets.value, "3/2")
    user.click((1.5, 0.05))
    user.click((-1.5, 0.05), RIGHT)
    assert user.data.targets.values.tolist() == [[1.5], [-1.5]]
    assert {"−1.5 or less", "0", "1.5 or more"} <= {*legend(user.plane)}

    def tones(x):
        return [QColor(colour_at(user.plane, (x, y))).getRgb() for y in (0.05, -0.25)]

    assert tones(1.5)[0] != pytest.approx(tones(1.5)[1], abs=40)
    user.press("End")
    for x in (1.5, -1.5):
        assert tones(x)[0] == pytest.approx(tones(x)[1], abs=12)
    assert tones(1.5)[0] != pytest.approx(tones(-1.5)[0], abs=40)
    assert has_ink(user, (0, 0.05))


def test_more_inputs_put_each_point_at_its_target_and_prediction(user):
    points, targets = wavy(15, inputs=3, targets=2)
    open_numeric(user, points, targets, rule="network", hidden=3, epochs=4)
    user.press("End")
    user.choose(user.window.targets.shown, "t2")
    x, y = user.plane.projection.places
    assert x.tolist() == targets[:, 1].tolist()
    assert y == pytest.approx(forwards(user.frame.model.layers, points)[:, 1])
    assert user.plane.projection.axis_names == ("true t2", "predicted t2")
    assert len(user.plane.scatter.visible_rows) == 15
    assert user.frame.snapshot.finished and not user.window.targets.value.isVisible()
    user.press("D")
    assert legend(user.plane)[0].startswith("Slice at x₃") and user.window.targets.value.isVisible()


def test_a_mini_batch_is_ringed_and_counted(user):
    load(user, LENGTHS, rule="adaline", rate=0.01, batch_size=32, order="file", epochs=30)
    user.press("Right", "Right", "Right", "Right")
    assert user.plane.marks.batch_rows.tolist() == [96, 97, 98, 99]
    assert "this step’s batch" in legend(user.plane)
    assert user.status.startswith("Epoch 1, batch 4 of 4 · 4 updates")
    assert user.playback.speed == 4  # The 120 steps take half a minute.
    load(user, LENGTHS, rule="adaline", rate=0.01, batch_size=100, epochs=30)
    user.press("Right")
    assert "this step’s batch" not in legend(user.plane)
    user.press("K")
    user.click(LENGTHS.points[0])
    assert "set Batch size to 1" in user.message


def test_step_units_show_their_regions_and_say_why_they_cannot_train(user):
    either_but_not_both = -0.5, 1, 1, -1.5, 1, 1, -0.5, 1, -2
    load(user, XOR, rule="network", hidden=2, activation="step", init=either_but_not_both)
    assert "0 points wrong" in user.status and "cannot train" in user.status
    inside, outside, beyond = (colour_at(user.plane, (x, x + 0.1)) for x in (0.4, 0.15, 0.85))
    assert [tone.red() > tone.blue() for tone in (inside, outside, beyond)] == [True, False, False]
    for key in ("Ctrl+Right", "Space", "End"):
        user.session.notices.say("")
        user.press(key)
        assert "A step has no slope" in user.message and not user.playback.playing
    user.command("pin")
    assert "0 wrong" in user.panes.compare.runs.text()


def test_a_network_without_hidden_units_has_a_line_to_drag(user):
    load(user, XOR, "W", rule="network", hidden=0, init=(-0.5, 1, 0))
    assert "hidden" not in weight_space_obstacle(user.frame)
    user.drag((0.5, 0.9), (0.2, 0.9))
    assert user.weights[0] == pytest.approx([-0.2, 1, 0], abs=0.02)


def test_the_lowest_loss_of_numeric_targets_is_the_least_squares_line(user):
    open_numeric(user, *LINE, rate=0.05, epochs=20, l2=0.5)
    user.press("W", "End")
    best, space = LinearRegression().fit(*LINE), user.panes.weight_space
    assert space.survey.result.surface.lowest == pytest.approx([best.intercept_, *best.coef_])
    assert any("Weight decay" in key for key in legend(space))
    load(user, LENGTHS, rule="logistic", loss="squared")
    assert "several dips" in weight_space_obstacle(user.frame)


def test_a_noisy_curve_is_generated_under_any_course(user):
    user.choose(user.panes.training.course, "Caltech")

    def choose(dialog):
        user.choose(dialog.shape, "Noisy curve")
        accepting(dialog)

    user.will_answer(choose, *user.discarding())
    user.command("generate")
    noise = user.data.targets.values - np.sin(np.pi * user.data.points)
    assert noise.shape == (100, 1) and noise.std() == pytest.approx(0.2, abs=0.04)
    assert "curve without noise" in legend(user.plane)
    user.press("Right")
    assert user.frame.step == 1


@pytest.mark.parametrize(("inputs", "key"), [(1, "predicted t"), (2, "or more"), (3, "= true")])
def test_each_picture_is_exported(user, tmp_path, inputs, key):
    open_numeric(user, *wavy(5, inputs), rule="network", hidden=2, epochs=1, rate=0.2)
    user.press("End")
    assert key in exported(user, tmp_path / "plane.svg").read_text()
    assert ">epoch" in exported(user, tmp_path / "loss.svg", plot="Errors per epoch").read_text()
    with Image.open(exported(user, tmp_path / "run.gif")) as gif:
        assert gif.n_frames > 5
    user.export(page := tmp_path / "page.html", "export-page")
    assert page.exists() and not user.window.banner.notice.is_problem


def test_the_neurons_of_numeric_targets_have_targets_and_no_verdict(user):
    open_numeric(user, [[1, 2]], [[0.25, 3]], rate=0.1)
    user.press("N", "Right")
    words = words_in(user.panes.neuron)
    assert {"z(t2) = 0", "target 0.25", "target 3"} <= {*words}
    assert not re.search("class|right|wrong|mistake|highest", " ".join(words))
