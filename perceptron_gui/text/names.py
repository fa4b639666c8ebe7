"""Users' names quoted, listed and cut to fit."""

import re
from collections.abc import Iterable, Sequence, Sized
from functools import lru_cache
from itertools import accumulate, chain, pairwise, takewhile

from perceptron_gui.text.markup import subscript

_LONGEST_QUOTE = 60


def quoted(text: str) -> str:
    """Quote the user's text, cut short, with any invisible character spelled out."""
    shown = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text[:_LONGEST_QUOTE])
    return f'"{shown}…"' if len(text) > _LONGEST_QUOTE else f'"{shown}"'


def listed(names: Sequence[str], most: int = 12) -> str:
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(quoted, names[:most])) + rest


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"


@lru_cache(maxsize=32)
def short_names(names: tuple[str, ...], most: int) -> tuple[str, ...]:
    """Shorten names. They first lose the words that all start or end with, so as to stay apart."""
    if max(map(len, names)) <= most:
        return names
    start = len(_shared_words(names))
    end = len(_shared_words(tuple(name[start:][::-1] for name in names)))
    cores = [name[start : len(name) - end] for name in names]
    return tuple(shortened(name, most) for name in (cores if all(cores) else names))


def _shared_words(names: tuple[str, ...]) -> str:
    """Return the start that all the names share, up to its last gap between words."""
    alike = takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False))
    return re.sub(r"[^\s_/-]*$", "", "".join(letters[0] for letters in alike))


def joined(items: Sequence[str]) -> str:
    """Join items as in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def _unit_numbers(sizes: Iterable[int]) -> list[range]:
    """Number the units of some layers from 1, going on from each layer to the next."""
    return [range(*ends) for ends in pairwise(accumulate(sizes, initial=1))]


def unit_names(layers: Iterable[Sized]) -> list[list[str]]:
    """Name the units of some hidden layers for the screen: h₁, h₂ and on."""
    return [[f"h{subscript(n)}" for n in numbers] for numbers in _unit_numbers(map(len, layers))]


def numbered(letter: str, sizes: Sequence[int], taken: Sequence[str]) -> list[list[str]]:
    """Name the units of some layers. The letter is doubled if a name is `taken`."""
    names = [[f"{letter}{number}" for number in numbers] for numbers in _unit_numbers(sizes)]
    is_free = set(taken).isdisjoint(chain(*names))
    return names if is_free else numbered(letter + letter[0], sizes, taken)
