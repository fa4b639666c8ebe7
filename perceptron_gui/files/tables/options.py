"""What to read, what the user says about it, and the errors that point to either."""

from collections.abc import Iterator, Sized
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from perceptron_gui.base.errors import InputError


@dataclass(frozen=True, slots=True)
class Pasted:
    """Cells copied from a spreadsheet."""

    text: str


Source = Path | Pasted

BLANKS = " "
"""The separator that stands for any run of spaces and tabs."""
FILE_NAMES = "file"
"""The label that makes each of several files a class."""
FOR_CLASSES = "label", "classes", "all_classes", "positive"
"""The options that make no sense with numeric targets."""


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """What the user says about a table. None means "find out". Numbers of columns start at 1."""

    separator: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    sheet: str | None = None
    skip_lines: int = 0
    label: str | None = None
    """The class column, or one-hot columns as a range or a list: 3-5, or t1,t2,t3."""
    targets: str | None = None
    """The columns of numbers to predict, typed like `label`. There are then no classes."""
    labels: Path | None = None
    """A file with each row's class or targets. `label` or `targets` then names its columns."""
    features: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    more_files: tuple[Path, ...] = ()
    """Files to read after the source. Each is a class, unless they have a class column."""
    image: tuple[int, int] | None = None
    bias: bool = True
    """Whether training has a bias, which makes a column of ones needless."""
    classes: tuple[str, ...] | None = None
    all_classes: tuple[str, ...] | None = None
    positive: str | None = None
    drop_duplicates: bool = False
    keep_case: bool = False
    keep_incomplete: bool = False
    """Whether to keep rows that miss a feature's value, with NaN in its place."""
    lenient: bool = False
    """Whether to ask nothing and make do with the first rows if need be, as a preview does."""

    @property
    def other_files(self) -> tuple[Path, ...]:
        """The files that are read besides the source."""
        return self.more_files if self.labels is None else (*self.more_files, self.labels)

    def for_targets(self, targets: str | None) -> "ReadOptions":
        """Take these targets in place of the classes, and find the features anew."""
        unsaid: dict[str, Any] = dict.fromkeys((*FOR_CLASSES, "features"))
        return replace(self, targets=targets, **unsaid)

    def stated(self) -> dict[str, object]:
        """Return the options that differ from the defaults."""
        return {name: own for name, own in asdict(self).items() if own != getattr(AUTOMATIC, name)}


AUTOMATIC = ReadOptions()


class OptionNeeded(InputError):
    """A fault that an option would mend. `cause` is the message without the command-line flag.

    `targets` is the value of that option, if numeric targets are the first answer on offer.
    """

    def __init__(self, cause: str, way_out: str, targets: str | None = None) -> None:
        super().__init__(f"{cause} {way_out}")
        self.cause = cause
        self.way_out = way_out
        self.targets = targets


@contextmanager
def naming(source: Source, more: Sized = ()) -> Iterator[None]:
    """Start every error of the block with the name of its source."""
    name = "Pasted cells" if isinstance(source, Pasted) else source.name or str(source)
    name += f" and {len(more):,} more" if more else ""
    try:
        yield
    except OptionNeeded as error:
        raise OptionNeeded(f"{name}: {error.cause}", error.way_out, error.targets) from error
    except InputError as error:
        raise InputError(f"{name}: {error}") from error
