"""A set of exercises, with the student who gets each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.homework.roster import MOST_STUDENTS, Student
from perceptron_gui.homework.worksheets.exercises import (
    SheetKind,
    SheetRequest,
    Workload,
    identity_of,
    make_up,
    updates_between,
    workload_for,
)
from perceptron_gui.homework.worksheets.paper import room_of
from perceptron_gui.learning.options import whole_number
from perceptron_gui.runs.run import Run
from perceptron_gui.text.numbers import counted

LONGEST_TITLE, LONGEST_INSTRUCTIONS = 80, 500


@dataclass(frozen=True, slots=True, eq=False)
class Variant:
    number: int
    run: Run
    student: Student | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Assignment:
    """Without a `request`, every variant is the same exercise, on the teacher's own points."""

    request: SheetRequest | None
    workload: Workload
    variants: tuple[Variant, ...] = ()
    title: str = ""
    instructions: str = ""

    def __post_init__(self) -> None:
        for name, most in (("title", LONGEST_TITLE), ("instructions", LONGEST_INSTRUCTIONS)):
            if len(getattr(self, name)) > most:
                raise InputError(f"A sheet has room for {most} characters of {name}. Use fewer.")

    @classmethod
    def made_up(cls, request: SheetRequest, progress: Progress = unwatched) -> Self:
        """Begin a set. It has no variants until it is `given_to` somebody."""
        return cls(request, workload_for(request, progress))

    @classmethod
    def of_run(cls, run: Run) -> Self:
        return cls(None, Workload((0, 0), None, room_of(run)), (Variant(1, run),))

    @property
    def kind(self) -> SheetKind:
        return self.request.kind if self.request else SheetKind.TABLE

    @property
    def work(self) -> str:
        """A sentence on what each made-up exercise takes."""
        updates, epochs, _ = self.workload
        within = f" in {counted(epochs, 'epoch')}" if epochs else ""
        return {
            SheetKind.TABLE: f"Each takes {updates_between(*updates)}{within}.",
            SheetKind.ONE_STEP: "Each step makes an update.",
            SheetKind.SEPARABLE: "A coin decides whether a line separates the points of each.",
        }[self.kind]

    def given_to(
        self, students: Sequence[Student], variants: int = 0, progress: Progress = unwatched
    ) -> Self:
        """Give each student who lacks one a spare or new variant, and have `variants` at least.

        No variant changes, and nobody loses theirs.
        """
        owners = [variant.student for variant in self.variants]
        unmet, newcomers = [*filter(None, owners)], []
        for student in students:
            same = student if student in unmet else next(filter(student.is_same, unmet), None)
            if same:
                unmet.remove(same)
            else:
                newcomers.append(student)
        owners = [own or (newcomers.pop(0) if newcomers else None) for own in owners] + newcomers
        whole_number("number of variants", max(variants, len(owners)), 1, MOST_STUDENTS)
        owners += [None] * (variants - len(owners))
        runs = [variant.run for variant in self.variants]
        taken = {*map(identity_of, runs)}
        for number in range(len(runs) + 1, len(owners) + 1):
            progress((number - 1) / len(owners))
            request = self.request
            runs.append(make_up(request, self.workload, number, taken) if request else runs[0])
            taken.add(identity_of(runs[-1]))
        numbers = range(1, len(runs) + 1)
        return replace(self, variants=tuple(map(Variant, numbers, runs, owners)))
