"""The conventions of books and courses. Each has the notation of the same name."""

from dataclasses import replace
from typing import Any

from perceptron_gui.base.errors import InputError
from perceptron_gui.learning.settings import DEFAULTS, OPTIONS, Settings

_BY_HAND = {"order": "file", "update": "label", "rate": 1.0}

PRESETS: dict[str, dict[str, Any]] = {
    "standard": {},
    "caltech": _BY_HAND | {"tie": "mistake", "order": "random-mistake", "epochs": 100_000},
    "cs188": _BY_HAND,
    "duda-hart": _BY_HAND | {"rule": "batch", "tie": "mistake", "combine": "sum"},
    "fausett": _BY_HAND | {"rule": "online", "margin": 0.2},
    "hagan": _BY_HAND | {"rule": "online", "error_factor": 2},
    "li-hang": _BY_HAND | {"tie": "mistake"},
    "mit": _BY_HAND | {"tie": "mistake"},
    "ntu": _BY_HAND | {"tie": "negative"},
    "raschka": {"order": "file"},
    "scikit-learn": _BY_HAND | {"rule": "online", "tie": "mistake", "epochs": 1000},
    "zero-one": _BY_HAND | {"rate": 0.1},
    "zurada": _BY_HAND | {"rule": "online", "bias_input": -1.0},
}

# A course replaces all that another could have set. A high limit may as well stay.
_CONVENTIONS = {name for preset in PRESETS.values() for name in preset} - {"epochs"}
_PLAIN = Settings()


def conventions(preset: str) -> dict[str, Any]:
    if preset not in PRESETS:
        raise InputError(f"The preset must be one of {', '.join(PRESETS)}, not {preset!r}.")
    return {name: DEFAULTS[name] for name in _CONVENTIONS} | PRESETS[preset] | {"notation": preset}


def settings_for(preset: str | None, base: Settings = _PLAIN, /, **options: Any) -> Settings:
    """Return `base` with the preset applied to it, and then the options."""
    if unknown := [name for name in options if name not in OPTIONS]:
        raise TypeError(f"There is no option {unknown[0]!r}. Use {', '.join(OPTIONS)}.")
    course = {} if preset is None else conventions(preset)
    if base.targets:  # A course's rule is a perceptron, which needs classes.
        course.pop("rule", None)
    settings = replace(base, **course | options)
    from_course = course.keys() - options.keys()
    if settings.rule == "auto" and "rule" in course and from_course & {*settings.misfits(3)}:
        settings = replace(settings, rule=course["rule"])
    if "init" not in options:
        settings = settings.after_rule(base)
    if "batch_size" in options and settings.batch_size == 1 and not settings.takes_batches:
        settings = settings.without(["combine"])  # In a batch of one, the sum is the mean.
    if options.get("loss") == "cross-entropy" and not settings.has("loss", 2):
        settings = settings.without(["loss"])  # The usual value is noted, as any default is.
    # With another rule than the book's own, the rest of its conventions still hold.
    return settings.without([name for name in settings.misfits(2) if name in from_course])
