"""Rings and curves can be told apart by where their ink is, whatever its colour."""

from itertools import combinations, pairwise

import numpy as np
import pytest
from PySide6.QtGui import QFontMetricsF

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.scene import Show
from perceptron_gui.plots.paint.strokes import legend_layout
from tests.exports.samples import AND
from tests.window.driver import in_widget
from tests.window.seeing import SIGHTS, seen
from tests.window.showing import LENGTHS, XOR, load


def ink(pixels, paper):
    return np.abs(pixels - paper).max(axis=-1) > 0.2


def rings_round(user, place, sight):
    """Outwards from a point's marker: "whole" for each unbroken ring, and "dashed" for a broken."""
    pixels, at = seen(user.plane, sight), in_widget(user.plane, place)
    angles, kinds = np.linspace(0, 2 * np.pi, 120, endpoint=False), [""]
    for radius in np.arange(10.5, 23, 0.5):
        x, y = at.x() + radius * np.cos(angles), at.y() + radius * np.sin(angles)
        inked = ink(pixels[y.astype(int), x.astype(int)], pixels[0, 0])
        dashes = np.count_nonzero(inked & ~np.roll(inked, 1))
        if inked.mean() < 0.3:
            kinds.append("")
        elif inked.mean() > 0.95 or dashes == 8:
            kinds.append("whole" if inked.mean() > 0.95 else "dashed")
    return [kind for before, kind in pairwise(kinds) if kind not in ("", before)]


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_wrong_current_and_now_right_points_have_unlike_rings(user, theme):
    def rings(place):
        [found] = {tuple(rings_round(user, place, sight)) for sight in SIGHTS}
        return found

    user.command(f"theme-{theme}")
    load(user, AND, "Right", order="file", rate=1, update="label")
    user.playback.seek(2)
    user.settle()
    assert [rings(place) for place in ((1, 1), (0, 1), (1, 0))] == [("dashed",), ("whole",), ()]
    user.session.options.show(Show.BEATS, True)
    user.playback.seek(1)
    user.settle()
    assert rings((0, 0)) == ("whole", "whole")
    load(user, AND, order="file", rate=1, update="label", init=(5, 0, 0))
    user.playback.seek(1)
    user.settle()
    assert rings((0, 0))[-2:] == ("dashed", "whole")


def swatches(chart, sight):
    pixels = seen(chart, sight)
    keys = legend_layout(QFontMetricsF(chart.font()), chart.legend(), chart.ci.size().width())
    corners = {
        key.text: (int(box.left()), int(box.center().y()) - 7) for key, _, box in keys if key.swatch
    }
    return {
        text: ink(pixels[y : y + 15, x : x + 21], pixels[0, 0]) for text, (x, y) in corners.items()
    }


@pytest.mark.parametrize(("options", "keys"), [({"keep": "pocket"}, 7), ({"rule": "logistic"}, 8)])
def test_no_two_keys_of_the_errors_have_one_shape(launch, options, keys):
    user = launch(size=(1400, 1000))
    load(user, LENGTHS, epochs=4, **options)
    user.command("hold-out")
    for rate in (0.01, 0.02, 0.03):
        user.command("pin")
        user.document.change_settings(rate=rate)
    user.press("End")
    for sight in SIGHTS:
        shapes = swatches(user.panes.errors, sight)
        assert len(shapes) == keys
        for first, second in combinations(shapes, 2):
            assert np.count_nonzero(shapes[first] ^ shapes[second]) >= 8, (sight, first, second)


def test_curves_too_long_for_a_dot_an_epoch_still_carry_their_shapes(user):
    load(user, XOR, "End", order="file", epochs=100)
    chart = user.panes.errors
    pixels = seen(chart, "grey")
    for curve in chart.counts.curves:
        at = in_widget(chart, (10, curve.counts[-1]))
        beside = ink(pixels[int(at.y()) + 2, int(at.x()) : int(at.x()) + 200], pixels[0, 0])
        assert 3 <= np.count_nonzero(beside[1:] & ~beside[:-1]) <= 8


def test_wrong_points_in_a_density_image_are_striped(user):
    points = np.random.default_rng(0).uniform(-1, 1, (100_000, 2))
    labels = (points[:, 0] > 0).astype(np.uint8)
    load(user, Dataset(points, labels, ("x1", "x2"), ("A", "B")), init=(0, 0, 1))
    grey = seen(user.plane, "grey")[..., 0]

    def stripes(place):
        x, y = in_widget(user.plane, place).toPoint().toTuple()
        return np.abs(np.fft.fft2(grey[y : y + 32, x : x + 32]))[4, 4]

    for wrong, right in ((0.4, -0.4), (0.4, 0.6)), ((-0.6, 0.6), (-0.6, -0.4)):
        assert stripes(wrong) > 4 * stripes(right)
