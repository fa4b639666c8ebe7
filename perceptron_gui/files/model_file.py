"""The model file: one JSON document, described in docs/exports.md."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_gui.base.arrays import Counts, Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_CLASSES, MAX_COUNTED_POINTS, MAX_FEATURES, MAX_TARGETS
from perceptron_gui.data.classes import class_order
from perceptron_gui.data.dataset import NO_CLASSES
from perceptron_gui.data.words import words_document, words_from
from perceptron_gui.files.atomic import atomic_write
from perceptron_gui.learning.inputs import without_ignored_bias
from perceptron_gui.learning.model import Model, Outcome, Training, layer_prefixes
from perceptron_gui.learning.rules.rule import ModelKind
from perceptron_gui.learning.settings import DEFAULTS, OPTIONS, Settings
from perceptron_gui.learning.terms import FEATURES, Kernel
from perceptron_gui.text.names import shortened
from perceptron_gui.text.numbers import counted

FORMAT = "perceptron-gui/model"
VERSION = 2
MAX_MODEL_BYTES = 200_000_000

Document = dict[str, Any]

_HEAD_BYTES = 4096
_MARK = re.compile(rb"perceptron-gui\\?/model")
_DEEPER = re.compile(r"hidden\d+")
_SERIES = "mistakes_per_epoch", "wrong_per_epoch", "loss_per_epoch", "alpha"
_OF_CLASSES = "wrong", "mistakes_per_epoch", "wrong_per_epoch"
_ABOUT_THE_POINTS = "test_share", "all_classes"
"""The options that `train` takes beside the training options."""


def model_document(model: Model) -> Document:
    settings = model.settings.for_classes(len(model.classes))
    document: Document = {
        "format": FORMAT,
        "version": VERSION,
        "rule": settings.rule,
        "features": list(model.features),
        **({} if settings.lift == "none" else {"terms": model.input_names[-1]}),
        **({"words": words_document(model.words)} if model.words else {}),
        **({"targets": list(model.targets)} if model.targets else {"classes": list(model.classes)}),
        **_nested(model.numbers()),
        "settings": {
            name: list(value) if isinstance(value, tuple) else value
            for name, value in _stated_settings(settings, len(model.classes)).items()
        },
    }
    if training := model.training:
        counts = dict(zip(model.classes, training.class_counts, strict=True))
        document["settings"]["test_share"] = training.test_share
        document["data"] = {
            "rows": sum(training.class_counts),
            "skipped_rows": training.skipped_rows,
        }
        if not model.targets:
            document["data"]["class_counts"] = counts
            if list(counts) != class_order(name for name in counts if counts[name]):
                document["settings"]["all_classes"] = list(counts)
        series = {name: getattr(training, name) for name in _SERIES}
        document["training"] = {
            "epochs": len(training.mistakes_per_epoch),
            "steps": training.steps,
            "updates": training.updates,
            "converged": training.converged,
            "outcome": training.outcome.value,
            "wrong": training.wrong,
            **({"best_epoch": training.best_epoch} if training.best_epoch else {}),
            **{name: values.tolist() for name, values in series.items() if values is not None},
        }
        for name in _OF_CLASSES if model.targets else ():
            del document["training"][name]
    return document


def _stated_settings(settings: Settings, classes: int) -> Document:
    """Return the settings to write. Some are always there, as defaults if the rule lacks them."""
    return {
        name: value if settings.has(name, classes) else DEFAULTS[name]
        for name, value in (settings.as_options() | {"loss": settings.loss_name}).items()
        if settings.has(name, classes) or OPTIONS[name].lenient or name == "order"
    }


def _nested(numbers: dict[str, Floats]) -> Document:
    """Sort the numbers into sections: hidden_bias becomes the "bias" of "hidden".

    The sections of further hidden layers make the list "deeper".
    """
    fields: Document = {}
    for name, values in numbers.items():
        section, _, key = name.rpartition("_")
        (fields.setdefault(section, {}) if section else fields)[key] = values.tolist()
    if deeper := [fields.pop(name) for name in [*fields] if _DEEPER.fullmatch(name)]:
        fields["deeper"] = deeper
    return fields


def document_text(document: Document, ascii_only: bool = False) -> str:
    """Write JSON with a line for each field, so that a long history does not bury the weights."""
    lines = (
        f'  "{key}": {json.dumps(value, ensure_ascii=ascii_only, allow_nan=False)}'
        for key, value in document.items()
    )
    return "{\n" + ",\n".join(lines) + "\n}"


def write_document(document: Document, path: Path) -> None:
    content = f"{document_text(document)}\n".encode()
    if len(content) > MAX_MODEL_BYTES:
        raise InputError(
            f"Cannot write {path}: past {MAX_MODEL_BYTES:,} bytes, a model file could not be read "
            "back. End the name with .npz or .onnx."
        )
    with atomic_write(path) as stream:
        stream.write(content)


def is_model_file(path: Path) -> bool:
    """Tell whether a file is a model file, even a damaged one. Other JSON may be a table."""
    with suppress(OSError), path.open("rb") as stream:
        if _MARK.search(stream.read(_HEAD_BYTES)):
            return True
        stream.seek(0)  # Another program may have reordered the fields.
        return _MARK.search(stream.read(MAX_MODEL_BYTES)) is not None
    return False


def read_model(path: Path) -> Model:
    return model_from(read_document(path), path)


def read_document(path: Path) -> Document:
    """Read the JSON of a model file of a version that this program knows."""
    try:
        with path.open("rb") as stream:
            content = stream.read(MAX_MODEL_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check its name.") from error
    if len(content) > MAX_MODEL_BYTES:
        raise InputError(f"{path} is past the limit of {MAX_MODEL_BYTES:,} bytes for a model file.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError):
        document = None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(
            f"{path} is not a model file, or is cut short. Choose weights exported as .json."
        )
    version = document.get("version")
    if isinstance(version, int) and version > VERSION:
        raise InputError(
            f"{path} was saved by a newer Perceptron GUI (model version {version}; this one "
            f"reads up to {VERSION}). Update the program to open it."
        )
    return document


def model_from(document: Document, path: Path) -> Model:
    if unknown := _unknown_setting(document):
        raise InputError(
            f"{path} has the setting {shortened(unknown, 80)}, which this Perceptron GUI does not "
            "know. It seems to be from a newer one: update the program, or correct the setting."
        )
    try:
        return _model(document)
    except (ValueError, OverflowError) as error:
        raise InputError(f"{path} is damaged. {error} Export the model again.") from error


def _unknown_setting(document: Document) -> str:
    """Name the first setting, or value of one, that this release lacks."""
    if not isinstance(saved := document.get("settings"), dict) or "rule" not in document:
        return ""
    for name, value in ({"rule": document["rule"]} | saved).items():
        if name in OPTIONS:
            try:
                OPTIONS[name].checked(value)
            except InputError:
                return f"{name} = {json.dumps(value)}"
        elif name not in _ABOUT_THE_POINTS:
            return repr(name)
    return ""


def _model(document: Document) -> Model:
    _require(document.get("version") in range(1, VERSION + 1), "version", f"1 to {VERSION}")
    features = _names(document, "features", 1, MAX_FEATURES)
    targets = _names(document, "targets", 1, MAX_TARGETS) if "targets" in document else ()
    classes = NO_CLASSES if targets else _names(document, "classes", 2, MAX_CLASSES)
    saved: Document = _section(document, "settings") | {"rule": document.get("rule")}
    options = {name: saved[name] for name in OPTIONS if name in saved}
    settings = Settings(**options, targets=len(targets)).with_loss_automatic()
    settings = settings.for_classes(len(classes))
    if document["version"] == 1:
        shapes = settings.layer_shapes(len(features), len(classes))
        settings = without_ignored_bias(settings, shapes)
    shapes, terms = settings.layer_shapes(len(features), len(classes)), FEATURES
    if settings.kind is ModelKind.KERNEL:
        terms = _kernel(document, len(features))
        shapes = [(settings.weight_rows(len(classes)), 1 + len(terms.points))]
    deeper, count = document.get("deeper", []), max(len(shapes) - 2, 0)
    _require(_list_of(deeper, dict) and len(deeper) == count, "deeper", counted(count, "layer"))
    document = document | {f"hidden{depth}": layer for depth, layer in enumerate(deeper, 2)}
    sections = [prefix.replace("_", ".") for prefix in layer_prefixes(len(shapes))]
    layers = tuple(_layer(document, *each) for each in zip(sections, shapes, strict=True))
    training = _training(document, classes) if "training" in document else None
    words = words_from(document.get("words", {}), features)
    return Model(
        features, classes, settings, layers, terms, training=training, words=words, targets=targets
    )


def _layer(document: Document, prefix: str, shape: tuple[int, int]) -> Floats:
    rows, width = shape
    bias = _numbers(document, f"{prefix}bias", (rows,))
    return np.column_stack([bias, _numbers(document, f"{prefix}weights", (rows, width - 1))])


def _kernel(document: Document, features: int) -> Kernel:
    listed, most = _section(document, "kernel").get("points"), MAX_COUNTED_POINTS
    count = len(listed) if isinstance(listed, list) else most + 1
    _require(count <= most, "kernel.points", f"a list of up to {most:,} points")
    shape = count, features
    points = _numbers(document, "kernel.points", shape) if count else np.empty(shape)
    gamma = float(_numbers(document, "kernel.gamma", ()))
    scale = _numbers(document, "kernel.scale", shape[1:])
    _require(gamma > 0, "kernel.gamma", "above 0")
    _require(bool((scale > 0).all()), "kernel.scale", "above 0")
    return Kernel(points, gamma, _numbers(document, "kernel.centre", shape[1:]), scale)


def _training(document: Document, classes: tuple[str, ...]) -> Training:
    data, training = _section(document, "data"), _section(document, "training")
    if "targets" in document:
        none = [0] * len(_numbers(training, "loss_per_epoch", (_count(training, "epochs"),)))
        training |= dict(zip(_OF_CLASSES, (0, none, none), strict=True))
        data["class_counts"] = dict.fromkeys(classes, data.get("rows"))
    class_counts = _section(data, "class_counts")
    counts = tuple(_count(class_counts, name) for name in classes)
    mistakes = _history(training, "mistakes_per_epoch")
    whole_epochs = len(mistakes) * (1 if document["rule"] == "batch" else sum(counts))
    _require(isinstance(training.get("converged"), bool), "converged", "true or false")
    share = _section(document, "settings").get("test_share", 0.0)
    _require(type(share) in (int, float) and 0 <= share < 1, "test_share", "from 0 to below 1")
    outcome = training.get("outcome", "converged" if training["converged"] else "limit")
    _require(outcome in list(Outcome), "outcome", f"one of {', '.join(Outcome)}")
    losses = None
    if "loss_per_epoch" in training:
        losses = _numbers(training, "loss_per_epoch", (len(mistakes),))
    return Training(
        outcome=Outcome(outcome),
        loss_per_epoch=losses,
        best_epoch=_count(training, "best_epoch") if "best_epoch" in training else 0,
        alpha=_history(training, "alpha").astype(np.intp) if "alpha" in training else None,
        test_share=share,
        class_counts=counts,
        skipped_rows=_count(data, "skipped_rows"),
        steps=_count(training, "steps") if "steps" in training else whole_epochs,
        updates=_count(training, "updates"),
        converged=training["converged"],
        wrong=_count(training, "wrong"),
        mistakes_per_epoch=mistakes,
        wrong_per_epoch=_history(training, "wrong_per_epoch"),
    )


def _require(holds: bool, key: str, what: str) -> None:
    if not holds:
        raise InputError(f'Its "{key}" must be {what}.')


def _section(document: Document, key: str) -> Document:
    _require(isinstance(document.get(key), dict), key, "an object")
    return dict(document[key])


def _list_of(value: Any, *types: type) -> bool:
    return isinstance(value, list) and set(map(type, value)) <= set(types)


def _names(document: Document, key: str, fewest: int, most: int) -> tuple[str, ...]:
    names = document.get(key, [])
    valid = _list_of(names, str) and fewest <= len(set(names)) == len(names) <= most
    _require(valid, key, f"{fewest} to {most:,} different names")
    # JSON can spell half a character, which no file or console can hold.
    return tuple(name.encode(errors="replace").decode() for name in names)


def _numbers(document: Document, key: str, shape: tuple[int, ...]) -> Floats:
    """Read finite numbers of a given shape. A `key` such as hidden.bias names its section too."""
    section, _, name = key.rpartition(".")
    cells = np.array((_section(document, section) if section else document).get(name), object)
    what = f"{' by '.join(map(str, shape))} finite numbers" if shape else "a finite number"
    _require(cells.shape == shape and _list_of(cells.ravel().tolist(), int, float), key, what)
    numbers = cells.astype(np.float64)
    _require(bool(np.isfinite(numbers).all()), key, what)
    return numbers


def _count(section: Document, key: str) -> int:
    _require(type(section.get(key)) is int and section[key] >= 0, key, "a count")
    return int(section[key])


def _history(training: Document, key: str) -> Counts:
    _require(_list_of(training.get(key), int), key, "a list of counts")
    return np.array(training[key], np.int32)
