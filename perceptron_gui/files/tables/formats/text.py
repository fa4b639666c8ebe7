"""A file's bytes, read as lines of text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Self

from perceptron_gui.base.errors import Progress, unwatched
from perceptron_gui.files.tables.formats.refusals import check_unpacked, not_a_table
from perceptron_gui.files.tables.options import OptionNeeded
from perceptron_gui.text.names import quoted

COMMENT = re.compile(r"^ *(?:(?:#+|%+|//)(?: .*)?|(?:##|%%|```).*|\x1a)$", re.MULTILINE)

_HEAD_CHARACTERS = 1 << 19
_SAMPLE_BYTES = 1 << 22
_WAY_OUT = "Name the file's encoding with --encoding, such as utf-8 or cp1252."


@dataclass(frozen=True)
class Text:
    """Text that is decoded a piece at a time, so that a gigabyte is not held twice."""

    data: bytes
    encoding: str = "utf-8"

    @classmethod
    def detected(cls, data: bytes) -> Self:
        import chardet

        encoding = chardet.detect(
            data,
            encoding_era=chardet.EncodingEra.MODERN_WEB,
            max_bytes=_SAMPLE_BYTES,
            compat_names=False,
            exclude_encodings=["cp1258"],  # It ties with cp1252 on Portuguese.
        )["encoding"]
        if encoding is None:
            raise not_a_table("it is not text, a workbook, or a NumPy or MATLAB file")
        return cls(data, "utf-8" if encoding == "ascii" else encoding)

    @classmethod
    def of_rows(cls, rows: Iterable[tuple[int, Iterable[str]]], *, quote_all: bool = False) -> Self:
        """Write rows as CSV, each on the line that it names if that line is still free."""
        text, line = io.StringIO(), 0
        writer = csv.writer(
            text, lineterminator="\n", quoting=csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
        )
        for number, cells in rows:
            text.write("\n" * (number - line - 1))
            writer.writerow([" ".join(cell.splitlines()) for cell in cells])
            line = max(number, line + 1)
            check_unpacked(text.tell())
        return cls(text.getvalue().encode(errors="replace"))

    def whole(self, skipped_lines: int = 0) -> str:
        return "".join(self.blocks(skipped_lines, 1 << 22, unwatched))

    def without_first(self, count: int) -> Self:
        """Blank the first lines, so that the others keep their numbers."""
        if count < 0:
            raise OptionNeeded(f"{count} lines cannot be skipped.", "Give --skip-lines 0 or more.")
        if not count:
            return self
        if not (rest := self.whole(min(count, len(self.data)))).strip():
            raise OptionNeeded(f"Nothing follows line {count}.", "Lower --skip-lines.")
        return type(self)(b"\n" * count + rest.encode(errors="replace"))

    @cached_property
    def head(self) -> list[str]:
        """The first lines, to find the layout from. Bad bytes are no error yet."""
        with self._opened(io.BytesIO(self.data), "replace") as stream:
            start = stream.read(_HEAD_CHARACTERS)
        lines = start.removeprefix("\ufeff").split("\n")
        return lines[:-1] if len(start) == _HEAD_CHARACTERS and len(lines) > 1 else lines

    def blocks(self, skipped_lines: int, size: int, progress: Progress) -> Iterator[str]:
        """Yield whole lines, about `size` characters at a time, so that other threads can run."""
        with self._opened(raw := io.BytesIO(self.data), "strict") as stream:
            for _ in islice(stream, skipped_lines):
                pass
            while block := stream.read(size) + stream.readline():
                yield block.removeprefix("\ufeff")
                progress(raw.tell() / len(self.data))

    def lines(self, skipped_lines: int, progress: Progress) -> Iterator[tuple[int, str]]:
        """Yield each line, stripped, with its number."""
        blocks = map(io.StringIO, self.blocks(skipped_lines, 1 << 16, progress))
        return enumerate((line.strip() for block in blocks for line in block), skipped_lines + 1)

    @contextmanager
    def _opened(self, raw: io.BytesIO, errors: str) -> Iterator[io.TextIOWrapper]:
        try:
            yield io.TextIOWrapper(raw, self.encoding, errors)
        except UnicodeError as error:
            cause = f"The text is not in the encoding {self.encoding}."
            raise OptionNeeded(cause, _WAY_OUT) from error
        except (LookupError, ValueError) as error:
            raise OptionNeeded(f"{quoted(self.encoding)} is not an encoding.", _WAY_OUT) from error
