"""What the Weights panel and the presentation say of a frame's model."""

from perceptron_gui.explain.equation import equation_lines
from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.explain.weight_table import WeightTable
from perceptron_gui.session.frame import Frame


def weight_table(frame: Frame) -> WeightTable:
    explainer = explainer_for(frame.model.settings)
    return explainer.weight_table(frame.model, frame.snapshot, frame.last_step)


def headline(frame: Frame) -> str:
    """Write the model for large type: its equations if they are few and short, or else what it is.

    Where a pocket or an average is kept, that is the result, so it takes over at the end.
    """
    model, keep = frame.model, frame.run.settings.keep
    whose = "" if keep == "last" else "Moving weights:"
    if whose and frame.snapshot and frame.snapshot.finished and not frame.diverged:
        model, whose = frame.kept, f"{keep.capitalize()} weights:"
    if lines := explainer_for(model.settings).short_equations(model):
        return ("\n" if lines[1:] else " ").join(filter(None, [whose, *lines]))
    table = weight_table(frame)
    return table.heading or table.remark[:1].upper() + table.remark[1:]


def kept_note(frame: Frame) -> str:
    """Say that a pocket or an average is what is exported, with its equation if that is short."""
    kept = frame.kept
    is_short = kept.is_linear and kept.weights.size <= 2 and kept.outputs == 1
    written = f": {equation_lines(kept, 4)[0]}" if is_short else "."
    return f"Export takes the {frame.project.settings.keep} weights{written}"
