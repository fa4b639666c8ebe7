"""A mark for everyone in the class, and for every answer that is nobody's."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from perceptron_gui.base.errors import Progress, unwatched
from perceptron_gui.files.atomic import Content, write_together
from perceptron_gui.files.spreadsheet import write_csv
from perceptron_gui.homework.marking.feedback import feedback_page
from perceptron_gui.homework.marking.judgement import ONE_SLIP, Grade, Judgement
from perceptron_gui.homework.marking.judging import AnswerKey, parts_of
from perceptron_gui.homework.marking.roll import Roll
from perceptron_gui.homework.marking.submissions import AnswerFile, Submission
from perceptron_gui.homework.roster import Student, exact_key
from perceptron_gui.homework.worksheets.assignment import Assignment, Variant
from perceptron_gui.homework.worksheets.outputs import earlier_files, file_name
from perceptron_gui.homework.worksheets.sheet import TrainingSheet, sheet_of
from perceptron_gui.text.names import joined, quoted, shortened
from perceptron_gui.text.numbers import NUMBER, counted, plain

CSV = {".csv": "CSV table"}
_MOST_IN_A_CELL = 30_000
"""A spreadsheet's cell holds 32,767 characters."""


@dataclass(frozen=True, slots=True, eq=False)
class Mark:
    student: Student
    variant: Variant | None
    judgement: Judgement
    answer: str = ""
    notes: tuple[str, ...] = ()
    """Facts for the teacher alone, which no feedback page has."""

    @property
    def sentence(self) -> str:
        return " ".join([self.judgement.sentence, *self.notes])

    @property
    def needs_the_teacher(self) -> bool:
        return self.judgement.score is None or bool(self.notes)


def mark_class(
    assignment: Assignment, answers: AnswerFile, progress: Progress = unwatched
) -> list[Mark]:
    """Return the marks in the order of the variants, and then the answers that match none."""
    variants, roll = assignment.variants, Roll(assignment.variants)
    sheet = sheet_of(assignment, variants[0])
    asked_for = [blank.name for blank in sheet.blanks] if isinstance(sheet, TrainingSheet) else []
    handed_in = defaultdict[int, dict[str, list[tuple[Submission, str]]]](dict)
    strays = []
    for submission in answers.read(roll, asked_for):
        variant, note = _variant_of(submission, variants, roll)
        if variant is None:
            judgement = Judgement(Grade.UNMATCHED, note)
            strays.append(Mark(_as_given(submission), None, judgement, _text(submission)))
        else:
            # Several students may share a variant that has no name on it.
            who = "" if variant.student else exact_key("".join(submission.who))
            handed_in[variant.number].setdefault(who, []).append((submission, note))
    keys = [AnswerKey(assignment, variant) for variant in variants]
    marks, has_names = [], any(variant.student for variant in variants)
    for variant in variants:
        progress(variant.number / len(variants))
        marks += [_mark(variant, own, keys) for own in handed_in[variant.number].values()]
        if not handed_in[variant.number] and (variant.student or not has_names):
            hint = ("It may be among the answers that match nobody.",) * bool(strays)
            missing = Judgement(Grade.MISSING, "No answer was found.")
            marks.append(Mark(variant.student or Student(""), variant, missing, notes=hint))
    return marks + strays


def _variant_of(
    submission: Submission, variants: Sequence[Variant], roll: Roll
) -> tuple[Variant | None, str]:
    """Return the variant with a note on any doubt about it, or None with the reason."""
    where, number = _where(submission), submission.variant
    known = {text: owners for text in submission.who if (owners := roll.owners(text))}
    given = joined([*map(quoted, known or submission.who)])
    if known:
        owners = set.intersection(*known.values())
        if not owners:
            return None, f"{where} gives {given}, which belong to different students."
        if len(owners) > 1 and number not in owners:
            return None, f"{where} gives {given}, which fits {len(owners)} students."
        own = number if number in owners else min(owners)
        other = f"{where} names variant {number}, and was marked against the student’s own."
        return variants[own - 1], other * (number not in (None, own))
    if number is None and len(variants) == 1 and not variants[0].student:
        number = 1
    if number is None:
        lacks = f"{given} is not on the class list" if given else "it names nobody"
        if not any(variant.student for variant in variants):
            lacks = "the set has no class list"
        return None, f"{where} gives no variant, and {lacks}."
    if not 1 <= number <= len(variants):
        return None, f"{where} names variant {number}, and the set has {len(variants):,}."
    variant = variants[number - 1]
    if not (variant.student and submission.who) or _is_a_file(submission):
        return variant, ""
    # A slip of the pen in a name is forgiven, but a stranger must not take a student's mark.
    if not any(map(variant.student.resembles, submission.who)):
        whose = f"variant {number} is for {quoted(variant.student.name)}"
        return None, f"{where} gives {given}, which is not on the class list, and {whose}."
    return variant, f"{where} gives {given}, and was matched by its variant."


def _is_a_file(submission: Submission) -> bool:
    return submission.source.startswith(submission.who[0])


def _where(submission: Submission) -> str:
    return submission.source.replace("line ", "Line ", 1)


def _as_given(submission: Submission) -> Student:
    name, *others = submission.who or [""]
    email = next((text for text in others if "@" in text), "")
    return Student(name, tuple(text for text in others if text != email), email)


def _text(submission: Submission) -> str:
    return "\n".join(submission.answers)


def _mark(variant: Variant, own: list[tuple[Submission, str]], keys: list[AnswerKey]) -> Mark:
    student, key = variant.student or _as_given(own[0][0]), keys[variant.number - 1]
    results = [(submission, _judged(submission, key)) for submission, _ in own]
    notes = [note for _, note in own if note]
    # A blank row beside an answer is no second opinion.
    answered = [each for each in results if each[1].grade is not Grade.MISSING] or results
    last, judgement = answered[-1]
    if results[1:]:
        each = "; ".join(f"{s.source}: {_in_brief(result)}" for s, result in results)
        notes.append(f"There are {len(results)} answers ({each}).")
    if len({result.score for _, result in answered}) > 1:
        sentence = "Several answers were handed in, and they earn different marks."
        judgement = Judgement(Grade.REPEATED, sentence)
        notes.append("Delete those that do not count, and mark again.")
    # A table that follows from one slip is the student's own work, wherever it ends.
    if (final := judgement.final) is not None and judgement.score != ONE_SLIP:
        alike = [str(n) for n, other in enumerate(keys, 1) if other.is_key(final)]
        if alike and str(variant.number) not in alike:
            which = f"variant{'s' * (len(alike) > 1)} {joined(alike)}"
            notes.append(f"The final numbers are those of the key to {which}, which may be chance.")
    return Mark(student, variant, judgement, _text(last), tuple(notes))


def _in_brief(judgement: Judgement) -> str:
    is_partial = judgement.grade is Grade.PARTIAL
    return f"{judgement.grade}" + f", {plain(judgement.score or 0)}" * is_partial


def _judged(submission: Submission, key: AnswerKey) -> Judgement:
    """Judge a submission, which may have both final weights and a table."""
    if submission.problem:
        reason = f"{_where(submission)} could not be read. {submission.problem}"
        return Judgement(Grade.UNREADABLE, reason)
    results = [key.judge(text) for whole in submission.answers for text in parts_of(whole)]
    if not results:
        return Judgement(Grade.MISSING, f"{_where(submission)} has no answer in it.")
    if all(result.grade is Grade.RIGHT for result in results):
        return results[-1]
    if all(result.grade in (Grade.PARTIAL, Grade.WRONG) for result in results):
        return max(reversed(results), key=lambda result: result.score or 0)
    if not results[1:]:
        return results[0]
    parts = " ".join(f"({n}) {result.sentence}" for n, result in enumerate(results, 1))
    return replace(
        results[-1], grade=Grade.REVIEW, score=None, sentence=f"Its parts differ. {parts}"
    )


def summary(marks: Sequence[Mark]) -> str:
    counts = Counter(mark.judgement.grade for mark in marks)
    words = {Grade.REVIEW: "to review", Grade.PARTIAL: "partly right"}
    parts = [f"{counts[grade]:,} {words.get(grade, grade)}" for grade in Grade if counts[grade]]
    scores = [score for mark in marks if (score := mark.judgement.score) is not None]
    if not scores:
        return f"{joined(parts)}."
    mean = sum(scores) / len(scores)
    return f"{joined(parts)}. The mean of {counted(len(scores), 'score')} is {mean:.2f}."


def commonest_slips(marks: Sequence[Mark]) -> list[tuple[str, int]]:
    return Counter(filter(None, (mark.judgement.slip for mark in marks))).most_common(5)


def mark_document(mark: Mark) -> dict[str, object]:
    student, judgement = mark.student, mark.judgement
    return {
        "student": student.name,
        "id": "".join(student.ids[:1]),
        "email": student.email,
        "variant": mark.variant and mark.variant.number,
        "verdict": judgement.grade.value,
        "score": judgement.score,
        "step": judgement.step,
        "sentence": mark.sentence,
        "answer": mark.answer,
    }


def write_marks(
    assignment: Assignment,
    marks: Sequence[Mark],
    table: Path | None,
    feedback: Path | None,
    progress: Progress = unwatched,
) -> None:
    """Write the `table`, and a page each in the `feedback` folder, all together or not at all."""
    contents: dict[Path, Content] = {table: partial(write_csv, rows=_rows(marks))} if table else {}
    earlier, namesakes = earlier_files(feedback, "feedback", ".html"), Counter[str]()
    for done, mark in enumerate(marks):
        progress(done / len(marks))
        if feedback and mark.variant:
            name = file_name("feedback", mark.variant.number, mark.student.name)
            namesakes[name.casefold()] += 1  # They may have shared a variant.
            if (count := namesakes[name.casefold()]) > 1:
                name += f"-{count}"
            contents[feedback / f"{name}.html"] = feedback_page(
                assignment, mark.variant, mark.student, mark.judgement, mark.answer
            )
    write_together(contents, earlier, [feedback], unwatched)


def _rows(marks: Sequence[Mark]) -> Iterator[list[str | int | float]]:
    documents = [*map(mark_document, marks)]
    yield [*documents[0]]
    for document in documents:
        yield [_cell(name, value) for name, value in document.items()]


def _cell(name: str, value: object) -> str | int | float:
    if isinstance(value, int | float):
        return value
    text = shortened(str(value or ""), _MOST_IN_A_CELL)
    # A spreadsheet would make a number or a date of an answer such as 1,2,3 or 1-2-3.
    is_bare = name == "answer" and not text.strip("0123456789,./: -") and NUMBER.search(text)
    return f"({text})" if is_bare else text
