"""One run's compiled loop, which is made ready in the background."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from typing import Any

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.learning.accelerated.estimates import PLANE
from perceptron_gui.learning.accelerated.late import LateLoop
from perceptron_gui.learning.accelerated.shortcuts import with_shortcuts
from perceptron_gui.learning.accelerated.wrong import EstimatingCounter
from perceptron_gui.learning.loop.epochs import Loop
from perceptron_gui.learning.loop.linear import LinearWeights
from perceptron_gui.learning.loop.measures import WrongCounter
from perceptron_gui.learning.loop.state import Goal, History, Points, State

ONE_OUTPUT = ON_A_PLANE = False
"""The compiler puts a run's own values here, where knowing them lets it unroll loops."""

_compiled: dict[object, Future[dict[str, Callable[..., Any]]]] = {}
_starting = threading.Lock()

if hasattr(os, "register_at_fork"):
    # A child process would wait for ever for a compiler whose thread it does not have.
    os.register_at_fork(before=lambda: wait([*_compiled.values()]))


class Accelerator:
    """The compiled stand-in for a plain loop. It can be used once it `is_ready`."""

    def __init__(self, plain: Loop, state: State) -> None:
        self._plain, self._loop = plain, with_shortcuts(plain)
        learner, weights = plain.learner, state.weights
        is_linear = isinstance(learner.layout, LinearWeights)
        self._lister = EstimatingCounter if is_linear else WrongCounter
        constants = {
            "ONE_OUTPUT": learner.recipe.outputs == 1,
            "ON_A_PLANE": is_linear and weights.shape[1] == PLANE,
        }
        classes = (*_classes_in(self._loop), self._lister)
        with _starting:
            if (key := (classes, *constants.values())) not in _compiled:
                examples = {
                    _advance: (self._loop, state, History.of(1), 0, Goal(0, 0, 0), 0),
                    _list_wrong: (self._lister(*plain.training), weights, plain.pocketed),
                    _mean_loss: (self._loop.mean_loss, learner, weights, learner.points),
                }
                _compiled[key] = _compile_in_background(examples, classes, constants)
        self._code = _compiled[key]

    def is_ready(self, patience: float = 0.0) -> bool:
        if patience:
            wait([self._code], patience)
        return self._code.done() and not self.has_failed

    @property
    def has_failed(self) -> bool:
        return self._code.done() and self._code.exception() is not None

    def advance(
        self, state: State, history: History, recorded_epochs: int, goal: Goal, budget: int
    ) -> int:
        code = self._code.result()["_advance"]
        return int(code(self._loop, state, history, recorded_epochs, goal, budget))

    def list_wrong(self, counter: WrongCounter, weights: Floats, found: Indices) -> int:
        return int(self._code.result()["_list_wrong"](self._lister(*counter), weights, found))

    def mean_loss(self, weights: Floats, points: Points) -> float:
        code = self._code.result()["_mean_loss"]
        return float(code(self._loop.mean_loss, self._plain.learner, weights, points))

    def complete(self, history: History, wrong_rows: Callable[[Floats], Indices]) -> None:
        """Make the count of wrong points that a `LateLoop` has put off, if one is due."""
        if isinstance(self._loop, LateLoop):
            self._loop.schedule.inner.late_count.complete(history, wrong_rows)


def _advance(
    loop: Loop, state: State, history: History, recorded_epochs: int, goal: Goal, budget: int
) -> int:
    # These tests are never true, but past them the compiler knows the sizes.
    learner, weights = loop.learner, state.weights
    if ONE_OUTPUT and (learner.recipe.outputs != 1 or weights.shape[0] != 1):
        return 0
    if ON_A_PLANE and (learner.points.inputs.shape[1] != PLANE or weights.shape[1] != PLANE):
        return 0
    return loop.advance(state, history, recorded_epochs, goal, budget)


def _list_wrong(counter: WrongCounter, weights: Floats, found: Indices) -> int:
    return counter.list_wrong(weights, found)


def _mean_loss(mean_loss: Any, learner: Any, weights: Floats, points: Points) -> Any:
    return mean_loss.over_points(learner, weights, points)


def _classes_in(part: tuple[Any, ...]) -> Iterator[type]:
    yield type(part)
    for each in part:
        if isinstance(each, tuple):
            yield from _classes_in(each)


def _compile_in_background(
    examples: dict[Any, tuple[Any, ...]], classes: tuple[type, ...], constants: dict[str, bool]
) -> Future[dict[str, Callable[..., Any]]]:
    """Compile each function for arguments like its examples."""
    future = Future[dict[str, Callable[..., Any]]]()

    def work() -> None:
        try:
            from perceptron_gui.learning.accelerated.compiler import compiled

            future.set_result(
                {
                    function.__name__: compiled(function, arguments, classes, constants)
                    for function, arguments in examples.items()
                }
            )
        except Exception as error:
            future.set_exception(error)
            raise  # The run goes on in plain Python, and this tells the rule's author why.

    threading.Thread(target=work, name="numba-compiler", daemon=True).start()
    return future
