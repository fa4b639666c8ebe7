"""Numbers as people read and type them."""

import math
import re
from fractions import Fraction

from perceptron_gui.base.errors import InputError

NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
"""A number in plain notation. `float` also takes nan, inf, 1_000 and other scripts' digits."""

USABLE_DIGITS = 12
"""Enough digits to calculate with, and few enough to hide the noise of many float sums."""

_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9][0-9]{0,2},[0-9]{3}")


def plain(value: float, digits: int = 6) -> str:
    """Write a number as `show` does, but in ASCII, for a program to read."""
    if not math.isfinite(value):
        return str(value)
    # A double holds 15 digits; any more are noise.
    mantissa, exponent = f"{value + 0.0:.{min(digits, 15) - 1}e}".split("e")
    if -4 <= int(exponent) < max(digits, 6):
        return f"{float(f'{mantissa}e{exponent}'):.15g}"
    return f"{float(mantissa):.15g}e{int(exponent)}"


def show(value: float, digits: int = 6) -> str:
    """Write a number with at most `digits` significant digits: 0.6, −1250, 6e−10."""
    return plain(value, digits).replace("-", "−").replace("inf", "∞")


def counted(number: int, noun: str) -> str:
    """Write a count with its noun: 1 epoch, 1,200 epochs, 3 classes."""
    ending = "" if number == 1 else "es" if noun.endswith("s") else "s"
    return f"{number:,} {noun}{ending}"


def parse_numbers(text: str) -> tuple[float, ...]:
    """Read a list such as -0.3, 1/2, 2, with or without brackets."""
    return tuple(map(parse_number, re.findall(r"[^\s,;()\[\]]+", re.sub(r"\s*/\s*", "/", text))))


def parse_number(text: str) -> float:
    """Read a finite number or a fraction, typed with any minus sign and decimal mark."""
    above, slash, below = text.partition("/")
    if not (slash and above.strip() and below.strip() and "/" not in below):
        return _parse_decimal(text)
    try:
        # Dividing the decimals, and not their floats, makes 0.3/0.1 exactly 3.
        return float(Fraction(repr(_parse_decimal(above))) / Fraction(repr(_parse_decimal(below))))
    except (ZeroDivisionError, OverflowError):
        raise InputError(f'"{text.strip()}" divides by 0, or by too little.') from None


def _parse_decimal(text: str) -> float:
    text = text.strip()
    typed = text.replace("−", "-").replace("–", "-")
    with_point = typed.replace(",", ".")
    if not NUMBER.fullmatch(with_point):
        raise InputError(f'"{text}" is not a number. Type one such as 0.5, -2, 1/3 or 1e-3.')
    if _THOUSANDS_OR_DECIMALS.fullmatch(typed):
        raise InputError(
            f'"{text}" can be read two ways. Type {with_point} or {typed.replace(",", "")}.'
        )
    if not math.isfinite(value := float(with_point)):
        raise InputError(f'"{text}" is too large. Type a number below 1e308.')
    return value


def rounded_down(value: float) -> float:
    """Round a positive number down to one digit, forgiving an error in its last bits."""
    value *= 1 + 1e-9
    exponent = math.floor(math.log10(value))
    return float(f"{max(math.floor(value / 10.0**exponent), 1)}e{exponent}")


def percent(share: float, digits: int = 1) -> str:
    """Write a share as a percentage, which is never rounded to 0% or 100%."""
    least = 10.0 ** -(digits + 2)
    return f"{min(max(share, least), 1 - least) if 0 < share < 1 else share:.{digits}%}"
