"""What the text of a cell means, and what a column's heading says about the column."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from perceptron_gui.files.spreadsheet import unescape_formula
from perceptron_gui.text.numbers import NUMBER

MISSING = frozenset({"", "?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL"})
"""The spellings that mean a missing value in any column."""

_GAPS = frozenset(map(str.lower, MISSING)) | {"none", "missing", "n.a.", "-nan", ".", "-", "–", "—"}
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9][0-9]{{0,2}}(?:[{other} '’\xa0\u202f][0-9]{{3}})+(?:\{mark}\d*)?")
    for mark, other in (".,", ",.")
}
_TWO_READINGS = re.compile(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}")
_AMOUNT = re.compile(r"[+-]?[$€£¥]?\s?[+-]?[0-9]+(?:[.,][0-9]+)?\s?(?:[%$€£°]|\s[A-Za-z]{1,3})?")
_FRACTION = re.compile(r"[-+−]?(?:(?:[0-9]+ )?[0-9]{1,3} ?/ ?[0-9]{1,4}|[0-9]*[¼-¾⅐-⅞])")
_RATIO = re.compile(r"([-+]?(?:0|[1-9][0-9]{0,2})) ?/ ?([1-9][0-9]{0,3})")
_ERROR = re.compile(r"#[¡¿]?[^\W\da-z]{3,}(?:/0)?[!?]|Err:5[0-9]{2}")
_IN_APOSTROPHES = re.compile(r"'[^']*'")
_ESCAPE = re.compile(r"\\(?:u([0-9a-fA-F]{4})|[nrt]|(.))")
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
_NUMBERED_OUTPUT = re.compile(r"([tydo]|out|output|target|desired|expected) ?[0-9]+")
_OF_AN_ADDER = frozenset({"sum", "carry", "cout", "c out", "carry out"})
_ROW_NUMBER = re.compile(
    r"index|idx|n[or]|row( ?(n[or]|num|number|names?))?|obs|unnamed \d+|s[lr]? no|serial no"
    r"|sample code number|编号|序号|"
)


@dataclass(frozen=True, slots=True)
class NumberFormat:
    """How numbers are written. Only a `stated` decimal mark lets 1,234 pass for thousands."""

    decimal: str = "."
    stated: bool = False
    fractions: bool = False

    def number(self, cell: str) -> float | None:
        text = cell.replace("−", "-")
        plain = text if self.decimal == "." else text.replace(".", "_").replace(",", ".")
        if NUMBER.fullmatch(plain):
            return float(plain)
        if _GROUPED[self.decimal].fullmatch(text) and (self.stated or not has_two_readings(text)):
            return float(re.sub(r"[^0-9.-]", "", plain))
        if self.fractions and (parts := _RATIO.fullmatch(text)):
            return int(parts[1]) / int(parts[2])
        return None


POINT, COMMA = NumberFormat("."), NumberFormat(",")


def has_two_readings(cell: str) -> bool:
    """Tell whether the mark may be a decimal mark or separate thousands, as in 1,234."""
    return _TWO_READINGS.fullmatch(cell) is not None


def is_number(cell: str) -> bool:
    """Tell whether the cell is a number with either decimal mark."""
    return POINT.number(cell) is not None or COMMA.number(cell) is not None


def is_amount(cell: str) -> bool:
    """Tell whether the cell was meant as a number, even if it is 12%, 5 kg or #NUM!."""
    if is_error(cell):
        return True
    return not cell[:1].isalpha() and (is_number(cell) or _AMOUNT.fullmatch(cell) is not None)


def is_error(cell: str) -> bool:
    """Tell whether the cell is what a spreadsheet shows for a failed formula, such as #DIV/0!."""
    return _ERROR.fullmatch(cell) is not None


def is_fraction(cell: str) -> bool:
    """Tell whether the cell is like 1/2, which could as well be a date or a score."""
    return _FRACTION.fullmatch(cell) is not None


def is_gap(cell: str) -> bool:
    """Tell whether the cell is a missing value among numbers. "None" and "-" can be classes."""
    return cell.lower() in _GAPS


def is_literal(cell: str) -> bool:
    """Tell whether an apostrophe says, as in a spreadsheet, to take the rest as it stands."""
    if len(cell) < 2 or not cell.startswith("'"):
        return False
    return unescape_formula(cell) != cell or not _IN_APOSTROPHES.fullmatch(cell)


def plain_text(cell: str) -> str:
    return cell[1:] if is_literal(cell) else unicodedata.normalize("NFC", cell)


def name_key(name: str) -> str:
    """Return what all the spellings of one column's name have in common."""
    return re.sub(r"[\s_]", "", unicodedata.normalize("NFKC", name).casefold())


def unquoted(token: str) -> str:
    """Read a string in either kind of quotes, with backslashes as in JSON, Python and ARFF."""
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    text = _ESCAPE.sub(lambda e: chr(int(e[1], 16)) if e[1] else e[2] or " ", token[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # Join surrogates.


def says_class(heading: str) -> bool:
    return " ".join(_words(heading)) in _CLASS


def hints_at_class(heading: str) -> bool:
    words = _words(heading)
    return " ".join(words) in _OUTPUT | _GATES or not _OFTEN_CLASS.isdisjoint(words)


def names_an_output(heading: str) -> bool:
    """Tell whether the heading names what to predict, without saying that it is a class."""
    return " ".join(_words(heading)) in _OUTPUT | {"target"}


def output_stem(heading: str) -> str | None:
    """Return what a heading shares with those of its fellow outputs, such as the t of t1."""
    words = " ".join(_words(heading))
    numbered = _NUMBERED_OUTPUT.fullmatch(words)
    return numbered[1] if numbered else "adder" if words in _OF_AN_ADDER else None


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
