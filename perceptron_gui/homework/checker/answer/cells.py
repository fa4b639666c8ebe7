"""Typed or pasted text, which may be LaTeX, as rows of named cells."""

import csv
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.text.names import shortened
from perceptron_gui.text.numbers import NUMBER

MAX_LINES = 5_000
MAX_CHARACTERS = 2_000_000

_FIGURE = re.compile(rf"{NUMBER.pattern}(?:/{NUMBER.pattern})?")
_DECIMAL_COMMA = re.compile(r"[+-]?[0-9]+(?:,[0-9]+)?(?:[eE][+-]?[0-9]+)?")
_ASSIGNED = re.compile(r"([^\W\d][\w*']*(?:\([^()=]*\))?)\s*=")
_PREFIX = re.compile(r"^([^:=|\t,;]*):")
_COLON = re.compile(r"\b(w[0-9]*|b|bias|weights?) *:")
_NO_ROW = re.compile(
    r"[-+=:|\s]*|\s*(?:#\s+[^\t|,;]*|%.*|```.*|[-*] \*\*.*|\\[a-z][^&]*|[Ee]poch [0-9]+:?\s*)"
)
_UNCHANGED = re.compile(r"(?i)(?:step)?[\s0-9:.,;|]*(?:no (?:change|update)|same|unchanged)[\s.|]*")
_TERM = re.compile(r"([+-]?)\(?([0-9./]*)\)?[*·×]?(\D\w*)?")
_LEFT_SIDE = re.compile(r"^[^=]*:|^(?:[yzs]|net|score|yin|[a-z]\([^()]*\))=")
_ANGLES = re.compile(r"[<⟨]([-+0-9.,/\s]+)[>⟩]")
_NAMED_TUPLE = re.compile(r"[(\[]([^\W\d]\w*(?:, *[^\W\d]\w*)+)[)\]] *= *[(\[]([^()\[\]]*)[)\]]")
_VECTOR_MARKS = re.compile(r"(?<=[0-9.][)\]])(?:'|\^?T\b)|\b(?:np\.)?array(?=\()")
_LOOSE_SIGN = re.compile(r"((?:^|[,;(\[]) *[-+]) +(?=[0-9.])")
_VECTOR = re.compile(r"[(\[](?:[^()\[\]]*?(?<![\w.])[0-9]){2}")
_MIXED = re.compile(r"([0-9]{1,9})([¼-¾⅐-⅞])")
_TICKS = re.compile("[✗✘✓✔]")
_PLAIN = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "\N{FRACTION SLASH}": "/", "$": "", "\ufeff": "", "ᵀ": ""}
)
_MATRIX = re.compile(r"\\begin\{([pbBv]?matrix|smallmatrix)\}([^{}]{0,2000}?)\\end\{\1\}")
_BRACKETED_ARRAY = re.compile(
    r"[(\[]\s*\\begin\{array\}\{[^{}]{0,50}\}([^{}]{0,2000}?)\\end\{array\}\s*[)\]]"
)
_STYLE = re.compile(r"\\(?:math[a-z]{2,3}|text[a-z]{0,2}|boldsymbol|bm|vec|boxed)\s*\{([^{}]*)\}")
_FRACTION = re.compile(r"\\[dt]?frac\s*(?:\{([^{}]*)\}|([0-9]))\s*(?:\{([^{}]*)\}|([0-9]))")
_LAYOUT = re.compile(
    r"\\(?:begin\{(?:tabular|array)\}\{[^\n]{0,200}?\}(?!\|)|(?:begin|end)\{[a-z*]+\}"
    r"|hline|(?:top|mid|bottom)rule|cline\{[0-9-]+\}|q?quad)"
)
_UNSEEN = re.compile(r"\\(?:left|right|displaystyle)(?![a-z])|(?<!\\)\\[()\[\]]")
_SPACE = re.compile(r"(?<!\\)\\[,;:! ]|~")
_TRANSPOSE = re.compile(r"\^(?:\{\s*(?:T|\\top|\\intercal)\s*\}|T|\\top)")
_SUPERSCRIPT = re.compile(r"\^\{?\(([^(){}]*)\)\}?|\^\{([a-z]+|\*)\}")
_SYMBOLS = {"theta": "θ", "alpha": "α", "Delta": "Δ", "cdot": "·", "times": "*"}
_SYMBOLS |= {"langle": "(", "rangle": ")", "geq": "≥", "ge": "≥", "approx": "="}
_SYMBOLS |= {"delta": "δ", "partial": "∂", "nabla": "∇"}


@dataclass(frozen=True, slots=True)
class Cell:
    """One cell of the student's text. `figures` are its numbers, as they were written."""

    name: str
    """Its column's heading, or what stood before its =, in lower case and without markup."""
    figures: tuple[str, ...]
    text: str


def plain_name(name: str) -> str:
    return re.sub(r"[\s_{}\\*`]", "", unicodedata.normalize("NFKC", name)).lower()


def negated(figure: str) -> str:
    return figure[1:] if figure.startswith("-") else f"-{figure.lstrip('+')}"


def plain_text(text: str) -> str:
    """Take out LaTeX, ticks and the odd forms of digits and signs."""
    text = _MIXED.sub(_improper, _TICKS.sub("", text).translate(_PLAIN))
    text = unicodedata.normalize("NFKC", text).translate(_PLAIN)
    return _ANGLES.sub(r"(\1)", _without_latex(text))


def rows_of(text: str, features: Sequence[str]) -> list[list[Cell]]:
    """Split text into rows, without titles and remarks. An expression may name the `features`."""
    if len(text) > MAX_CHARACTERS or text.count("\n") > MAX_LINES:
        raise InputError(
            f"At most {MAX_LINES:,} lines and {MAX_CHARACTERS:,} characters can be checked. "
            "Give the first rows only."
        )
    places = _places_of(features)
    header: list[str] = []
    rows: list[list[Cell]] = []
    for raw in plain_text(text).splitlines():
        line = _NAMED_TUPLE.sub(_one_by_one, _VECTOR_MARKS.sub("", re.sub(r" */ *", "/", raw)))
        if _NO_ROW.fullmatch(line):
            continue
        if rows and _UNCHANGED.fullmatch(line):
            rows.append(rows[-1])
            continue
        line = _from_expression(line, places, len(features)) or line
        if len(_COLON.findall(line)) > 1:
            line = _COLON.sub(r"\1 =", line)
        parts = _split(line)
        cells = _assignments(line) or [Cell("", figures_in(part), part) for part in parts]
        if _is_row(cells):
            # Only some rows have anything in a last column of mistakes.
            fits = len(header) == len(cells) or header[len(cells) :] == ["mistake"]
            if fits and not any(cell.name for cell in cells):
                named = zip(header, cells, strict=False)
                cells = [Cell(name, cell.figures, cell.text) for name, cell in named]
            rows.append(cells)
        elif _VECTOR.match(line.rpartition("=")[2].strip()[:500]):
            # To pass over a mistyped row as a remark would approve the rows before it.
            raise InputError(f'"{shortened(raw.strip(), 40)}" has something that is not a number.')
        elif not rows:
            header = [plain_name(part) for part in parts]
    return rows


def _places_of(features: Sequence[str]) -> dict[str, int]:
    """Number the features from 1, under each name that an expression may have for them."""
    names = [["x", "y"][: len(features)] if len(features) <= 2 else []]
    names += [[f"{letter}{place + 1}" for place in range(len(features))] for letter in "xp"]
    names.append([*map(plain_name, features)])
    return {name: place for each in names for place, name in enumerate(each, 1)}


def _from_expression(line: str, places: dict[str, int], count: int) -> str:
    """Rewrite −3 x1 + 4 x2 + 1, with or without "= 0", as the weights that it has."""
    written = re.sub(r"[\s_{}]", "", line).lower()
    written = re.sub(r"\((-[0-9./]+)\)", r"\1", written).replace("+-", "-").replace("--", "+")
    bare = re.sub(r"^(?:sign|sgn|step)\((.*)\)$", r"\1", _LEFT_SIDE.sub("", written))
    left, *right = re.split(">=|[=≥>]", bare)
    terms = [_TERM.fullmatch(term) for term in re.split("(?<=.)(?=[+-])", left)]
    found = {
        places.get(term[3], -1) if term[3] else 0: term[1] + (term[2] or "1")
        for term in terms
        if term and (term[2] or term[3])
    }
    if len(found) < len(terms) or -1 in found or not any(found) or len(right) > 1:
        return ""
    if len(found) == 1 and (right != ["0"] or left in places) and not re.match("[-+0-9.]", left):
        return ""  # That is a heading, or the value of an input.
    if right and right != ["0"]:
        if 0 in found or not _FIGURE.fullmatch(right[0]):
            return ""
        found[0] = negated(right[0])
    weights = " ".join(found.get(place, "0") for place in range(1, count + 1))
    # Solved for y, a line's equation no longer has the weights in it.
    is_solved = written.startswith("y=") and "y" in places and 2 not in found
    return "" if is_solved else f"b = {found.get(0, 0)}, w = ({weights})"


def _one_by_one(found: re.Match[str]) -> str:
    """Rewrite (w1, w2, b) = (1, 1, -3) as an assignment for each name."""
    names, values = found[1].split(","), re.findall(r"[^\s,;]+", found[2])
    if len(names) != len(values):
        return found[0]
    return ", ".join(f"{name} = {value}" for name, value in zip(names, values, strict=True))


def _improper(mixed: re.Match[str]) -> str:
    """Rewrite 1½ as 3/2."""
    part = Fraction(unicodedata.numeric(mixed[2])).limit_denominator(10)
    return str(int(mixed[1]) + part)


def _is_row(cells: list[Cell]) -> bool:
    filled = [cell for cell in cells if cell.text]
    return any(cell.figures for cell in cells) and (
        3 * sum(bool(cell.figures) for cell in filled) >= len(filled)
    )


def _assignments(line: str) -> list[Cell]:
    """Split a line such as "Step 3: w = (1, 1), b = -3" into named cells."""
    lead, *rest = _ASSIGNED.split(line)
    if not rest or (len(lead.split()) > 3 and not (rest[0] == "w" and "weights" in lead.lower())):
        return []
    cells = [Cell("step", (found[0],), lead)] if (found := re.search("[0-9]+", lead)) else []
    for name, value in zip(rest[::2], rest[1::2], strict=True):
        value = re.sub(r"\b(?:and|new)\b", "", value).strip(" \t,;|").rstrip(".")
        cells.append(Cell(plain_name(name), figures_in(value), value))
    for place in reversed(range(len(cells) - 1)):
        if not cells[place].text:  # In w1 = w2 = 0.5, both have the last value.
            cells[place] = Cell(cells[place].name, cells[place + 1].figures, cells[place + 1].text)
    return cells


def _split(line: str) -> list[str]:
    unquoted = re.sub(r'"[^"]*"', "", line).strip()
    for mark in "|\t&;":
        if mark in unquoted and not (mark == ";" and re.search(r"\[[^\]]*;", line)):
            inner = line.strip().removeprefix("|").removesuffix("|")
            return [part.strip(" *") for part in _fields(inner if mark == "|" else line, mark)]
    if '"' in line:
        return [part.strip() for part in _fields(line, ",")]
    line = _PREFIX.sub(lambda lead: f"{lead[1].rpartition(' ')[2]}, ", line.strip())
    words = line.split()
    if len(words) > 1 and all(map(_DECIMAL_COMMA.fullmatch, words)):
        return words
    if re.fullmatch(r"[(\[][^()\[\]]*[)\]]", line):
        return [line]
    # What is in brackets stays together.
    outside = r"(?![^(\[]{0,500}[)\]])"
    parts = re.split(f",{outside}", line)
    if len(parts) == 1 or any(len(figures_in(part)) > 1 and "(" not in part for part in parts):
        parts = re.split(rf"[\s,]+{outside}", line)
    return [part.strip() for part in parts]


def _fields(line: str, mark: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=mark, skipinitialspace=True))
    except csv.Error:
        raise InputError("A cell is too long to be part of a table of weights.") from None


def figures_in(text: str) -> tuple[str, ...]:
    """Return the numbers of a cell that holds nothing else, or that ends in = and its result."""
    text = _LOOSE_SIGN.sub(r"\1", text.rpartition("=")[2].strip())
    bare = re.sub(r"[()\[\]{}]", " ", text).strip()
    words = re.split(r"[\s;]+", bare)
    if all(map(_DECIMAL_COMMA.fullmatch, words)) and (words[1:] or bare == text):
        return tuple(word.replace(",", ".") for word in words)
    words = re.findall(r"[^\s,;]+", bare)
    return tuple(words) if all(map(_FIGURE.fullmatch, words)) else ()


def slacks_of(lines: list[list[str]], values: Floats) -> Iterator[Floats]:
    """Yield how far each number may be rounded: by half its last digit, and then more roughly."""
    if np.abs(values).max() > 1e100:
        raise InputError("Some of the numbers are too large to check. Keep them below 1e100.")
    halves = np.array([[_half_digit(figure) for figure in line] for line in lines])
    whole = halves == 0.5
    decimals = halves[(halves > 0) & (halves < 0.5)]
    # Spreadsheets drop zeros: beside 0.25, a 1 stands for 1.00.
    fine = np.where(whole, decimals.min() if len(decimals) else 0.0, halves)
    # Nothing but zeros would match any small weights, and says nothing about them.
    yield fine * values.any()
    sizes = np.abs(values)
    large = sizes >= 10 if len(decimals) else (sizes >= 2) & (sizes.max(axis=1)[:, None] >= 5)
    large |= not len(decimals) and sizes.max(axis=1)[:, None] >= 10
    if (whole & large).any():
        yield np.where(whole & large, 0.499, fine)


def _half_digit(figure: str) -> float:
    digits, _, exponent = figure.lower().partition("e")
    if "/" in figure:
        return 0.0
    return float(0.5 * 10.0 ** min(float(exponent or 0) - len(digits.partition(".")[2]), 99))


def _without_latex(text: str) -> str:
    """Rewrite vectors, fractions and symbols, and put each row of a table on its own line."""
    text = _SPACE.sub(" ", _UNSEEN.sub("", text)).replace("{,}", ".")
    text = re.sub(r"_\{(\w*)\}", r"_\1", text)
    text = _FRACTION.sub(lambda found: "/".join(filter(None, found.groups())), text)
    text = _STYLE.sub(r"\1", _STYLE.sub(r"\1", text))
    text = _BRACKETED_ARRAY.sub(lambda found: _vector(found[1]), text)
    text = _MATRIX.sub(lambda found: _vector(found[2]), text)
    text = _SUPERSCRIPT.sub(lambda found: f"({found[1] or found[2]})", _TRANSPOSE.sub("", text))
    text = re.sub(r"\\([A-Za-z]+) ?", lambda found: _SYMBOLS.get(found[1], found[0]), text)
    text = re.sub(r"_\{(\w*)\}", r"_\1", _LAYOUT.sub(" ", text))
    return re.sub(r"\\\\(?:\[[^\]\n]*\])?", "\n", re.sub(r"&\s*=\s*&?", "=", text))


def _vector(entries: str) -> str:
    parts = (part.strip() for part in re.split(r"\\\\|&", entries))
    return f"({', '.join(filter(None, parts))})"
