"""The set file, which holds a set's exercises themselves, so that any later release can mark it."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from perceptron_gui.base.errors import InputError
from perceptron_gui.data.dataset import Dataset, Targets
from perceptron_gui.files.tables.raw import MOST_BYTES
from perceptron_gui.homework.roster import MOST_STUDENTS, Student
from perceptron_gui.homework.worksheets.assignment import Assignment, Variant
from perceptron_gui.homework.worksheets.exercises import SheetKind, SheetRequest, Workload
from perceptron_gui.homework.worksheets.paper import ROOMS, require_paper_work
from perceptron_gui.learning.inputs import given_layers
from perceptron_gui.learning.settings import OPTIONS, Settings
from perceptron_gui.runs.run import Run

FORMAT = "perceptron-gui/set"
VERSION = 1


def set_bytes(assignment: Assignment) -> bytes:
    request, first = assignment.request, assignment.variants[0].run
    shared = (request.settings if request else first.settings).as_options()
    document = {
        "format": FORMAT,
        "version": VERSION,
        "title": assignment.title,
        "instructions": assignment.instructions,
        "kind": assignment.kind,
        "seed": request and request.seed,
        "request": request
        and {"points": request.points, "updates": request.updates, "equal": request.is_equal},
        "work": assignment.workload._asdict(),
        "settings": shared,
        "features": first.data.features,
        "classes": first.data.classes,
        "targets": first.data.target_names,
        "variants": [_variant_document(variant, shared) for variant in assignment.variants],
    }
    return json.dumps(document, indent=1, ensure_ascii=False).encode(errors="replace")


def _variant_document(variant: Variant, shared: dict[str, Any]) -> dict[str, Any]:
    run, own = variant.run, variant.run.settings.as_options()
    return {
        "number": variant.number,
        "student": variant.student and asdict(variant.student),
        "points": run.data.points.tolist(),
        "labels": run.data.labels.tolist(),
        "targets": run.data.targets.values.tolist() if run.data.targets else None,
        "rows": None if run.rows is None else run.rows.tolist(),
        "settings": {name: own[name] for name in own if own[name] != shared[name]},
    }


def is_set_file(path: Path) -> bool:
    try:
        with path.open("rb") as stream:
            return f'"{FORMAT}"'.encode() in stream.read(200)
    except OSError:
        return False


def read_set(path: Path) -> Assignment:
    try:
        with path.open("rb") as stream:
            data = stream.read(MOST_BYTES)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        document = json.loads(data)
        if document["format"] != FORMAT:
            raise ValueError
        if document["version"] <= VERSION and document["settings"].keys() <= OPTIONS.keys():
            return _assignment(document)
    # json, numpy and the settings each refuse a damaged part in several ways of their own.
    except Exception as error:
        raise InputError(
            f"{path.name} is damaged, or is not the set file that was written with the sheets."
        ) from error
    raise InputError(f"{path.name} was saved by a newer Perceptron GUI. Update to open it.")


def _assignment(document: dict[str, Any]) -> Assignment:
    settings, request, work = Settings(**document["settings"]), None, document["work"]
    if asked := document["request"]:
        kind, (fewest, most) = SheetKind(document["kind"]), asked["updates"]
        seed, points, is_equal = document["seed"], asked["points"], asked["equal"]
        request = SheetRequest(settings, seed, kind, points, (fewest, most), is_equal)
    variants = tuple(_variant(own, document, settings) for own in document["variants"])
    is_in_order = [each.number for each in variants] == [*range(1, len(variants) + 1)]
    if not (is_in_order and 0 < len(variants) <= MOST_STUDENTS and 0 <= work["room"] <= ROOMS[-1]):
        raise ValueError
    fewest, most = map(int, work["updates"])
    workload = Workload((fewest, most), work["epochs"], int(work["room"]))
    title, instructions = _texts([document["title"], document["instructions"]])
    return Assignment(request, workload, variants, title, instructions)


def _variant(own: dict[str, Any], document: dict[str, Any], shared: Settings) -> Variant:
    features, classes, names = (_texts(document[key]) for key in ("features", "classes", "targets"))
    labels, student = np.array(own["labels"], np.uint8), own["student"]

    def table(key: str, columns: tuple[str, ...]) -> Any:
        return np.asarray_chkfinite(own[key], float).reshape(len(labels), len(columns))

    targets = Targets(table("targets", names), names) if names else None
    data = Dataset(table("points", features), labels, features, classes, targets=targets)
    rows = own["rows"] and np.array(own["rows"], np.intp).reshape(len(labels))
    run = Run(data, replace(shared, **own["settings"]), rows=rows)
    if labels.max() >= len(classes):
        raise ValueError
    settings = run.settings.for_classes(len(classes))
    given_layers(settings, settings.layer_shapes(len(features), len(classes)))
    if document["kind"] != SheetKind.SEPARABLE and own["number"] == 1:
        require_paper_work(settings, run, may_be_a_kernel=True)
    if student:
        name, email, *ids = _texts([student["name"], student["email"], *student["ids"]])
        student = Student(name, tuple(ids), email)
    return Variant(own["number"], run, student)


def _texts(values: list[Any]) -> tuple[str, ...]:
    if not all(isinstance(value, str) for value in values):
        raise ValueError
    return tuple(values)
