"""The manual's files, their order, and the search through them."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QTextBlock, QTextDocument

_PACKAGE = Path(__file__).parents[2]
_IN_A_WHEEL = _PACKAGE / "resources" / "docs"
FOLDER = _IN_A_WHEEL if _IN_A_WHEEL.is_dir() else _PACKAGE.parent / "docs"
"""The build copies docs/ and assets/ into the wheel side by side, so their links still hold."""

_FIRST = (
    *("tutorial", "window", "lessons", "check-my-work", "worksheets", "match-your-course"),
    *("learning", "beyond-lines", "pictures", "verdict", "files", "exports", "command-line"),
    "python",
)
_FOR_DEVELOPERS = "performance", "add-a-rule", "architecture"
_Feature = QTextDocument.MarkdownFeature


class Section(NamedTuple):
    """A heading and the text under it. `address` is written as in a link, "page.md#heading"."""

    address: str
    page_title: str
    heading: str
    text: str


def page_titles() -> dict[str, str]:
    """Return each page's title by its file's name, in the order of the contents."""
    found = {path.stem for path in FOLDER.glob("*.md")}
    order = *_FIRST, *sorted(found - {*_FIRST, *_FOR_DEVELOPERS}), *_FOR_DEVELOPERS
    names = (f"{stem}.md" for stem in order if stem in found)
    return {name: _source(name).partition("\n")[0].lstrip("# ") for name in names}


def read_into(document: QTextDocument, page: str) -> None:
    document.setMarkdown(_source(page), _Feature.MarkdownDialectGitHub | _Feature.MarkdownNoHTML)


def blocks_of(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def headings_of(document: QTextDocument) -> dict[str, QTextBlock]:
    """Return the headings by the names that GitHub gives them, so one link serves both."""
    headings, seen = {}, Counter[str]()
    for block in blocks_of(document):
        if block.blockFormat().headingLevel():
            name = re.sub(r"[^\w\- ]", "", block.text().lower()).replace(" ", "-")
            headings[f"{name}-{seen[name]}" if seen[name] else name] = block
            seen[name] += 1
    return headings


def sections_with(words: list[str]) -> list[Section]:
    """Return the sections that hold every word, those that are most about them first."""
    words = [word.lower() for word in words]

    def rank(section: Section) -> tuple[bool, int, int]:
        return (
            section.address.partition(".")[0] in _FOR_DEVELOPERS,
            -sum(word in section.heading.lower() for word in words),
            -section.text.count(" ".join(words)),
        )

    return sorted((s for s in _sections() if all(word in s.text for word in words)), key=rank)


@cache
def _sections() -> list[Section]:
    sections = []
    for page, title in page_titles().items():
        read_into(document := QTextDocument(), page)
        text, headings = document.toPlainText(), headings_of(document)
        ends = [*(block.position() for block in headings.values()), len(text)][1:]
        sections += [
            Section(f"{page}#{name}", title, block.text(), text[block.position() : end].lower())
            for (name, block), end in zip(headings.items(), ends, strict=True)
        ]
    return sections


def _source(page: str) -> str:
    return (FOLDER / page).read_text("utf-8")
