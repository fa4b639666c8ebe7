"""The lecture after XOR: what the window says and offers for the later rules."""

import numpy as np
import pytest

from tests.window.driver import naming

FAR = "x,y,class\n10,20,a\n30,10,a\n60,70,b\n80,50,b\n"


def change(user, **changes):
    user.document.change_settings(**changes)
    user.settle()


@pytest.mark.parametrize("remedy", ["Gaussian kernel", "Hidden layer"])
def test_the_why_tab_takes_xor_to_a_model_that_learns_it(user, remedy):
    user.example("xor")
    user.take_remedy(remedy)
    assert user.frame.model.guesses(user.data.points).tolist() == [0, 1, 1, 0]


def test_the_mistake_bound_is_claimed_for_the_perceptron_alone(user):
    user.example("and")
    why = user.open_tab(user.panes.why)
    assert "(R/γ)²" in why.figures.text()
    for rule in ("adaline", "logistic", "network", "kernel"):
        change(user, rule=rule)
        assert "(R/γ)² =" not in why.figures.text()


def test_a_divergence_is_explained_and_a_button_cures_it(user, table_file):
    user.open(table_file(FAR))
    change(user, rule="adaline", rate=0.1)
    user.press("End")
    assert "diverge" in user.message
    assert np.isfinite(user.weights).all()
    assert "nan" not in (user.status + user.panes.step.text.toPlainText()).lower()
    assert not user.window.commands["export-weights"].isEnabled()

    user.click_on(user.window.banner.offers[0])
    assert user.frame.snapshot.divergence is None
    assert "diverge" not in user.message
    losses = user.frame.snapshot.history.losses
    assert losses[-1] < 1  # The loss of weights that are all 0.


def test_going_back_from_a_divergence_takes_its_message_away(user, table_file):
    user.open(table_file(FAR))
    change(user, rule="adaline", rate=0.1)
    user.press("End", "Home")
    assert "diverge" not in user.message
    assert user.window.commands["export-weights"].isEnabled()


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ({"init": "zeros"}, "stuck on the way from this start"),
        ({"rate": 10}, "rate is too high"),
    ],
)
def test_a_failing_network_is_told_why_and_the_first_offer_cures_it(user, changes, said):
    user.example("xor-hidden")
    change(user, **changes)
    why = user.open_tab(user.panes.why)
    user.press("End")
    assert said in why.failure.text()
    user.click_on(why.offers.buttons[0])
    assert not len(user.frame.snapshot.wrong_rows) and not why.failure.isVisible()


def test_standardizing_alone_is_not_offered_where_it_would_diverge_too(user):
    user.example("outlier")
    change(user, rate=1)
    user.press("End")
    titles = [button.text() for button in user.open_tab(user.panes.why).offers.buttons]
    assert titles and "Standardize" not in titles


def test_a_polynomial_kernel_without_its_constant_is_promised_nothing(user):
    user.example("moons")
    change(user, kernel="polynomial", coef0=0)
    assert "nothing promises" in user.open_tab(user.panes.why).sentence.text()


def test_a_kernel_keeps_its_step_when_a_point_is_added(user):
    user.example("moons")
    user.press("Ctrl+Right", "Right")
    user.click((0.5, 1.4))
    assert (len(user.data), user.frame.step) == (101, 101)


def test_a_course_brings_its_symbols_to_a_network_and_leaves_it_a_network(user):
    user.example("xor-hidden")
    user.choose(user.panes.training.course, "Hagan")
    settings = user.frame.model.settings
    assert (settings.notation, settings.rule, settings.hidden, settings.rate) == (
        "hagan",
        "network",
        2,
        0.3,
    )


def test_the_hidden_layer_remedy_replays_in_under_a_minute(user):
    user.example("xor")
    user.take_remedy("Hidden layer")
    assert user.frame.step / user.playback.speed < 60


def test_three_rules_are_compared_in_two_clicks_without_a_divergence(user, table_file):
    user.open(table_file(FAR))
    compare = user.open_tab(user.panes.compare)
    user.click_on(compare.three_rules)
    pins = user.session.comparison.pinned
    assert [pin.end.model.settings.rule for pin in pins] == ["online", "adaline"]
    assert user.frame.model.settings.rule == "logistic"
    assert not any(pin.end.divergence for pin in pins)
    assert all(name in compare.runs.text().lower() for name in ("adaline", "logistic"))


@pytest.mark.parametrize("name", ["outlier", "logistic", "moons", "xor-hidden"])
def test_a_project_reopens_at_its_step_and_steps_back_exactly(user, tmp_path, name):
    user.example(name)
    user.press("Shift+Right", "Shift+Right")
    earlier = user.frame.model.scores(user.data.points)
    user.press("Right")
    later = user.frame.model.scores(user.data.points)
    user.will_answer(naming(path := tmp_path / "lecture.perceptron"))
    user.press("Ctrl+Shift+S")
    user.example("and")
    user.open(path)
    assert np.array_equal(user.frame.model.scores(user.data.points), later)
    user.press("Left")
    assert np.array_equal(user.frame.model.scores(user.data.points), earlier)


@pytest.mark.parametrize("name", ["logistic", "moons", "xor-hidden"])
def test_an_exported_model_opens_on_its_points(user, tmp_path, name):
    user.example(name)
    user.press("End")
    scores = user.frame.kept.scores(user.data.points)
    user.export(path := tmp_path / "model.json")
    change(user, rule="online")
    user.open(path)
    assert user.frame.model.scores(user.data.points) == pytest.approx(scores)


def test_a_networks_weights_can_be_typed(user):
    user.example("xor-hidden")
    user.press("H")  # The weights return as the companion closes.
    user.click_cell(user.panes.weights.table, 0, 0)
    user.type("1/2")
    user.press("Escape", "Right")
    assert "0.5·0" in user.panes.step.text.toPlainText()
    assert user.frame.project.settings.init[1] == 0.5


def test_an_examples_companion_comes_and_goes_with_it(user):
    user.example("xor-hidden")
    assert user.panes.hidden_space.isVisible()
    user.example("and")
    assert not user.panes.companion.isVisible()
    user.press("N")
    user.example("or")
    assert user.panes.neuron.isVisible()


def test_a_kernel_lists_its_largest_counts(user):
    user.example("logistic")
    change(user, rule="kernel", epochs=30)
    user.press("End")
    alpha, grid = user.frame.snapshot.alpha, user.panes.weights.grid
    rows = [int(name.removeprefix("row ")) - 1 for name in grid.rows]
    assert len(rows) == 20 < np.count_nonzero(alpha)
    assert alpha[rows].min() >= np.delete(alpha, rows).max()
    signed = alpha[rows] * (2 * user.data.labels[rows].astype(int) - 1)
    assert [grid.index(row, 0).data().replace("−", "-") for row in range(20)] == [*map(str, signed)]


def test_counts_of_many_classes_are_read_only(user):
    user.example("three")
    change(user, rule="kernel")
    grid = user.open_tab(user.panes.points).grid
    editable = [grid.flags(grid.index(0, column)).name for column in (0, grid.count_column)]
    assert ["Editable" in flags for flags in editable] == [True, False]


def test_hidden_space_samples_both_of_two_classes_that_take_turns(user, table_file):
    user.open(table_file("x,y,class\n" + "0.5,1.5,a\n1.5,0.5,b\n" * 1500))
    change(user, rule="network", hidden=2)
    user.press("H")
    assert user.data.labels[user.panes.hidden_space.chart.rows].mean() == pytest.approx(
        0.5, abs=0.05
    )


@pytest.mark.parametrize(
    ("notation", "weight", "heading"),
    [("fausett", "k t", "Σ kⱼ tⱼ K(xⱼ, x)"), ("caltech", "α y", "Σ αⱼ yⱼ K(xⱼ, x)")],
)
def test_a_kernel_is_written_in_the_courses_symbols(user, notation, weight, heading):
    user.example("xor")
    change(user, rule="kernel", notation=notation)
    user.press("End")
    table = user.panes.weights.grid.table
    assert table.heading.startswith(heading) and table.remark.startswith(weight)
    assert table.columns == (weight,)
    assert user.panes.neuron.diagram.remarks[0].endswith(f"weighted by {weight}")
