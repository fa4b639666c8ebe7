"""Text that plain pdflatex can print, whatever its script, and how much room it takes."""

import unicodedata
from functools import lru_cache

from perceptron_gui.text.markup import latex_text, one_line

DEFINITIONS = r"\providecommand{\codepoint}[1]{$\langle$U+#1$\rangle$}"
"""The LaTeX that prints a character by its number, since pdflatex has no font for most scripts."""

_GREEK = (
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma "
    "sigma tau upsilon varphi chi psi omega"
)
_CAPITALS = "A B Gamma Delta E Z H Theta I K Lambda M N Xi O Pi P - Sigma T Upsilon Phi X Psi Omega"
_SIGNS = "←leftarrow ≥geq ≤leq ×times •bullet ±pm µmu ∞infty …ldots ℓell ‖Vert √surd \u03bfo"
_MATH = {
    **{chr(code): name for code, name in enumerate(_GREEK.split(), 0x3B1) if name != "-"},
    **{chr(code): name for code, name in enumerate(_CAPITALS.split(), 0x391) if name != "-"},
    **{sign[0]: sign[1:] for sign in _SIGNS.split()},
}
_LETTERS = "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL \u0131i"
_SPELT = {
    **{letter: name if len(name) == 1 else f"$\\{name}$" for letter, name in _MATH.items()},
    **{letter[0]: f"\\{letter[1:]}{{}}" for letter in _LETTERS.split()},
    "°": r"$^\circ$",
    "³": "$^3$",
    "½": r"$\frac12$",
    "’": "'",
    "–": "--",
    "\N{NO-BREAK SPACE}": "~",
    # These would join up with a neighbour, or be taken for an argument of a line break.
    "-": "-{}",
    "`": r"\`{}",
    "[": "{[}",
    "*": "{*}",
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)
# These widths are in ems of Computer Modern, rounded up.
_WIDTHS = {
    **dict.fromkeys("abcdeghknopqrstuvxyz*/", 0.56),
    **dict.fromkeys("0123456789₀₁₂₃₄₅₆₇₈₉²", 0.51),
    **dict.fromkeys(" .,:;'()[]-fijl·", 0.4),
    **dict.fromkeys("w−+", 0.78),
}
_WIDEST, _BY_NUMBER = 1.05, 6.0


def printable(text: str) -> str:
    """Return ASCII LaTeX for text mode. The document must have the `DEFINITIONS`."""
    return "".join(map(_spelt, _characters(text)))


def ems(text: str) -> float:
    """Return a width, in ems, that the `printable` text does not exceed."""
    return sum(map(_width, _characters(text)))


def _characters(text: str) -> str:
    return unicodedata.normalize("NFC", one_line(text))


@lru_cache(maxsize=4096)
def _width(character: str) -> float:
    return _BY_NUMBER if "codepoint" in _spelt(character) else _WIDTHS.get(character, _WIDEST)


@lru_cache(maxsize=4096)
def _spelt(character: str) -> str:
    if (known := _SPELT.get(character) or latex_text(character)).isascii():
        return known
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if not (marks and all(mark in _ACCENTS for mark in marks)) or "codepoint" in _spelt(letter):
        return rf"\codepoint{{{ord(character):04X}}}"
    spelt = r"\i" if letter == "i" else _spelt(letter)
    for mark in marks:
        spelt = f"\\{_ACCENTS[mark]}{{{spelt}}}"
    return spelt
