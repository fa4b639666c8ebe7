"""What the panes draw, against arithmetic done here, with test points and a pocket in play."""

import re
from dataclasses import dataclass

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from perceptron_gui.plots.plane.weight_marks import update_of
from tests.window.driver import naming

# Whole numbers and a rate of 0.5 keep every sum exact. No line separates the classes.
POINTS = np.array([(x, y) for x in (2, -1, 3, -3, 1) for y in (1, -2, 4, -1, 3, -4)], float)
TRUTHS = np.where(POINTS @ (1, 2) > -3, 1, -1) * np.where(np.arange(30) % 7 == 3, -1, 1)
INPUTS = np.column_stack([np.ones(30), POINTS])


@dataclass
class Moment:
    step: int
    row: int
    before: np.ndarray
    after: np.ndarray
    pocket: np.ndarray


def wrong_rows(weights):
    return set(np.flatnonzero(np.where(INPUTS @ weights >= 0, 1, -1) != TRUTHS).tolist())


def by_hand(rows):
    """Three epochs of the online rule over `rows`."""
    weights = pocket = np.zeros(3)
    for step, row in enumerate(rows * 3, start=1):
        after = weights + TRUTHS[row] * INPUTS[row] * (row in wrong_rows(weights))
        if len(wrong_rows(after) & set(rows)) < len(wrong_rows(pocket) & set(rows)):
            pocket = after
        yield Moment(step, row, weights, after, pocket)
        weights = after


def numbers(text):
    signed = re.sub(r"- +", "-", text.replace("−", "-"))
    return [float(number) for number in re.findall(r"(?<![\w.])-?[0-9]+\.?[0-9]*", signed)]


def go_to(user, step):
    user.will_answer(naming(step))
    user.press("Ctrl+G")
    assert user.frame.step == step


def held_out(user):
    return set(user.document.project.split.test_rows.tolist())


def training_rows(user):
    return sorted(set(range(30)) - held_out(user))


@pytest.fixture
def pocketed(user, table_file):
    rows = [f"{x},{y},{truth}" for (x, y), truth in zip(POINTS, TRUTHS, strict=True)]
    user.open(table_file("\n".join(["u,v,class", *rows])))
    training = user.panes.training
    user.click_on(training.more)
    user.type_in(training.fields["rate"], "0.5")
    user.choose(training.fields["order"], "As in the file")
    user.choose(training.fields["keep"], "Pocket")
    user.command("hold-out")
    user.press("Escape")
    return user


@pytest.fixture
def moment(pocketed):
    """Just after an update at which no two things that might be confused are alike."""
    rows = training_rows(pocketed)
    found = next(
        moment
        for moment in by_hand(rows)
        if len({tuple(moment.before), tuple(moment.after), tuple(moment.pocket)}) == 3
        and np.all([moment.before, moment.after, moment.pocket])
        and moment.row != rows.index(moment.row)
        and wrong_rows(moment.after) & held_out(pocketed)
    )
    go_to(pocketed, found.step)
    assert pocketed.weights.tolist() == [found.after.tolist()]
    return found


def test_the_copied_equation_has_the_pockets_weights(pocketed, moment):
    pocketed.command("copy-text")
    bias, first, second = moment.pocket
    assert numbers(QApplication.clipboard().text()) == [first, second, bias, 0]


def test_the_probe_scores_by_the_pockets_weights(pocketed, moment):
    pocketed.press("P")
    pocketed.hover((0.5, 2))
    guess, score, place, whose = pocketed.plane.probed.splitlines()
    assert numbers(place) == pytest.approx([0.5, 2], abs=0.05)
    pocket, moving = np.array([moment.pocket, moment.after]) @ [1, *numbers(place)]
    assert numbers(score) == pytest.approx([pocket], rel=1e-3) != [moving]
    assert (guess, whose) == (f"Class {1 if pocket >= 0 else -1}", "by the pocket weights")


def test_red_rings_are_on_the_rows_that_the_moving_weights_get_wrong(pocketed, moment):
    assert sorted(pocketed.plane.marks.wrong_rows.tolist()) == sorted(wrong_rows(moment.after))


def test_the_current_row_counts_the_held_out_rows_too(pocketed, moment):
    assert pocketed.plane.marks.current_row == moment.row
    assert f"Row {moment.row + 1} " in pocketed.open_tab(pocketed.panes.step).text.toPlainText()


def test_the_dashed_lines_are_the_previous_weights_and_the_pocket(pocketed, moment):
    drawn = {line.name: line.model.matrix.tolist() for line in pocketed.plane.marks.boundaries}
    assert drawn == {"previous": [moment.before.tolist()], "pocket": [moment.pocket.tolist()]}


def test_the_vectors_add_the_point_to_the_old_weights(pocketed, moment):
    pocketed.press("V")
    assert any(key.text.endswith("× its length") for key in pocketed.plane.legend())
    update = update_of(pocketed.plane.picture.frame)
    old, new = moment.before[1:].tolist(), moment.after[1:].tolist()
    assert {one.name: (one.tail.tolist(), one.tip.tolist()) for one in update.vectors} == {
        "old w": ([0, 0], old),
        f"{TRUTHS[moment.row]}·x".replace("-", "−"): (old, new),
        "new w": ([0, 0], new),
    }
    assert update.point.tolist() == POINTS[moment.row].tolist()


def test_the_neuron_has_the_weights_that_made_the_guess(pocketed, moment):
    pocketed.press("N")
    flow, total = pocketed.panes.neuron.diagram, moment.before @ INPUTS[moment.row]
    assert flow.weights.tolist() == [moment.before.tolist()]
    assert flow.inputs.tolist() == INPUTS[moment.row].tolist()
    assert (flow.scored.scores.tolist(), flow.scored.guess, flow.mistake) == (
        [total],
        int(total >= 0),
        True,
    )


def test_with_three_classes_the_neuron_has_every_sum_and_the_vectors_are_the_truths(user):
    user.example("three")
    user.press("N", "V", "Shift+Right", "Shift+Right", "Shift+Right", "Left")
    before = user.weights
    user.press("Right")
    flow, row = user.panes.neuron.diagram, user.plane.marks.current_row
    point, truth = user.data.points[row], user.data.labels[row]
    assert flow.scored.scores == pytest.approx(before @ [1, *point])
    assert (flow.rows, flow.scored.guess) == ((0, 1, 2), (before @ [1, *point]).argmax())
    update = update_of(user.plane.picture.frame)
    assert update.owner == user.data.classes[truth]
    assert update.vectors[0].tip == pytest.approx(before[truth, 1:] + 0.1 * point)


def test_the_batch_step_divides_by_the_number_of_training_points(pocketed):
    pocketed.choose(pocketed.panes.training.rule, "Batch perceptron")
    pocketed.press("Right")
    rows = training_rows(pocketed)
    total = -2 * INPUTS[rows][TRUTHS[rows] == -1].sum(axis=0)  # Zero weights guess 1 everywhere.
    text = pocketed.open_tab(pocketed.panes.step).text.toPlainText()
    [change] = re.findall(rf"η·sum / n = 0\.5·sum / {len(rows)} = (.*)", text)
    assert numbers(change) == pytest.approx(0.5 * total / len(rows), rel=1e-5)
    assert pocketed.weights[0] == pytest.approx(0.5 * total / len(rows))


def test_live_fit_leaves_typed_weights_on_screen(pocketed):
    pocketed.press("Ctrl+L")
    assert pocketed.frame.snapshot.finished
    bias, _, second = pocketed.weights[0]
    pocketed.click_cell(pocketed.panes.weights.table, 1, 0)
    pocketed.type("-40")
    assert (pocketed.frame.step, pocketed.weights.tolist()) == (0, [[bias, -40, second]])
    assert set(pocketed.plane.marks.wrong_rows.tolist()) == wrong_rows([bias, -40, second])


def test_a_new_seed_draws_other_test_points_and_the_rest_train(pocketed):
    first = held_out(pocketed)
    pocketed.type_in(pocketed.panes.training.fields["seed"], "1")
    assert held_out(pocketed) != first
    assert len(held_out(pocketed)) == len(first) == 6
    pocketed.press("Escape")
    *_, last = by_hand(training_rows(pocketed))
    go_to(pocketed, last.step)
    assert pocketed.weights.tolist() == [last.after.tolist()]
    pocketed.type_in(pocketed.panes.training.fields["seed"], "0")
    assert held_out(pocketed) == first
