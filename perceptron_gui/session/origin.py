"""The files that the open work came from."""

import hashlib
import json
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from perceptron_gui.files.table_link import TableLink, read_options_from
from perceptron_gui.files.tables.options import ReadOptions, Source

_DIGESTED_BYTES = 4_000_000


@dataclass(frozen=True, slots=True)
class Origin:
    """Where the work came from: a project file at `path`, a table at `source`, both or neither."""

    name: str = "Untitled"
    path: Path | None = None
    source: Source | None = None
    options: ReadOptions | None = None
    digest: str = ""
    """The digest of the project file, as this window last read or wrote it."""
    test_tables: tuple[Path, ...] = ()
    """Every table of test points that was used, since undo brings an earlier one back."""
    scene_tables: tuple[Path, ...] = ()
    """The tables that were opened as further scenes."""
    source_digest: str = ""
    """The digest of the table at `source`, as it was when the points were read from it."""

    @property
    def link(self) -> TableLink | None:
        """What a project file remembers of the `source`."""
        if isinstance(self.source, Path) and self.options is not None:
            return TableLink(self.source, self.options, self.source_digest)
        return None

    @property
    def tables(self) -> tuple[Path, ...]:
        own = (self.source,) if isinstance(self.source, Path) else ()
        others = self.options.other_files if self.options else ()
        return *own, *others, *self.test_tables, *self.scene_tables

    def linked_to(self, table: TableLink | None) -> "Origin":
        if table is None:
            return self
        return replace(self, source=table.path, options=table.options, source_digest=table.digest)

    def changed_elsewhere(self) -> bool:
        """Tell whether the project file now holds something that this window has not seen."""
        return self.path is not None and digest_of(self.path) not in ("", self.digest)


def digest_of(path: Path) -> str:
    """Return a digest of a file's contents, or "" if there is no such file.

    Dates would not do, since syncing moves them and some are coarse. Only the end of a large file
    is read, since a zip ends with the checksum of each member.
    """
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as stream:
                stream.seek(max(path.stat().st_size - _DIGESTED_BYTES, 0))
                return hashlib.file_digest(stream, "sha256").hexdigest()
    return ""


def origin_json(origin: Origin) -> bytes:
    """Write an origin as JSON. Pasted cells are left out, as they are no file and may be large."""
    if not isinstance(origin.source, Path):
        origin = replace(origin, source=None, options=None)
    return json.dumps(asdict(origin), default=lambda path: str(path.absolute())).encode()


def parse_origin(content: bytes) -> Origin | None:
    with suppress(ValueError, TypeError, KeyError):
        fields = json.loads(content)
        return Origin(
            str(fields["name"]),
            fields["path"] and Path(fields["path"]),
            fields["source"] and Path(fields["source"]),
            fields["options"] and read_options_from(fields["options"]),
            fields["digest"],
            tuple(map(Path, fields["test_tables"])),
            tuple(map(Path, fields.get("scene_tables", ()))),
            fields.get("source_digest", ""),
        )
    return None
