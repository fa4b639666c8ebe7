"""This module rewrites mathematics typed in LaTeX as plain text."""

import re

_MATRIX = re.compile(r"\\begin\{([pbBv]?matrix|smallmatrix)\}([^{}]{0,2000}?)\\end\{\1\}")
_BRACKETED_ARRAY = re.compile(
    r"[(\[]\s*\\begin\{array\}\{[^{}]{0,50}\}([^{}]{0,2000}?)\\end\{array\}\s*[)\]]"
)
_STYLE = re.compile(r"\\(?:math[a-z]{2,3}|text[a-z]{0,2}|boldsymbol|bm|vec|boxed)\s*\{([^{}]*)\}")
_FRACTION = re.compile(r"\\[dt]?frac\s*(?:\{([^{}]*)\}|([0-9]))\s*(?:\{([^{}]*)\}|([0-9]))")
_LAYOUT = re.compile(
    r"\\(?:begin\{(?:tabular|array)\}\{[^\n]{0,200}?\}(?!\|)|(?:begin|end)\{[a-z*]+\}"
    r"|hline|(?:top|mid|bottom)rule|cline\{[0-9-]+\}|q?quad)"
)
_UNSEEN = re.compile(r"\\(?:left|right|displaystyle)(?![a-z])|(?<!\\)\\[()\[\]]")
_SPACE = re.compile(r"(?<!\\)\\[,;:! ]|~")
_TRANSPOSE = re.compile(r"\^(?:\{\s*(?:T|\\top|\\intercal)\s*\}|T|\\top)")
_SUPERSCRIPT = re.compile(r"\^\{?\(([^(){}]*)\)\}?|\^\{([a-z]+|\*)\}")
_SYMBOLS = {"theta": "θ", "alpha": "α", "Delta": "Δ", "cdot": "·", "times": "*"}
_SYMBOLS |= {"langle": "(", "rangle": ")", "geq": "≥", "ge": "≥", "approx": "="}


def without_latex(text: str) -> str:
    """Rewrite vectors, fractions and symbols, and put each row of a table on its own line."""
    text = _SPACE.sub(" ", _UNSEEN.sub("", text)).replace("{,}", ".")
    text = _FRACTION.sub(lambda found: "/".join(filter(None, found.groups())), text)
    text = _STYLE.sub(r"\1", _STYLE.sub(r"\1", text))
    text = _BRACKETED_ARRAY.sub(lambda found: _vector(found[1]), text)
    text = _MATRIX.sub(lambda found: _vector(found[2]), text)
    text = _SUPERSCRIPT.sub(lambda found: f"({found[1] or found[2]})", _TRANSPOSE.sub("", text))
    text = re.sub(r"\\([A-Za-z]+) ?", lambda found: _SYMBOLS.get(found[1], found[0]), text)
    text = re.sub(r"_\{(\w*)\}", r"_\1", _LAYOUT.sub(" ", text))
    return re.sub(r"\\\\(?:\[[^\]\n]*\])?", "\n", re.sub(r"&\s*=\s*&?", "=", text))


def _vector(entries: str) -> str:
    parts = (part.strip() for part in re.split(r"\\\\|&", entries))
    return f"({', '.join(filter(None, parts))})"
