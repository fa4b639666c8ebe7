"""The columns that the user names: one by one, or as ranges such as 3-32."""

import csv
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import groupby

from perceptron_gui.files.tables.options import OptionNeeded
from perceptron_gui.files.tables.table import Table
from perceptron_gui.text.names import listed, quoted

_MOST_NAMED = 4
_PLAIN_NAME = re.compile(r"\w[\w.]*")


def chosen(table: Table, typed: Iterable[str], flag: str) -> list[int]:
    return list(dict.fromkeys(index for item in typed for index in _span(table, item, flag)))


def chosen_if_there(table: Table, typed: Iterable[str]) -> list[int]:
    """Find the typed columns, and pass over those that were meant for another file or layout."""
    found: list[int] = []
    for item in typed:
        with suppress(OptionNeeded):
            found += _span(table, item, "")
    return list(dict.fromkeys(found))


def chosen_label(table: Table, typed: str, flag: str = "--label") -> list[int]:
    if table.named(typed) is not None or "," not in typed:
        return chosen(table, [typed], flag)
    items = next(csv.reader([" ".join(typed.splitlines())], skipinitialspace=True))
    return chosen(table, items or [typed], flag)


def typed_columns(table: Table, indices: Sequence[int]) -> str:
    """Write columns for --label or --targets: by name if a shell leaves that be, or by number."""
    names = [table.names[index] for index in indices]
    if table.header and len(names) <= _MOST_NAMED and all(map(_PLAIN_NAME.fullmatch, names)):
        return ",".join(names)
    numbers = ranges_of(indices)
    return numbers if chosen_label(table, numbers) == list(indices) else names_as_typed(names)


def names_as_typed(names: Sequence[str]) -> str:
    if len(names) == 1:
        return names[0]
    return ",".join('"{}"'.format(name.replace('"', '""')) for name in names)


def ranges_of(indices: Sequence[int], between: str = ",") -> str:
    """Write columns in their order, as they are typed: 1,3-32."""
    steps = groupby(enumerate(indices), lambda pair: pair[1] - pair[0])
    runs = ([index + 1 for _, index in run] for _, run in steps)
    return between.join(f"{run[0]}-{run[-1]}" if run[1:] else f"{run[0]}" for run in runs)


def _span(table: Table, item: str, flag: str) -> range:
    """Find one column or a range. A name wins over a number or a range that is spelled like it."""
    numbers = {str(index + 1): index for index in range(len(table.columns))}
    ranges = (
        (item[: d.start()].strip(), item[d.end() :].strip()) for d in re.finditer("[-–]", item)
    )
    for ends in ((item, item), *ranges):
        first, last = map(table.named, ends)
        if first is None or last is None:
            first, last = (numbers.get(end.strip()) for end in ends)
        if first is not None and last is not None:
            return range(first, last + 1) if first <= last else range(first, last - 1, -1)
    raise OptionNeeded(
        f"There is no column {quoted(item)}. The columns are {listed(table.names, 40)}.",
        f"Give {flag} a name, or a number from 1 to {len(table.names)}.",
    )
