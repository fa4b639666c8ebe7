"""Whose variant an answer is for, by what it says of its student."""

import re
from collections import defaultdict
from collections.abc import Sequence

from perceptron_gui.homework.roster import exact_key, loose_keys, words_of
from perceptron_gui.homework.worksheets.assignment import Variant

_SHORTEST_NUMBER = 3
"""A shorter number in a file's name is likelier a week or an attempt than an id."""


class Roll:
    """The numbers of the variants that go with each name, id and address."""

    def __init__(self, variants: Sequence[Variant]) -> None:
        self._exact, self._loose = defaultdict[str, set[int]](set), defaultdict[str, set[int]](set)
        for variant in variants:
            student = variant.student
            for text in filter(
                None, [student.name, student.email, *student.ids] if student else []
            ):
                self._exact[exact_key(text)].add(variant.number)
                for key in loose_keys(text):
                    self._loose[key].add(variant.number)
            if student:
                self._exact[exact_key(student.label)].add(variant.number)

    def owners(self, text: str) -> set[int]:
        if exact := self._exact.get(exact_key(text)):
            return exact
        return {number for key in loose_keys(text) for number in self._loose.get(key, ())}

    def mentions(self, file_name: str) -> list[str]:
        """Return the parts of a file's name that are a student's address, id or name."""
        pieces = re.split(r"[_/\s]+", file_name)
        found = [piece for piece in (file_name, *pieces) if "@" in piece and self.owners(piece)]
        words = words_of(file_name)[:30]
        for length in range(len(words), 0, -1):
            spans = (" ".join(words[at : at + length]) for at in range(len(words) - length + 1))
            telling = (
                s for s in spans if len(s) >= _SHORTEST_NUMBER or not s.isdigit() or not words[1:]
            )
            # A name within a longer one, or within an address, is no further mention.
            known = [*map(words_of, found)]
            found += [
                span
                for span in telling
                if self.owners(span) and not any(f" {span} " in f" {' '.join(k)} " for k in known)
            ]
        return found
