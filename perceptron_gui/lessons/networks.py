"""Lessons on training a network."""

from collections.abc import Iterator

from perceptron_gui.data.generators import Generation
from perceptron_gui.document import edits
from perceptron_gui.document.project import generated_project
from perceptron_gui.document.scene import Companion, Scene, Show, Side
from perceptron_gui.learning.settings import Settings
from perceptron_gui.lessons.building import on_paper, scene, using


def backpropagation() -> Iterator[Scene]:
    corners = on_paper([(2, -1, 1), (-2, 1, 1), (1, 2, -1), (-1, -2, -1)], rule="network", hidden=2)
    small = using(
        corners, init=(-0.3, -0.6, 0.4, 0.8, -0.5, 0.3, 0.1, 1.5, -1), rate=0.5, epochs=50
    )
    relu = using(corners, activation="relu", rate=0.1, epochs=30)
    all_at_once = Settings(rule="network", init="random", seed=5, rate=0.3, batch_size=120)
    spiral = generated_project(Generation("spiral", 120, 0.04, seed=1), all_at_once)
    spiral = using(spiral, hidden=6, epochs=400)
    yield scene(
        small,
        "Press → seven times for one step. The point goes forwards, layer by layer, to an output "
        "of 0.29 that should be 1. Then the error goes backwards, and gives each unit its δ.",
        Companion.NEURON,
        Show.BEATS,
    )
    yield scene(
        small,
        "Press → seven times for that step in numbers. Each weight gains η δ times its input, with "
        "η = 0.5. The point’s output rises to 0.62, and its error E falls from 1.22 to 0.47.",
        Side.STEP,
        Show.BEATS,
    )
    yield scene(
        small,
        "A step helps its own point, and may hurt another. Press Space: over many steps the mean "
        "error, or loss, falls, and the network grows sure of all 4 points.",
        Side.ERRORS,
        speed=30,
    )
    yield scene(
        using(relu, init=(0.3, 0.4, -0.2, -2, -0.3, 0.2, -0.2, 0.8, 0.6)),
        "A ReLU has no slope where its sum is negative. With a bias of −2, h₂’s sum is negative at "
        "every point. Press Space: its δ is always 0, so it never learns. It is dead.",
        Companion.NEURON,
        speed=30,
    )
    yield scene(
        using(relu, init=(0.3, 0.4, -0.2, 0.5, -0.3, 0.2, -0.2, 0.8, 0.6)),
        "The same start, but h₂’s bias is 0.5, so some points reach it. "
        "Press Space: both units learn, and no point is left wrong.",
        Companion.NEURON,
        speed=30,
    )
    yield scene(
        spiral,
        "Now a spiral, 6 tanh units, and the mean of all 120 points in each step. "
        "Press Space. The slope is gentle, so it crawls: 36 points are still wrong.",
        Side.ERRORS,
        speed=60,
    )
    yield scene(
        using(spiral, momentum=0.9),
        "With momentum, each weight also gains 0.9 of its last change, and so gathers speed on a "
        "steady slope. Press Space: in as many steps, only 4 are left wrong.",
        Side.ERRORS,
        speed=60,
    )
    yield scene(
        using(spiral, momentum=0.9, hidden=(6, 6)),
        "Add a second layer of 6. Press Space, and watch the units’ pictures: the first layer’s "
        "are straight, and the second joins them into curves. Now no point is wrong.",
        Companion.NEURON,
        speed=60,
    )


def overfitting() -> Iterator[Scene]:
    wave = generated_project(Generation("curve", 30, 0.3, seed=4), Settings(rule="adaline"))
    line = using(edits.hold_out(wave, 0.6).project, standardize=True, standardize_targets=True)
    line = using(line, batch_size=12, rate=0.1)
    units = {"rule": "network", "init": "random", "hidden": (12, 12)}
    network = using(line, **units, rate=0.03, momentum=0.95, epochs=3000)
    yield scene(
        using(line, epochs=40),
        "The target is now a number: a wave, plus noise. The 12 filled points train, and the 18 "
        "hollow ones test. Press Space. A line is too stiff, and misses both by about as much.",
        Side.ERRORS,
        speed=8,
    )
    yield scene(
        using(network, epochs=400),
        "A network can bend. Press Space: after 400 epochs it has found the wave. "
        "Its typical miss, the RMSE, is 0.21 in training and 0.31 in the test.",
        Side.ERRORS,
        speed=60,
    )
    yield scene(
        network,
        "Press Space to train on. The curve chases the noise: the training RMSE falls to 0.07, "
        "but the test’s turns, and rises to 0.50. That is overfitting.",
        Side.ERRORS,
        step=400,
        speed=500,
    )
    yield scene(
        using(network, keep="best-test"),
        "One cure is to stop early: keep the weights of epoch 403, where the test loss was lowest. "
        "But the test points chose them, so their 0.31 is now optimistic.",
        Side.ERRORS,
        step=3000,
    )
    yield scene(
        using(network, l2=0.003),
        "Another is decay: each step also shrinks the weights, and sharp bends need large ones. "
        "Press Space. With λ = 0.003 the curve stays smooth, and the test RMSE ends at 0.31.",
        Side.ERRORS,
        speed=500,
    )
