"""What lets compiled code call the loop's plain functions and methods. This imports numba.

numba by itself calls only functions that are decorated for it, and no method of a named tuple.
Here it is told where their source is, and they stay as they are for Python.
"""

from collections.abc import Iterator
from functools import wraps
from inspect import getmembers, isfunction
from types import FunctionType, SimpleNamespace
from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.typing.templates import infer_getattr, make_overload_method_template
from numba.extending import intrinsic, overload

# Nothing allocates, so numba's reference counting, which is slow, can be left out.
OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# numba leaves `self` out of a call if its type is falsy, as that of a tuple without fields is.
numba.types.BaseNamedTuple.__bool__ = lambda _: True

_taught: set[FunctionType | str] = set()
"""The functions, and the names of methods, that compiled code can call."""


def reached_from(*roots: Any) -> list[Any]:
    """List these functions and named tuple classes, and all those that they may use."""
    found = list(dict.fromkeys(roots))
    for each in found:  # The list grows as it is gone through.
        found += [used for used in dict.fromkeys(_used_by(each)) if used not in found]
    return found


def globals_of(function: FunctionType) -> dict[str, Any]:
    known = function.__globals__
    return {name: known[name] for name in function.__code__.co_names if name in known}


def _used_by(part: Any) -> Iterator[Any]:
    if not isfunction(part):
        yield from (method for name, method in getmembers(part, isfunction) if name[0] != "_")
        return
    for value in globals_of(part).values():
        if isfunction(value) or (isinstance(value, type) and issubclass(value, tuple)):
            yield value


def teach(function: FunctionType) -> None:
    """Let compiled code call a function or a method, and inline it there.

    A method is taught by its name, so those of one name must agree in parameters and marks.
    """
    name, mark = function.__name__, getattr(function, "mark", "")
    is_method = function.__code__.co_varnames[:1] == ("self",)
    if (key := name if is_method else function) in _taught:
        return
    _taught.add(key)
    options = OPTIONS | {
        "forceinline": True,
        "no_cpython_wrapper": True,
        "fastmath": {"reassoc", "contract", "nsz"} if mark == "any order" else False,
        "pipeline_class": _CalleeCompiler,
    }
    if mark == "instruction":
        instruction = intrinsic(function)
        overload(function, jit_options=options)(lambda value: lambda value: instruction(value))
        return

    @wraps(function)
    def source(first: Any, *_: Any, **__: Any) -> object:
        return getattr(first.instance_class, name) if is_method else function

    overload(source if is_method else function, jit_options=options, strict=False)(source)
    if is_method:
        _let_tuples_call(name, source)


def _let_tuples_call(name: str, source: Any) -> None:
    """Do what numba's `overload_method` does, but only for the classes that have the method.

    Otherwise the name would hide a field of the same name in any other program's named tuple.
    """
    template = make_overload_method_template(numba.types.BaseNamedTuple, name, source, "never")

    @infer_getattr
    class OwnMethod(template):  # type: ignore[misc, valid-type]  # numba has no types.
        def _resolve(self, numba_type: Any, wanted: str) -> Any:
            is_method = isfunction(getattr(numba_type.instance_class, wanted, None))
            return super()._resolve(numba_type, wanted) if is_method else None


class _CalleeLibrary(JITCodeLibrary):  # type: ignore[misc]
    """The LLVM code of a function that is only ever inlined, and so needs no machine code.

    numba would optimise and translate each function together with all that it calls, and so the
    innermost ones many times over. Doing that once, for the outermost, takes a third of the time.
    """

    codegen = SimpleNamespace(set_env=lambda *_: None)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _CalleeCompiler(Compiler):  # type: ignore[misc]
    def __init__(self, typing: Any, target: Any, _library: None, *others: Any) -> None:
        super().__init__(typing, target, _CalleeLibrary(target.codegen(), "callee"), *others)
