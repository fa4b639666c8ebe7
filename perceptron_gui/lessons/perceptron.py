"""Lessons on one perceptron and two classes."""

from collections.abc import Iterator
from functools import partial

from perceptron_gui.data.generators import Generation
from perceptron_gui.document.project import Project, generated_project
from perceptron_gui.document.scene import Action, Companion, Scene, Show, Side
from perceptron_gui.learning.settings import Settings
from perceptron_gui.lessons.building import PLAY, example, on_paper, scene, using


def first_update() -> Iterator[Scene]:
    rows = [(2, 1, 1), (1, 3, 1), (-1, 2, 1), (-1, -3, -1), (1, -3, -1), (2, -2, -1)]
    points = on_paper([*rows, (3, 2, 1), (3, -3, -1)], init=(0, 3, -2))
    show = partial(scene, bounds=(-4, 6, -4.5, 4.5))
    yield show(
        points,
        "A perceptron gives each point a score, and guesses its class by the sign. The score is 0 "
        "on the line. Why are the ringed points wrong?",
        "All 6 lie on the other class’s side of the line. "
        "Training has to move the line until there are none.",
        Side.NONE,
    )
    yield show(
        points,
        "Training takes one point at a time: pick it, score it, check the guess. "
        "What happens to the weights if the guess is right?",
        "Nothing. The score is 4 and the point is positive, so the guess is right, "
        "and the weights stay as they are.",
        Side.STEP,
        Show.BEATS,
        action=Action(1),
    )
    yield show(
        points,
        "The next point is positive too. Is its guess right? If not, "
        "how should the weights change?",
        "It scores −3: a mistake. So the point is added to the weights, "
        "and the line turns. This time, that is enough to put the point right.",
        Side.STEP,
        Show.BEATS,
        step=1,
        action=Action(2),
    )
    yield show(
        points,
        "The same update, with the weights as an arrow $w$. "
        "Why should adding a point turn the line?",
        "Adding the point (1, 3) pulls $w$ towards it. "
        "The line is always at right angles to $w$, so it turns too.",
        Side.STEP,
        Show.VECTORS,
        Show.BEATS,
        step=1,
        action=Action(2),
        bounds=(-6.5, 6.5, -6.5, 6.5),
    )
    yield show(
        using(points, init=(0, 15, -10)),
        "The first line again, but with weights 5 times as large. "
        "Does the same update still put the point right?",
        "No: it is nearer to the line, but still wrong. That is normal, "
        "and the point will have another turn.",
        Side.STEP,
        Show.BEATS,
        step=1,
        action=Action(2),
    )
    yield show(
        points,
        "That is the whole rule. It goes through the points again and again, and each pass is an "
        "epoch. How does it know when it is done?",
        "After 3 updates, an epoch goes through all 8 points without a mistake. "
        "Nothing would ever change again, so it stops.",
        Side.STEP,
        action=PLAY,
        speed=2,
    )


def bias() -> Iterator[Scene]:
    points = on_paper([(2, 1, -1), (4, 4, 1), (1, 2, -1), (5, 3, 1), (1, 1, -1), (3, 5, 1)])
    unbiased = using(points, bias=False, init=(0, -2, 3), rate=0.25, epochs=8)
    show = partial(scene, bounds=(-1.5, 6.5, -1.5, 6))
    yield show(
        using(points, init=(0, 1, 1), bias=False),
        "This line has a good slope, yet it gets 3 points wrong. What is the matter with it?",
        "Every point is on its positive side. It needs to slide, and not to turn, "
        "but it is pinned to the origin.",
        Side.NONE,
    )
    yield show(
        using(points, init=(-5, 1, 1)),
        "The same weights, with a bias of −5 added to every score. What has that done?",
        "The weights turn the line, and the bias slides it. Now no point is wrong.",
        Side.NONE,
    )
    yield show(
        using(points, init=(-2, 1, 1), rate=0.25),
        "Nobody has to choose the bias: it is a weight like any other, on an input that is always "
        "1. The next point is a mistake. Which way will the bias move?",
        "The point is negative, so each weight loses the rate times its input. "
        "The bias goes from −2 to −2.25.",
        Companion.NEURON,
        Show.BEATS,
        action=Action(1),
    )
    yield show(
        unbiased,
        "Without a bias, the line is pinned to the origin. Can training find one that works?",
        "It swings to and fro for all 8 epochs, and the mistakes never stop.",
        Side.ERRORS,
        action=PLAY,
        speed=4,
    )
    yield show(
        unbiased,
        "Look at the points from the origin. Would more epochs help?",
        "No. One class lies behind the other, so no line through the origin can pass between them.",
        Side.WHY,
    )
    yield show(
        points,
        "The bias is back on, and every weight starts at 0. Will the bias end above or below that?",
        "After 11 updates it has reached −5, and the line lies between the classes.",
        Side.ERRORS,
        action=PLAY,
        speed=4,
    )


def rate_and_order() -> Iterator[Scene]:
    blobs = example("blobs")
    random = using(blobs, init="random")
    yield scene(
        blobs,
        "The rate sets the size of each update. How many updates do these points need, "
        "from zero weights and at a rate of 0.1?",
        "This run takes 11 updates. Keep its line in mind.",
        Side.ERRORS,
        action=PLAY,
        speed=15,
    )
    yield scene(
        using(blobs, rate=1),
        "The pinned line is where that run ended. Will ten times the rate get there sooner?",
        "No: 11 updates again, and the same line. The weights are 10 times as large, but a guess "
        "depends only on the sign of the score. From zero, the rate makes no difference.",
        Side.NONE,
        action=PLAY,
        pins=[blobs],
        speed=15,
    )
    yield scene(
        using(random, rate=0.02),
        "Now the weights start at random. The pinned run had a rate of 1, and this one has 0.02. "
        "Does the rate still make no difference?",
        "Now it does, since small updates take long to outweigh the start. "
        "This run needs 76 updates, and the pinned one 6.",
        Side.NONE,
        action=PLAY,
        pins=[using(random, rate=1)],
        speed=60,
    )
    yield scene(
        using(blobs, seed=8),
        "Back to the first run, which is pinned, but with the points shuffled another way. "
        "Does the order matter?",
        "It does. The same points take 6 updates in place of 11, and end on another line.",
        Side.NONE,
        action=PLAY,
        pins=[blobs],
        speed=15,
    )
    yield scene(
        blobs,
        "Each thin line is the end of one more shuffle. Which of them is the perceptron’s answer?",
        "Any of them: all separate the classes. "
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
        "Suppose that some line, with weights $w*$ of length 1, separates the classes. "
        "Which could make it harder to find: a larger margin, or a larger radius?",
        "A larger radius. Here the best line leaves a margin γ = 1 on each side, and every point "
        "is within R = 5 of the origin. The proof needs nothing else.",
        Side.WHY,
        Show.WIDEST_LINE,
    )
    yield show(
        wide,
        "Follow two numbers: how far $w$ reaches along $w*$, and its length $‖w‖$. "
        "Why is the limit on one a straight line, and on the other a curve?",
        "Each update adds at least γ to $w·w*$, which so climbs steadily or faster. "
        "Yet it adds at most R² to $‖w‖²$, so the limit on $‖w‖$ rises ever more slowly.",
        Companion.PROOF,
        action=Action(1),
    )
    yield show(
        wide,
        "But $w·w*$ can never pass $‖w‖$, so the updates must end by the time the limits cross, "
        "at (R/γ)² = 25. Will this run need them all?",
        "It needs only 5. The bound is for the worst case, and holds for any order of the points.",
        Companion.PROOF,
        action=PLAY,
        speed=4,
    )
    yield show(
        narrow,
        "Four points have moved closer. The margin is now 0.2, and the bound 625. "
        "Will it take 25 times as many updates?",
        "It took only 12 updates. A narrow gap may take far longer to find, but it need not.",
        Companion.PROOF,
        Show.WIDEST_LINE,
        action=PLAY,
        speed=15,
    )
    yield show(
        wide,
        "Now among the weights. Each thin line is one point’s border between right and wrong "
        "weights, and the wedge suits every point. How does $w$ get there?",
        "Each update is a stride at right angles to a border that $w$ is outside of, or on. "
        "A wider margin is a wider wedge, which is harder to miss.",
        Companion.WEIGHT_SPACE,
        action=PLAY,
        speed=4,
    )
    yield scene(
        example("and"),
        "For AND, a ruler finds a margin of 0.354 and a radius of 1.414. "
        "This line has a bias: are those still the numbers for the proof?",
        "No. The bias’s input is one more coordinate, and the proof measures with it: "
        "a margin of 0.243, and a radius of 1.732.",
        Side.WHY,
        Show.WIDEST_LINE,
    )


def pocket() -> Iterator[Scene]:
    overlap = Generation("overlap", 40, 0.9, seed=3)
    clouds = generated_project(overlap, Settings(epochs=20, update="label"))
    pocketed = using(clouds, keep="pocket")
    yield scene(
        clouds,
        "These clouds overlap. Where will the line settle?",
        "Nowhere. Where it stops is a matter of luck: after 20 epochs, "
        "8 of the 40 points are wrong.",
        Side.ERRORS,
        action=PLAY,
        speed=60,
    )
    yield scene(
        clouds,
        "Look at the ringed points. If training finds a good line, why will it not stay there?",
        "No line gets them all right, so there is always another mistake, "
        "and each mistake moves the line, however good it was.",
        Side.WHY,
    )
    yield scene(
        pocketed,
        "A remedy: keep the best weights so far in your pocket, drawn as a dashed line. "
        "Does that change the training?",
        "No, the line wanders just as before. But the pocket’s errors can only go down.",
        Side.ERRORS,
        action=PLAY,
        speed=60,
    )
    yield scene(
        pocketed,
        "This is the end of the run. Which line would you hand in?",
        "The last line gets 8 points wrong, and the pocket’s dashed line only 3.",
        Side.NONE,
        step=800,
    )
    yield scene(
        using(clouds, keep="averaged"),
        "Another remedy counts no errors at all: take the average of the weights along the way. "
        "Is an average of poor lines any good?",
        "It steadies while the line still jumps, and it too ends with 3 wrong.",
        Side.NONE,
        action=PLAY,
        speed=60,
    )
