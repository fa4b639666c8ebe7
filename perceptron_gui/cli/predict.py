"""The `predict` subcommand, which applies a saved model to new items."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.cli.console import Parser, comma_list, print_json, watching
from perceptron_gui.cli.options import add_data_options, read_options_of
from perceptron_gui.cli.work import (
    chosen_scene,
    is_project,
    read_lecture,
    report_reading,
    require_project_for_scene,
)
from perceptron_gui.data.words import WordColumn, columns_of, encoded
from perceptron_gui.files.model_file import read_model
from perceptron_gui.files.project_file import read_project
from perceptron_gui.files.tables.cells import name_key
from perceptron_gui.files.tables.reading import read_items
from perceptron_gui.learning.model import Model
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.text.markup import one_line
from perceptron_gui.text.names import listed, quoted
from perceptron_gui.text.numbers import USABLE_DIGITS, parse_number, plain


def add_arguments(parser: Parser) -> None:
    parser.usage = "%(prog)s MODEL (FILE | --item NAME=VALUE,...) [options]"
    add = parser.add_argument
    add("model", type=Path, metavar="MODEL", help="a .json model, or a project")
    add("file", type=Path, nargs="?", metavar="FILE", help="a table with one item a row")
    add(
        "--item",
        type=comma_list,
        action="append",
        metavar="NAME=VALUE,...",
        help="one item, by name or as bare values in the model's order; may be repeated",
    )
    add("--json", action="store_true", help="print JSON, with any scores and probabilities")
    add_data_options(parser, labelled=False)


def run(options: Namespace, parser: Parser) -> None:
    if (options.file is None) == (options.item is None):
        parser.error("Give either a FILE or --item.")
    require_project_for_scene(options, options.model, options.file)
    model = (
        _saved_weights(options.model, options)
        if is_project(options.model)
        else read_model(options.model)
    )
    if options.item:
        points = np.array([_item(cells, model) for cells in options.item])
    else:
        points = _read_points(options, model)
    complete = ~np.isnan(points).any(axis=1)
    points = points[complete]

    def row_by_row(results: list[Any], missing: object) -> list[Any]:
        remaining = iter(results)
        return [next(remaining) if usable else missing for usable in complete.tolist()]

    results = _results(model, points, in_full=options.json)
    if options.json:
        names = {"targets": model.targets} if model.targets else {"classes": model.classes}
        print_json({**names, **{key: row_by_row(own, None) for key, own in results.items()}})
        return
    if model.targets:
        lines = [",".join(plain(v, USABLE_DIGITS) for v in row) for row in results["outputs"]]
    else:
        written = {name: one_line(name) for name in model.classes}
        lines = [written[name] for name in results["predictions"]]
    print("\n".join(row_by_row(lines, "")))


def _results(model: Model, points: Floats, in_full: bool) -> dict[str, list[Any]]:
    """Return lists with an entry for each point, under their names in JSON."""
    if model.targets:
        return {"outputs": model.values(points).tolist()}
    results = {"predictions": np.array(model.classes, object)[model.guesses(points)].tolist()}
    if in_full:
        results["scores"] = model.scores(points).tolist()
        if model.has_probabilities:
            results["probabilities"] = model.probabilities(points).tolist()
    return results


def _saved_weights(path: Path, options: Namespace) -> Model:
    scene = chosen_scene(read_project(path), path, options)
    timeline = Timeline(Run.of(scene.project, scene.carried))
    with watching("Training") as progress:
        timeline.seek(scene.step, progress)
    report_reading(path, [f"These are the weights at step {timeline.step:,}, where it was saved."])
    return replace(timeline.model(), words=timeline.run.data.words)


def _read_points(options: Namespace, model: Model) -> Floats:
    features = model.features
    if is_project(options.file):
        lecture = read_lecture(options.file, options)
        data = chosen_scene(lecture, options.file, options).project.data
        if lacking := [name for name in features if name not in data.features]:
            raise InputError(f"{options.file.name} has no feature {listed(lacking)}.")
        return data.points[:, [data.features.index(name) for name in features]]
    with watching("Reading") as progress:
        how = read_options_of(options)
        items = read_items(options.file, features, how, progress, model.words, model.targets)
    report_reading(options.file, items.notes)
    return items.points


def _item(cells: Sequence[str], model: Model) -> list[float]:
    columns = columns_of(model.features, model.words)
    features = list(columns)
    way_out = f"Give NAME=VALUE for each of {listed(features, 40)}, with a point for decimals."
    if len(cells) == len(features) and all(map(_is_bare, cells, columns.values())):
        cells = [f"{name}={cell}" for name, cell in zip(features, cells, strict=True)]
    values: dict[str, float | str] = {}
    for cell in cells:
        if "=" not in cell:
            raise InputError(f"--item has {quoted(cell)} without a name. {way_out}")
        name, value = _name_and_value(cell, features)
        if name not in features:
            raise InputError(f"The model has no feature {quoted(name)}. {way_out}")
        if name in values:
            raise InputError(f"--item has {quoted(name)} twice. Use a new --item for each item.")
        try:
            values[name] = value if columns[name] else parse_number(value)
        except InputError as error:
            raise InputError(f"--item {quoted(name)}: {error}") from error
    if lacking := [name for name in features if name not in values]:
        raise InputError(f"--item has no value for {listed(lacking)}. {way_out}")
    return encoded(values, model.features, model.words)


def _is_bare(cell: str, column: WordColumn | None) -> bool:
    return "=" not in cell or (column is not None and cell in column.words)


def _name_and_value(cell: str, features: Sequence[str]) -> tuple[str, str]:
    """Split NAME=VALUE, where either may have an = of its own, as in age=<=30."""
    readings = []
    for at in reversed([at for at, character in enumerate(cell) if character == "="]):
        alike = [name for name in features if name_key(name) == name_key(cell[:at])]
        readings.append((alike[0] if len(alike) == 1 else cell[:at].strip(), cell[at + 1 :]))
    return next((reading for reading in readings if reading[0] in features), readings[0])
