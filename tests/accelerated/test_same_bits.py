"""Plain and compiled steps give the same bits, however often a run changes between them."""

import random
import sys
import threading
from collections import namedtuple
from dataclasses import replace

import numba
import numpy as np
import pytest
from hypothesis import given, settings

from perceptron_gui.learning import trainer
from perceptron_gui.learning.accelerated import accelerator, compiler
from perceptron_gui.learning.loop.schedules import BY_MISTAKE_ORDERS
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline
from tests.engine.cases import AND, cloud, runs
from tests.engine.replay import WALKS, assert_walk_matches, bits, cramped, single_steps


@pytest.fixture
def switching(compile_all, monkeypatch):
    """Makes a timeline toss a coin for each piece of work: plain or compiled."""
    coin = random.Random(0)
    tossed = property(lambda self: self._accelerator is not None and coin.random() < 0.6)
    monkeypatch.setattr(trainer.Trainer, "is_compiled", tossed)
    return compile_all


# Each shape of run is compiled apart, so these are the two that differ most.
@pytest.mark.parametrize(
    ("rule", "features", "classes", "targets"),
    [(rule, *shape, 0) for rule in RULES for shape in ((2, 2), (3, 3))]
    + [(rule, 2, 2, 2) for rule in ("adaline", "network")],
)
def test_every_rule_with_any_options(switching, rule, features, classes, targets):
    @settings(max_examples=40)
    @given(runs(rule, features, classes, targets), WALKS)
    def check(run, walk):
        left_out = ["lift"] + ["order"] * (run.settings.order in BY_MISTAKE_ORDERS)
        start = "zeros" if run.settings.lift != "none" else run.settings.init
        run = replace(run, settings=replace(run.settings.without(left_out), init=start))
        assert_walk_matches(run, walk, *single_steps(run), prepare=switching)

    check()


@pytest.mark.parametrize(
    ("features", "classes", "options"),
    [
        *(
            (2, 2, {"rule": rule, "order": "file", "rate": 0.01})
            for rule in RULES
            if rule != "kernel"
        ),
        *((3, 3, {"rule": rule, "keep": "pocket", "rate": 0.01}) for rule in RULES),
        (2, 2, {"rule": "kernel", "kernel": "polynomial", "degree": 7}),
        (2, 2, {"order": "random-mistake", "epochs": 50}),
        (2, 2, {"rule": "kernel", "order": "first-mistake", "epochs": 50}),
        (2, 2, {"margin": 1, "l2": 0.1, "rate_decay": "inverse-sqrt"}),
        (3, 3, {"rule": "network", "hidden": (9, 8), "momentum": 0.5, "keep": "best-test"}),
        (2, 4, {"order": "file"}),
        (30, 2, {"keep": "averaged"}),
    ],
    ids=str,
)
def test_long_strides_over_uneven_numbers(switching, features, classes, options):
    start = RULES[options.get("rule", "online")].start
    data = cloud(70, features, classes, noise=0.1)
    run = Run(
        data, Settings(**{"epochs": 3, "init": start} | options), data.with_rows(np.arange(20))
    )
    moments, _ = single_steps(run)
    for line in map(switching, (Timeline(run), cramped(run, 2000))):
        for step in np.random.default_rng(1).integers(0, len(moments), 25).tolist():
            line.seek(step)
            assert bits(line) == moments[step]


def test_a_large_run_goes_on_while_the_compiler_works(held_compiler):
    run = Run(cloud(200_000, 2, 2), Settings(epochs=3))
    line = Timeline(run)
    walk = line.walk(END)
    for _ in range(5):
        next(walk)
    early = line.snapshot()
    assert early.step > 0 and early.model.weights.all() and not line._trainer.is_compiled
    seen_early = bits(line)
    held_compiler.set()
    list(walk)
    assert line._trainer.is_compiled

    other = Timeline(run)
    other.seek(END)
    assert bits(line) == bits(other)
    other.seek(early.step)
    assert bits(other) == seen_early


def test_a_step_too_long_to_interrupt_waits_for_the_compiler(held_compiler):
    line = Timeline(Run(cloud(200_000, 2, 2), Settings(rule="batch", init=(1, 2, 3), epochs=2)))
    walk = line.walk(END)
    for _ in range(3):
        next(walk)
    assert (line.step, line.snapshot().model.matrix.tolist()) == (0, [[1, 2, 3]])
    held_compiler.set()
    list(walk)
    assert line.step == 2


def test_chunks_end_at_the_same_steps_either_way(compile_all):
    def ends(line):
        return [line.step for _ in line.chunks(END)]

    run = Run(cloud(300, 2, 2), Settings(epochs=30))
    expected = ends(cramped(run, 90_000))
    assert len(expected) > 3
    assert ends(compile_all(cramped(run, 90_000))) == expected


def test_a_run_goes_on_in_plain_python_if_compiling_fails(monkeypatch):
    def fail(*_):
        raise TypeError("This rule cannot be compiled.")

    heard, told = [], threading.Event()
    monkeypatch.setattr(threading, "excepthook", lambda news: heard.append(news) or told.set())
    monkeypatch.setattr(accelerator, "_compiled", {})
    monkeypatch.setattr(compiler, "compiled", fail)
    monkeypatch.setattr(trainer, "_WORTH_IMPORTING", 0)
    monkeypatch.setattr(trainer, "_WORTH_COMPILING", 0)
    monkeypatch.setattr(trainer, "_LONGEST_STEP", 0)
    line = Timeline(Run(AND, Settings(order="file")))
    line.seek(END)
    assert (line.step, line.converged) == (24, True)
    assert told.wait(60) and "cannot be compiled" in str(heard[0].exc_value)


def test_another_programs_named_tuple_keeps_its_fields(compile_all):
    compile_all(Timeline(Run(AND, Settings())))
    own = namedtuple("Own", "gain move")(2, 3)
    assert numba.njit(lambda parts: parts.gain + parts.move)(own) == 5


def test_compiling_leaves_the_standard_streams_alone():
    seen, streams = set(), (sys.stdout, sys.stderr)
    sys.setprofile(lambda *_: seen.add((sys.stdout, sys.stderr)))
    try:
        numba.core.errors.termcolor().errmsg("A message is made for each type that is tried.")
    finally:
        sys.setprofile(None)
    assert seen == {streams}
