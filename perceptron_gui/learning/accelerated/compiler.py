"""From plain functions and methods to machine code. Importing this imports numba."""

import atexit
import hashlib
import inspect
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from functools import cache, partial, wraps
from pathlib import Path
from types import FunctionType, SimpleNamespace
from typing import Any

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.compiler_lock import global_compiler_lock
from numba.extending import intrinsic, overload, overload_method

from perceptron_gui.base import ties

# Nothing allocates, so numba's reference counting, which is slow, can be left out.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_INLINED = _OPTIONS | {"forceinline": True, "no_cpython_wrapper": True, "fastmath": False}
_ANY_ORDER = _INLINED | {"fastmath": {"reassoc", "contract", "nsz"}}

# numba leaves `self` out of a call if its type is falsy, as that of a tuple without fields is.
numba.types.BaseNamedTuple.__bool__ = lambda _: True

_taught: set[FunctionType | str] = set()
"""The functions, and the names of methods, that compiled code can call."""


def compiled(
    function: Any,
    arguments: tuple[Any, ...],
    classes: Iterable[type],
    constants: Mapping[str, bool],
) -> Callable[..., Any]:
    """Compile `function` for arguments like these, or load it from numba's cache on disk.

    `classes` are the named tuples among the arguments. `constants` replace the function's globals.
    """
    classes = list(classes)
    files = {inspect.getfile(each) for each in (function, *classes)}
    signature = tuple(map(numba.typeof, arguments))
    # numba notices a change only in the function's own file, so the name stands for all the rest.
    parts = [*map(_digest_of, sorted({*files, *_library()})), repr(signature), repr(constants)]
    copy = FunctionType(function.__code__, function.__globals__ | dict(constants))
    copy.__qualname__ += "_" + hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]
    dispatcher = numba.njit(**_OPTIONS)(copy)
    with suppress(RuntimeError):  # No folder is writable, so it is compiled at each launch.
        dispatcher._cache = _HealingCache(copy)
    with global_compiler_lock:
        _teach_callees(function)
        for each in classes:
            _teach_methods(each)
        dispatcher.compile(signature)
    return dispatcher  # type: ignore[no-any-return]


@cache
def _library() -> list[str]:
    return [ties.__file__, *map(str, Path(__file__).parents[1].rglob("*.py"))]


@cache
def _digest_of(file: str) -> str:
    return hashlib.sha256(Path(file).read_bytes()).hexdigest()


def _teach_methods(cls: type) -> None:
    """Let compiled code call the methods of a named tuple, which numba cannot do by itself.

    A name is taught once for all classes, so its methods must agree in parameters and marks.
    """
    for name, method in inspect.getmembers(cls, inspect.isfunction):
        if not name.startswith("_"):
            _teach_callees(method)
            if name not in _taught:
                _taught.add(name)
                register = partial(overload_method, numba.types.BaseNamedTuple, name)
                _teach(register, method, partial(_method_of, name))


def _method_of(name: str, numba_type: Any) -> object:
    return getattr(numba_type.instance_class, name, None)


def _teach_callees(function: FunctionType) -> None:
    for name in function.__code__.co_names:
        callee = function.__globals__.get(name)
        if _mark_of(callee) == "instruction":
            function.__globals__[name] = intrinsic(callee)
        elif isinstance(callee, FunctionType) and callee not in _taught:
            _taught.add(callee)
            _teach(partial(overload, callee), callee, None)
            _teach_callees(callee)


def _teach(register: Any, like: FunctionType, method_of: Callable[[Any], object] | None) -> None:
    """Tell numba to compile `like` where it is called, or else the method of the called type."""

    @wraps(like)
    def choose(first: Any, *_: Any, **__: Any) -> object:
        return like if method_of is None else method_of(first)

    options = (_ANY_ORDER if _mark_of(like) else _INLINED) | {"pipeline_class": _CalleeCompiler}
    register(jit_options=options, strict=False)(choose)


class _CalleeLibrary(JITCodeLibrary):  # type: ignore[misc]  # numba has no types.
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


def _mark_of(function: object) -> str:
    return getattr(function, "mark", "") if isinstance(function, FunctionType) else ""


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
