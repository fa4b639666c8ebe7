"""Helpers for writing a lesson's scenes in few words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.project import Project, new_project
from perceptron_gui.document.scene import Bounds, Companion, Display, Scene, Show, Side, View
from perceptron_gui.learning.automatic import left_automatic
from perceptron_gui.learning.settings import Settings

_LONELY = re.compile(r"(?<=Press) | (?=\S{1,4}$)")
"""The spaces at which a line break would leave a key's name or a short last word alone."""


def on_paper(rows: Sequence[tuple[int, int, int]], **settings: Any) -> Project:
    """Make a textbook exercise from rows of x₁, x₂ and ±1: file order, and w gains ±x."""
    table = np.array(rows, np.float64)
    data = Dataset(
        table[:, :2].copy(), (table[:, 2] > 0).astype(np.uint8), ("x1", "x2"), ("-1", "1")
    )
    return new_project(data, Settings(rate=1, update="label", order="file", **settings))


def using(project: Project, **settings: Any) -> Project:
    settings_now = replace(project.settings, **settings)
    # A lesson's few epochs are for its own rule, and not for one that is tried afterwards.
    automatic = left_automatic(project.automatic, settings.keys() - {"epochs"})
    return replace(project, settings=settings_now, automatic=automatic)


def scene(
    project: Project,
    caption: str,
    beside: Side | Companion,
    *shown: Show,
    step: int = 0,
    pins: Sequence[Project] = (),
    speed: float | None = None,
    bounds: Bounds | None = None,
) -> Scene:
    classes = len(project.styles)
    display = Display(
        shown=frozenset(shown),
        companion=beside if isinstance(beside, Companion) else None,
        side=beside if isinstance(beside, Side) else Side.STEP,
        pins=tuple(pin.settings.for_classes(classes) for pin in pins),
        speed=speed,
    )
    caption = _LONELY.sub("\N{NO-BREAK SPACE}", caption)
    return Scene(project, View(bounds), step, display=display, caption=caption)
