"""Choosing the next point by hand."""

from collections.abc import Sequence
from dataclasses import replace

from perceptron_gui.base.errors import InputError
from perceptron_gui.document.edits.edit import Edit, Effect
from perceptron_gui.document.project import Project


def pick(project: Project, row: int, visited: Sequence[int]) -> Edit:
    """Visit a row of `project.split.shown` next. `visited` counts from 1, as an order does.

    The list is one epoch, so neither the epoch limit nor a rule of one pass can cut it short.
    """
    settings, note = project.settings, ""
    if not settings.has("order", len(project.styles)):
        raise InputError(
            "This rule takes all the points in each step, so there is none to pick. "
            "Choose another rule."
        )
    if row not in project.split.train_rows:
        raise InputError("That is a test point, and test points never train. Pick a filled one.")
    order = (*visited, row + 1)
    if settings.stop_after is not None and settings.stop_after < len(order):
        settings = replace(settings, stop_after=len(order))
        note = f"Stop after is now {len(order):,}, so that this step is taken."
    return Edit(replace(project, settings=replace(settings, order=order)), Effect.STEP_ON, note)
