"""From plain functions to machine code. Importing this imports numba."""

import hashlib
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

from perceptron_gui.base import ties
from perceptron_gui.learning.compiled import compiling, hooks, state

Function = TypeVar("Function", bound=Callable[..., Any])

# Nothing allocates, so numba's reference counting, which is slow, can be left out.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INLINED = {"forceinline": True, "no_cpython_wrapper": True}
_BY_MARK: dict[str, dict[str, Any]] = {
    "entry": {"fastmath": False},
    "pasted": {"inline": "always"},
    "any order": _INLINED | {"fastmath": {"reassoc", "contract", "nsz"}},
    "": _INLINED | {"fastmath": False},
}

_built: dict[tuple[FunctionType, str], Any] = {}


class _HealingCache(FunctionCache):  # type: ignore[misc]  # numba has no types.
    """Compiles anew in place of a damaged file, and does without one that cannot be written."""

    def load_overload(self, sig: object, target_context: object) -> object:
        # Unpickling damaged bytes can raise anything.
        with suppress(Exception):
            return super().load_overload(sig, target_context)
        with suppress(OSError):
            self.flush()
        return None

    def save_overload(self, sig: object, data: object) -> None:
        with suppress(Exception):
            super().save_overload(sig, data)


class _Announcer(event.Listener):  # type: ignore[misc]
    """A callee is compiled in the middle of its caller."""

    depth = 0

    def on_start(self, _: object) -> None:
        self.depth += 1
        compiling.set()

    def on_end(self, _: object) -> None:
        self.depth -= 1
        if not self.depth:
            compiling.clear()


event.register("numba:compile", _Announcer())


def compiled(function: Function, code: Mapping[str, Any]) -> Function:
    """`function` and all that it calls, with `code` in place of the hooks of the same names."""
    return cast(Function, _build(cast(FunctionType, function), code)[0])


def _build(function: FunctionType, code: Mapping[str, Any]) -> tuple[Any, str]:
    """Also gives a digest of all that went into it, since numba watches only its own file."""
    mark = getattr(function, "mark", "")
    parts = [function.__qualname__, _digest_of(function.__code__.co_filename)]
    replaced = {}
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if name in code and value is getattr(hooks, name):
            value = replaced[name] = code[name]
        if isinstance(value, FunctionType):
            replaced[name], value = _build(value, code)
        if name in replaced:
            parts.append(f"{name}={value}")
    digest = hashlib.sha256(" ".join(parts).encode()).hexdigest()[:12]
    if (function, digest) not in _built:
        # A closure would miss the disk cache at every launch. A copy under its own name hits it.
        copy = FunctionType(function.__code__, function.__globals__ | replaced)
        copy.__qualname__ = f"{function.__qualname__}_{digest}"
        built = (
            intrinsic(copy)
            if mark == "intrinsic"
            else numba.njit(**_OPTIONS, **_BY_MARK[mark])(copy)
        )
        if mark == "entry":
            with suppress(RuntimeError):  # No folder is writable: compile at each launch.
                built._cache = _HealingCache(copy)
        _built.setdefault((function, digest), built)
    return _built[function, digest], digest


@cache
def _digest_of(source: str) -> str:
    """Of a file, and of those whose constants and layouts every function may use."""
    files = source, state.__file__, ties.__file__
    return hashlib.sha256(b"".join(Path(file).read_bytes() for file in files)).hexdigest()
