"""The formats on offer, how an earlier export is recognised, and what exports say of a model."""

import re
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.model_file import is_model_file
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings

MODEL_FORMATS = {
    ".json": "Model file",
    ".csv": "CSV table",
    ".npz": "NumPy arrays",
    ".py": "Python module",
    ".onnx": "ONNX model",
}
TABLE_FORMATS = {".csv": "CSV table", ".md": "Markdown table", ".tex": "LaTeX table"}
HISTORY_FORMATS = {".csv": "CSV table"}

Kind = Literal["weights", "steps", "history"]

_HEAD_BYTES = 1 << 20
_MARKS: dict[tuple[Kind, str], bytes] = {
    ("weights", ".csv"): rb"\A(\xef\xbb\xbf)?(class|target),bias,(.|\n)*,(tie|output),lift\r?\n",
    ("weights", ".npz"): rb"(?s)\APK.{28}(weights|bias|hidden_\w+|kernel_\w+)\.npy",
    ("weights", ".py"): rb'\A"""A (classifier|model of numbers), exported by Perceptron GUI',
    ("weights", ".onnx"): rb"(?s)\A.{,16}Perceptron GUI",
    ("steps", ".csv"): rb"\A(\xef\xbb\xbf)?epoch,(point|mistakes),",
    ("steps", ".md"): rb"(?m)^- \*\*Rows\.\*\* Row 0 is the start",
    ("steps", ".tex"): rb"\A% Needs \\usepackage\{longtable\}\r?\n\\begingroup",
    ("history", ".csv"): rb"\A(\xef\xbb\xbf)?epoch,(mistakes during|loss after) the epoch",
}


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


def require_room(path: Path, settings: Settings) -> None:
    """Refuse a format that cannot hold the model of these settings."""
    rule = settings.rule_for(2)
    is_one_layer = rule.is_linear or ("hidden" in rule.options and not settings.hidden_units)
    if path.suffix.lower() == ".csv" and not is_one_layer:
        raise InputError(
            f"Cannot write {path}: a CSV table holds one layer of weights on the features, and "
            f"a {rule.name} model has more. End the name with .json, .npz, .py or .onnx."
        )


def choices_of(model: Model) -> dict[str, Any]:
    """Return the choices that it takes, besides the numbers, to predict as the model does.

    The "tie" goes to the "positive", the "negative" or the "first" class. The "probabilities", if
    there are any, are one "sigmoid", a "softmax", or "sigmoids" scaled to a sum of 1. Numeric
    targets have an "output" function instead of both.
    """
    settings, classes = model.settings, len(model.classes)
    names = [n for n in ("activation", "kernel", "degree", "coef0") if settings.has(n, classes)]
    choices = {name: getattr(settings, name) for name in ("lift", *names)}
    if model.targets:
        return choices | {"output": model.output_function}
    if model.outputs == 1:
        tie, kind = "positive" if settings.tie_is_positive else "negative", "sigmoid"
    else:
        tie, kind = "first", "softmax" if model.has_softmax else "sigmoids"
    return choices | {"tie": tie} | ({"probabilities": kind} if model.has_probabilities else {})


def names_of(model: Model) -> dict[str, list[str]]:
    """Return the names of what a model takes and gives."""
    gives = {"targets": model.targets} if model.targets else {"classes": model.classes}
    return {key: list(names) for key, names in ({"features": model.features} | gives).items()}


def holds_something_else(path: Path, kind: Kind) -> bool:
    """Tell whether `path` is a file with content, which this program did not write as `kind`."""
    if not (path.is_file() and path.stat().st_size):
        return False
    if (suffix := path.suffix.lower()) == ".json":
        return not is_model_file(path)
    try:
        with path.open("rb") as stream:
            return re.search(_MARKS[kind, suffix], stream.read(_HEAD_BYTES)) is None
    except OSError:
        return True
