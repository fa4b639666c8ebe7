"""What a student is told about the marking of their values."""

import math
from collections.abc import Iterator

from perceptron_gui.explain.step_lines import Line
from perceptron_gui.homework.checker.conventions import Changes
from perceptron_gui.homework.checker.values.by_hand import SLIPS
from perceptron_gui.homework.checker.values.comparing import Marking
from perceptron_gui.homework.checker.values.names import Value, ValueNames
from perceptron_gui.homework.checker.verdict import CheckVerdict, FirstWrong, Kind, Slip
from perceptron_gui.text.numbers import USABLE_DIGITS, counted, show

UNCONFIRMED = "These are not confirmed."
_CANNOT_TELL = "These digits cannot tell whether the work is sound."
UNMOVED = CheckVerdict(
    kind=Kind.COULD_BE,
    headline=_CANNOT_TELL,
    detail="As typed, the weights are the same as the starting ones. Give more digits.",
)
_MOST_SLIPS_NAMED = 3


def conventions_used(marking: Marking) -> Iterator[str]:
    """Say which of the student's conventions are another book's."""
    others, settings = marking.right.others, marking.paper.settings
    is_halved, is_turned = settings.error_factor == 1, settings.symbols.delta_sign < 0
    has_deltas = any(value.place.kind == "delta" for value in marking.values)
    if "delta" in others and not is_turned:
        yield "Your δ is ∂E/∂net, as in Mazur and Hagan, and the program’s is its negative."
    elif has_deltas and is_turned and "delta" not in others:
        yield "Your δ is −∂E/∂n, as in many books, and this course’s s is its negative."
    if "error" in others:
        yield "Your e is o − t, and the program’s is t − o."
    if "loss" in others:
        yours, own = ("", "½ ") if is_halved else ("½ ", "")
        yield f"Your E is {yours}Σ (t − o)², and the program’s is {own}Σ (t − o)²."
    if {*others} - {"delta"} or (has_deltas and ("delta" in others) != is_turned):
        yield "Books differ on that, and it changes no weight."


def scope(marking: Marking) -> str:
    """Say what was checked."""
    values, settings = marking.values, marking.paper.settings
    first, last = values[0].step, values[-1].step
    unit = "point" if settings.why_untrainable else "step"
    where = f"{unit} {last}" if first == last else f"{unit}s {first} to {last}"
    are_weights = all(value.place.kind == "weight" for value in values)
    said = f"That is {counted(len(values), 'new weight' if are_weights else 'value')} of {where}."
    slopes = sum(layer[:, 1:].size for layer in marking.paper.start)
    is_all_but_biases = are_weights and len({value.place for value in values}) == slopes
    if is_all_but_biases and settings.learns_bias and all(value.place.column for value in values):
        said += " You have left out the biases, which are learnt too."
    return said


def doubt(marking: Marking, names: ValueNames) -> CheckVerdict:
    """Say why values that match, or nearly, cannot be told from wrong ones."""
    rivals, more = marking.rivals, "Give more digits."
    if not marking.right.is_whole:
        called = _called(marking.values[marking.first_miss], names)
        reason = f"They are close, but {called} is off in its last digits, which may be rounding"
        reason += f" or a slip: they also follow if {SLIPS[next(iter(rivals))]}." if rivals else "."
        more = "Work with more digits."
    elif rivals:
        slip = "missed-update" if "missed-update" in rivals else next(iter(rivals))
        reason = f"They match as far as they go, but so they would if {SLIPS[slip]}."
        has_deltas = any(value.place.kind == "delta" for value in marking.values)
        instead = "" if has_deltas or slip != "updated-weights" else ", or a hidden unit’s δ"
        more = f"Give {marking.decimals_needed} decimals{instead}."
    elif unmoved := marking.unmoved:
        reason = f"As typed, {_called(unmoved, names)} is the same as the old one."
    else:
        reason = "They match as far as they go, but so few digits could match by chance."
    return CheckVerdict(kind=Kind.COULD_BE, headline=_CANNOT_TELL, detail=f"{reason} {more}")


def difference(marking: Marking, names: ValueNames, changes: Changes) -> CheckVerdict:
    """Name the first value that is wrong, and its cause. `changes` lead to the run that has it."""
    index, values = marking.first_miss, marking.values
    value, right = values[index], float(marking.right.exact[index])
    # With no earlier δ to show the student's sign, the nearer one is likelier theirs.
    is_first_delta = all(each.place.kind != "delta" for each in values[:index])
    is_unsigned = value.place.kind == "delta" and is_first_delta
    right = math.copysign(right, value.number) if is_unsigned else right
    is_forwards_only = bool(marking.paper.settings.why_untrainable)
    where = f"{'At point' if is_forwards_only else 'In step'} {value.step}"
    which = "the first that differs is " if values[1:] else ""
    headline = f"{where}, {which}{_called(value, names)}{'' if which else ' differs'}."
    cause, reason = _cause(marking)
    before = f"The {f'{index} values' if index > 1 else 'value'} before it"
    detail = f"{before} {'match' if index > 1 else 'matches'}. {reason}" if index else reason
    # Enough digits are shown to be finer than the student's.
    finer = (
        math.log10(abs(right) / value.slack) + 1 if value.slack and 0 < abs(right) < math.inf else 0
    )
    should_be = show(right, min(max(6, int(finer)), USABLE_DIGITS))
    should_be += ", or its negative in some books" * is_unsigned
    lines = [
        Line("Should be", should_be, "right"),
        Line("You have", show(value.number, 15), "wrong"),
    ]
    slip = Slip(
        headline=headline,
        detail=detail,
        row=None,
        step=value.step,
        cause=cause,
        changes=changes,
        lines=lines,
    )
    return CheckVerdict(
        kind=Kind.SLIP if index or cause or marking.slips else Kind.DIFFERS,
        headline=headline,
        detail=detail,
        slip=None if is_forwards_only else slip,
        first_wrong=FirstWrong(names.title(value.place), value.step, value.number, right),
        solution=f"It should be {should_be}." if is_forwards_only else "",
    )


def _cause(marking: Marking) -> tuple[str, str]:
    index, right, slips = marking.first_miss, marking.right, marking.slips
    kind = marking.values[index].place.kind
    if marking.has_one_slip:
        return slips[0], f"Your numbers follow if {SLIPS[slips[0]]}."
    if slips:
        either = "; or if ".join(SLIPS[slip] for slip in slips[:_MOST_SLIPS_NAMED])
        return (
            "several",
            f"Your numbers follow if {either}. More digits would tell the slips apart.",
        )
    if right.hits_of(-1.0)[index]:
        if kind in ("delta", "error"):
            return "mixed-signs", (
                "Books differ on its sign, but this one has the opposite convention to your "
                "earlier one. Keep to one."
            )
        return "value-sign", "Its size matches, but it has the other sign."
    if kind in ("loss", "part") and right.hits_of(marking.other_half)[index]:
        return (
            "mixed-halves",
            "Books differ on the ½ in it, but your other values need the other form.",
        )
    return "", "None of the usual slips gives your numbers."


def _called(value: Value, names: ValueNames) -> str:
    title = names.title(value.place)
    return (
        f"{title} (your {value.name})" if value.name and not title.endswith(value.name) else title
    )
