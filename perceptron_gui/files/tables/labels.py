"""The classes in a column."""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from perceptron_gui.core.arrays import Indices
from perceptron_gui.core.classes import class_name, class_order
from perceptron_gui.core.errors import InputError
from perceptron_gui.files.tables.cells import is_gap, is_literal, plain_text
from perceptron_gui.files.tables.table import Column, Table
from perceptron_gui.files.tables.wording import listed, quoted

NO_CLASS = -1
MAX_SPELLINGS = 5_000
"""More than there can be classes: spellings get merged, and the user may keep only some."""


@dataclass(frozen=True, slots=True, eq=False)
class Classes:
    names: list[str]
    labels: Indices
    """For each row an index into `names`, or NO_CLASS."""
    notes: list[str]


def label_key(name: str, keep_case: bool = False) -> str:
    """What two spellings of one class have in common."""
    key = " ".join(unicodedata.normalize("NFKC", name).split())
    if key[-2:-1].isalpha():
        key = key.removesuffix(".")
    return key if keep_case else key.casefold()


def find_classes(column: Column, keep_case: bool = False) -> Classes | None:
    """None if the column has far too many different values."""
    import pandas as pd

    numbers = column.numbers
    if len(set(column.words[: 2 * MAX_SPELLINGS])) > MAX_SPELLINGS:
        return None
    spellings = list(column.words)
    which = np.full(len(numbers), NO_CLASS) if column.codes is None else column.codes
    if column.number_count:
        codes, values = pd.factorize(numbers)
        if len(values) > MAX_SPELLINGS:
            return None
        which = np.where(codes == NO_CLASS, which, codes + len(spellings))
        spellings += map(class_name, values.tolist())

    counts: Counter[str] = Counter()
    tally = np.bincount(which + 1, minlength=len(spellings) + 1)[1:].tolist()
    for spelling, count in zip(spellings, tally, strict=True):
        counts[spelling] += count
    groups: defaultdict[tuple[bool, str], list[str]] = defaultdict(list)
    for spelling, _ in (+counts).most_common():
        literal = is_literal(spelling)
        groups[literal, spelling if literal else label_key(spelling, keep_case)].append(spelling)

    name_of = {spelling: plain_text(group[0]) for group in groups.values() for spelling in group}
    names = class_order(name_of.values())
    index = {name: position for position, name in enumerate(names)}
    labels = [index[name_of[spelling]] if counts[spelling] else NO_CLASS for spelling in spellings]
    notes = [
        f"Took {listed(group[1:])} for the class {quoted(group[0])}."
        for group in groups.values()
        if len(set(map(plain_text, group))) > 1
    ]
    return Classes(names, np.array([*labels, NO_CLASS])[which], notes)


def check_labels(table: Table, label: int) -> None:
    """Refuse a lone word among numbered classes, and rows swallowed by a stray quotation mark."""
    column = table.columns[label]
    if column.codes is None:
        return
    counts = np.bincount(column.codes + 1, minlength=len(column.words) + 1)[1:]
    numbered = column.number_count > max(2, counts.sum())
    totals: Counter[str] = Counter()
    for word, count in zip(column.words, counts.tolist(), strict=True):
        totals[word] += count
    for code, word in enumerate(column.words):
        if is_literal(word) or not counts[code]:
            continue
        if "\n" in word:
            fault = "runs over several lines. Check its quotation marks."
        elif numbered and totals[word] == 1 and not is_gap(word):
            fault = "is not a number. Correct it, or put an apostrophe before it if it is a class."
        else:
            continue
        row = int((column.codes == code).argmax())
        raise InputError(f"{table.place(row, label)}: the class {quoted(word)} {fault}")
