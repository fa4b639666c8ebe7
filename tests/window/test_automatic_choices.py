"""Settings that the window chooses, and what it says of a run that learnt nothing."""

import pytest

from tests.window.driver import accepting, naming

FAR = "x,y,class\n10,2000,a\n30,1000,a\n60,7000,b\n80,5000,b\n20,2500,a\n"


@pytest.fixture
def panel(user, table_file):
    user.open(table_file(FAR))
    user.choose(user.panes.training.rule, "Network")
    return user.panes.training


def shown(panel):
    rate = panel.rate.text() or panel.rate.placeholderText()
    texts = (panel.fields[name].text() for name in ("epochs", "hidden", "standardize"))
    return [rate, *texts, panel.fields["standardize"].isChecked()]


AUTOMATIC = ["0.1 (auto)", "500 (auto)", "8 (auto)", "Standardize (auto)", True]


def test_each_choice_is_a_number_marked_automatic_and_the_run_learns(user, panel):
    assert shown(panel) == AUTOMATIC
    user.press("End")
    assert user.status == "Finished after 500 epochs · 2,500 updates · 0 points wrong"
    user.choose(panel.rule, "Perceptron")
    assert shown(panel) == ["0.1", "100", "4", "Standardize", False]


def test_a_typed_rate_ends_the_choices_even_at_its_default_and_an_empty_box_restores(user, panel):
    user.type_in(panel.rate, "0.1")
    assert shown(panel) == ["0.1", "100", "4", "Standardize", False]
    assert "unscaled values, 100 epochs, 4 hidden units" in user.message
    user.click_on(panel.rate)
    user.press("Ctrl+A", "Backspace", "Return")
    assert shown(panel) == AUTOMATIC and "unscaled" not in user.message


def test_an_empty_rate_box_leaves_other_typed_numbers_alone(user, panel):
    user.type_in(panel.fields["hidden"], "3")
    user.type_in(panel.rate, "0.5")
    user.click_on(panel.rate)
    user.press("Ctrl+A", "Backspace", "Return")
    assert shown(panel)[:3] == ["0.1 (auto)", "500 (auto)", "3"]


def test_other_typed_numbers_leave_the_rest_automatic_and_undo(user, panel):
    user.type_in(panel.fields["hidden"], "4")
    assert shown(panel)[:3] == ["0.1 (auto)", "500 (auto)", "4"]
    user.command("undo")
    assert shown(panel) == AUTOMATIC


def test_a_course_ends_the_choices(user, panel):
    user.choose(panel.course, "Hagan")
    assert not any("(auto)" in str(text) for text in shown(panel))


def test_a_typed_weight_keeps_the_units_that_it_was_typed_for(user, panel):
    user.press("Return")
    user.type("1/2")
    assert shown(panel)[2] == "8" and user.frame.model.layers[0][0, 1] == 0.5


def test_the_choices_follow_the_points_and_outlast_saving(user, tmp_path):
    user.example("and")
    user.choose(user.panes.training.rule, "Adaline")
    before = user.frame.run.settings
    user.click((0.5, 0.5))
    user.click((0.4, 0.6))
    user.press("End")
    assert user.frame.run.settings.standardize != before.standardize
    settings, weights = user.frame.run.settings, user.weights
    user.will_answer(naming(path := tmp_path / "and.perceptron"))
    user.press("Ctrl+Shift+S")
    user.example("or")
    user.open(path)
    assert user.frame.run.settings == settings and (user.weights == weights).all()
    assert "(auto)" in user.panes.training.rate.placeholderText()


def test_reading_the_table_again_keeps_the_choices_and_the_random_start(user, panel):
    user.will_answer(accepting, *user.discarding())
    user.click_on(user.panes.data.change)
    assert shown(panel) == AUTOMATIC and user.frame.run.settings.init == "random"


def test_going_on_with_a_perceptron_leaves_a_later_rule_its_own_epochs(user):
    user.example("xor")
    user.press("End", "Space", "End")
    assert user.frame.run.settings.epochs == 60
    user.choose(user.panes.training.rule, "Network")
    assert user.panes.training.fields["epochs"].text() == "500 (auto)"


def test_ten_times_the_rate_changes_nothing_else(user, panel):
    user.click_on(user.open_tab(user.panes.compare).other_rate)
    assert [pin.label for pin in user.session.comparison.pinned] == ["rate 0.1"]


def test_a_failed_run_says_why_while_its_end_shows_and_one_click_cures_it(user, panel):
    user.type_in(panel.rate, "0.1")
    user.press("End")
    assert "no better than guessing" in user.status
    assert user.message == (
        "No better than guessing. The size of the values holds it back. "
        "Standardize: 2 wrong becomes 0."
    )
    user.press("Left")
    assert user.message.startswith("Separated by commas") and "guessing" not in user.status
    user.press("End")
    user.click_on(user.window.banner.offers[0])
    assert user.status.endswith("0 points wrong") and "guessing" not in user.message


def test_the_why_tab_shows_what_came_of_each_remedy(user):
    user.example("xor")
    why = user.open_tab(user.panes.why)
    rows = [
        (b.text(), o.text()) for b, o in zip(why.offers.buttons, why.offers.outcomes, strict=True)
    ]
    assert rows[0] == ("Quadratic features", "2 wrong becomes 0")
    assert rows[3:] == [("Averaged", "2 wrong becomes 1")]
    assert not why.failure.isVisible()
    user.press("End")
    assert "no better than guessing" in why.failure.text()
    user.example("and")
    assert not (why.offers.isVisible() or why.remarks.isVisible() or why.failure.isVisible())
