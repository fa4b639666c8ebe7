"""The project file: a zip of one JSON document and the arrays in NumPy's format."""

import io
import json
import math
import re
import zipfile
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import asdict, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base import limits
from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.data.dataset import Dataset, Targets
from perceptron_gui.data.generators import GENERATORS, Generation
from perceptron_gui.data.terms import term_count
from perceptron_gui.data.words import words_document, words_from
from perceptron_gui.document.edits.exercise import with_rate_as_given
from perceptron_gui.document.project import ClassStyle, Project
from perceptron_gui.document.scene import (
    Action,
    Companion,
    Display,
    Lecture,
    Scene,
    Show,
    Side,
    View,
)
from perceptron_gui.files.atomic import atomic_write
from perceptron_gui.files.table_link import TableLink, link_document, link_from
from perceptron_gui.learning.automatic import CHOOSABLE
from perceptron_gui.learning.inputs import given_layers, without_ignored_bias
from perceptron_gui.learning.settings import OPTIONS, Settings
from perceptron_gui.text.names import shortened

SUFFIX = ".perceptron"
FORMAT = "perceptron-gui/project"
VERSION = 4

_MOST_BYTES = 2 * 8 * limits.MAX_CELLS + 100_000_000
_MOST_BYTES_UNPACKED = 10_000_000
"""How much a project may grow as it is unpacked. Only one that was zipped anew grows at all."""
_BYTES_AT_ONCE = 1 << 22
_ARRAYS = {
    "points": np.float64,
    "labels": np.uint8,
    "held_out": np.bool_,
    "test_points": np.float64,
    "test_labels": np.uint8,
    "targets": np.float64,
    "test_targets": np.float64,
}


class _Unknown(Exception):
    """The error for a whole file that names something which this release lacks."""


def save_project(
    path: Path, lecture: Lecture, progress: Progress = unwatched, table: TableLink | None = None
) -> None:
    members: dict[int, tuple[str, NDArray[Any]]] = {}

    def member(name: str, array: NDArray[Any]) -> str:
        """Return the array's name in the zip. Scenes with the same points share one array."""
        return members.setdefault(id(array), (f"{name}-{len(members) + 1}.npy", array))[0]

    scenes = [_scene_document(scene, member) for scene in lecture.scenes]
    document = {"format": FORMAT, "version": VERSION, "current": lecture.current, "scenes": scenes}
    if table is not None:
        document["table"] = link_document(table, path.parent)
    text = json.dumps(document, indent=1)
    written, size = 0, len(text) + sum(array.nbytes + 256 for _, array in members.values())
    if size > _MOST_BYTES:
        raise InputError(
            f"Nothing was saved: the scenes' points take over {_MOST_BYTES / 1e9:.1f} GB together. "
            "Remove a scene."
        )
    with atomic_write(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        archive.writestr("project.json", text)
        for name, array in members.values():
            with archive.open(name, "w", force_zip64=True) as target:
                for block in _in_npy_format(array):
                    written += target.write(block)
                    progress(min(written / size, 1.0))


def _in_npy_format(array: NDArray[Any]) -> Iterator[bytes | memoryview]:
    """Yield an array's .npy bytes in blocks. `np.save` would hold the GIL, and stall the window."""
    header, array = io.BytesIO(), np.ascontiguousarray(array)
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
    yield header.getvalue()
    content = array.reshape(-1).view(np.uint8).data
    for start in range(0, len(content), _BYTES_AT_ONCE):
        yield content[start : start + _BYTES_AT_ONCE]


def _scene_document(scene: Scene, member: Callable[[str, NDArray[Any]], str]) -> dict[str, Any]:
    project, test = scene.project, scene.project.test_file
    arrays: dict[str, NDArray[Any]] = {"points": project.data.points, "labels": project.data.labels}
    if project.held_out is not None:
        arrays["held_out"] = project.held_out
    if test is not None:
        arrays |= {"test_points": test.points, "test_labels": test.labels}
    for name, data in (("targets", project.data), ("test_targets", test)):
        if data is not None and data.targets:
            arrays[name] = data.targets.values
    return {
        "caption": scene.caption,
        "conclusion": scene.conclusion,
        "action": scene.action and asdict(scene.action),
        "arrays": {name: member(name, array) for name, array in arrays.items()},
        "features": project.data.features,
        "classes": project.data.classes,
        "targets": project.data.target_names,
        "words": words_document(project.data.words),
        "image": project.data.image,
        "styles": [asdict(style) for style in project.styles],
        "used": project.used,
        "axes": project.axes,
        **({"shown_target": project.shown_target} if project.shown_target else {}),
        "settings": _run_settings(project).as_options(),
        "automatic": {name: getattr(project.settings, name) for name in sorted(project.automatic)},
        "test_share": project.test_share,
        "skipped_rows": project.skipped_rows,
        "generation": None if project.generation is None else asdict(project.generation),
        "view": asdict(scene.view),
        "step": scene.step,
        "carried": scene.carried,
        "staging": scene.display and _display_document(scene.display),
    }


def _display_document(display: Display) -> dict[str, Any]:
    speed = "inf" if display.speed == math.inf else display.speed  # JSON has no such number.
    pins = [pin.as_options() for pin in display.pins]
    return asdict(display) | {"shown": sorted(display.shown), "speed": speed, "pins": pins}


def read_project(path: Path) -> Lecture:
    return read_project_and_table(path)[0]


def read_project_and_table(path: Path) -> tuple[Lecture, TableLink | None]:
    """Read a project, and its link to the table that its points came from, if it has one."""
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
    try:
        with stream, zipfile.ZipFile(stream) as archive:
            room = min(path.stat().st_size + _MOST_BYTES_UNPACKED, _MOST_BYTES)
            _require(sum(member.file_size for member in archive.infolist()) <= room)
            document = json.loads(archive.read("project.json"))
            _require(document["format"] == FORMAT and document["version"] >= 1)
            if document["version"] <= VERSION:
                return _lecture(document, archive), link_from(document.get("table"), path.parent)
    # zipfile, zlib, json and numpy each fail on damaged bytes in several ways of their own.
    except Exception as error:
        # No newer release writes an older version.
        if isinstance(error, _Unknown) and document["version"] == VERSION:
            raise InputError(
                f"{path.name} seems to be from a newer Perceptron GUI: this one does not know "
                f"the {shortened(str(error), 80)}. Update to open it."
            ) from error
        raise InputError(
            f"{path.name} is damaged, or is not a Perceptron GUI project. Try another copy of it."
        ) from error
    raise InputError(f"{path.name} was saved by a newer Perceptron GUI. Update to open it.")


def _lecture(document: dict[str, Any], archive: zipfile.ZipFile) -> Lecture:
    version, read = document["version"], cache(partial(_array, archive))
    if version < 3:  # The document was the one scene.
        arrays = {name: f"{name}.npy" for name in _ARRAYS if f"{name}.npy" in archive.namelist()}
        only = document | {"arrays": arrays, "caption": "", "staging": None}
        document = {"scenes": [only], "current": 0}
    scenes, current = document["scenes"], document["current"]
    _require(_is_count(current) and current < len(scenes) <= limits.MAX_SCENES)
    return Lecture(tuple(_scene(fields, read, version) for fields in scenes), current)


def _array(archive: zipfile.ZipFile, name: str, kind: type) -> Any:
    with archive.open(name) as member:
        values = np.lib.format.read_array(member, allow_pickle=False)
        _require(not member.read(1))  # Reading to the end checks the checksum.
    values = values.astype(kind, casting="equiv", copy=False)
    _require(not np.isinf(values).any())
    return values


def _scene(document: dict[str, Any], read: Callable[[str, type], Any], version: int) -> Scene:
    _require_known("array", document["arrays"], _ARRAYS)
    arrays = {name: read(member, _ARRAYS[name]) for name, member in document["arrays"].items()}
    features = _names(document["features"], limits.MAX_FEATURES)
    names = (
        features,
        _names(document["classes"], limits.MAX_CLASSES),
        words_from(document.get("words", {}), features),
        _image(document.get("image"), len(features)),
    )

    def dataset(prefix: str) -> Dataset:
        targets = None
        if document.get("targets"):
            columns = _names(document["targets"], limits.MAX_TARGETS)
            targets = Targets(arrays[f"{prefix}targets"], columns)
        return Dataset(arrays[f"{prefix}points"], arrays[f"{prefix}labels"], *names, targets)

    project = Project(
        data=dataset(""),
        styles=tuple(ClassStyle(**style) for style in document["styles"]),
        used=tuple(document["used"]),
        axes=tuple(document["axes"]),
        shown_target=document.get("shown_target", 0),
        settings=_settings(document["settings"], version),
        test_share=float(document["test_share"]),
        held_out=arrays.get("held_out"),
        test_file=dataset("test_") if "test_points" in arrays else None,
        skipped_rows=document["skipped_rows"],
    )
    if (fields := document.get("generation")) is not None:
        project = replace(project, generated=(_generation(fields, project.data), project.data))
    carried, texts = document["carried"], (document["caption"], document.get("conclusion", ""))
    if version == 1:
        # It could hold a typed bias while the bias was off, and ran without it.
        shapes = project.layer_shapes
        project = replace(project, settings=without_ignored_bias(project.settings, shapes))
    _check_project(project)
    if carried is not None:
        carried = tuple(map(float, carried))
        given_layers(replace(project.settings, init=carried), project.layer_shapes)
    project = with_rate_as_given(_with_automatic(project, document.get("automatic", {})))
    _require(_is_count(document["step"]))
    _require(all(isinstance(text, str) and len(text) <= limits.MAX_CAPTION for text in texts))
    fields = document["staging"]
    display = None if fields is None else _display(fields, project, version)
    view, action = _view(document["view"]), _action(document.get("action"))
    return Scene(project, view, document["step"], carried, display, *texts, action)


def _action(fields: dict[str, Any] | None) -> Action | None:
    if fields is None:
        return None
    _require(_is_count(fields["step"]) and _is_count(fields["beats"]))
    return Action(fields["step"], fields["beats"], bool(fields["plays"]))


def _with_automatic(project: Project, before_choosing: dict[str, Any]) -> Project:
    """Let settings be automatic again, but only if that gives the very numbers that were saved."""
    names = CHOOSABLE.intersection(before_choosing)
    settings = replace(project.settings, **{name: before_choosing[name] for name in names})
    automatic = replace(project, settings=settings, automatic=names)
    return automatic if _run_settings(automatic) == project.settings else project


def _run_settings(project: Project) -> Settings:
    """Return the run's settings without caching a copy of the points, which scenes may share."""
    return replace(project).run_settings


def _settings(fields: dict[str, Any], version: int) -> Settings:
    _require_known("setting", fields.keys(), OPTIONS)
    for name, value in fields.items():
        try:
            OPTIONS[name].checked(value)
        except InputError as error:
            raise _Unknown(f"setting {name} = {json.dumps(value)}") from error
    # Before version 4, every rule's settings named a loss, and it could not be automatic.
    return Settings(**fields).with_loss_automatic() if version < 4 else Settings(**fields)


def _display(fields: dict[str, Any], project: Project, version: int) -> Display:
    _require_known("toggle", fields["shown"], set(Show))
    _require_known("companion", [fields["companion"]], {None, *Companion})
    _require_known("side pane", [fields["side"]], set(Side))
    speed = None if fields["speed"] is None else float(fields["speed"])
    _require((speed is None or speed > 0) and len(fields["pins"]) <= limits.MAX_PINS)
    pins = (
        _settings(pin, version).for_targets(project.data.target_names) for pin in fields["pins"]
    )
    return Display(
        shown=frozenset(map(Show, fields["shown"])) - {Show.DECISION_VIEW},
        companion=None if fields["companion"] is None else Companion(fields["companion"]),
        side=Side(fields["side"]),
        pins=tuple(pin.for_classes(len(project.styles)) for pin in pins),
        speed=speed,
        camera=None if fields["camera"] is None else _camera(*fields["camera"]),
    )


def _camera(turn: float, tilt: float) -> tuple[float, float]:
    _require(math.isfinite(turn) and abs(tilt) <= math.pi / 2)
    return float(turn), float(tilt)


def _generation(fields: dict[str, Any], data: Dataset) -> Generation:
    _require_known("generator", [fields["shape"]], GENERATORS)
    generation = Generation(**fields)
    _require(all(map(_is_count, (generation.size, generation.seed, generation.classes))))
    _require(isinstance(generation.whole, bool))
    _require(data.points.shape == (generation.size, 2 - len(data.target_names)))
    _require(generation.classes == len(data.classes))
    return generation


def _image(shape: Any, pixels: int) -> tuple[int, int] | None:
    if shape is None:
        return None
    rows, columns = shape
    _require(_is_count(rows) and _is_count(columns) and rows * columns == pixels)
    return rows, columns


def _view(fields: dict[str, Any]) -> View:
    bounds = None
    if fields["bounds"] is not None:
        left, right, bottom, top = map(float, fields["bounds"])
        _require(0 < right - left < math.inf and 0 < top - bottom < math.inf)
        bounds = left, right, bottom, top
    return View(bounds, bool(fields["equal_scales"]), bool(fields["decision"]))


def _names(names: Any, most: int) -> tuple[str, ...]:
    _require(isinstance(names, list) and all(isinstance(name, str) for name in names))
    _require(0 < len(set(names)) == len(names) <= most)
    return tuple(names)


def _check_project(project: Project) -> None:
    features, classes = len(project.data.features), len(project.data.classes)
    for data in (project.data, project.test_file):
        if data is not None:
            _require(data.labels.ndim == 1 and data.points.shape == (len(data), features))
            _require(len(data) <= limits.MAX_ROWS and data.labels.max(initial=0) < classes)
        if data is not None and data.targets:
            _require(data.targets.values.shape == (len(data), len(data.target_names)))
            _require(not np.isnan(data.targets.values).any())
    _require(len({style.slot for style in project.styles}) == len(project.styles) == classes)
    _require(classes == 1 if project.data.targets else classes >= 2)
    for style in project.styles:
        _require(_is_count(style.slot))
        _require(style.colour is None or re.fullmatch("#[0-9a-f]{6}", style.colour))
    used, axes = project.used, project.axes
    _require(all(map(_is_count, (*used, *axes, project.skipped_rows, project.shown_target))))
    _require(list(used) == sorted(set(used)) and used[-1] < features)
    _require(set(axes) <= set(used) and len(set(axes)) == len(axes) == min(2, len(used)))
    _require(0 <= project.test_share < 1)
    _require(project.held_out is None or project.held_out.shape == (len(project.data),))
    settings = project.settings.for_classes(classes)
    _require(term_count(len(used), settings.lift) <= limits.MAX_FEATURES)
    given_layers(settings, project.layer_shapes)


def _is_count(value: Any) -> bool:
    return type(value) is int and 0 <= value < limits.MAX_COUNT


def _require_known(noun: str, names: Iterable[object], known: Container[object]) -> None:
    for name in names:
        if name not in known:
            _require(isinstance(name, str))
            raise _Unknown(f"{noun} {json.dumps(name)}")


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("The parts of the project do not fit together.")
