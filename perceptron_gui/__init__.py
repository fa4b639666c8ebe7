"""Watch a perceptron learn, step by exact step, and export its weights."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from perceptron_gui.api import InputError, Perceptron, SeedRuns, load_model, repeat, train
    from perceptron_gui.ui.from_python import show

__all__ = ["InputError", "Perceptron", "SeedRuns", "load_model", "repeat", "show", "train"]


def __getattr__(name: str) -> object:
    """Import the API on first use, since every other module is imported through this one."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "ui.from_python" if name == "show" else "api"
    return getattr(import_module(f"{__name__}.{module}"), name)


def __dir__() -> list[str]:
    return __all__
