"""The answers that were handed in, read from a table with a row a student, or from a folder."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, islice, pairwise
from pathlib import Path

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.tables.formats.text import TextRow
from perceptron_gui.files.tables.options import naming
from perceptron_gui.files.tables.raw import read_cells, read_text
from perceptron_gui.homework.checker.answer.cells import plain_name, plain_text
from perceptron_gui.homework.checker.values.names import key_of
from perceptron_gui.homework.marking.roll import Roll
from perceptron_gui.homework.roster import (
    MOST_STUDENTS,
    Detail,
    count_headings,
    exact_key,
    header_and_body,
    role_of,
    split_at,
    student_in,
)
from perceptron_gui.text.names import listed, quoted
from perceptron_gui.text.numbers import NUMBER

_MOST_ROWS = 100 * MOST_STUDENTS
_A_WEIGHT = re.compile(r"(?<![^\W_])(?:(?:w|θ|theta|a|α|weight) ?_?[0-9]{1,2}|bias|b$)(?![^\W_])")
_AN_ANSWER = re.compile(
    r"answer|weights|table|solution|response|equation|\bline\b|^[wθ]$|antwort|答案"
)
_NO_ANSWER = re.compile(r"right answer|time|date|\bid\b|score|feedback|comment|points|grade")
_A_TIME = re.compile(r"[0-9]:[0-9]{2}|^[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{2,4}$")
_A_VARIANT = re.compile(
    r"(?i)(?:variant|sheet|\bv)[-_ ]*([0-9]{1,4})(?![0-9])|^\W*([0-9]{1,4})(?:\.0)?\W*$"
)


@dataclass(frozen=True, slots=True)
class Submission:
    source: str
    """Where the teacher finds it: a line, or a file."""
    who: tuple[str, ...]
    """The names, ids and addresses that it gives, with any name first."""
    variant: int | None
    answers: tuple[str, ...]
    problem: str = ""
    """Why it could not be read."""


@dataclass(frozen=True, slots=True)
class AnswerFile:
    """A table or a folder of answers. A `column` is needed only where several could hold them."""

    path: Path
    column: str | None = None
    encoding: str | None = None

    def read(self, roll: Roll, asked_for: Sequence[str]) -> list[Submission]:
        """Read the submissions. `asked_for` are the names of the numbers on the sheet."""
        with naming(self.path):
            found = self._folder(roll) if self.path.is_dir() else self._table(roll, asked_for)
            if not found:
                raise InputError("It has no answers. Give a row, or a file, for each student.")
            return found

    def _folder(self, roll: Roll) -> list[Submission]:
        paths = sorted(islice(self.path.rglob("*"), 10 * MOST_STUDENTS + 1))
        if len(paths) > 10 * MOST_STUDENTS:
            raise InputError(
                f"It holds more than {len(paths) - 1:,} files. Give the answers alone."
            )
        found = []
        for path in filter(Path.is_file, paths):
            own = path.relative_to(self.path)
            if re.search(r"(?i)(^|/)(\.|~\$|__MACOSX|thumbs\.db$|desktop\.ini$)", own.as_posix()):
                continue
            name, text, problem = own.with_suffix("").as_posix(), "", ""
            try:
                text = read_text(path, self.encoding)
            except InputError as error:
                problem = str(error)
            who, answers = tuple(roll.mentions(name)), (text,) * bool(text.strip())
            variant = None if who and name.isdigit() else _variant_in(name)
            found.append(Submission(own.as_posix(), who or (name,), variant, answers, problem))
        return found

    def _table(self, roll: Roll, asked_for: Sequence[str]) -> list[Submission]:
        def count_known(rows: list[TextRow]) -> int:
            return count_headings(rows) + sum(
                bool(roll.owners(c)) for r in rows[:9] for c in r.cells[:50]
            )

        rows = read_cells(self.path, count_known, self.encoding)
        if len(rows) > _MOST_ROWS:
            raise InputError(f"It has {len(rows):,} rows, and the limit is {_MOST_ROWS:,}.")
        header, body = header_and_body(rows)
        if not header and rows:
            header, body = _above_the_students(rows, roll)
        if not body:
            return []
        roles = _roles(header, body, roll)
        free = [index for index, role in enumerate(roles) if role is None]
        answers_in = self._answer_reader(header, body, free, asked_for)
        found = []
        for row in body:
            student = student_in(row, roles)
            who = tuple(dict.fromkeys(filter(None, [student.name, *student.ids, student.email])))
            number = (
                _variant_in(row.cell(roles.index(Detail.VARIANT)))
                if Detail.VARIANT in roles
                else None
            )
            try:
                found.append(Submission(f"line {row.line}", who, number, answers_in(row)))
            except InputError as error:
                found.append(Submission(f"line {row.line}", who, number, (), str(error)))
        found = [own for own in found if own.who or own.variant or own.answers or own.problem]
        return _joined(found) if "step" in map(plain_name, header) else found

    def _answer_reader(
        self, header: list[str], body: list[TextRow], free: list[int], asked_for: Sequence[str]
    ) -> Callable[[TextRow], tuple[str, ...]]:
        """Choose the columns of the answer: one for each weight, or any that hold a whole one."""
        if self.column is not None:
            whole = [index for index in free if exact_key(header[index]) == exact_key(self.column)]
            if not whole:
                raise InputError(
                    f"There is no column {quoted(self.column)} among {listed(header)}."
                )
            return lambda row: tuple(filter(None, [row.cell(whole[0])]))
        weights = {i: name for i in free if (name := _weight_named(header[i], asked_for))}
        if len(weights) < min(2, len(asked_for) or 2):
            weights = {}
        others = [i for i in free if i not in weights and not _NO_ANSWER.search(header[i].lower())]
        whole = [index for index in others if _AN_ANSWER.search(header[index].lower())]
        if not (whole or weights):
            whole = [index for index in others if _looks_like_answers(body, index)]
            if len(whole) != 1:
                which = (
                    f"{listed([header[i] for i in whole])} could each"
                    if whole
                    else "No column seems to"
                )
                raise InputError(f"{which} hold the answers. Put the heading Answer above theirs.")

        def answers_in(row: TextRow) -> tuple[str, ...]:
            cells = weights.items() if any(map(row.cell, weights)) else ()
            named = "; ".join(f"{name} = {_number(name, row.cell(i))}" for i, name in cells)
            return tuple(filter(None, [named, *map(row.cell, whole)]))

        return answers_in


def _above_the_students(rows: list[TextRow], roll: Roll) -> tuple[list[str], list[TextRow]]:
    """Find a header with no known heading, which is the row above the first known student."""
    first = next((n for n, row in enumerate(rows) if any(map(roll.owners, row.cells))), None)
    if first is None:
        raise InputError(
            "No column says whose a row is. Put the heading Name, ID, Email or Variant above one."
        )
    if first and 2 * rows[first - 1].length > rows[first].length:
        return split_at(rows, first - 1)
    return split_at([TextRow(0, ["Student", "Answer"]), *rows], 0)


def _roles(header: list[str], body: list[TextRow], roll: Roll) -> list[Detail | None]:
    """Tell which columns say who a row is about, by their headings or else by their cells."""
    roles = [*map(role_of, header)]
    for index, role in enumerate(roles):
        cells = [cell for row in body[:50] if (cell := row.cell(index))]
        known = [cell for cell in cells if len(cell) > 3 and roll.owners(cell)]
        if role is None and 2 * len(known) > len(cells):
            roles[index] = Detail.EMAIL if "@" in known[0] else Detail.ID
    for index in [index for index, role in enumerate(roles) if role is Detail.ID]:
        # Some forms count their responses in a column called ID.
        cells = [row.cell(index) for row in body]
        counts = all(re.fullmatch("[0-9]{1,4}", cell) for cell in cells) and all(
            int(first) < int(second) for first, second in pairwise(cells)
        )
        if counts and exact_key(header[index]) == "id" and "starttime" in map(exact_key, header):
            roles[index] = None
    return roles


def _weight_named(heading: str, asked_for: Sequence[str]) -> str:
    """Return the name of the one weight that a heading asks for, if there is just one."""
    if key_of(heading) in map(key_of, asked_for):
        return heading
    text = plain_text(heading).lower().strip(" ?:*=")
    found = [plain_name(name).replace("weight", "w") for name in _A_WEIGHT.findall(text)]
    if found[1:] and "bias" in found:
        found.remove("bias")
    return found[0] if len(found) == 1 and not _AN_ANSWER.search(text) else ""


def _number(name: str, cell: str) -> str:
    """Return a weight's cell with a decimal point. Accountants' (3) for −3 is refused."""
    number = plain_text(cell).replace(",", ".").replace(" ", "")
    if not all(map(NUMBER.fullmatch, number.split("/", 1))):
        raise InputError(f"Its {name} is {f'{quoted(cell)}, and no number' if cell else 'empty'}.")
    return number


def _looks_like_answers(body: list[TextRow], column: int) -> bool:
    cells = [cell for row in body[:50] if (cell := row.cell(column))]
    likely = [cell for cell in cells if NUMBER.findall(cell)[1:] and not _A_TIME.search(cell)]
    return 3 * len(likely) > len(cells)


def _variant_in(text: str) -> int | None:
    return int(found[1] or found[2]) if (found := _A_VARIANT.search(text)) else None


def _joined(rows: list[Submission]) -> list[Submission]:
    """Make one table of each student's rows, where a row is a step and may omit the name."""
    for index in range(1, len(rows)):
        if not (rows[index].who or rows[index].variant):
            rows[index] = replace(
                rows[index], who=rows[index - 1].who, variant=rows[index - 1].variant
            )
    tables = ([*own] for _, own in groupby(rows, lambda row: (row.who, row.variant)))
    return [
        replace(
            own[0],
            answers=tuple(
                filter(None, ["\n".join(text for row in own for text in row.answers[:1])])
            ),
            problem=next((row.problem for row in own if row.problem), ""),
        )
        for own in tables
    ]
