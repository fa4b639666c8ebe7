"""The band and radius on the plane, against scikit-learn's support vector machine."""

import numpy as np
import pytest
from sklearn.svm import SVC

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.generators import Generation
from perceptron_gui.explain.why import explain
from perceptron_gui.learning.settings import Settings


def dataset(points, labels):
    points = np.array(points, float)
    features = tuple("uvw"[: points.shape[1]])
    return Dataset(points, np.array(labels, np.uint8), features, tuple("ABC"[: max(labels) + 1]))


AND = dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("settings", [Settings(), Settings(standardize=True, bias_input=-1)])
def test_the_band_is_that_of_a_support_vector_machine(seed, settings):
    drawn = Generation("blobs", 30, 0.3, seed).points()
    data = dataset(drawn.points * (1, 3) + (7, -2), drawn.labels)
    machine = SVC(kernel="linear", C=1e6, tol=1e-8).fit(data.points, data.labels)
    length, ruler = np.linalg.norm(machine.coef_), explain(data, settings).ruler
    assert ruler.margin == pytest.approx(1 / length, rel=1e-3)
    assert ruler.line == pytest.approx(np.append(machine.intercept_, machine.coef_) / length, 1e-3)
    assert ruler.support.tolist() == sorted(machine.support_)
    assert ruler.radius == pytest.approx(max(np.hypot(*data.points.T)))


def test_the_sentence_has_both_pairs_of_figures_and_the_reason():
    assert explain(AND, Settings()).by_ruler == (
        "A ruler on the plane gives a margin of 0.354 and a radius of 1.414. γ and R are 0.243 "
        "and 1.732 because they count the bias input, 1, as one more coordinate of every point."
    )
    assert "after standardizing" in explain(AND, Settings(standardize=True)).by_ruler


def test_without_a_bias_the_ruler_agrees_and_the_line_holds_the_origin():
    verdict = explain(dataset([[3, 4], [-1, -2], [0, -5]], [1, 0, 0]), Settings(bias=False))
    ruler = verdict.ruler
    assert (ruler.line[0], ruler.margin, ruler.radius) == pytest.approx((0, 5**0.5, 5))
    assert (verdict.margin, verdict.radius) == pytest.approx((5**0.5, 5))
    assert "the same" in verdict.by_ruler


def test_a_threshold_gets_the_band_only_if_the_rule_can_reach_it():
    settings = Settings(bias=False, threshold=1)
    assert explain(AND, settings).ruler.margin == pytest.approx(2**0.5 / 4)
    assert explain(dataset([[-9], [1]], [0, 1]), settings).ruler is None


@pytest.mark.parametrize(
    ("data", "settings", "reason"),
    [
        (AND, Settings(lift="quadratic"), "squares and products"),
        (dataset(np.eye(3), [0, 0, 1]), Settings(), "all 3 features"),
        (dataset([[0, 0], [0, 1], [1, 0]], [0, 1, 2]), Settings(), "several classes"),
    ],
)
def test_what_is_no_length_on_the_plane_is_left_out_with_the_reason(data, settings, reason):
    verdict = explain(data, settings)
    assert verdict.ruler is None
    assert reason in verdict.by_ruler


@pytest.mark.parametrize("seed", range(3))
def test_the_target_is_the_line_that_labelled_the_points(seed):
    generation = Generation("line", 2000, 0.0, seed)
    data, (constant, *weights) = generation.points(), generation.target()
    assert ((data.points @ weights + constant > 0) == data.labels).all()
