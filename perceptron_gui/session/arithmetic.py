"""A frame's step in words and numbers, as far as it has been told."""

from dataclasses import dataclass

from perceptron_gui.explain.step_lines import Line, step_lines, units_note
from perceptron_gui.session.frame import Beat, Frame

STILL_WRONG = "This point is still wrong, which is normal: one update need not be enough."


@dataclass(frozen=True, slots=True)
class Arithmetic:
    lines: tuple[Line, ...] = ()
    note: str = ""


def arithmetic_of(frame: Frame, pictured: bool = False, digits: int = 6) -> Arithmetic:
    """`pictured` leaves out the lists of numbers that pictures beside the lines show."""
    if (step := frame.told_step) is None:
        return Arithmetic()
    lines = step_lines(step, frame.run, pictured, digits)
    if frame.beat:
        verdict = next(place for place, line in enumerate(lines) if line.is_verdict)
        told = {Beat.PICK: int(not pictured), Beat.SCORE: verdict, Beat.VERDICT: verdict + 1}
        lines = lines[: told[frame.beat]]
    if is_still_wrong(frame):
        return Arithmetic(tuple(lines), STILL_WRONG)
    return Arithmetic(tuple(lines), "" if pictured else units_note(frame.model.settings))


def is_still_wrong(frame: Frame) -> bool:
    """Whether the last step's update has left its own point on the wrong side."""
    step, snapshot = frame.last_step, frame.snapshot
    if not (snapshot and step and step.visit and step.updated and step.mistakes):
        return False
    return step.visit.point in snapshot.wrong_rows
