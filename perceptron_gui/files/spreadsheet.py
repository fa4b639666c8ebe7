"""CSV that a spreadsheet opens as data, never as formulas."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from perceptron_gui.files.atomic import atomic_write
from perceptron_gui.text.numbers import NUMBER

# Text that already has apostrophes before a formula gets one more, so that the mark can be undone.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")  # noqa: RUF001


def escape_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would take for a formula."""
    formula = _FORMULA.match(text) and not NUMBER.fullmatch(text.lstrip("'"))
    return f"'{text}" if formula else text


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and escape_formula(cell[1:]) == cell else cell


def write_csv(path: Path, rows: Iterable[Sequence[str | int | float]]) -> None:
    """Write rows as they come, floats at full precision."""
    # Without a byte order mark Excel reads the file in a legacy code page.
    with atomic_write(path) as stream:
        text = codecs.getwriter("utf-8-sig")(stream, "replace")
        csv.writer(text).writerows(
            [escape_formula(cell) if isinstance(cell, str) else cell for cell in row]
            for row in rows
        )
