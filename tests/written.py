"""Reading arithmetic back from the lines of a step."""

import ast
import math
from functools import partial
from operator import add, mul, neg, sub


def value_of(text):
    """Work out arithmetic as it is written in a step's line."""
    for written, python in {"−": "-", "·": "*", "²": "**2", "[": "(", "]": ")"}.items():
        text = text.replace(written, python)
    operators = {ast.Add: add, ast.Sub: sub, ast.Mult: mul, ast.Pow: pow, ast.USub: neg}
    functions = {"σ": lambda z: 1 / (1 + math.exp(-z)), "tanh": math.tanh, "relu": partial(max, 0)}

    def value(node):
        match node:
            case ast.BinOp(left, operator, right):
                return operators[type(operator)](value(left), value(right))
            case ast.UnaryOp(operator, operand):
                return operators[type(operator)](value(operand))
            case ast.Compare(left, [ast.Gt()], [right]):
                return value(left) > value(right)
            case ast.Call(ast.Name(name), [argument]):
                return functions[name](value(argument))
        return node.value

    return value(ast.parse(text, mode="eval").body)
