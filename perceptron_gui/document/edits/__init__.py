"""The changes a user can make. Each takes a project, and returns a new one with its effect."""

from perceptron_gui.document.edits.classes import (
    add_class,
    make_positive,
    recolour_class,
    relabel_by_name,
    remove_class,
    rename_class,
)
from perceptron_gui.document.edits.columns import set_input_count, set_target_count, show_target
from perceptron_gui.document.edits.edit import Change, Edit, Effect
from perceptron_gui.document.edits.model import load_model
from perceptron_gui.document.edits.points import (
    add_points,
    delete_points,
    hold_out,
    relabel,
    see_as_picture,
    set_values,
    shift_points,
    show_axis,
    use_features,
    use_test_file,
)
from perceptron_gui.document.edits.training import (
    change_settings,
    choose_automatically,
    choose_course,
    pick,
    start_from,
    start_from_counts,
    with_settings,
)

__all__ = [
    "Change",
    "Edit",
    "Effect",
    "add_class",
    "add_points",
    "change_settings",
    "choose_automatically",
    "choose_course",
    "delete_points",
    "hold_out",
    "load_model",
    "make_positive",
    "pick",
    "recolour_class",
    "relabel",
    "relabel_by_name",
    "remove_class",
    "rename_class",
    "see_as_picture",
    "set_input_count",
    "set_target_count",
    "set_values",
    "shift_points",
    "show_axis",
    "show_target",
    "start_from",
    "start_from_counts",
    "use_features",
    "use_test_file",
    "with_settings",
]
