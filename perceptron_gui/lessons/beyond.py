"""Lessons that go past one perceptron and its straight line."""

from collections.abc import Iterator

from perceptron_gui.document import edits
from perceptron_gui.document.scene import Companion, Scene, Show, Side
from perceptron_gui.lessons.building import on_paper, scene, using
from perceptron_gui.lessons.examples import EXAMPLES


def xor() -> Iterator[Scene]:
    gate = using(EXAMPLES["xor"].project(), epochs=6)
    lifted = using(gate, lift="quadratic", epochs=30)
    network = EXAMPLES["xor-hidden"].project()
    yield scene(
        gate,
        "XOR is true when just one of its inputs is. Press Space. "
        "From epoch 3 on, all 4 points are mistakes, and the weights go round in a loop.",
        Side.ERRORS,
        speed=4,
    )
    yield scene(
        gate,
        "No line can do it. A line with both ends of a diagonal on one side has the whole diagonal "
        "there. So the place where they cross would have to be on both sides.",
        Side.WHY,
    )
    yield scene(
        lifted,
        "First way out: a lift. Give the same rule x₁², x₁·x₂ and x₂² as inputs too. "
        "Press Space: after 25 updates it converges, on a curve.",
        Side.ERRORS,
        speed=8,
    )
    yield scene(
        lifted,
        "The curve is a flat cut in disguise. The new inputs lift the points to different heights, "
        "and there a flat plane passes between the classes.",
        Companion.SPACE_3D,
        step=44,
    )
    yield scene(
        using(gate, rule="kernel", gamma=1.0),
        "Second way: a kernel. Remember each mistake, and score a point by how near it is to "
        "those. Press → four times: 4 mistakes, and it is done.",
        Side.STEP,
        Show.COUNTS,
    )
    yield scene(
        network,
        "Third way: learn the lift. Each of 2 hidden units draws a line of its own. Press Space, "
        "and watch them move the points until one straight line will do.",
        Companion.HIDDEN_SPACE,
        speed=150,
    )
    yield scene(
        network,
        "How does a hidden unit know what to change? Press → for one step. The output’s error δ "
        "flows back along the weights, and gives each unit its share.",
        Companion.NEURON,
        step=203,
    )
    yield scene(
        network,
        "That is backpropagation. Press → seven times for the same step in numbers: "
        "forward to the output, back with each δ, then every weight gains η δ times its input.",
        Side.STEP,
        Show.BEATS,
        step=203,
    )


def adaline() -> Iterator[Scene]:
    valley = EXAMPLES["valley"].project()
    left = [(-2, 1), (-1, -1), (-2, -2), (-1, 2), (-3, 0), (-2, -1)]
    right = [(1, 2), (1, 0), (2, -2), (2, 1), (1, -1), (13, 7)]
    outlier = on_paper(
        [row for a, b in zip(left, right, strict=True) for row in ((*a, -1), (*b, 1))]
    )
    by_point = using(EXAMPLES["blobs"].project(), rule="adaline", rate=0.03, epochs=15)
    yield scene(
        by_point,
        "Adaline wants each score to be +1 or −1, not just on the right side. Press → four times. "
        "The guess is right, yet the weights move, by as much as the score is off.",
        Side.STEP,
        Show.BEATS,
        step=25,
    )
    yield scene(
        by_point,
        "The squared gap between score and target is the loss. Press Space. "
        "Mistakes change in jumps, but the loss falls smoothly, so there is always a way down.",
        Side.ERRORS,
        speed=30,
    )
    yield scene(
        valley,
        "Even where classes overlap, the loss is a bowl with a lowest point, and each step goes "
        "downhill. Press Space. This bowl is a narrow valley, so a rate of 0.04 zigzags across it.",
        Companion.WEIGHT_SPACE,
        speed=4,
    )
    yield scene(
        using(valley, rate=0.004),
        "A rate of 0.004 does not zigzag. Press Space: it crawls, "
        "and after 40 epochs it is still far from the star at the bottom.",
        Companion.WEIGHT_SPACE,
        speed=8,
    )
    yield scene(
        using(valley, standardize=True, rate=0.2),
        "The valley is narrow because x₁ is spread much wider than x₂. Standardized, "
        "the features are alike, and the bowl is nearly round. Press Space.",
        Companion.WEIGHT_SPACE,
        speed=8,
    )
    yield scene(
        using(outlier, rule="batch-adaline", rate=0.04, epochs=200),
        "Squares have a flaw. The far point is on the right side, but its score is too large for "
        "Adaline, which turns its line and gives up another point. The perceptron gets none wrong.",
        Side.NONE,
        step=200,
        pins=[using(outlier, rule="online", rate=0.04, epochs=200)],
    )
    yield scene(
        using(outlier, rule="logistic", rate=0.1, epochs=20),
        "Logistic regression turns the score into a probability, so a point cannot be too right. "
        "Press Space: the loss still falls smoothly, and no point is left wrong.",
        Side.ERRORS,
        speed=60,
    )


def classes() -> Iterator[Scene]:
    three, iris = EXAMPLES["three"].project(), EXAMPLES["iris"].project()
    yield scene(
        three,
        "With 3 classes, each has its own weights and its own score, and the highest score wins. "
        "Press → to send a point through.",
        Companion.NEURON,
        step=100,
    )
    yield scene(
        three,
        "Press → four times for a mistake. The true class gains the point, the guessed class "
        "loses it, and the third is left alone. This is Kesler’s rule.",
        Side.STEP,
        Show.BEATS,
        step=11,
    )
    yield scene(
        three,
        "Press Space: it converges after 18 updates. "
        "Each border is where two scores are equal, so the borders meet where all three are.",
        Side.ERRORS,
        speed=15,
    )
    yield scene(
        using(three, rule="online"),
        "The other way is a perceptron for each class, against all the rest. Press Space. "
        "Each must cut off its class alone, which asks for more: here 26 updates.",
        Side.NONE,
        speed=30,
    )
    yield scene(
        using(iris, epochs=20),
        "Fisher’s 150 irises have 4 features, so they are placed here by their scores. Press "
        "Space. Setosa splits off at once. The others overlap, so some stay wrong: 8 at the end.",
        Side.ERRORS,
        speed=500,
    )


def digits() -> Iterator[Scene]:
    letters = EXAMPLES["letters"].project()
    handwritten = using(EXAMPLES["digits"].project(), keep="last")
    yield scene(
        letters,
        "A picture of 7 by 5 pixels is a point with 35 features, so weights are a picture too. "
        "Press →: on a mistake, it is added to the true letter and taken from the guess.",
        Side.STEP,
    )
    yield scene(
        letters,
        "Press Space. After 14 updates, each letter’s weights show what sets it apart from its "
        "rivals: ink on a blue pixel counts for it, and ink on an orange one against it.",
        Companion.PICTURES,
        speed=8,
    )
    yield scene(
        handwritten,
        "The same rule, on 1,797 handwritten digits of 64 pixels (E. Alpaydin and C. Kaynak, UCI, "
        "CC BY 4.0). Press Space, and watch 10 templates form.",
        Companion.PICTURES,
        speed=500,
    )
    yield scene(
        edits.hold_out(handwritten, 0.2).project,
        "The real test is digits that it has never seen. With 359 held out, it gets 22 of those "
        "wrong: 94% right, by nothing more than adding and subtracting pictures.",
        Side.ERRORS,
        step=7190,
    )
