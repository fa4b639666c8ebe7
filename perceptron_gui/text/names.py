"""Users' names quoted, listed and cut to fit."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import takewhile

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
