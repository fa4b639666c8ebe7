"""Lessons that go past one perceptron and its straight line."""

from collections.abc import Iterator

from perceptron_gui.document import edits
from perceptron_gui.document.scene import Action, Companion, Scene, Show, Side
from perceptron_gui.lessons.building import PLAY, example, on_paper, scene, using


def xor() -> Iterator[Scene]:
    gate, network = example("xor", epochs=6), example("xor-hidden")
    lifted = using(gate, lift="quadratic", epochs=30)
    yield scene(
        gate,
        "XOR is true when just one of its inputs is. Can a perceptron learn it?",
        "From epoch 3 on, each of the 4 points is a mistake when its turn comes, "
        "and the weights go round in a loop.",
        Side.ERRORS,
        action=PLAY,
        speed=4,
    )
    yield scene(
        gate,
        "Join the points of each class. "
        "Which side of a line would the place where they cross be on?",
        "A line with both ends of a diagonal on one side has the whole diagonal there. "
        "So the crossing would have to be on both sides, and no line can do it.",
        Side.WHY,
    )
    yield scene(
        lifted,
        "First way out: a lift. The same rule gets $x₁²$, $x₁·x₂$ and $x₂²$ as inputs too. "
        "What will the boundary look like?",
        "After 25 updates it converges, on a curve.",
        Side.ERRORS,
        action=PLAY,
        speed=8,
    )
    yield scene(
        lifted,
        "The new inputs lift the points to different heights, where a flat plane passes between "
        "the classes. If the cut is flat, why is the boundary curved?",
        "The lift bends the surface that the points lie on. "
        "The boundary is where the plane meets that surface, seen from above.",
        Companion.SPACE_3D,
        step=44,
    )
    yield scene(
        using(gate, rule="kernel", gamma=1.0),
        "Second way: a kernel. Remember each mistake, and score a point by how near it is to "
        "those. How many must it remember?",
        "All 4. Here each place takes the class of the nearest one, so no point is wrong.",
        Side.STEP,
        Show.COUNTS,
        action=Action(4),
    )
    yield scene(
        network,
        "Third way: learn the lift. Each of 2 hidden units draws a line of its own, and gives "
        "every point a new coordinate. Where will they move the points?",
        "To places where one straight line will do. That line is the output unit.",
        Companion.HIDDEN_SPACE,
        action=PLAY,
        speed=150,
    )
    yield scene(
        network,
        "Back to an early step. The next point, (1, 0), should give 1. Only the output has a "
        "target, so how does a hidden unit know what to change?",
        "The output’s $δ$ flows back along the weights, and gives each unit its share. "
        "The point’s output rises from 0.48 to 0.55, and it is now right.",
        Companion.NEURON,
        Show.BEATS,
        step=10,
        action=Action(11),
    )
    yield scene(
        network,
        "That is backpropagation. Here is the same step in numbers, at a rate of 0.3. "
        "Which weights will not move?",
        "Every weight $gains$ the rate times its unit’s $δ$ times its input. "
        "Here $x₂$ is 0, so the weights from it stay as they were.",
        Side.STEP,
        Show.BEATS,
        step=10,
        action=Action(11),
    )


def adaline() -> Iterator[Scene]:
    valley = example("valley")
    round_bowl = using(valley, standardize=True)
    left = [(-2, 1), (-1, -1), (-2, -2), (-1, 2), (-3, 0), (-2, -1)]
    right = [(1, 2), (1, 0), (2, -2), (2, 1), (1, -1), (13, 7)]
    rows = [row for a, b in zip(left, right, strict=True) for row in ((*a, -1), (*b, 1))]
    outlier = on_paper(rows)
    plain = on_paper([(3, 1, 1), *rows[:-1]], rule="adaline", init=(0, 1, 0))
    askew = using(plain, rule="batch-adaline", init=(0.3, -0.3, 0.6), rate=0.04, epochs=30)
    yield scene(
        using(plain, rate=0.05, epochs=5),
        "This line gets every point right, so a perceptron would stop. But Adaline wants each "
        "score to be just +1 or −1. What will it do with the first point?",
        "The guess is right, but the score is 3, which is 2 too high. "
        "So the weights move, in proportion to that gap, and the line turns.",
        Side.STEP,
        Show.BEATS,
        action=Action(1),
        bounds=(-4, 4, -3, 3),
    )
    yield scene(
        askew,
        "The mean of the squared gaps is the loss. From a poor start, and with all the points in "
        "each step, watch it beside the count of wrong points. Which is the better guide?",
        "The count falls in jumps, and often stands still. The loss falls at every step, "
        "so it always shows the way down.",
        Side.ERRORS,
        action=PLAY,
        speed=4,
        bounds=(-4, 4, -3, 3),
    )
    yield scene(
        valley,
        "These classes overlap, but the loss is still a bowl. Each ring joins weights of equal "
        "loss, and the star is the bottom. At a rate of 0.04, will the path go straight there?",
        "No. The bowl is a narrow valley. Each step overshoots its floor, "
        "so the path zigzags from wall to wall.",
        Companion.WEIGHT_SPACE,
        action=PLAY,
        speed=4,
    )
    yield scene(
        using(valley, rate=0.004),
        "A rate of 0.004 is too small to overshoot. Is that the cure?",
        "It does not zigzag, but it crawls: after 40 epochs it is still far from the star.",
        Companion.WEIGHT_SPACE,
        action=PLAY,
        speed=8,
    )
    yield scene(
        round_bowl,
        "The valley is narrow because $x₁$ is spread much wider than $x₂$. Standardize them "
        "(mean 0, spread 1), and go back to the rate of 0.04. What happens to the zigzag?",
        "It is gone. The bowl is nearly round, so downhill is towards the star. "
        "The steps are now short, and could be longer.",
        Companion.WEIGHT_SPACE,
        action=PLAY,
        speed=8,
    )
    yield scene(
        using(round_bowl, rate=0.5, epochs=10),
        "In the narrow valley, a rate of 0.5 would diverge. How does it do in the round bowl?",
        "It is at the bottom within 10 epochs. Standardizing is what allows so large a rate.",
        Companion.WEIGHT_SPACE,
        action=PLAY,
        speed=2,
    )
    yield scene(
        using(outlier, rule="batch-adaline", rate=0.04, epochs=200),
        "Squares have a flaw. The pinned perceptron gets all these points right, "
        "and the far one easily. What will Adaline make of it?",
        "Its score is too large for Adaline, which turns the line to lower it, "
        "and so gives up another point.",
        Side.NONE,
        action=PLAY,
        pins=[using(outlier, rule="online", rate=0.04, epochs=200)],
        speed=30,
    )
    yield scene(
        using(outlier, rule="logistic", rate=0.1, epochs=20),
        "Logistic regression turns the score into a probability, which cannot pass 1. "
        "Does the far point still do harm?",
        "No: a point cannot be too right. The loss still falls smoothly, "
        "and no point is left wrong.",
        Side.ERRORS,
        action=PLAY,
        speed=60,
    )


def classes() -> Iterator[Scene]:
    three = example("three")
    yield scene(
        three,
        "One score has only two signs, so each of these 3 classes has its own weights and score. "
        "What must be true of the current point’s scores, for a right guess?",
        "Its own class must have the highest, as it does here. Their signs no longer matter.",
        Companion.NEURON,
        Show.BEATS,
        step=10,
        action=Action(11),
    )
    yield scene(
        three,
        "This point is a mistake, so Kesler’s rule moves weights. What will that do to its scores?",
        "The true class’s score rises, the guessed class’s falls, and the third stays as it was.",
        Side.STEP,
        Show.BEATS,
        step=11,
        action=Action(12),
    )
    yield scene(
        three,
        "Now the whole run. Where will the borders between the classes lie?",
        "It converges after 18 updates. "
        "Each border is where two scores are equal, so the borders meet where all three are.",
        Side.ERRORS,
        action=PLAY,
        speed=15,
    )
    yield scene(
        using(three, rule="online"),
        "The other way is a perceptron for each class, against all the rest. "
        "Is that an easier task or a harder one?",
        "Harder: each must cut off its class with one line alone. Here that takes 26 updates.",
        Side.NONE,
        action=PLAY,
        speed=30,
    )
    yield scene(
        example("iris", epochs=20),
        "Fisher’s 150 irises have 4 features, so this is a flat view of them, which will turn to "
        "follow the weights. Can all three species be told apart?",
        "Setosa splits off at once. The others overlap, so some stay wrong: 8 at the end.",
        Side.ERRORS,
        action=PLAY,
        speed=500,
    )


def digits() -> Iterator[Scene]:
    letters, handwritten = example("letters"), example("digits", keep="last")
    yield scene(
        letters,
        "A picture of 7 by 5 pixels is a point with 35 features, so weights are a picture too. "
        "They start blank. How will they look after a mistake on this letter?",
        "Ink counts as +1 (blue), and paper as −1 (orange). The true letter’s weights become "
        "the picture, and those of the guess its negative.",
        Side.STEP,
        Show.BEATS,
        action=Action(1),
    )
    yield scene(
        letters,
        "Each letter’s weights are a sum of such pictures. "
        "Will they end up looking like the letter?",
        "Only in part. After 14 updates they show what sets it apart from its rivals: "
        "ink on a blue pixel counts for it, and ink on an orange one against it.",
        Companion.PICTURES,
        action=PLAY,
        speed=8,
    )
    yield scene(
        handwritten,
        "The same rule, on 1,797 handwritten digits of 64 pixels (E. Alpaydin and C. Kaynak, UCI, "
        "CC BY 4.0). What will the weights become?",
        "10 templates, one for each digit. A picture goes to the one that it matches best.",
        Companion.PICTURES,
        action=PLAY,
        speed=500,
    )
    yield scene(
        edits.hold_out(handwritten, 0.2).project,
        "The real test is digits that it has never seen, so 359 are held out of training. "
        "How many of those will it get right?",
        "All but 22, which is 94%, by nothing more than adding and subtracting pictures.",
        Side.ERRORS,
        action=PLAY,
        speed=2000,
    )
