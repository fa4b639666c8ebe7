"""The classes in a column."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base.errors import InputError
from perceptron_gui.data.classes import class_order
from perceptron_gui.files.tables.cells import is_gap, is_literal, plain_text
from perceptron_gui.files.tables.table import Column, Table
from perceptron_gui.text.names import listed, quoted
from perceptron_gui.text.numbers import NUMBER

NO_CLASS = -1
_STRAY_SEPARATOR = re.compile(rf"(?:{NUMBER.pattern})[,;]")
_LEDGER = re.compile(rf"\((?:{NUMBER.pattern})\)|(?:{NUMBER.pattern})-")


@dataclass(frozen=True, slots=True, eq=False)
class Classes:
    names: list[str]
    labels: NDArray[np.int16]
    """Each row's index into `names`, or NO_CLASS."""
    notes: list[str]


def label_key(name: str, keep_case: bool = False) -> str:
    """Return what all the spellings of one class have in common."""
    key = " ".join(unicodedata.normalize("NFKC", name).split())
    if key[-2:-1].isalpha():
        key = key.removesuffix(".")
    return key if keep_case else key.casefold()


def find_classes(column: Column, keep_case: bool = False) -> Classes | None:
    """Group a column's values into classes, or return None if there are far too many."""
    spellings = column.spellings
    if spellings is None:
        return None
    counts = spellings.counts
    groups: defaultdict[tuple[bool, str], list[str]] = defaultdict(list)
    for spelling, _ in counts.most_common():
        literal = is_literal(spelling)
        groups[literal, spelling if literal else label_key(spelling, keep_case)].append(spelling)

    name_of = {spelling: plain_text(group[0]) for group in groups.values() for spelling in group}
    names = class_order(name_of.values())
    index = {name: position for position, name in enumerate(names)}
    labels = [index[name_of[text]] if text in name_of else NO_CLASS for text in spellings.texts]
    notes = [
        f"Took {listed(group[1:])} for the class {quoted(group[0])}."
        for group in groups.values()
        if len(set(map(plain_text, group))) > 1
    ]
    return Classes(names, np.array([*labels, NO_CLASS], np.int16)[spellings.which], notes)


def check_labels(table: Table, label: int) -> None:
    """Refuse a lone word among numbered classes, and rows swallowed by a stray quotation mark."""
    table.check_formulas(label)
    column = table.columns[label]
    if column.spellings is None:
        return
    counts = column.spellings.counts
    numbered = column.number_count > max(2, counts.total() - column.number_count)
    for word in dict.fromkeys(column.words):
        if is_literal(word) or not counts[word]:
            continue
        if "\n" in word:
            fault = "runs over several lines. Check its quotation marks."
        elif _STRAY_SEPARATOR.fullmatch(word) or (column.number_count and _LEDGER.fullmatch(word)):
            fault = "is a number with marks around it. Write it plainly, such as 1 or -1."
        elif numbered and counts[word] == 1 and not is_gap(word):
            fault = "is not a number. Correct it, or put an apostrophe before it if it is a class."
        else:
            continue
        row = int(column.rows_with(other == word for other in column.words).argmax())
        raise InputError(f"{table.place(row, label)}: the class {quoted(word)} {fault}")
