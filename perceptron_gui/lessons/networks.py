"""Lessons on training a network."""

from collections.abc import Iterator

from perceptron_gui.data.generators import Generation
from perceptron_gui.document import edits
from perceptron_gui.document.project import generated_project
from perceptron_gui.document.scene import Action, Companion, Scene, Show, Side
from perceptron_gui.learning.settings import Settings
from perceptron_gui.lessons.building import PLAY, on_paper, scene, using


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
        "A point goes forwards through the network, layer by layer. "
        "If the output is off, which units are to blame, and by how much?",
        "The output was 0.29, and should be 1. That error goes backwards along the same weights, "
        "and gives each unit its share, $δ$.",
        Companion.NEURON,
        Show.BEATS,
        action=Action(1),
    )
    yield scene(
        small,
        "The same step in numbers. Each weight $gains$ the rate, 0.5, times its unit’s $δ$ times "
        "its input. Does that help the point?",
        "Its output rises from 0.29 to 0.62. "
        "So its error E, here −ln of the output, falls to 0.47.",
        Side.STEP,
        Show.BEATS,
        action=Action(1),
    )
    yield scene(
        small,
        "A step helps its own point, and may hurt another. What comes of many steps?",
        "The mean error, or loss, falls, and the network grows sure of all 4 points.",
        Side.ERRORS,
        action=PLAY,
        speed=30,
    )
    yield scene(
        using(relu, init=(0.3, 0.4, -0.2, -2, -0.3, 0.2, -0.2, 0.8, 0.6)),
        "A ReLU has no slope where its sum is negative. With a bias of −2, h₂’s sum is negative at "
        "every point. What will h₂ learn?",
        "Nothing. Its $δ$ is always 0, so its weights never move: it is dead. "
        "One unit alone cannot get every point right.",
        Companion.NEURON,
        action=Action(117, plays=True),  # The last turn of a point that h₁ responds to.
        speed=30,
    )
    yield scene(
        using(relu, init=(0.3, 0.4, -0.2, 0.5, -0.3, 0.2, -0.2, 0.8, 0.6)),
        "Only h₂’s bias differs at this start: it is 0.5, so some points reach it. Is that enough?",
        "It is. h₂ learns to respond to this point, which h₁ does not, and no point is left wrong.",
        Companion.NEURON,
        action=Action(118, plays=True),
        speed=30,
    )
    yield scene(
        spiral,
        "Now a spiral, 6 tanh units, and the mean of all 120 points in each step. "
        "How far will it get?",
        "The slope is gentle, so it crawls: 36 points are still wrong.",
        Side.ERRORS,
        action=PLAY,
        speed=60,
    )
    yield scene(
        using(spiral, momentum=0.9),
        "With momentum, each weight also gains 0.9 of its last change. "
        "What will that do on a gentle slope?",
        "It gathers speed. In as many steps, only 4 points are left wrong.",
        Side.ERRORS,
        action=PLAY,
        speed=60,
    )
    yield scene(
        using(spiral, momentum=0.9, hidden=(6, 6)),
        "Add a second layer of 6, and watch the units’ pictures. How will the two layers differ?",
        "The first layer’s are straight, and the second joins them into curves. "
        "Now no point is wrong.",
        Companion.NEURON,
        action=PLAY,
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
        "hollow ones test. How well can a line do?",
        "It is too stiff, and misses both by about as much. That is underfitting.",
        Side.ERRORS,
        action=PLAY,
        speed=8,
    )
    yield scene(
        using(network, epochs=400),
        "A network can bend. With momentum, each step also repeats μ = 0.95 of the last change, v. "
        "Will it find the wave from so few points?",
        "After 400 epochs it has. Its typical miss, the RMSE, is 0.21 in training "
        "and 0.31 in the test.",
        Side.ERRORS,
        action=PLAY,
        speed=60,
    )
    yield scene(
        network,
        "The training loss is still falling. Will more training be better?",
        "The curve chases the noise: the training RMSE falls to 0.07, "
        "but the test’s turns, and rises to 0.50. That is overfitting.",
        Side.ERRORS,
        step=400,
        action=PLAY,
        speed=500,
    )
    yield scene(
        using(network, keep="best-test"),
        "One cure is to stop early: keep the weights of epoch 403, where the test loss was lowest. "
        "Is their test RMSE of 0.31 a fair figure?",
        "It is optimistic, since the test points chose those weights. "
        "A fair figure needs points that had no say at all.",
        Side.ERRORS,
        step=3000,
    )
    yield scene(
        using(network, l2=0.003),
        "Another cure is decay: each step also shrinks the weights a little, here with λ = 0.003. "
        "Why should that help?",
        "Sharp bends need large weights. So the curve stays smooth, "
        "and the test RMSE ends at 0.31.",
        Side.ERRORS,
        action=PLAY,
        speed=500,
    )
