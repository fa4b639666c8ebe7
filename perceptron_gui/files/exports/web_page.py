"""Steps that are drawn already, packed with their viewer into one HTML file."""

import base64
import hashlib
import html
import json
import re
from collections.abc import Mapping, Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from perceptron_gui.files.atomic import atomic_write

_EMPTY_GROUP = re.compile(r"<g [^>]*> ?</g> ?")
_POLYLINES = re.compile(r'(?:<polyline fill="none" points="[^"]*" ?/> ?)+')
_POINTS = re.compile(r'points="([^"]*)"')
_OUTLINE = re.compile(r' d="[^"]*"')
_PAST_TENTHS = re.compile(r"(?<=\.\d)\d+")
_SEAM = re.compile(r"(?=<g )|(?<=\" >)")


class Pieces:
    """A numbered store of texts, each held once. Two steps' drawings share most of their pieces."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self.size = 0

    @property
    def texts(self) -> list[str]:
        return list(self._numbers)

    def number(self, text: str) -> int:
        if text not in self._numbers:
            self._numbers[text] = len(self._numbers)
            self.size += len(text)
        return self._numbers[text]

    def of_drawing(self, svg: str) -> list[int]:
        return [self.number(piece) for piece in _SEAM.split(_lean(svg)) if piece]


def _lean(svg: str) -> str:
    """Drop the empty group that Qt opens for each pen, join its lines, and cut them to 0.1 px."""

    def joined(lines: re.Match[str]) -> str:
        return f'<path fill="none" d="M{"M".join(_POINTS.findall(lines[0]))}"/>'

    svg = _EMPTY_GROUP.sub("", re.sub(r"\s*\n\s*", " ", svg))
    svg = _POLYLINES.sub(joined, svg.replace(' vector-effect="none"', ""))
    return _OUTLINE.sub(lambda outline: _PAST_TENTHS.sub("", outline[0]), svg)


def write_page(
    path: Path, title: str, scenes: Sequence[object], pieces: Pieces, themes: Mapping[str, object]
) -> None:
    """Write the page. resources/page/page.js says what `scenes` and `themes` hold."""
    folder = files("perceptron_gui") / "resources" / "page"
    page, style, script = (
        (folder / f"page.{kind}").read_text("utf-8") for kind in ("html", "css", "js")
    )
    lesson = {"scenes": scenes, "pieces": pieces.texts, "themes": themes}
    # Only "</script" and "<!--" mean anything inside a script element.
    data = json.dumps(lesson, ensure_ascii=False, separators=(",", ":"))
    data = re.sub("<(?=/s|!)", r"\\u003c", data, flags=re.IGNORECASE)
    text = Template(page).substitute(
        title=html.escape(title),
        style=style,
        style_digest=_digest(style),
        script=script,
        script_digest=_digest(script),
        data=data,
    )
    with atomic_write(path) as stream:
        stream.write(text.encode(errors="replace"))


def _digest(text: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}"
