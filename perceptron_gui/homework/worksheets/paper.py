"""What can be worked by hand, and fits on a sheet."""

from perceptron_gui.base.errors import InputError
from perceptron_gui.data.classes import require_trainable
from perceptron_gui.explain.kinds import table_for
from perceptron_gui.learning.loop.schedules import SHUFFLES
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.text.numbers import counted

ROOMS = (25, 70, 115, 160, 205)
"""The steps that a table has room for, on one page to five."""
MOST_ACROSS = 8
"""The most inputs of a network, and units in a layer."""

_MOST_NETWORK_STEPS = 24
_MOST_POINTS = 40
_MOST_COLUMNS = 28
_MOST_SHUFFLED = 8


def room_for(steps: int) -> int:
    return next(room for room in ROOMS if steps <= room)


def require_paper_work(
    settings: Settings, run: Run | None = None, may_be_a_kernel: bool = False
) -> None:
    """Refuse settings that cannot be worked by hand, and a `run` that is too large for a page."""
    rule = settings.named_rule
    if "init" not in rule.options and not may_be_a_kernel:
        raise InputError(
            f"A table is for a network, or a rule with one weight for each input. The "
            f"{settings.rule} rule is neither. Choose another rule, or exercises of one step."
        )
    if settings.standardize:
        raise InputError("Standardized points cannot be worked by hand. Turn Standardize off.")
    if settings.init == "random":
        raise InputError(
            "Random starting weights have too many digits to work with by hand. "
            "Start from zeros, or from weights that you type."
        )
    if reason := settings.why_untrainable:
        raise InputError(f"{reason} A worksheet needs units that can learn.")
    if run is None:
        return
    if len(run.data) > _MOST_POINTS:
        raise InputError(
            f"A worksheet holds {_MOST_POINTS} points at most, and there are {len(run.data):,}. "
            "Use fewer points, or export the step table."
        )
    if "hidden" in rule.options:
        shapes = settings.layer_shapes(len(run.data.features), len(run.data.classes))
        if max(max(units, width - 1) for units, width in shapes) > MOST_ACROSS:
            raise InputError(
                f"A worksheet holds {MOST_ACROSS} inputs, and as many units in a layer, at most. "
                "Use a smaller network, or export the step table."
            )
    elif settings.order in SHUFFLES and min(settings.batch_size, len(run.data)) > _MOST_SHUFFLED:
        raise InputError(
            f"A row can list {_MOST_SHUFFLED} shuffled points at most. Use smaller batches, or "
            "take the points in the order given."
        )
    elif (columns := len(table_for(run).header)) > _MOST_COLUMNS:
        raise InputError(
            f"The table would have {columns:,} columns, and a page holds {_MOST_COLUMNS}. "
            "Use fewer features or classes, or export the step table."
        )


def room_of(run: Run) -> int:
    """Return the rows that a run on the user's own points needs, or refuse it."""
    require_trainable(run.data)
    require_paper_work(settings := run.settings.for_classes(len(run.data.classes)), run)
    is_one_table = settings.named_rule.is_linear
    most, usual = (ROOMS[-1], ROOMS[0]) if is_one_table else (_MOST_NETWORK_STEPS, 1)
    timeline = Timeline(run)
    timeline.seek(most + 1)
    if timeline.step > most:
        epochs = max(1, usual // timeline.epoch_steps)
        raise InputError(
            f"This run takes more than the {most} steps of a worksheet. "
            f"Use fewer points, or limit it to {counted(epochs, 'epoch')}."
        )
    if timeline.divergence:
        raise timeline.divergence.refusal()
    if not timeline.step:
        raise InputError("The run stops at step 0, so there is nothing to work out. Let it go on.")
    return room_for(timeline.step)
