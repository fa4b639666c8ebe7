"""The edits that choose the test points."""

from dataclasses import replace

import numpy as np

from perceptron_gui.base.arrays import Mask
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.edits.edit import Edit, Effect
from perceptron_gui.document.project import Project
from perceptron_gui.learning import evaluation


def hold_out(project: Project, share: float) -> Edit:
    """Draw the test points anew; a share of 0 leaves none."""
    held_out = None
    if share:
        complete = project.data.with_features(project.used).complete_rows()
        held_out = np.zeros(len(project.data), np.bool_)
        labels = project.data.labels[complete]
        held_out[complete] = evaluation.held_out(labels, share, project.settings.seed)
    # The weights on screen may have learnt from the points now held out, so they are not carried.
    effect = Effect.RESTART if share or project.test_share else Effect.KEEP_PLACE
    edit = Edit(replace(project, test_share=share, held_out=held_out, test_file=None), effect)
    return edit if held_out is None else edit.then(_without_test_rows, held_out)


def _without_test_rows(project: Project, held_out: Mask) -> Edit:
    """Take the held-out rows out of the order and the starting counts."""
    settings = project.settings

    def is_tested(row: int) -> bool:
        return row <= len(held_out) and bool(held_out[row - 1])

    if isinstance(settings.order, tuple):
        order = tuple(row for row in settings.order if not is_tested(row))
        settings = replace(settings, order=order or "file")
    if settings.alpha is not None:
        alpha = tuple(0 if is_tested(row) else n for row, n in enumerate(settings.alpha, 1))
        settings = replace(settings, alpha=alpha if any(alpha) else None)
    listed = "order" if settings.order != project.settings.order else "starting counts"
    note = f"Rows that are now held out have left your {listed}."
    changed = settings != project.settings
    return Edit(replace(project, settings=settings), Effect.KEEP_PLACE, note if changed else "")


def use_test_file(project: Project, test: Dataset) -> Edit:
    edit = hold_out(project, 0.0)
    return replace(edit, project=replace(edit.project, test_file=test))
