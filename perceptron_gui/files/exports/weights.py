"""A model's weights in each format."""

from pathlib import Path

import numpy as np

from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.files.atomic import atomic_write
from perceptron_gui.files.exports.formats import (
    MODEL_FORMATS,
    checked_suffix,
    choices_of,
    names_of,
    require_room,
)
from perceptron_gui.files.exports.python_module import module_source
from perceptron_gui.files.model_file import model_document, write_document
from perceptron_gui.files.spreadsheet import write_csv
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.rules.rule import ModelKind


def export_model(model: Model, path: Path) -> None:
    require_room(path, model.settings)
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
    """Write a row for each output, named after its target or the class that a high score means."""
    role, choice = ("target", "output") if model.targets else ("class", "tie")
    conventions = {choice: choices_of(model)[choice], "lift": model.settings.lift}
    names = model.targets or model.classes
    if len(model.matrix) < len(names):
        conventions, names = {"negative class": names[0], **conventions}, names[1:]
    rows = [
        [name, *weights, *conventions.values()]
        for name, weights in zip(names, (model.matrix + 0.0).tolist(), strict=True)
    ]
    write_csv(path, [[role, "bias", *model.input_names[0], *conventions], *rows])


def _write_arrays(model: Model, path: Path) -> None:
    with atomic_write(path) as stream:
        np.savez(
            stream,
            allow_pickle=False,
            **model.numbers(),
            **names_of(model),
            terms=np.array(model.input_names[-1], str),
            **choices_of(model),
            tolerance=TOLERANCE,
        )
