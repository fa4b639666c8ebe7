"""The built-in lessons. tests/window/test_lessons.py checks every number in their captions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from perceptron_gui.document.scene import Lecture, Scene
from perceptron_gui.lessons import beyond, networks, perceptron
from perceptron_gui.lessons.building import in_symbols_of


@dataclass(frozen=True, slots=True)
class Lesson:
    title: str
    summary: str
    scenes: Callable[[], Iterable[Scene]]

    def lecture(self, course: str = "standard") -> Lecture:
        return Lecture(tuple(in_symbols_of(course, scene) for scene in self.scenes()))


LESSONS = {
    "first-update": Lesson(
        "The first update", "One mistake, told beat by beat", perceptron.first_update
    ),
    "bias": Lesson("The bias", "Why the line must be able to leave the origin", perceptron.bias),
    "rate": Lesson(
        "Rate and order", "What changes the answer, and what does not", perceptron.rate_and_order
    ),
    "convergence": Lesson(
        "Why it converges", "The margin, the radius and the proof", perceptron.convergence
    ),
    "pocket": Lesson("The pocket", "The best line, when none is perfect", perceptron.pocket),
    "xor": Lesson("XOR", "By a lift, a kernel and a hidden layer", beyond.xor),
    "adaline": Lesson("Adaline and the loss", "Learning as going downhill", beyond.adaline),
    "classes": Lesson("Several classes", "A score for each, and the highest wins", beyond.classes),
    "digits": Lesson("Digits", "Weights as pictures", beyond.digits),
    "backpropagation": Lesson(
        "Backpropagation", "One step, a dead ReLU, momentum and depth", networks.backpropagation
    ),
    "overfitting": Lesson("Overfitting", "A curve that learns the noise", networks.overfitting),
}
