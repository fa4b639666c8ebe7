"""The window while a large run's rule is being compiled."""

from perceptron_gui.runs.timeline import Timeline, trained
from tests.benchmarks.window import load
from tests.engine.cases import cloud
from tests.window.driver import wait_until


def test_the_true_weights_show_and_step_before_the_compiler_is_done(user, held_compiler):
    load(user, cloud(150_000, 2, 2), init="random", epochs=2)
    start = Timeline(user.frame.run, may_compile=False).moving_model().matrix
    assert start.all() and (user.frame.model.matrix == start).all()
    assert user.status.startswith("At the start")

    user.press("Right")
    assert user.frame.step == 1
    user.press("End", wait=False)
    wait_until(lambda: user.frame.updates > 10)
    assert not user.frame.snapshot.finished

    held_compiler.set()
    user.settle()
    assert (user.frame.model.matrix == trained(user.frame.run).model().matrix).all()
