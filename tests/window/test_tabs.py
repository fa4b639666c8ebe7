"""The step table, the verdict, testing, predicting and comparing."""

import numpy as np
import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QScrollArea

from perceptron_gui import repeat, train
from perceptron_gui.explain.why import explain
from tests.window.driver import accepting, naming


def cells(table, row):
    model = table.model()
    return [model.index(row, column).data() for column in range(model.columnCount())]


def test_the_step_table_follows_the_cursor_and_moves_it(user):
    user.example("and")
    tab = user.open_tab(user.panes.table)
    assert cells(tab.table, 4)[:7] == ["1", "4", "1", "1", "−0.2", "-1", "1"]
    user.click_cell(tab.table, 4, 0)
    assert user.frame.step == tab.grid.cursor == 4
    user.example("iris")
    user.press("End")
    assert tab.grid.rows[-1] == 15_000


def test_the_verdict_on_and_shows_the_bound_and_the_widest_line(user):
    user.example("and")
    why = user.open_tab(user.panes.why)
    user.press("End")
    assert "11 updates used, of at most (R/γ)² = 51" in why.figures.text()
    user.click_on(why.widest)
    assert user.plane.picture.widest[0] / user.plane.picture.widest[0, 1] == pytest.approx(
        [-1.5, 1, 1]
    )


def test_the_bound_is_not_claimed_where_the_theorem_does_not_apply(user):
    user.example("and")
    why = user.open_tab(user.panes.why)
    user.choose(user.panes.training.rule, "Batch perceptron")
    assert "used" not in why.figures.text()
    assert "γ = 0.2425" in why.figures.text()


def test_xor_gets_a_proof_and_a_remedy_that_works(user):
    user.example("xor")
    user.open_tab(user.panes.why)
    assert user.plane.picture.witness.tolist() == [0, 1, 2, 3]
    user.take_remedy("Quadratic")
    assert user.frame.snapshot.converged
    assert not len(user.plane.picture.witness)


def test_the_verdict_follows_the_points(user):
    user.example("and")
    why = user.open_tab(user.panes.why)
    user.click((1.3, 1.3))
    assert why.sentence.text() == explain(user.data, user.frame.run.settings).sentence
    assert user.session.analysis.verdict.separable is False


def test_held_out_points_have_no_effect_on_the_weights(user):
    user.example("iris")
    tab = user.open_tab(user.panes.testing)
    user.choose(tab.source, "points held out")
    user.press("End")
    split = user.document.project.split
    assert split.test.class_counts() == [10, 10, 10]
    alone = train(split.train.points, split.train.labels, standardize=True)
    assert np.array_equal(user.weights[:, 1:], alone.weights)
    right = int((alone.predict(split.test.points) == split.test.labels).sum())
    assert f"{right} of 30 test points" in tab.accuracy.text()
    assert user.panes.errors.counts.curves[2].counts[-1] == 30 - right

    user.click_cell(tab.matrix, 0, 0)
    assert set(user.document.selection) == set(split.test_rows[split.test.labels == 0])


def test_a_test_file_scores_the_weights_on_screen(user, table_file):
    user.example("and")
    user.press("End")
    tab = user.open_tab(user.panes.testing)
    user.will_answer(naming(table_file("x2,x1,class\n2,2,1\n0,3,-1\n0,0,-1\n")))
    user.choose(tab.source, "a test file…")
    assert user.frame.snapshot.converged
    assert [cells(tab.matrix, row) for row in (0, 1)] == [["1", "1"], ["0", "1"]]


def test_cross_validation_plots_a_score_for_each_fold(user):
    user.example("iris")
    folds = user.open_tab(user.panes.testing).folds
    user.choose(user.panes.testing.source, "each fold in turn (cross-validation)")
    user.click_on(folds.run)
    assert "over 50 folds" in folds.outcome.text()
    assert folds.chart.counts.sum() == 50
    user.press("D")
    user.click((4.5, 4.2))
    assert not folds.outcome.text()


def test_a_typed_item_is_classified(user):
    user.example("and")
    user.press("End")
    tab = user.open_tab(user.panes.predict)
    for field in tab.fields:
        user.type_in(field, "1")
    assert (tab.answer.text(), tab.scores.text()) == ("Class 1", "z = 0")


def test_online_against_batch_takes_two_clicks(user):
    user.example("and")
    user.click_on(user.open_tab(user.panes.compare).other_rule)
    [pinned] = user.plane.picture.pinned
    assert (pinned.label, user.plane.picture.label) == ("Perceptron", "Batch perceptron")
    assert pinned.end.updates == 11
    assert user.frame.snapshot.finished
    assert user.panes.errors.counts.curves[-1].counts.tolist() == [3, 2, 1, 2, 0, 0]


def test_from_zero_weights_the_rate_only_scales_them(user):
    user.click_on(user.open_tab(user.panes.compare).other_rate)
    [pinned] = user.plane.picture.pinned
    assert (pinned.label, user.plane.picture.label) == ("rate 0.1", "rate 1")
    assert user.weights == pytest.approx(10 * pinned.end.model.matrix)


def test_kesler_against_a_neuron_a_class_takes_two_clicks(launch):
    user = launch(size=(1024, 768))
    user.example("three")
    tab = user.open_tab(user.panes.compare)
    assert not tab.findChild(QScrollArea).horizontalScrollBar().maximum()
    user.click_on(tab.other_rule)
    [pinned] = user.plane.picture.pinned
    assert (pinned.label, user.plane.picture.label) == (
        "Multi-class (Kesler)",
        "Perceptron (a neuron a class)",
    )
    assert tab.other_rule.text() == "Against Kesler"


def test_pins_go_by_their_courses_names(user):
    user.command("pin")
    user.choose(user.panes.training.course, "MIT")
    user.type_in(user.panes.training.fields["rate"], "1/2")
    [pinned] = user.plane.picture.pinned
    assert (pinned.label, user.plane.picture.label) == ("Standard", "MIT, rate 0.5")


def test_notation_alone_is_no_difference(user):
    for course in ("MIT", "Li Hang"):
        user.choose(user.panes.training.course, course)
        user.command("pin")
    assert len(user.plane.picture.pinned) == 1
    user.choose(user.panes.training.course, "MIT")
    assert user.plane.picture.label == "same settings"


def test_hebbs_runs_finish(user):
    user.choose(user.panes.training.rule, "Hebb")
    user.command("pin")
    user.command("seeds")
    tab = user.panes.compare
    assert "finished after 1 epoch, 20 updates" in tab.runs.text()
    assert tab.seeds.outcome.text() == "200 runs finished. Mean updates: 20."


def test_seeds_give_the_figures_of_python(user):
    user.type_in(user.panes.training.fields["epochs"], "4")
    user.command("hold-out")
    seeds = user.open_tab(user.panes.compare).seeds
    user.click_on(seeds.run)
    runs = repeat(user.data.points, user.data.labels, epochs=4, test_share=0.2)
    assert 0 < runs.converged < seeds.chart.counts.sum() == 200
    assert f"{200 - runs.converged} runs did not converge" in seeds.outcome.text()
    assert "Mean test error" in seeds.outcome.text()
    assert seeds.outcome.text() == repr(runs)


def test_caltechs_first_homework_from_launch(user):
    def ten_points(dialog):
        user.choose(dialog.shape, "Random target line")
        dialog.points.setValue(10)
        accepting(dialog)

    def a_hundred(dialog):
        dialog.points.setValue(100)
        accepting(dialog)

    user.choose(user.panes.training.course, "Caltech")
    seeds = user.open_tab(user.panes.compare).seeds
    user.click_on(seeds.new_points)
    for answer, error in ((ten_points, "0.1"), (a_hundred, "0.01")):
        user.will_answer(answer)
        user.command("generate")
        user.click_on(seeds.run)
        assert f"Mean test error: {error}" in seeds.outcome.text()
        assert user.frame.run.settings.order == "random-mistake"


def test_new_points_are_offered_only_for_generated_ones(user):
    seeds = user.open_tab(user.panes.compare).seeds
    user.click_on(seeds.new_points)
    user.click((0.5, 0.5))
    assert not seeds.new_points.isVisible()
    user.click_on(seeds.run)
    assert "Mean updates" in seeds.outcome.text()
    user.press("Ctrl+Z")
    assert seeds.new_points.isVisible()


def test_the_noise_may_be_a_fraction(user):
    seen = []

    def typing(dialog):
        for text in ("1/0", "-1", "1/3"):
            dialog.amount.selectAll()
            QTest.keyClicks(dialog.amount, text)
            seen.append((dialog.ok.isEnabled(), dialog.note.text()))
        accepting(dialog)

    user.will_answer(typing)
    user.command("generate")
    assert [valid for valid, _ in seen] == [False, False, True]
    assert "from 0 to 5" in seen[1][1]
    assert user.document.project.generation.amount == 1 / 3


def test_weight_space_has_the_path_of_the_weights(user):
    user.example("and")
    user.press("W", "End")
    path = user.panes.weight_space.survey.result.path
    assert len(path) == 12
    assert np.array_equal(path[-1], user.weights[0])


def test_moving_a_test_point_leaves_the_run_where_it_is(user):
    user.command("hold-out")
    user.press("Ctrl+L")
    before = user.frame.step, user.weights.tobytes()
    user.drag(user.frame.run.test.points[0], (1, -0.8))
    assert user.frame.run.test.points[0] == pytest.approx([1, -0.8], abs=0.02)
    assert (user.frame.step, user.weights.tobytes()) == before


def test_cross_validation_does_not_start_from_weights_that_know_the_answers(user):
    user.command("folds")
    honest = user.panes.testing.folds.outcome.text()
    user.press("End")
    user.click_on(user.panes.training.more)
    user.choose(user.panes.training.start, "Given")
    user.command("folds")
    assert user.panes.testing.folds.outcome.text().startswith(f"{honest} Each started afresh")
