"""Text and tables as HTML, for Moodle's questions and for feedback."""

import html
from collections.abc import Collection, Iterable, Sequence

from perceptron_gui.explain.step_table import Cell
from perceptron_gui.text.markup import one_line
from perceptron_gui.text.numbers import show


def legal(text: str) -> str:
    """Put text on one line, without the characters that XML cannot hold."""
    return "".join(
        c for c in one_line(text) if not ("\ud800" <= c <= "\udfff" or c in "\ufffe\uffff")
    )


def escaped(text: str) -> str:
    """Escape HTML, and the braces with which users' text could begin an answer field in Moodle."""
    return html.escape(legal(text), quote=False).replace("{", "&#123;").replace("}", "&#125;")


def paragraph(text: str) -> str:
    return f"<p>{escaped(text)}</p>" if text else ""


def table(
    header: Sequence[str],
    rows: Iterable[Sequence[Cell]],
    digits: int = 6,
    marked: Collection[int] = (),
) -> str:
    """Write a ruled table. The `marked` rows are bold."""

    def line(tag: str, cells: Sequence[Cell]) -> str:
        texts = (show(c, digits) if isinstance(c, float) else str(c) for c in cells)
        return f"<tr>{''.join(f'<{tag}>{escaped(text)}</{tag}>' for text in texts)}</tr>"

    body = "".join(line("th" if n in marked else "td", row) for n, row in enumerate(rows))
    return f'<table border="1" cellpadding="6">{line("th", header)}{body}</table>'
