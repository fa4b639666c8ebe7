"""Whatever the book, its answers are explained and a slip is found."""

import os
from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.homework.checker import check, read_answer
from perceptron_gui.homework.checker.conventions import changed
from perceptron_gui.homework.checker.exercise import stated_in
from perceptron_gui.runs.run import Run
from tests.checking.exercises import exercise, with_slip
from tests.oracle import Oracle

SEEDS = range(int(os.environ.get("PERCEPTRON_EXERCISES", "15")))


def checked(task, text, is_table):
    run = Run(task.data, task.given)
    return run, check(run, read_answer(text, run, is_table), stated_in(task.given))


def assert_explanations_hold(run, verdict, weights):
    """By the oracle, each explanation ends at these weights, with the bias at either end."""
    for explanation in verdict.explanations:
        other = changed(run, explanation.changes)
        assert other.settings.init == run.settings.init
        oracle = Oracle(other.data, other.settings)
        trace = oracle.run().trace
        ends = np.array(trace[-1].weights if trace else oracle.start(), float)
        turns = (np.roll(np.array(weights, float), turn, axis=1) for turn in (0, 1, -1))
        assert any(np.allclose(ends, turned) for turned in turns), explanation


@pytest.mark.parametrize("seed", SEEDS)
def test_final_weights_agree_with_their_book_and_explanations_hold(seed):
    task = exercise(np.random.default_rng(seed))
    weights = task.oracle.run().trace[-1].weights
    assert_explanations_hold(*checked(task, task.written(weights), False), weights)
    run = Run(task.oracle_data, task.book)
    answer = read_answer(replace(task, bias_last=False).written(weights), run, False)
    assert check(run, answer, {"epochs", *stated_in(task.book)}).agrees


@pytest.mark.parametrize("own_order", [False, True])
@pytest.mark.parametrize("seed", SEEDS)
def test_a_table_is_explained(seed, own_order):
    task = exercise(np.random.default_rng(seed), own_order=own_order)
    steps = task.oracle.run().trace[:40]
    table = task.table(steps, updates_only=seed % 2 and any(step.updated for step in steps))
    run, verdict = checked(task, table, True)
    assert verdict.agrees or verdict.explanations
    assert_explanations_hold(run, verdict, steps[-1].weights)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_planted_slip_is_found(seed):
    random, updates_only = np.random.default_rng(seed), seed % 2
    while not (planted := with_slip(task := exercise(random), random)):
        pass
    steps, place = planted
    _, verdict = checked(task, task.table(steps, updates_only), True)
    row = sum(step.updated or not updates_only for step in steps[: place + 1])
    assert (verdict.agrees, verdict.first_difference, verdict.explanations) == (False, row, ())
