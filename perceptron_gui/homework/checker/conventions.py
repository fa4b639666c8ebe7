"""What books disagree on, as changes to a run, and in words."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

from perceptron_gui.learning.notation import NOTATIONS
from perceptron_gui.learning.options import Switch, Toggle
from perceptron_gui.learning.presets import PRESETS, settings_for
from perceptron_gui.learning.recipes import gain_multiple
from perceptron_gui.learning.rules import RULES
from perceptron_gui.learning.settings import OPTIONS, Settings, flag
from perceptron_gui.runs.run import Run
from perceptron_gui.text.names import joined, shortened
from perceptron_gui.text.numbers import counted, show

Changes = dict[str, Any]
"""Settings by name, and under "positive" the class that becomes +1."""

STOPS = frozenset({"epochs", "stop_after"})
"""The settings that say where training ends."""

_MOST_SHOWN = 12
_BATCHES = {"online": "batch", "adaline": "batch-adaline", "logistic": "batch-logistic"}
_ORDERS = "file", "first-mistake", "shuffle", "shuffle-once", "random-mistake"
_MARGINS = sorted({0.0} | {preset.get("margin", 0.0) for preset in PRESETS.values()})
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


def variants(run: Run, orders: Sequence[tuple[int, ...]] = ()) -> list[Changes]:
    """List the combinations of conventions, but for the rate, threshold and stop.

    Those three are worked out from the student's numbers, as are any further `orders`.
    """
    settings, classes = run.settings, len(run.data.classes)
    biases: list[Changes] = [{"bias": not settings.bias}]
    if settings.has("bias_input", classes):
        biases += [{"bias": True, "bias_input": value} for value in (1.0, -1.0)]
    judging: list[Changes] = [{"rivals": "top"}, {"rivals": "all"}]
    judging += [{"tie": tie, "margin": 0.0} for tie in ("mistake", "positive", "negative")]
    judging += [{"margin": margin} for margin in _MARGINS]
    axes: list[list[Changes]] = [
        biases,
        [{"positive": run.data.classes[0]}] if classes == 2 else [],
        [{"keep": "last"}],
        [{"loss": loss} for loss in ("cross-entropy", "squared")],
        judging,
    ]
    found: dict[frozenset[tuple[str, Any]], Changes] = {}
    for schedule in schedules(run, orders):
        own = replace(settings, **schedule)
        options = [[{}, *(_effective(each, own, classes) for each in axis)] for axis in axes]
        for parts in product(*([*{str(each): each for each in axis}.values()] for axis in options)):
            changes = {name: value for part in reversed(parts) for name, value in part.items()}
            changes |= schedule
            found.setdefault(frozenset(changes.items()), changes)
    return list(found.values())


def _effective(changes: Changes, settings: Settings, classes: int) -> Changes:
    """Without what the rule lacks, has already or would not notice."""
    rule = settings.rule_for(classes)
    return {
        name: value
        for name, value in changes.items()
        if name == "positive"
        or (
            settings.has(name, classes)
            and getattr(settings, name) != value
            and not (name == "tie" and rule.always_moves)
        )
    }


def schedules(run: Run, orders: Sequence[tuple[int, ...]] = ()) -> Iterator[Changes]:
    """Yield each rule that may have been used in place of the run's, with each of its orders."""
    settings, classes = run.settings, len(run.data.classes)
    rule = settings.rule_for(classes).name
    single = {batch: name for name, batch in _BATCHES.items()}.get(rule, rule)
    rules = [rule, single]
    if classes > 2 and single in ("online", "kesler"):
        rules += ["online", "kesler"]
    rules += [_BATCHES[single]] if single in _BATCHES else []
    rules += ["hebb", "adaline", "batch-adaline"] if "online" in rules else []
    listed = [*orders, *([tuple(run.row_numbers[::-1].tolist())] if len(run.data) <= 100 else [])]
    for name in dict.fromkeys(rules):
        own: list[Changes] = [{"order": each} for each in (settings.order, *_ORDERS, *listed)]
        if RULES[name].batch:
            own = [{"combine": each} for each in (settings.combine, "sum", "mean")]
        for each in own:
            wanted = replace(settings, rule=settings.rule if name == rule else name, **each)
            wanted = wanted.without(wanted.misfits(classes))
            yield {
                option: getattr(wanted, option)
                for option in OPTIONS
                if getattr(wanted, option) != getattr(settings, option)
            }


def step_size(settings: Settings, classes: int) -> float:
    """What multiplies t x in an update."""
    return settings.rate * gain_multiple(settings.for_classes(classes))


def courses(run: Run) -> list[str]:
    """The presets that take the steps of this run."""
    classes = len(run.data.classes)

    def habits(settings: Settings) -> tuple[object, ...]:
        rule = settings.rule_for(classes)
        order = settings.combine if rule.batch else settings.order
        tie = settings.tie_is_mistake or settings.tie
        judging = settings.margin or (tie if settings.has("tie", classes) else settings.rivals)
        bias_input = settings.bias * settings.bias_input
        return rule.name, order, repr(judging), step_size(settings, classes), bias_input

    own = habits(run.settings)
    return [name for name in PRESETS if name != "standard" and habits(settings_for(name)) == own]


def matching(courses: list[str]) -> str:
    """Name the courses in a sentence, if there are any."""
    titles = joined([NOTATIONS[name].title for name in courses])
    return f"That matches {titles}." if courses else ""


def vector(numbers: Sequence[float]) -> str:
    more = ", …" if len(numbers) > _MOST_SHOWN else ""
    return f"({', '.join(map(show, numbers[:_MOST_SHOWN]))}{more})"


def options_for(changes: Changes) -> list[str]:
    """As words of a command line."""
    words = []
    for name, value in changes.items():
        if isinstance(value, bool):
            words.append(flag(name if value else f"no_{name}"))
            continue
        text = value if name == "positive" else OPTIONS[name].written(value).replace(" ", "")
        text = text.replace("−", "-") if name != "positive" else text
        words += [f"{flag(name)}={text}"] if text.startswith("-") else [flag(name), text]
    return words


def telling(changes: Changes) -> Changes:
    """Without what is only taken back because the new rule has no use for it."""
    if "rule" not in changes:
        return changes
    settings = Settings(rule=changes["rule"])
    return {
        name: value
        for name, value in changes.items()
        if name == "positive" or settings.has(name, 2)
    }


def condition(changes: Changes, bias_last: bool = False) -> str:
    """What follows "if"."""
    clauses = [clause(name, value) for name, value in telling(changes).items()]
    return joined(clauses + ["the bias is written last"] * bias_last)


def clause(name: str, value: Any) -> str:
    """Say in words that a setting has this value."""
    if words := _CLAUSES.get((name, value)):
        return words
    if name == "notation":
        return f"the course is {NOTATIONS[value].title}"
    if name == "order":
        more = ", …" if len(value) > 12 else ""
        return f"the points are taken in the order {', '.join(map(str, value[:12]))}{more}"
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
