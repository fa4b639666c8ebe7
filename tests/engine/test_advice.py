"""What is said of a run that fails, and which remedies are offered or held back."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import datasets

from perceptron_gui.document.edits import change_settings, hold_out
from perceptron_gui.document.project import new_project
from perceptron_gui.explain.advice.shortcomings import shortcoming
from perceptron_gui.explain.advice.trying import advise
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline, trained
from tests.engine.advising import offered
from tests.engine.cases import AND, XOR, dataset

WINE = dataset(*datasets.load_wine(return_X_y=True))


def noise(seed, count=120):
    rng = np.random.default_rng(seed)
    return dataset(rng.normal(size=(count, 2)), rng.integers(0, 2, count))


def said(data, **options):
    return shortcoming(trained(Run(data, settings_for(None, **options))).snapshot())


def test_a_run_that_only_guesses_is_told_so_with_the_figures():
    assert said(WINE, rule="network") == (
        "The run is no better than guessing: it gets 107 points wrong, "
        "and always answering class c1 gets 107."
    )


def test_an_offer_gives_the_errors_before_and_after_it_on_both_sets():
    def wrong(project):
        run = Run.of(project)
        model = trained(run).model()
        return [np.sum(model.guesses(own.points) != own.labels) for own in (run.data, run.test)]

    project = hold_out(new_project(WINE, Settings()), 0.3).project
    offer = advise(project).simplest
    (train, test), (new_train, new_test) = wrong(project), wrong(offer.project)
    assert offer.outcome == (
        f"{train} wrong becomes {new_train}, and in the test {test} becomes {new_test}"
    )


def test_a_loss_that_rose_is_given_from_before_the_first_step():
    # From zero weights, each of Adaline's three neurons is off by 1 at every point.
    assert said(WINE, rule="adaline", standardize=True).startswith("The loss rose from 3 to ")
    start = np.mean((np.array([-1, -1, -1, 1]) - (0.5 + AND.points @ [2, -3])) ** 2)
    end = trained(Run(AND, Settings(rule="adaline", init=(0.5, 2, -3)))).snapshot()
    assert end.start_loss == pytest.approx(start)


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (AND, {}),
        (AND, {"rule": "adaline"}),
        (AND, {"rule": "adaline", "init": (-1.5, 1, 1), "rate": 0.001}),
        (XOR, {"stop_after": 7}),
        (XOR, {"keep": "pocket"}),
        (dataset([[1], [2]], [1, 1], classes=2), {"rule": "logistic"}),
        (WINE, {"rule": "logistic", "standardize": True}),
    ],
)
def test_nothing_is_said_of_a_run_that_learnt_or_was_stopped(data, options):
    assert said(data, **options) == ""


def test_nothing_is_said_before_the_end():
    timeline = Timeline(Run(XOR, Settings()))
    for step in (0, 4, 399):
        timeline.seek(step)
        assert shortcoming(timeline.snapshot()) == ""


@pytest.mark.parametrize(
    ("data", "options", "cause", "remedy"),
    [
        (WINE, {"rule": "network"}, "size of the values", "standardize"),
        (
            WINE,
            {"rule": "adaline", "standardize": True},
            "rate is too high for values of this size.",
            "rate",
        ),
        (AND, {"epochs": 2}, "ended before", "longer"),
        (AND, {"bias": False}, "better with a bias", "bias"),
        (XOR, {}, "curved boundary", "quadratic"),
        (XOR, {"rule": "network"}, "ended before", "longer"),
    ],
)
def test_the_cause_is_that_of_the_simplest_cure(data, options, cause, remedy):
    advice = advise(new_project(data, settings_for(None, **options)))
    assert cause in advice.diagnosis
    assert (advice.simplest.remedy.names, advice.simplest.after.error) == ((remedy,), 0)


def test_a_divergence_is_cured_within_its_rule_and_blamed_on_nothing_else():
    rings, labels = datasets.make_circles(60, noise=0.05, factor=0.4, random_state=0)
    advice = advise(new_project(dataset(100 * rings, labels), Settings(rule="adaline")))
    assert advice.diagnosis.endswith("overshoots further than the last.")
    assert advice.simplest in advice.offers and "rule" not in advice.simplest.remedy.changes


def test_remedies_are_combined_where_one_is_not_enough():
    assert offered(WINE, Settings(rule="adaline"))[0] in ("standardize+rate", "rate+standardize")
    assert offered(WINE, Settings(rule="hebb"))[0] == "kesler+standardize"


def test_a_short_limit_does_not_hide_the_remedy_that_the_points_need():
    assert offered(XOR, Settings(order="file", epochs=6))[:3].count("quadratic+longer") == 1


def test_a_combination_is_left_out_where_its_part_will_do():
    assert offered(WINE, Settings(rule="logistic"))[0] == "standardize"
    assert not any("standardize+" in name for name in offered(WINE, Settings(rule="logistic")))


def test_a_run_that_gets_every_point_right_is_offered_nothing():
    advice = advise(new_project(AND))
    assert (advice.diagnosis, advice.offers, advice.remarks) == ("", (), ())


def test_noise_is_seldom_offered_a_curve_and_never_more_epochs():
    names = [" ".join(offered(noise(seed), Settings(epochs=20))) for seed in range(8)]
    assert not any("longer" in each or "standardize" in each.split() for each in names)
    assert sum(any(c in each for c in ("kernel", "hidden", "quadratic")) for each in names) <= 2


def test_a_curve_is_offered_where_the_points_have_one():
    rings = dataset(*datasets.make_circles(120, noise=0.08, factor=0.4, random_state=0))
    assert {"quadratic", "kernel", "hidden"} <= set(offered(rings, Settings()))


def test_no_offer_makes_more_test_points_wrong():
    withheld = 0
    for seed in range(4):
        project = change_settings(new_project(noise(seed, 60)), rule="network", epochs=300).project
        advice = advise(hold_out(project, 0.3).project, budget=600)
        assert all(offer.after.test_error <= offer.before.test_error for offer in advice.offers)
        withheld += any("more test points" in remark for remark in advice.remarks)
    assert withheld


def test_a_small_budget_offers_nothing_untried_and_says_so():
    advice = advise(new_project(WINE, Settings(epochs=100_000)), budget=12)
    assert not (advice.offers or advice.is_complete)
    assert "too long" in advice.remarks[0]


def test_a_list_of_rows_that_leaves_a_point_wrong_has_not_converged():
    end = trained(Run(AND, Settings(order=(1, 2)))).snapshot()
    assert (end.converged, end.outcome, end.kept_wrong) == (False, "stopped", 1)
    assert trained(Run(AND, Settings(order=(1, 2, 3, 4, 4)))).converged
    assert offered(AND, replace(end.run.settings))[0] == "order"
