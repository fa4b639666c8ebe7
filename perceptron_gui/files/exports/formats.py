"""The formats on offer, and what each needs to know of a model besides its numbers."""

from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from perceptron_gui.base.errors import InputError
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.rules.rule import Rule

MODEL_FORMATS = {
    ".json": "Model file",
    ".csv": "CSV table",
    ".npz": "NumPy arrays",
    ".py": "Python module",
    ".onnx": "ONNX model",
}
TABLE_FORMATS = {".csv": "CSV table", ".md": "Markdown table", ".tex": "LaTeX table"}
HISTORY_FORMATS = {".csv": "CSV table"}


def checked_suffix(path: Path, formats: Collection[str]) -> str:
    """Return the suffix of `path` in lower case, if it is one of `formats` and can be written."""
    suffix = path.suffix.lower()
    if suffix not in formats:
        raise InputError(
            f"Cannot write {path}: the end of the name picks the format. "
            f"End it with {' or '.join(formats)}."
        )
    if suffix == ".onnx" and not find_spec("onnx"):
        raise InputError(
            "Writing ONNX needs the onnx package. In your clone of Perceptron GUI, with its "
            'environment active, run: pip install ".[onnx]"'
        )
    return suffix


def require_room(path: Path, rule: Rule) -> None:
    """Refuse a format that cannot hold the rule's model."""
    if path.suffix.lower() == ".csv" and not rule.is_linear:
        raise InputError(
            f"Cannot write {path}: a CSV table holds one layer of weights on the features, and "
            f"a {rule.name} model has more. End the name with .json, .npz, .py or .onnx."
        )


def tie_winner(model: Model) -> str:
    """Name the class that a tie predicts: the "positive", the "negative" or the "first"."""
    if model.outputs > 1:
        return "first"
    return "positive" if model.settings.tie_is_positive else "negative"


def _probability_kind(model: Model) -> str | None:
    """Name the probabilities: one "sigmoid", a "softmax", or "sigmoids" scaled to a sum of 1."""
    if not model.has_probabilities:
        return None
    if model.outputs == 1:
        return "sigmoid"
    return "softmax" if model.has_softmax else "sigmoids"


def choices_of(model: Model) -> dict[str, Any]:
    """Return the choices that it takes, besides the numbers, to predict as the model does."""
    settings, classes = model.settings, len(model.classes)
    names = [n for n in ("activation", "kernel", "degree", "coef0") if settings.has(n, classes)]
    choices = {name: getattr(settings, name) for name in ("lift", *names)}
    kind = _probability_kind(model)
    return choices | {"tie": tie_winner(model)} | ({"probabilities": kind} if kind else {})
