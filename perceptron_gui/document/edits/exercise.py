"""The edits that bring a project into line with an exercise on paper."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.edits.edit import Edit, Effect, with_class_order, without_misfits
from perceptron_gui.document.edits.training import with_settings
from perceptron_gui.document.project import Project, new_project
from perceptron_gui.learning.automatic import CHOOSABLE, left_automatic
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.settings import Settings


def has_own_rate(project: Project) -> bool:
    """Tell whether only a typed rate can explain why the rate is not automatic.

    A start or a course would explain it too, and older files have nothing automatic at all.
    """
    is_off = bool(project.automatic) and "rate" not in project.automatic
    return is_off and not _has_start_or_course(project.settings, len(project.styles))


def with_rate_as_given(project: Project) -> Project:
    """Count the rate as typed if it must have been. A file does not record what was typed."""
    given = {"rate": project.settings.rate} if has_own_rate(project) else {}
    return replace(project, given=given)


def take_back(project: Project, name: str, keeps_rate: bool) -> Edit:
    """Make a setting as it was before the user gave it, automatic again where it can be."""
    settings, classes = project.settings, len(project.styles)
    usual = getattr(settings_for(settings.notation), name)
    changes: dict[str, Any] = {name: settings.rule_for(classes).start if name == "init" else usual}
    automatic = project.automatic | (CHOOSABLE - {"rate"}) & {name}
    is_exercise = keeps_rate or _has_start_or_course(replace(settings, **changes), classes)
    if name in ("rate", "init") and not is_exercise:
        automatic |= {"rate"}
    return with_settings(project, changes, automatic)


def _has_start_or_course(settings: Settings, classes: int) -> bool:
    return settings.init != settings.rule_for(classes).start or not settings.symbols.is_standard


def use_points(project: Project, data: Dataset, set_aside: Mapping[str, Any]) -> Edit:
    """Replace the points. The settings stay, but for those that were about the old rows.

    Settings that were `set_aside` for earlier points come back if they suit these.
    """
    settings = replace(project.settings, **set_aside)
    listed = ["order"] if isinstance(settings.order, tuple) else []
    fresh = new_project(data, settings.without(["alpha", *listed]))
    fresh = replace(fresh, automatic=project.automatic, given=project.given)
    if fresh.layer_shapes != project.layer_shapes:
        fresh = replace(fresh, settings=fresh.settings.without_given_start())
    return Edit(fresh, Effect.RESTART).then(without_misfits)


def adopt_conventions(project: Project, changes: Mapping[str, Any]) -> Edit:
    """Take on these settings, where "positive" swaps the two classes. The start stays as it is."""
    settings = {name: value for name, value in changes.items() if name != "positive"}
    if "positive" in changes:
        project = with_class_order(project, [1, 0])
    automatic = left_automatic(project.automatic, settings)
    adopted = replace(project, settings=replace(project.settings, **settings), automatic=automatic)
    return Edit(adopted, Effect.RESTART)
