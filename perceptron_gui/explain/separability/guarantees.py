"""What the convergence theorem promises of a run on separable points."""

from enum import Enum, auto

from perceptron_gui.explain.separability.case import Case
from perceptron_gui.learning.inputs import InputSpace
from perceptron_gui.learning.rules.rule import Ending


class Doubt(Enum):
    """Why a run may end with separable points wrong."""

    ONE_PASS = auto()
    OTHER_RULE = auto()
    ALL_RIVALS = auto()
    FIXED_THRESHOLD = auto()
    SKIPPED_ROWS = auto()


def doubt_about(case: Case) -> Doubt | None:
    """None if the run converges. A start, a margin, or a threshold beside a bias only delays it."""
    if case.rule.ending is Ending.ONE_EPOCH:
        return Doubt.ONE_PASS
    if not case.rule.converges:
        return Doubt.OTHER_RULE
    if case.settings.rivals == "all" and len(case.data.classes) > 2:
        # Several rivals lose what the true class gains once, which need not be a step forward.
        return Doubt.ALL_RIVALS
    if case.fixed_threshold:
        return Doubt.FIXED_THRESHOLD
    return Doubt.SKIPPED_ROWS if case.skips_rows else None


def bound_applies(case: Case) -> bool:
    """The proof asks for a start at 0, and a·w ≤ 0 at each update. Any tie or order gives that."""
    settings = case.settings
    rows = settings.weight_rows(len(case.data.classes))
    start = InputSpace.fit(case.data, settings).starting_weights(rows)
    return (
        case.rule.has_mistake_bound
        and doubt_about(case) in (None, Doubt.SKIPPED_ROWS)
        and not (start.any() or any(settings.alpha or ()) or settings.threshold or settings.margin)
    )
