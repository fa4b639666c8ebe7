"""What the name of a column says about it."""

import re
from collections.abc import Iterable

from perceptron_gui.files.tables.cells import is_literal, plain_text

_CLASS = frozenset(
    {"class", "classes", "label", "labels", "target", "classe", "clase", "klasse", "klasa"}
    | {"класс", "类别", "标签", "クラス"}
)
_OFTEN_CLASS = _CLASS | {"species", "variety", "category", "outcome", "diagnosis", "survived"}
_OUTPUT = frozenset({"y", "output", "out", "result", "desired", "expected"})
_QUANTITIES = frozenset(
    {"year", "years", "yr", "jahr", "année", "año", "ano", "anno", "год", "年份", "age", "hours"}
)
_GATES = frozenset({"and", "or", "xor", "nand", "nor", "xnor"})
_ROW_NUMBER = re.compile(
    r"index|idx|n[or]|row( ?(n[or]|num|number|names?))?|obs|unnamed \d+|s[lr]? no|serial no"
    r"|sample code number|编号|序号|"
)


def says_class(heading: str) -> bool:
    return " ".join(_words(heading)) in _CLASS


def hints_at_class(heading: str) -> bool:
    words = _words(heading)
    return " ".join(words) in _OUTPUT | _GATES or not _OFTEN_CLASS.isdisjoint(words)


def names_a_gate(heading: str) -> bool:
    return " ".join(_words(heading)) in _GATES


def names_a_quantity(heading: str) -> bool:
    """Tell whether the heading names a quantity that may go up in ones, as row numbers do."""
    return not _QUANTITIES.isdisjoint(_words(heading))


def says_id(heading: str) -> bool:
    words = _words(heading)
    return "id" in words[:1] + words[-1:]


def hints_at_row_number(heading: str) -> bool:
    """Tell whether the heading suggests row numbers, as one with no word in it does too."""
    return _ROW_NUMBER.fullmatch(" ".join(_words(heading))) is not None


def unique_names(headings: Iterable[str]) -> list[str]:
    """Name each column by its heading, or by x and its number if it has none."""
    names: dict[str, None] = {}
    for number, heading in enumerate(headings, 1):
        name = plain_text(heading) or f"x{number}"
        while name in names:
            name = f"{name} ({number})"
        names[name] = None
    return list(names)


def _words(heading: str) -> list[str]:
    if is_literal(heading):
        return [heading]
    return re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading).casefold())
