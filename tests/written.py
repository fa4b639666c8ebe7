"""Reading arithmetic back from the lines of a step."""

import ast
import math
import re
from functools import partial
from operator import add, mul, neg, pos, sub, truediv

import numpy as np

_SPELLINGS = {"−": "-", "·": "*", "²": "**2", "[": "(", "]": ")", "½": "0.5", "\xa0": " "}
_OPERATORS = {ast.Add: add, ast.Sub: sub, ast.Mult: mul, ast.Div: truediv, ast.Pow: pow}
_OPERATORS |= {ast.USub: neg, ast.UAdd: pos}
_FUNCTIONS = {
    "σ": lambda z: (1 + math.tanh(z / 2)) / 2,
    "bipolar": lambda z: 2 * _FUNCTIONS["σ"](z) - 1,
    "tanh": math.tanh,
    "relu": partial(max, 0),
    "ln": math.log,
    "sqrt": math.sqrt,
}


def value_of(text, **known):
    """Work out arithmetic as it is written in a step's line. A list in brackets is a vector."""
    for written, python in _SPELLINGS.items():
        text = text.replace(written, python)

    def value(node):
        match node:
            case ast.BinOp(left, operator, right):
                return _OPERATORS[type(operator)](value(left), value(right))
            case ast.UnaryOp(operator, operand):
                return _OPERATORS[type(operator)](value(operand))
            case ast.Compare(left, [ast.Gt()], [right]):
                return value(left) > value(right)
            case ast.Call(ast.Name(name), [argument]):
                return _FUNCTIONS[name](value(argument))
            case ast.Tuple(entries):
                return np.array([*map(value, entries)])
            case ast.Name(name):
                return known[name]
            case ast.Constant(number):
                return number
        raise SyntaxError(text)

    return value(ast.parse(re.sub(r"√(\d+)", r"sqrt(\1)", text).strip(), mode="eval").body)


def values_in(equation, **known):
    """Work out each side of "a = b = c" that has only numbers and the `known` symbols."""
    found = []
    for side in equation.replace("\xa0", " ").split(" = "):
        try:
            found.append(value_of(side, **known))
        except (KeyError, SyntaxError):
            continue
    return found
