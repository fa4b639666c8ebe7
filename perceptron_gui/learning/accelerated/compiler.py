"""The compiler of a loop, and its cache on disk. This imports numba."""

import atexit
import hashlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext, suppress
from inspect import iscode, isfunction
from types import FunctionType
from typing import Any

import numba
import numpy as np
from numba.core import errors, event
from numba.core.caching import FunctionCache
from numba.core.compiler_lock import global_compiler_lock

from perceptron_gui.learning.accelerated.callees import OPTIONS, globals_of, reached_from, teach

# To colour its messages, numba swaps sys.stdout, which would lose another thread's output.
vars(errors)["ColorShell"] = nullcontext


def compiled(
    function: Any,
    arguments: tuple[Any, ...],
    classes: Iterable[type],
    constants: Mapping[str, bool],
) -> Callable[..., Any]:
    """Compile `function` for arguments like these, or load it from numba's cache on disk.

    `classes` are the named tuples among the arguments. `constants` replace the function's globals.
    """
    copy = FunctionType(function.__code__, function.__globals__ | dict(constants))
    parts, signature = reached_from(copy, *classes), tuple(map(numba.typeof, arguments))
    # numba notices a change only in the function's own file, so its name stands for all the rest.
    contents = repr([OPTIONS, signature, *map(_contents, parts)])
    copy.__qualname__ += "_" + hashlib.sha256(contents.encode()).hexdigest()[:16]
    dispatcher = numba.njit(**OPTIONS)(copy)
    with suppress(RuntimeError):  # No folder is writable, so it is compiled at each launch.
        dispatcher._cache = _HealingCache(copy)
    with global_compiler_lock:
        for callee in filter(isfunction, parts[1:]):
            teach(callee)
        dispatcher.compile(signature)
    return dispatcher  # type: ignore[no-any-return]


def _contents(part: Any) -> object:
    """Describe code as it is in memory, since its file may have been edited since it was read."""
    if isfunction(part):
        kinds = int, float, np.generic, np.ndarray
        numbers = [value for value in globals_of(part).values() if isinstance(value, kinds)]
        return part.__qualname__, _contents(part.__code__), part.__defaults__, vars(part), numbers
    if iscode(part):
        return part.co_code, part.co_names, [*map(_contents, part.co_consts)]
    return getattr(part, "_fields", part)


class _StopAtExit(event.Listener):  # type: ignore[misc]  # numba has no types.
    """Ends the compiling when Python exits, since LLVM may crash if it is unloaded at work."""

    def __init__(self) -> None:
        self._is_exiting = False
        atexit.register(self._wait_for_the_end)

    def _wait_for_the_end(self) -> None:
        self._is_exiting = True
        with global_compiler_lock:
            pass

    def on_start(self, _: object) -> None:
        if self._is_exiting:
            raise SystemExit

    def on_end(self, _: object) -> None:
        pass


event.register("numba:run_pass", _StopAtExit())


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
