"""Helpers for writing a lesson's scenes in few words."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.project import Project, new_project
from perceptron_gui.document.scene import (
    THE_END,
    Action,
    Bounds,
    Companion,
    Display,
    Scene,
    Show,
    Side,
    View,
)
from perceptron_gui.learning.automatic import left_automatic
from perceptron_gui.learning.notation import NOTATIONS
from perceptron_gui.learning.settings import Settings
from perceptron_gui.lessons.examples import EXAMPLES

_LONELY = re.compile(r" (?=\S{1,4}$)")
"""The space at which a line break would leave a short last word alone."""
PLAY = Action(THE_END, plays=True)


def on_paper(rows: Sequence[tuple[int, int, int]], **settings: Any) -> Project:
    """Make a textbook exercise from rows of x₁, x₂ and ±1: file order, and w gains ±x."""
    table = np.array(rows, np.float64)
    data = Dataset(
        table[:, :2].copy(), (table[:, 2] > 0).astype(np.uint8), ("x1", "x2"), ("-1", "1")
    )
    return new_project(data, Settings(rate=1, update="label", order="file", **settings))


def example(name: str, **settings: Any) -> Project:
    """Return an example with the update that every lesson has, which is η t x."""
    return using(EXAMPLES[name].project(), update="label", **settings)


def using(project: Project, **settings: Any) -> Project:
    settings_now = replace(project.settings, **settings)
    # A lesson's few epochs are for its own rule, and not for one that is tried afterwards.
    automatic = left_automatic(project.automatic, settings.keys() - {"epochs"})
    return replace(project, settings=settings_now, automatic=automatic)


def scene(
    project: Project,
    question: str,
    conclusion: str,
    beside: Side | Companion,
    *shown: Show,
    step: int = 0,
    action: Action | None = None,
    pins: Sequence[Project] = (),
    speed: float | None = None,
    bounds: Bounds | None = None,
) -> Scene:
    """Make a scene. Symbols in its texts go between dollars, so that a course can have its own."""
    classes = len(project.styles)
    display = Display(
        shown=frozenset(shown),
        companion=beside if isinstance(beside, Companion) else None,
        side=beside if isinstance(beside, Side) else Side.STEP,
        pins=tuple(pin.settings.for_classes(classes) for pin in pins),
        speed=speed,
    )
    return Scene(project, View(bounds), step, None, display, question, conclusion, action)


def in_symbols_of(course: str, scene: Scene) -> Scene:
    """Give a scene a course's symbols, but none of the conventions that would change its run."""
    symbols, display = NOTATIONS[course], scene.display

    def written(text: str) -> str:
        text = text.replace("$gains$", "gains" if symbols.delta_sign > 0 else "loses")
        text = re.sub(r"\$(.*?)\$", lambda found: symbols.written(found[1]), text)
        return _LONELY.sub("\N{NO-BREAK SPACE}", text)

    assert display
    return replace(
        scene,
        project=replace(scene.project, settings=replace(scene.project.settings, notation=course)),
        display=replace(display, pins=tuple(replace(pin, notation=course) for pin in display.pins)),
        caption=written(scene.caption),
        conclusion=written(scene.conclusion),
    )
