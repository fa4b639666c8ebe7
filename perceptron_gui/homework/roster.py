"""A class list, and the columns by which a table says who its rows are about."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from enum import StrEnum, auto
from pathlib import Path

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.tables.formats.text import TextRow
from perceptron_gui.files.tables.options import naming
from perceptron_gui.files.tables.raw import read_cells
from perceptron_gui.text.markup import one_line
from perceptron_gui.text.names import quoted

MOST_STUDENTS = 1000
LONGEST_NAME = 200
_ROWS_ABOVE_A_HEADER = 20


class Detail(StrEnum):
    """What a column says about a student."""

    EMAIL = auto()
    ID = auto()
    FIRST = auto()
    LAST = auto()
    NAME = auto()
    VARIANT = auto()


_HEADINGS = {
    Detail.EMAIL: r"\be ?mail|^mail$|courriel|correo|邮箱",
    Detail.ID: r"\b(student|net|user|orgdefined|s|u)?id( ?number)?\b|user ?name|login"
    r"|matri[ck]|学号"
    r"|(student|registration|candidate|roll) ?(number|no|nr)\b",
    Detail.FIRST: r"(first|given|fore) ?name|^(first|vorname|prenom|voornaam|fornamn|imie)$",
    Detail.LAST: r"(last|family|sur) ?name|^(last|nachname|apellidos?( s)?|nom de famille)$"
    r"|^(cognome|achternaam|sobrenome|apelido|efternamn|nazwisko|фамилия)$",
    Detail.NAME: r"\b(full|student)?names?\b|^(students?|nom|nome|nombre|naam)$"
    r"|^(姓名|氏名|이름|имя|фио)$",
    Detail.VARIANT: r"variant|^(work)?sheet( number| no)?$",
}
_OF_ANOTHER = re.compile(
    r"[0-9@]|\b(course|group|section|class|team|file|teacher|quiz|form|assignment|middle|response"
    r"|submission|attempt)\b"
)
"""What shows that a cell is no heading, or names something other than the student."""
_NO_STUDENT = re.compile(r"(?i)points possible|student, test|overall average|total\b[\W0-9]*")
"""The rows that course systems and spreadsheets put among the students."""


@dataclass(frozen=True, slots=True)
class Student:
    name: str
    ids: tuple[str, ...] = ()
    email: str = ""

    @property
    def label(self) -> str:
        """The name, with whatever tells namesakes apart."""
        other = next(filter(None, [*self.ids, self.email]), self.name)
        return self.name if other == self.name else f"{self.name} ({other})"

    def resembles(self, text: str) -> bool:
        """Tell whether a text is a part of the name, or nearly the name, an id or the address."""
        words, own = words_of(text), map(words_of, [self.name, self.email, *self.ids])
        ratios = (SequenceMatcher(None, "".join(words), "".join(each)).ratio() for each in own)
        return bool(words) and (max(ratios) >= 0.8 or {*words} <= {*words_of(self.name)})

    def is_same(self, other: "Student") -> bool:
        """Tell whether two class lists mean one person, by the surest thing that both give."""
        own, theirs = ({exact_key(each) for each in one.ids} for one in (self, other))
        if own & theirs or (self.email and exact_key(self.email) == exact_key(other.email)):
            return True
        is_told_apart = (own and theirs) or (self.email and other.email)
        return not is_told_apart and not loose_keys(self.name).isdisjoint(loose_keys(other.name))


def exact_key(text: str) -> str:
    """Reduce a name, id or address to what is left without letter case and blanks."""
    folded = unicodedata.normalize("NFKC", text).casefold()
    return "".join(c for c in folded if not c.isspace() and unicodedata.category(c) != "Cf")


def words_of(text: str) -> list[str]:
    """Split text into words in lower case, without accents or punctuation."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text)).casefold()
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in bare)
    return unicodedata.normalize("NFC", "".join(kept)).split()


def loose_keys(text: str) -> set[str]:
    """Return keys that also agree if the family name comes first, or a spreadsheet drops a 0."""
    if "@" in text:
        return {exact_key(text)}
    words = words_of(text)[:10]
    turns = range(1 if any(map(str.isdigit, text)) else len(words))
    return {"".join(words[n:] + words[:n]).lstrip("0") for n in turns} - {""}


def role_of(heading: str) -> Detail | None:
    words = " ".join(words_of(heading[:LONGEST_NAME]))
    if "@" in heading or _OF_ANOTHER.search(words):
        return None
    return next((role for role, known in _HEADINGS.items() if re.search(known, words)), None)


def count_headings(rows: Sequence[TextRow]) -> int:
    return max(map(_headings_in, rows[:_ROWS_ABOVE_A_HEADER]), default=0)


def header_and_body(rows: Sequence[TextRow]) -> tuple[list[str], list[TextRow]]:
    """Find the header below any title. It is empty if no row has a heading that is known."""
    if not count_headings(rows):
        return [], [*rows]
    first = range(len(rows))[:_ROWS_ABOVE_A_HEADER]
    at = max(first, key=lambda index: (_headings_in(rows[index]), rows[index].length, index))
    return split_at(rows, at)


def split_at(rows: Sequence[TextRow], at: int) -> tuple[list[str], list[TextRow]]:
    """Take one row as the header. Commas typed without quotation marks stay in the last cell."""
    width = rows[at].length
    return rows[at].cells[:width], [
        TextRow(row.line, [*row.cells[: width - 1], ", ".join(row.cells[width - 1 : row.length])])
        for row in rows[at + 1 :]
    ]


def _headings_in(row: TextRow) -> int:
    return sum(role_of(cell) is not None for cell in row.cells[:100])


def student_in(row: TextRow, roles: Sequence[Detail | None]) -> Student:
    """Read what a row says of its student, which may be nothing."""

    def cells(role: Detail) -> list[str]:
        found = (row.cell(index) for index, own in enumerate(roles) if own is role)
        return [text for cell in found if (text := " ".join(one_line(cell).split()))]

    first, last, name = (
        "".join(cells(role)[:1]) for role in (Detail.FIRST, Detail.LAST, Detail.NAME)
    )
    # Beside a first or a last name, "Name" is the other part in many languages.
    if (first and last) or (first or last) not in name:
        name = f"{first or name * bool(last)} {last or name * bool(first)}".strip()
    ids, email = tuple(dict.fromkeys(cells(Detail.ID))), "".join(cells(Detail.EMAIL)[:1])
    return Student(name or email or "".join(ids[:1]), ids, email)


def read_roster(path: Path, encoding: str | None = None) -> list[Student]:
    """Read the students in the order of the list. One who is listed twice counts once."""
    with naming(path):
        header, body = header_and_body(read_cells(path, count_headings, encoding))
        if len(body) > 2 * MOST_STUDENTS:
            raise InputError(f"It has {len(body):,} rows, and a set holds {MOST_STUDENTS:,}.")
        roles = [*map(role_of, header)]
        if not {Detail.NAME, Detail.FIRST, Detail.LAST} & {*roles}:
            roles, body = _roles_by_content(roles, body)
        students: dict[object, Student] = {}
        for row in body:
            student = student_in(row, roles)
            if max(map(len, (student.name, student.email, *student.ids))) > LONGEST_NAME:
                raise InputError(f"Line {row.line} has too long a name: {quoted(student.name)}.")
            if student.name and not _NO_STUDENT.fullmatch(student.name):
                students.setdefault(student if student.ids or student.email else row.line, student)
        if not students:
            raise InputError("It lists no students. Give a table with a name in each row.")
        return [*students.values()]


def _roles_by_content(
    known: list[Detail | None], body: list[TextRow]
) -> tuple[list[Detail | None], list[TextRow]]:
    """Tell the columns of a list whose names have no heading that is known."""

    def role(cell: str) -> Detail:
        return (
            Detail.EMAIL if "@" in cell else Detail.ID if re.search("[0-9]", cell) else Detail.NAME
        )

    if not body:
        return known, body
    roles: list[Detail | None] = [role(cell) if cell else None for cell in body[-1].cells]
    if known:
        free = [index for index, own in enumerate(roles) if own is Detail.NAME and not known[index]]
        return [Detail.NAME if [index] == free else own for index, own in enumerate(known)], body
    if roles.count(Detail.NAME) > 1:
        raise InputError("Several columns could be the names. Put the heading Name above them.")
    if Detail.NAME not in roles and body[-1].length == 1 and " " in body[-1].cells[0]:
        return [Detail.NAME], body
    # A title, or a header in another language, lacks the addresses and numbers of the students.
    marked = [index for index, own in enumerate(roles) if own in (Detail.EMAIL, Detail.ID)]
    while marked and all(role(body[0].cell(index)) is not roles[index] for index in marked):
        body = body[1:]
    return roles, body
