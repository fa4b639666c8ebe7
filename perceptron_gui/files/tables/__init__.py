"""This package reads points from files and pasted cells. Start at `reading.read_dataset`.

`sources` has one of the `formats` make a `Table`, `gathering` joins several, `columns` says what
each column is for, and `reading` makes the points. docs/files.md has the rules.
"""

from perceptron_gui.files.tables.options import (
    FILE_NAMES,
    OptionNeeded,
    Pasted,
    ReadOptions,
    Source,
)
from perceptron_gui.files.tables.previewing import Preview, Role, preview
from perceptron_gui.files.tables.reading import (
    Items,
    LoadedPoints,
    read_dataset,
    read_items,
    read_test_set,
)

__all__ = [
    "FILE_NAMES",
    "Items",
    "LoadedPoints",
    "OptionNeeded",
    "Pasted",
    "Preview",
    "ReadOptions",
    "Role",
    "Source",
    "preview",
    "read_dataset",
    "read_items",
    "read_test_set",
]
