"""A trained model, as Python sees it."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from perceptron_gui.api.arrays import points_with
from perceptron_gui.base.arrays import Floats
from perceptron_gui.data.classes import class_name
from perceptron_gui.explain.equation import equation_text, too_long_to_read
from perceptron_gui.files.exports.weights import export_model
from perceptron_gui.files.model_file import (
    model_document,
    model_from,
    read_document,
    write_document,
)
from perceptron_gui.learning.model import Model, Training
from perceptron_gui.learning.settings import Settings
from perceptron_gui.text.numbers import NUMBER


@dataclass(frozen=True, eq=False, repr=False)
class Perceptron:
    """A trained model, as `train` and `load_model` return it."""

    _model: Model
    _label_type: str

    @property
    def weights(self) -> Floats:
        """The weights in the data's own units, shaped like scikit-learn's `coef_`.

        For a network this is the output layer, and for a kernel α t for each of `kernel_points`.
        """
        return self._model.numbers()["weights"]

    @property
    def bias(self) -> Floats:
        """The bias of each output, shaped like scikit-learn's `intercept_`."""
        return self._model.numbers()["bias"]

    @property
    def hidden_weights(self) -> Floats | None:
        """A network's first hidden layer, with a row for each unit, in the data's own units."""
        return self._model.numbers().get("hidden_weights")

    @property
    def hidden_bias(self) -> Floats | None:
        return self._model.numbers().get("hidden_bias")

    @property
    def layers(self) -> list[tuple[Floats, Floats]]:
        """The weights and biases of every layer, from the first hidden one to the outputs."""
        return [(layer[:, 1:] + 0.0, layer[:, 0] + 0.0) for layer in self._model.layers]

    @property
    def kernel_points(self) -> Floats | None:
        """A kernel's points with α above 0, in the data's own units."""
        return self._model.numbers().get("kernel_points")

    @property
    def kernel_gamma(self) -> float | None:
        """The γ in use, also where `settings.gamma` left it to suit the points."""
        gamma = self._model.numbers().get("kernel_gamma")
        return None if gamma is None else float(gamma)

    @property
    def kernel_centre(self) -> Floats | None:
        """The centre in (x − centre) / scale, which is how a kernel sees a point."""
        return self._model.numbers().get("kernel_centre")

    @property
    def kernel_scale(self) -> Floats | None:
        return self._model.numbers().get("kernel_scale")

    @property
    def classes(self) -> list[Any]:
        """The classes, of the type that y had. The second of two is +1. Targets have none."""
        names = () if self.targets else self._model.classes
        if self._label_type == "boolean":
            return [name == "True" for name in names]
        if self._label_type == "number":
            return [int(name) if name.lstrip("-").isdigit() else float(name) for name in names]
        return list(names)

    @property
    def targets(self) -> list[str]:
        """The names of the numbers that the model predicts, if it does."""
        return list(self._model.targets)

    @property
    def features(self) -> list[str]:
        return list(self._model.features)

    @property
    def terms(self) -> list[str]:
        """What each column of `weights` multiplies: features, their products, h1 … or K1 …"""
        return self._model.input_names[-1]

    @property
    def settings(self) -> Settings:
        return self._model.settings

    @property
    def training(self) -> Training | None:
        return self._model.training

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return each row's class, its number, or a row of numbers if there are several targets.

        A data frame's columns are matched by name.
        """
        if self.targets:
            values = self._model.values(self._points(X))
            return values if self.targets[1:] else values[:, 0]
        return np.array(self.classes)[self._model.guesses(self._points(X))]

    def scores(self, X: ArrayLike) -> Floats:
        """Return a row for each point and a column for each output. A tie with 0 is exactly 0."""
        return self._model.scores(self._points(X))

    def probabilities(self, X: ArrayLike) -> Floats:
        """Return a row for each point and a column for each class, under logistic or network."""
        return self._model.probabilities(self._points(X))

    def save(self, path: str | PathLike[str]) -> None:
        """Write .json, which `load_model` reads, or .csv, .npz, .py or .onnx."""
        path = Path(path)
        if path.suffix.lower() == ".json" and self._label_type != _implied_type(self._model):
            write_document(model_document(self._model) | {"label_type": self._label_type}, path)
        else:
            export_model(self._model, path)

    def __repr__(self) -> str:
        equation = too_long_to_read(self._model) or equation_text(self._model)
        gives = f"targets={self.targets}" if self.targets else f"classes={self.classes}"
        return f"Perceptron({gives})\n{equation}"

    def _points(self, X: ArrayLike) -> Floats:
        return points_with(self._model.features, self._model.words, X)


def load_model(path: str | PathLike[str]) -> Perceptron:
    """Read a .json model from `save`, the command line or the window."""
    document = read_document(Path(path))
    model = model_from(document, Path(path))
    stated = document.get("label_type")
    if stated == "text" or (stated == "boolean" and set(model.classes) == {"False", "True"}):
        return Perceptron(model, stated)
    return Perceptron(model, _implied_type(model))


def _implied_type(model: Model) -> str:
    numbers = all(NUMBER.fullmatch(name) and name == class_name(name) for name in model.classes)
    return "number" if numbers or model.targets else "text"
