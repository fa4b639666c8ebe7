"""The arithmetic of a frame's step, up to the beat that is on screen."""

from dataclasses import dataclass

from perceptron_gui.explain.kinds import explainer_for, step_lines
from perceptron_gui.explain.step_lines import Line
from perceptron_gui.explain.step_parts import WeightPlace
from perceptron_gui.session.frame import Frame

STILL_WRONG = "This point is still wrong, which is normal: one update need not be enough."


@dataclass(frozen=True, slots=True)
class Arithmetic:
    lines: tuple[Line, ...] = ()
    note: str = ""
    chain: tuple[Line, ...] = ()
    """The chain rule for the selected weight."""


def arithmetic_of(
    frame: Frame, has_pictures: bool = False, digits: int = 6, weight: WeightPlace | None = None
) -> Arithmetic:
    """Write out the frame's step, without the lists of numbers if pictures show those."""
    if (step := frame.shown_step) is None:
        return Arithmetic()
    explainer = explainer_for(frame.model.settings)
    lines = _so_far(step_lines(step, frame.run, has_pictures, digits), frame)
    chain = explainer.chain_rule(step, frame.run, weight, digits) if weight else []
    note = "" if has_pictures else explainer.units_note(frame.model.settings)
    if is_still_wrong(frame):
        note = STILL_WRONG
    elif chain and not _so_far(chain, frame):
        note = "The selected weight’s chain rule comes on the way back."
    if frame.snapshot and not frame.stage:
        note = f"{explainer.afterwards(frame.snapshot, digits)} {note}".strip()
    return Arithmetic(lines, note, _so_far(chain, frame))


def _so_far(lines: list[Line], frame: Frame) -> tuple[Line, ...]:
    if frame.stage is None:
        return tuple(lines)
    return tuple(line for line in lines if line.stage and frame.has_reached(*line.stage))


def is_still_wrong(frame: Frame) -> bool:
    """Tell whether the last step's update has left its own point on the wrong side."""
    step, snapshot = frame.last_step, frame.snapshot
    if not (snapshot and step and step.visit and step.updated and step.mistakes):
        return False
    return step.visit.point in snapshot.wrong_rows
