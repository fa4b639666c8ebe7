"""A model's weights in each format."""

from pathlib import Path

import numpy as np

from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.files.atomic import atomic_write
from perceptron_gui.files.exports.formats import (
    MODEL_FORMATS,
    checked_suffix,
    choices_of,
    require_room,
)
from perceptron_gui.files.exports.python_module import module_source
from perceptron_gui.files.model_file import model_document, write_document
from perceptron_gui.files.spreadsheet import write_csv
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.rules.rule import ModelKind


def export_model(model: Model, path: Path) -> None:
    require_room(path, model.settings.rule_for(len(model.classes)))
    match checked_suffix(path, MODEL_FORMATS):
        case ".json":
            write_document(model_document(model), path)
        case ".csv":
            _write_table(model, path)
        case ".npz":
            _write_arrays(model, path)
        case ".py":
            with atomic_write(path) as stream:
                stream.write(module_source(model).encode())
        case ".onnx":
            from perceptron_gui.files.exports.onnx_graph import kernel_sums, layer_sums, onnx_bytes

            sums = kernel_sums if model.settings.kind is ModelKind.KERNEL else layer_sums
            with atomic_write(path) as stream:
                stream.write(onnx_bytes(model, sums))


def _write_table(model: Model, path: Path) -> None:
    """Write a row for each output, named after the class that a high score predicts."""
    conventions = {"tie": choices_of(model)["tie"], "lift": model.settings.lift}
    names = model.classes
    if len(model.matrix) == 1:
        conventions, names = {"negative class": names[0], **conventions}, names[1:]
    rows = [
        [name, *weights, *conventions.values()]
        for name, weights in zip(names, (model.matrix + 0.0).tolist(), strict=True)
    ]
    write_csv(path, [["class", "bias", *model.input_names[0], *conventions], *rows])


def _write_arrays(model: Model, path: Path) -> None:
    with atomic_write(path) as stream:
        np.savez(
            stream,
            allow_pickle=False,
            **model.numbers(),
            classes=model.classes,
            features=model.features,
            terms=np.array(model.input_names[-1], str),
            **choices_of(model),
            tolerance=TOLERANCE,
        )
