"""Marks that tell the compiler how to treat a function. They do nothing in Python."""

from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def any_order(function: Function) -> Function:
    """Let the function sum in any order. No weight may depend on its last digits."""
    vars(function)["mark"] = "any order"
    return function


def instruction(function: Function) -> Function:
    """Mark a function that returns the signature and the LLVM code of one instruction."""
    vars(function)["mark"] = "instruction"
    return function
