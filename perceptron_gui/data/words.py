"""Columns of words, as the features that stand for them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from perceptron_gui.base.errors import InputError
from perceptron_gui.text.names import listed, quoted

_YES = frozenset({"+", "high", "ja", "da", "evet"})
"""Words for yes that the alphabet would put before their opposites."""


@dataclass(frozen=True, slots=True)
class WordColumn:
    """A column of words. Two words are the 0 and 1 of one feature; more have a feature each."""

    name: str
    words: tuple[str, ...]

    @classmethod
    def of(cls, name: str, words: Iterable[str]) -> Self:
        """Order the words by the alphabet, which makes T, true, y and yes the 1 of their pairs."""
        ordered = sorted(set(words), key=lambda word: (word.casefold(), word))
        if len(ordered) == 2 and ordered[0].casefold() in _YES:
            ordered.reverse()
        return cls(name, tuple(ordered))

    @property
    def features(self) -> tuple[str, ...]:
        if len(self.words) == 2:
            return (self.name,)
        return tuple(f"{self.name}={word}" for word in self.words)

    def values(self, word: str) -> dict[str, float]:
        """Return the value of each of the column's features for a word."""
        place = self._place(word)
        if len(self.words) == 2:
            return {self.name: float(place)}
        return {feature: float(index == place) for index, feature in enumerate(self.features)}

    def _place(self, word: str) -> int:
        if word in self.words:
            return self.words.index(word)
        alike = [i for i, own in enumerate(self.words) if own.casefold() == word.strip().casefold()]
        if len(alike) != 1:
            raise InputError(
                f"{quoted(word)} is not a value of {quoted(self.name)} that the model knows. "
                f"Use one of {listed(self.words)}."
            )
        return alike[0]


def words_among(words: Iterable[WordColumn], features: Sequence[str]) -> tuple[WordColumn, ...]:
    """Return the columns that have one of these features."""
    return tuple(column for column in words if not set(column.features).isdisjoint(features))


def columns_of(
    features: Sequence[str], words: Iterable[WordColumn]
) -> dict[str, WordColumn | None]:
    """Name each thing that a person gives a value for: a column of words, or None for a number."""
    owners = {feature: column for column in words for feature in column.features}
    return {owners[f].name if f in owners else f: owners.get(f) for f in features}


def encoded(
    item: Mapping[str, Any], features: Sequence[str], words: Iterable[WordColumn]
) -> list[float]:
    """Convert an item with a number or a word for each column to the values of its features."""
    values = dict(item)
    for column in words:
        values |= column.values(str(item[column.name]))
    return [values[feature] for feature in features]


def words_document(words: Iterable[WordColumn]) -> dict[str, list[str]]:
    return {column.name: list(column.words) for column in words}


def words_from(document: Any, features: Sequence[str]) -> tuple[WordColumn, ...]:
    """Read what `words_document` wrote, and raise ValueError for anything else."""
    if not isinstance(document, dict) or not all(map(_are_words, document.values())):
        raise ValueError('"words" must list the different words of each column.')
    return words_among((WordColumn(name, tuple(own)) for name, own in document.items()), features)


def _are_words(words: Any) -> bool:
    texts = isinstance(words, list) and all(isinstance(word, str) for word in words)
    return texts and 0 < len(set(words)) == len(words)
