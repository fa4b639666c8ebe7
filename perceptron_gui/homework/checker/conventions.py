"""The conventions that books disagree on: as changes to a run, in words, and as options."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from perceptron_gui.explain.step_lines import listed
from perceptron_gui.learning.notation import NOTATIONS
from perceptron_gui.learning.options import Switch, Toggle
from perceptron_gui.learning.presets import PRESETS, settings_for
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import OPTIONS, Settings, flag
from perceptron_gui.runs.run import Run
from perceptron_gui.text.names import joined, shortened
from perceptron_gui.text.numbers import counted, show

Changes = dict[str, Any]
"""New values of settings, by name. The key "positive" names the class that becomes +1."""

STOPS = frozenset({"epochs", "stop_after"})
"""The settings that say where training ends."""
_MOST_SHOWN = 12
_CLAUSES: dict[tuple[str, object], str] = {
    ("tie", "mistake"): "a score of 0 counts as a mistake",
    ("tie", "positive"): "a score of 0 counts as positive",
    ("tie", "negative"): "a score of 0 counts as negative",
    ("tie", "mistake-positive"): "a score of 0 counts as positive, yet as a mistake",
    ("update", "label"): "a mistake adds η t x",
    ("update", "difference"): "a mistake adds η (t − y) x",
    ("order", "file"): "the points are taken in the order given",
    ("order", "first-mistake"): "the search starts again at the first point after each update",
    ("order", "shuffle"): "the points are shuffled for each epoch",
    ("order", "shuffle-once"): "the points are shuffled once",
    ("order", "random-mistake"): "each update takes a random mistake",
    ("bias", False): "there is no bias",
    ("bias", True): "there is a bias",
    ("fixed_bias", True): "the biases are fixed",
    ("fixed_bias", False): "the biases are learnt",
    ("error_factor", 1): "the error is ½e², so the error factor is 1",
    ("error_factor", 2): "the error is e² with no ½, so the error factor is 2",
    ("hidden", 0): "there is no hidden layer",
    ("margin", 0.0): "there is no margin",
    ("combine", "sum"): "a batch’s updates are added up",
    ("combine", "mean"): "a batch’s updates are averaged",
    ("rivals", "all"): "every class that scores as high as the true one loses",
    ("rivals", "top"): "only the highest rival loses",
    ("keep", "last"): "the last weights count",
    ("keep", "pocket"): "the pocket’s weights count",
    ("keep", "averaged"): "the averaged weights count",
    ("stop_after", None): "training goes on to the end",
    ("threshold", 0.0): "there is no threshold",
    ("rule", "online"): "the rule is the perceptron’s, point by point",
    ("rule", "batch"): "the perceptron’s weights move once an epoch, in a batch",
    ("rule", "hebb"): "the rule is Hebb’s",
    ("rule", "kesler"): "each class has weights, and the highest score wins",
}


def changed(run: Run, changes: Changes) -> Run:
    settings = {name: value for name, value in changes.items() if name != "positive"}
    data = run.data.with_class_order([1, 0]) if "positive" in changes else run.data
    return replace(run, data=data, settings=replace(run.settings, **settings))


def update_size(settings: Settings, classes: int) -> float:
    """Return the number that multiplies t x in an update."""
    named = settings.for_classes(classes)
    return named.effective_rate * named.gain_multiple


def courses(run: Run) -> list[str]:
    """Name the presets that would take the steps of this run."""
    classes = len(run.data.classes)

    def habits(settings: Settings) -> tuple[object, ...]:
        rule = settings.rule_for(classes)
        order = settings.combine if rule.batch else settings.order
        tie = settings.tie_is_mistake or settings.tie
        judging = settings.margin or (tie if settings.has("tie", classes) else settings.rivals)
        bias_input = settings.bias * settings.bias_input
        return rule.name, order, repr(judging), update_size(settings, classes), bias_input

    own = habits(run.settings)
    return [name for name in PRESETS if name != "standard" and habits(settings_for(name)) == own]


def relevant(changes: Changes) -> Changes:
    """Leave out the settings that are reset only because the new rule has no use for them."""
    if "rule" not in changes:
        return changes
    settings = Settings(rule=changes["rule"])
    return {
        name: value
        for name, value in changes.items()
        if name == "positive" or settings.has(name, 2)
    }


def matching(courses: list[str]) -> str:
    """Name the courses in a sentence, if there are any."""
    titles = joined([NOTATIONS[name].title for name in courses])
    return f"That matches {titles}." if courses else ""


def vector(numbers: Sequence[float]) -> str:
    return f"({listed([*map(show, numbers[:_MOST_SHOWN])], len(numbers))})"


def options_for(changes: Changes) -> list[str]:
    """Write changes as the words of a command line."""
    words = []
    for name, value in changes.items():
        if isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
            continue
        text = value if name == "positive" else OPTIONS[name].written(value).replace(" ", "")
        text = text.replace("−", "-") if name != "positive" else text
        words += [f"{flag(name)}={text}"] if text.startswith("-") else [flag(name), text]
    return words


def condition(changes: Changes, bias_last: bool = False) -> str:
    """Word changes as the part of a sentence that follows "if"."""
    clauses = [clause(name, value) for name, value in relevant(changes).items()]
    return joined(clauses + ["the bias is written last"] * bias_last)


def clause(name: str, value: Any) -> str:
    """Say in words that a setting has this value."""
    if words := _CLAUSES.get((name, value)):
        return words
    if name == "notation":
        return f"the course is {NOTATIONS[value].title}"
    if name == "order":
        rows = listed([*map(str, value[:_MOST_SHOWN])], len(value))
        return f"the points are taken in the order {rows}"
    if name == "rule":
        return f"the rule is {RULES[value].title}"
    if name == "init" and not isinstance(value, str):
        return f"the weights start at {vector(value)}"
    if name == "positive":
        return f"class {value} is the positive one"
    if name == "stop_after":
        return f"training stops after step {value:,}" if value else "no step is taken"
    if name == "epochs":
        return f"training stops after {counted(value, 'epoch')}"
    option = OPTIONS[name]
    if isinstance(option, Switch | Toggle):
        return f"{option.label} is {'off' if value in (False, 'none') else 'on'}"
    written = show(value) if isinstance(value, float) else option.written(value)
    return f"the {option.noun or option.label.lower()} is {shortened(written, 40)}"
