"""The built-in examples."""

import csv
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib.resources import files

import numpy as np

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.data.generators import Generation
from perceptron_gui.data.pixels import Shape
from perceptron_gui.document.project import Project, generated_project, new_project
from perceptron_gui.document.scene import Companion
from perceptron_gui.learning.automatic import CHOOSABLE
from perceptron_gui.learning.settings import Settings


@dataclass(frozen=True, slots=True)
class Example:
    title: str
    note: str
    source: Generation | Callable[[], Dataset]
    settings: Settings = field(default_factory=Settings)
    companion: Companion | None = None
    """The picture that it opens beside the plane."""

    def project(self) -> Project:
        if isinstance(self.source, Generation):
            project = generated_project(self.source, self.settings)
        else:
            project = new_project(self.source(), self.settings)
        # A rate for the perceptron should not hold back another rule that is tried afterwards.
        has_loss = self.settings.rule_for(2).has_loss
        return project if has_loss else replace(project, automatic=CHOOSABLE)


def _gate(*outputs: int) -> Dataset:
    corners = np.array([[0.0, 0.0], [0.0, 1.0], [1.0, 0.0], [1.0, 1.0]])
    return Dataset(corners, np.array(outputs, np.uint8), ("x1", "x2"), ("-1", "1"))


def _resource(name: str) -> str:
    return files("perceptron_gui").joinpath(f"resources/{name}").read_text("utf-8")


def _table(name: str, image: Shape | None = None) -> Dataset:
    # The table reader is not used, since its import of pandas would take a second.
    lines = _resource(name).splitlines()
    header, *rows = csv.reader(line for line in lines if not line.startswith("#"))
    classes, labels = np.unique([row[-1] for row in rows], return_inverse=True)
    points = np.array([row[:-1] for row in rows], np.float64)
    features = tuple(header[:-1])
    return Dataset(points, labels.astype(np.uint8), features, tuple(classes.tolist()), image=image)


def _letters() -> Dataset:
    """Read the letters. Each block of the file is a name above its forms, side by side."""
    blocks = [block.splitlines() for block in _resource("letters.txt").strip().split("\n\n")]
    forms = [
        (label, [1.0 if cell == "#" else -1.0 for cell in "".join(form)])
        for label, (_, *rows) in enumerate(blocks)
        for form in zip(*map(str.split, rows), strict=True)
    ]
    labels, points = zip(*forms, strict=True)
    features = tuple(f"r{row}c{column}" for row in range(1, 8) for column in range(1, 6))
    classes = tuple(block[0] for block in blocks)
    return Dataset(np.array(points), np.array(labels, np.uint8), features, classes, image=(7, 5))


def _stretched() -> Dataset:
    clouds = Generation("overlap", 60, 1.3, seed=3).points()
    centred = clouds.points - clouds.points.mean(axis=0).round(1)
    return replace(clouds, points=(centred * (4, 1)).round(2) + 0.0)


def _with_outlier() -> Dataset:
    blobs = Generation("blobs", 20, 0.35, seed=3).points()
    points, labels = np.vstack([blobs.points, (12, 9)]), np.append(blobs.labels, np.uint8(1))
    return replace(blobs, points=points, labels=labels)


EXAMPLES = {
    "blobs": Example(
        "Two blobs",
        "Press Space to watch it learn. Click to add a point, right-click for the other class. "
        "For a guided tour, open Lessons.",
        Generation("blobs", 20, 0.55, seed=2790),
    ),
    "and": Example(
        "AND",
        "Step with → and check each line by hand. Without its bias, the line could not do this.",
        lambda: _gate(0, 0, 0, 1),
        Settings(order="file"),
    ),
    "or": Example(
        "OR",
        "Watch the line cut off one corner. Compare its bias with that of AND.",
        lambda: _gate(0, 1, 1, 1),
        Settings(order="file"),
    ),
    "xor": Example(
        "XOR",
        "No line can do this, so a plain perceptron goes round in a loop. The Why tab explains.",
        lambda: _gate(0, 1, 1, 0),
        Settings(order="file", epochs=30),
    ),
    "three": Example(
        "Three classes",
        "Each class has its own weights. On a mistake, the true class gains and the guess loses.",
        Generation("classes", 30, 0.42, seed=28, classes=3),
    ),
    "iris": Example(
        "Iris",
        "Anderson’s irises, published by Fisher in 1936. Setosa splits off at once; "
        "the other two overlap.",
        lambda: _table("iris.csv"),
        Settings(standardize=True),
    ),
    "valley": Example(
        "Adaline in a valley",
        "x₁ is four times as wide as x₂, so the path zigzags. At a tenth of the rate it crawls. "
        "Standardize, and the bowl is round.",
        _stretched,
        Settings(rule="batch-adaline", rate=0.04, epochs=40),
        Companion.WEIGHT_SPACE,
    ),
    "outlier": Example(
        "Adaline and an outlier",
        "The far point is on the right side, yet Adaline wants its score to be just 1. "
        "Watch it drag the line, then try the perceptron.",
        _with_outlier,
        Settings(rule="adaline", rate=0.003),
    ),
    "logistic": Example(
        "Logistic on an overlap",
        "No line gets every point right, but this one settles, and gives each side a probability.",
        Generation("overlap", 60, 0.9, seed=0),
        Settings(rule="logistic", rate=0.02, epochs=50),
    ),
    "moons": Example(
        "Moons with a kernel",
        "Each mistake leaves a bump around its point. Their sum bends the boundary.",
        Generation("moons", 100, 0.15, seed=0),
        Settings(rule="kernel"),
    ),
    "xor-hidden": Example(
        "XOR with two hidden units",
        "Press Space. The hidden units move the points, until one straight line separates them.",
        lambda: _gate(0, 1, 1, 0),
        Settings(
            rule="network", hidden=2, init="random", seed=1, rate=0.3, epochs=300, order="file"
        ),
        Companion.HIDDEN_SPACE,
    ),
    "letters": Example(
        "Letters",
        "Step with →. On a mistake, the picture is added to the true letter’s weights, "
        "and taken from those of the guess.",
        _letters,
        Settings(rate=1),
        Companion.PICTURES,
    ),
    "digits": Example(
        "Digits",
        "Press Space and watch ten templates form, then draw a digit under Test ▸ Predict. "
        "Data: E. Alpaydin and C. Kaynak, UCI, CC BY 4.0.",
        lambda: _table("digits.csv", (8, 8)),
        Settings(keep="averaged", epochs=5),
        Companion.PICTURES,
    ),
}
