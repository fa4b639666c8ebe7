"""Lessons on one perceptron and two classes."""

from collections.abc import Iterator
from functools import partial

from perceptron_gui.data.generators import Generation
from perceptron_gui.document.project import Project, generated_project
from perceptron_gui.document.scene import Companion, Scene, Show, Side
from perceptron_gui.learning.settings import Settings
from perceptron_gui.lessons.building import on_paper, scene, using
from perceptron_gui.lessons.examples import EXAMPLES


def first_update() -> Iterator[Scene]:
    rows = [(2, 1, 1), (1, 3, 1), (-1, 2, 1), (-1, -3, -1), (1, -3, -1), (2, -2, -1)]
    points = on_paper([*rows, (3, 2, 1), (3, -3, -1)], init=(0, 3, -2))
    show = partial(scene, bounds=(-4, 6, -4.5, 4.5))
    yield show(
        points,
        "A perceptron gives each point a score, and guesses its class by the sign. The score is 0 "
        "on the line. These weights get 6 of the 8 points wrong: they have red rings.",
        Side.NONE,
    )
    yield show(
        points,
        "Press → three times: pick a point, score it, check the guess. "
        "The score is 4 and the point is positive, so the guess is right and nothing changes.",
        Side.STEP,
        Show.BEATS,
    )
    yield show(
        points,
        "Press → four times. This positive point scores −3: a mistake. So the point is added to "
        "the weights, and the line turns towards a better answer.",
        Side.STEP,
        Show.BEATS,
        step=1,
    )
    yield show(
        points,
        "The same update, as arrows. Adding the point (1, 3) pulls w towards it. "
        "The line is always at right angles to w, so it turns too.",
        Side.STEP,
        Show.VECTORS,
        step=2,
        bounds=(-6.5, 6.5, -6.5, 6.5),
    )
    yield show(
        using(points, init=(0, 15, -10)),
        "The same line again, with weights 5 times as large. Press → four times. Now the update "
        "leaves the point wrong. That is normal: it is nearer, and it will have another turn.",
        Side.STEP,
        Show.BEATS,
        step=1,
    )
    yield show(
        points,
        "That is the whole rule. Press Space. After 3 updates, an epoch goes through all 8 points "
        "without a mistake, which is how the perceptron knows that it is done.",
        Side.STEP,
        speed=2,
    )


def bias() -> Iterator[Scene]:
    points = on_paper([(2, 1, -1), (4, 4, 1), (1, 2, -1), (5, 3, 1), (1, 1, -1), (3, 5, 1)])
    unbiased = using(points, bias=False, init=(0, -2, 3), rate=0.25, epochs=8)
    show = partial(scene, bounds=(-1.5, 6.5, -1.5, 6))
    yield show(
        using(points, init=(0, 1, 1), bias=False),
        "This line has the right slope, but it passes through the origin. "
        "Every point is on its positive side, so 3 are wrong.",
        Side.NONE,
    )
    yield show(
        using(points, init=(-5, 1, 1)),
        "The same weights, with a bias of −5 added to every score. "
        "The weights turn the line, and the bias slides it. Now no point is wrong.",
        Side.NONE,
    )
    yield show(
        using(points, init=(-2, 1, 1), rate=0.25),
        "The bias is learnt like any weight, on an input that is always 1. "
        "Press → for one step: on this mistake, the bias goes from −2 to −2.25.",
        Companion.NEURON,
    )
    yield show(
        unbiased,
        "Without a bias, the line is pinned to the origin. Press Space. "
        "It swings to and fro for all 8 epochs, and the mistakes never stop.",
        Side.ERRORS,
        speed=4,
    )
    yield show(
        unbiased,
        "More epochs would not help. Seen from the origin, one class lies behind the other, "
        "so no line through the origin can pass between them.",
        Side.WHY,
    )
    yield show(
        points,
        "With the bias back on, press Space. After 11 updates it has reached −5, "
        "and the line lies between the classes.",
        Side.ERRORS,
        speed=4,
    )


def rate_and_order() -> Iterator[Scene]:
    blobs = EXAMPLES["blobs"].project()
    random = using(blobs, init="random")
    yield scene(
        blobs,
        "The rate sets the size of each update. Press Space: from zero weights, at a rate of 0.1, "
        "this run takes 11 updates. How many will it take at ten times the rate?",
        Side.ERRORS,
        speed=15,
    )
    yield scene(
        using(blobs, rate=1),
        "11 again, and the same line. The weights are 10 times as large, but a guess depends only "
        "on the sign of the score. From zero weights, the rate makes no difference.",
        Side.NONE,
        step=100,
        pins=[blobs],
    )
    yield scene(
        using(random, rate=1),
        "From random weights it does matter, since small updates take long to outweigh the start. "
        "A rate of 1 needs 11 updates, and a rate of 0.01 needs 76.",
        Side.ERRORS,
        step=100,
        pins=[using(random, rate=0.01)],
    )
    yield scene(
        using(blobs, seed=8),
        "The order matters too. Shuffled another way, the same points take 6 updates "
        "in place of 11, and end on another line.",
        Side.ERRORS,
        step=60,
        pins=[blobs],
    )
    yield scene(
        blobs,
        "Each thin line is the end of one more shuffle. All of them separate the classes. "
        "The perceptron stops at the first line that works, and does not look for the best.",
        Side.NONE,
        Show.FAN,
        step=100,
    )


def convergence() -> Iterator[Scene]:
    def with_supports(first: tuple[int, int], second: tuple[int, int]) -> Project:
        (a, b), (c, d) = first, second
        others = [(2, -4, -1), (3, 4, 1), (-2, 4, 1), (-2, -2, -1), (1, 3, 1), (-1, -1, -1)]
        return on_paper([*others, (a, b, 1), (-a, -b, -1), (-c, -d, -1), (c, d, 1)], bias=False)

    wide, narrow = with_supports((-1, 2), (3, -1)), with_supports((-1, 1), (3, -2))
    show = partial(scene, bounds=(-5.4, 5.4, -5.4, 5.4))
    yield show(
        wide,
        "Suppose that some line, with weights w* of length 1, separates the classes. Here the best "
        "leaves a margin γ = 1 on each side, and every point is within R = 5 of the origin.",
        Side.WHY,
        Show.WIDEST_LINE,
    )
    yield show(
        wide,
        "Press → for an update. Each one moves w at least γ along w*, so w·w* climbs in a straight "
        "line or faster. Yet it adds at most R² to ‖w‖², so ‖w‖ grows ever more slowly.",
        Companion.PROOF,
    )
    yield show(
        wide,
        "But w·w* can never pass ‖w‖. So the updates must end before the two limits cross, "
        "at (R/γ)² = 25. Press Space: this run needs only 5.",
        Companion.PROOF,
        speed=4,
    )
    yield show(
        narrow,
        "Four points have moved closer, and the margin is now 0.2. The bound rises to 625. "
        "Press Space: a narrow gap takes longer to find, here 12 updates.",
        Companion.PROOF,
        Show.WIDEST_LINE,
        speed=15,
    )
    yield show(
        wide,
        "The same story among the weights. Those that get every point right fill a wedge, and a "
        "wider margin is a wider wedge. Press Space, and watch w walk into it.",
        Companion.WEIGHT_SPACE,
        speed=4,
    )
    yield scene(
        EXAMPLES["and"].project(),
        "With a bias, its input is one more coordinate, and the proof measures there. For AND, a "
        "ruler finds a margin of 0.354 and a radius of 1.414; the proof uses 0.243 and 1.732.",
        Side.WHY,
        Show.WIDEST_LINE,
    )


def pocket() -> Iterator[Scene]:
    clouds = generated_project(Generation("overlap", 40, 0.9, seed=3), Settings(epochs=20))
    pocketed = using(clouds, keep="pocket")
    yield scene(
        clouds,
        "These clouds overlap. Press Space. The line never settles, and where it stops is a matter "
        "of luck: after 20 epochs, 8 of the 40 points are wrong.",
        Side.ERRORS,
        speed=60,
    )
    yield scene(
        clouds,
        "No line gets them all right, so there is always another mistake, "
        "and each mistake moves the line, however good it was.",
        Side.WHY,
    )
    yield scene(
        pocketed,
        "The remedy: keep the best weights so far in your pocket. Press Space. "
        "The line wanders just as before, but the pocket’s errors can only go down.",
        Side.ERRORS,
        speed=60,
    )
    yield scene(
        pocketed,
        "At the end, the last line gets 8 points wrong, and the pocket’s dashed line only 3. "
        "That is the one to hand in.",
        Side.NONE,
        step=800,
    )
    yield scene(
        using(clouds, keep="averaged"),
        "Another remedy is the average of all the weights along the way. Press Space. "
        "It steadies while the line still jumps, and it too ends with 3 wrong.",
        Side.NONE,
        speed=60,
    )
