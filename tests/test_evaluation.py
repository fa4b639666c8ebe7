import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from perceptron_gui.base.errors import Cancelled, InputError
from perceptron_gui.learning import evaluation
from perceptron_gui.learning.evaluation import evaluate, fold_numbers, held_out
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.cross_validation import cross_validate
from tests.engine.cases import cloud
from tests.exports.samples import AND, dataset, iris, model_of

LABELS = st.lists(st.integers(0, 4), max_size=60).map(lambda labels: np.array(labels, np.uint8))


@given(LABELS, st.floats(0, 0.99), st.integers(0, 9))
def test_each_class_gives_its_share_but_never_its_last_point(labels, share, seed):
    tested = held_out(labels, share, seed)
    assert set(labels[~tested]) == set(labels)
    for label in set(labels):
        assert abs(tested[labels == label].sum() - share * (labels == label).sum()) <= 1


def test_a_split_has_the_asked_size_and_follows_its_seed():
    labels = iris().labels
    assert held_out(labels, 0.25, 0).sum() == 38
    assert np.array_equal(held_out(labels, 0.2, 1), held_out(labels, 0.2, 1))
    assert not np.array_equal(held_out(labels, 0.2, 1), held_out(labels, 0.2, 2))
    with pytest.raises(InputError, match="between 0 and 1"):
        held_out(labels, 1, 0)


@given(LABELS, st.integers(2, 10))
def test_folds_are_even_overall_and_in_each_class(labels, folds):
    numbers = fold_numbers(labels, folds, 0, 0)
    for part in [numbers, *(numbers[labels == label] for label in set(labels))]:
        assert np.ptp(np.bincount(part, minlength=folds)) <= 1


def test_confusion_agrees_with_scikit_learn():
    data = iris()
    result = evaluate(model_of(data, epochs=1), data)
    assert np.array_equal(result.confusion, confusion_matrix(data.labels, result.guesses))
    assert result.accuracy == np.mean(result.guesses == data.labels) < 1


def test_classes_match_by_name():
    test = dataset([[1, 1], [0, 0], [1, 1]], [0, 1, 2], classes=("1", "-1", "new"))
    result = evaluate(model_of(AND), test)
    assert result.classes == ("-1", "1", "new")
    assert result.confusion.tolist() == [[1, 0, 0], [0, 1, 0], [0, 1, 0]]


def test_cross_validation_agrees_with_scikit_learn_and_standardizes_each_fold_alone():
    random = np.random.default_rng(0)
    points = random.standard_cauchy((60, 2)) + 5
    data = dataset(points, points @ [1, -1] + random.normal(size=60) > 0)
    settings = settings_for("scikit-learn", epochs=7, standardize=True)
    peer = make_pipeline(StandardScaler(), Perceptron(max_iter=7, tol=None, shuffle=False))
    splits = [PredefinedSplit(fold_numbers(data.labels, 4, 0, repeat)) for repeat in range(2)]
    first, second = (cross_val_score(peer, points, data.labels, cv=split) for split in splits)
    assert not np.array_equal(first, second)

    result = cross_validate(data, settings, 4, 2)
    expected = np.concatenate([first, second])
    assert result.scores == pytest.approx(expected)
    assert (result.mean, result.spread) == pytest.approx((expected.mean(), expected.std()))
    assert result.confusion.sum(axis=1).tolist() == [2 * n for n in data.class_counts()]


@pytest.mark.parametrize(
    ("folds", "repeats", "message"),
    [
        (1, 1, "folds"),
        (5, 1, "folds"),
        (2, 0, "repeats"),
        (2, 10**9, "repeats"),
        (2, 1, "class -1"),
    ],
)
def test_impossible_folds_are_refused(folds, repeats, message):
    with pytest.raises(InputError, match=message):
        cross_validate(AND, Settings(), folds, repeats)


def test_cross_validation_can_be_cancelled_within_a_fold():
    shares = []

    def watch(share):
        shares.append(share)
        if len(shares) == 3:
            raise Cancelled

    with pytest.raises(Cancelled):
        cross_validate(iris(), Settings(epochs=10**6, standardize=True), 50, 1, watch)
    assert 0 < shares[0] < shares[1] < shares[2] < 1 / 50


def test_folds_dealt_in_parts(monkeypatch):
    labels = cloud(5000, 2, 7).labels
    whole = evaluation.fold_numbers(labels, 5, 3, 1)
    monkeypatch.setattr(evaluation, "_SORTED_AT_ONCE", 300)
    assert np.array_equal(evaluation.fold_numbers(labels, 5, 3, 1), whole)
