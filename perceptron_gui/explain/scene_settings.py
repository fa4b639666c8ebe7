"""What an audience is told of a scene's settings, and of how they differ from the last scene's."""

from dataclasses import replace

from perceptron_gui.data.dataset import same_points
from perceptron_gui.document.project import Project
from perceptron_gui.explain.wording import Wording
from perceptron_gui.learning.options import Choice, Switch, Toggle
from perceptron_gui.learning.settings import DEFAULTS, OPTIONS, Settings
from perceptron_gui.text.numbers import counted, show

_NEVER_TOLD = {"notation", "rule", "epochs", "stop_after", "all_epochs", "standardize_targets"}
_EXTRAS = {"lift", "momentum", "l2"}
"""These are off under a rule that lacks them."""
_ALWAYS_TOLD = {"rate", "update", "standardize", "bias", "hidden", "activation", "batch_size"}
"""With other points or another rule, the rest are details."""
_MOST_TOLD = 5


def rule_with_rate(project: Project) -> str:
    """Write the rule's name, its update and its rate in one line."""
    settings = _named(project)
    rule, wording = settings.named_rule, Wording(settings, project.data.classes)
    rate = f"{settings.symbols.rate} = {show(settings.rate)}" * ("rate" in rule.options)
    return ";  ".join(filter(None, [f"{rule.title}: {wording.rule_in_a_line()}", rate]))


def changes_between(before: Project, now: Project) -> str:
    """Say in a few words what is different now, or nothing if the training is the same."""
    old, new, classes = _named(before), _named(now), len(now.styles)
    has_new_points = not same_points(before.split.train, now.split.train)
    parts = ["other points"] * has_new_points
    held_before, held = (len(each.split.test or ()) for each in (before, now))
    if has_new_points and held != held_before and same_points(before.data, now.data):
        has_new_points, parts = False, [f"{counted(held, 'point') if held else 'none'} held out"]
    if has_new_rule := old.named_rule.title != new.named_rule.title:
        parts.append(f"{old.named_rule.title} → {new.named_rule.title}")
    told = (
        _ALWAYS_TOLD | _EXTRAS if has_new_points or has_new_rule else OPTIONS.keys() - _NEVER_TOLD
    )
    if not has_new_points and (old.has_given_start or new.has_given_start):
        told |= {"init"}
    for name in filter(told.__contains__, OPTIONS):
        is_shared = old.has(name, len(before.styles)) and new.has(name, classes)
        if (is_shared or name in _EXTRAS) and getattr(old, name) != getattr(new, name):
            parts.append(_change(name, old, new))
    if len(parts) > _MOST_TOLD:
        parts[_MOST_TOLD:] = [f"and {len(parts) - _MOST_TOLD} more"]
    return f"Changed: {', '.join(parts)}" if parts else ""


def _named(project: Project) -> Settings:
    settings = project.run_settings.for_classes(classes := len(project.styles))
    off = {name: DEFAULTS[name] for name in _EXTRAS if not settings.has(name, classes)}
    return replace(settings, **off)


def _in_a_sentence(title: str) -> str:
    """Take the capital off a word, but not off a name such as ReLU."""
    return title.lower() if title[1:].islower() else title


def _change(name: str, old: Settings, new: Settings) -> str:
    option, values = OPTIONS[name], (getattr(old, name), getattr(new, name))
    label = option.label.lower()
    if isinstance(option, Switch | Toggle):
        return f"{label} {'off' if values[1] in (False, 'none') else 'on'}"
    if name in ("init", "alpha", "order") and any(isinstance(value, tuple) for value in values):
        return f"another {label}"
    if name == "seed":
        return "another shuffle" if new.order in ("shuffle", "shuffle-once") else "another seed"
    titles = option.titles if isinstance(option, Choice) else {}
    texts = (
        new.symbols.written(_in_a_sentence(titles[value]))
        if value in titles
        else option.written(value)
        for value in values
    )
    return f"{label} {' → '.join(texts)}"
