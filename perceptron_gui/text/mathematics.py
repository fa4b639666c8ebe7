"""Simple mathematics that is typed as LaTeX between dollars, turned into plain characters."""

import re
import unicodedata

_FORMULA = re.compile(r"\$(?=\S)([^$]*?)(?<=\S)\$(?![0-9])")
"""As in Markdown, the dollars hug the formula, so that "$5 and $6" is none."""
_GROUP = r"\s*(?:\{([^{}]*)\}|([^\s{}\\]))"
_SIGNS = {
    "cdot": "·", "times": "×", "le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠",
    "approx": "≈", "pm": "±", "to": "→", "rightarrow": "→", "leftarrow": "←", "gets": "←",
    "sum": "Σ", "partial": "∂", "nabla": "∇", "infty": "∞", "in": "∈", "|": "‖", "top": "T",
    "ldots": "…", "dots": "…", "lambda": "λ", "Lambda": "Λ",
    ",": " ", " ": " ", "left": "", "right": "",
    **{name: name for name in ("exp", "ln", "log", "max", "min", "tanh")},
}  # fmt: skip
_LOWERED = dict(
    zip("0123456789+−=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ", strict=True)
)
_RAISED = dict(zip("0123456789+−=()ijklnptxT*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱʲᵏˡⁿᵖᵗˣᵀ*", strict=True))
_FRACTIONS = {
    unicodedata.normalize("NFKC", sign).replace("\N{FRACTION SLASH}", "/"): sign
    for sign in "½⅓⅔¼¾⅕⅙⅛"
}


def typeset(text: str) -> str:
    r"""Rewrite $w_1 + \eta$ as w₁ + η. A formula with anything unknown stays as it was typed."""
    return _FORMULA.sub(lambda found: _formula(found[1]) or found[0], text)


def _formula(latex: str) -> str:
    text = re.sub(r"\\([A-Za-z]+|[|, ])", _sign, latex.replace("-", "−"))
    for _ in range(3):  # Each pass takes the innermost groups.
        text = re.sub(rf"([_^]){_GROUP}", _script, text)
        text = re.sub(rf"\\(?:mathbf|mathrm|text|vec){_GROUP}", lambda m: m[1] or m[2] or "", text)
        text = re.sub(rf"\\hat{_GROUP}", lambda m: f"{m[1] or m[2] or ''}\u0302", text)
        text = re.sub(rf"\\sqrt{_GROUP}", lambda m: f"√{_as_one(m[1] or m[2] or '')}", text)
        text = re.sub(rf"\\[dt]?frac{_GROUP}{_GROUP}", _fraction, text)
    text = unicodedata.normalize("NFC", text.replace("\0", "_").replace("\1", "^"))
    return "" if re.search(r"[\\{}]", text) else text


def _sign(found: re.Match[str]) -> str:
    name = found[1]
    try:
        case = "CAPITAL" if name[0].isupper() else "SMALL"
        return (
            _SIGNS[name]
            if name in _SIGNS
            else unicodedata.lookup(f"GREEK {case} LETTER {name.upper()}")
        )
    except KeyError:
        return found[0]


def _script(found: re.Match[str]) -> str:
    is_lowered, text = found[1] == "_", found[2] or found[3] or ""
    small = _LOWERED if is_lowered else _RAISED
    if all(character in small for character in text.replace(" ", "")):
        return "".join(small[character] for character in text.replace(" ", ""))
    # Unicode has no such small letter. The mark is hidden from the later passes.
    return ("\0" if is_lowered else "\1") + _as_one(text)


def _fraction(found: re.Match[str]) -> str:
    text = f"{_as_one(found[1] or found[2] or '')}/{_as_one(found[3] or found[4] or '')}"
    return _FRACTIONS.get(text, text)


def _as_one(text: str) -> str:
    return f"({text})" if re.search(r"[\s+−·×/]", text.strip()) else text.strip()
