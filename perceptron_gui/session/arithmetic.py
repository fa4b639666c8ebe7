"""The arithmetic of a frame's step, up to the beat that is on screen."""

from dataclasses import dataclass

from perceptron_gui.explain.kinds import explainer_for, step_lines
from perceptron_gui.explain.step_lines import Line
from perceptron_gui.explain.step_parts import Beat
from perceptron_gui.session.frame import Frame

STILL_WRONG = "This point is still wrong, which is normal: one update need not be enough."


@dataclass(frozen=True, slots=True)
class Arithmetic:
    lines: tuple[Line, ...] = ()
    note: str = ""


def arithmetic_of(frame: Frame, has_pictures: bool = False, digits: int = 6) -> Arithmetic:
    """Write out the frame's step, without the lists of numbers if pictures show those."""
    if (step := frame.shown_step) is None:
        return Arithmetic()
    lines = step_lines(step, frame.run, has_pictures, digits)
    if frame.beat:
        verdict = next(place for place, line in enumerate(lines) if line.is_verdict)
        line_counts = {
            Beat.PICK: int(not has_pictures),
            Beat.SCORE: verdict,
            Beat.VERDICT: verdict + 1,
        }
        lines = lines[: line_counts.get(frame.beat, verdict + 1)]
    if is_still_wrong(frame):
        return Arithmetic(tuple(lines), STILL_WRONG)
    note = explainer_for(frame.model.settings).units_note(frame.model.settings)
    return Arithmetic(tuple(lines), "" if has_pictures else note)


def is_still_wrong(frame: Frame) -> bool:
    """Tell whether the last step's update has left its own point on the wrong side."""
    step, snapshot = frame.last_step, frame.snapshot
    if not (snapshot and step and step.visit and step.updated and step.mistakes):
        return False
    return step.visit.point in snapshot.wrong_rows
