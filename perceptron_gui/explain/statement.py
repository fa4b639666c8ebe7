"""A run's conventions in words: all that someone needs to work it on paper."""

from collections.abc import Iterable, Sequence

from perceptron_gui.explain.wording import Wording
from perceptron_gui.learning.loop.schedules import BY_MISTAKE_ORDERS
from perceptron_gui.learning.options import Choice
from perceptron_gui.learning.rules.rule import Ending
from perceptron_gui.learning.settings import DEFAULTS, OPTIONS, Settings, described
from perceptron_gui.text.markup import one_line
from perceptron_gui.text.numbers import USABLE_DIGITS, counted, show

Statement = dict[str, str]
"""A sentence or two on each topic, in reading order."""
GIVEN_START = "As given in row 0."

_MOST_LISTED = 7
_LONGEST_NAME = 24
_ORDERS = {
    "shuffle": "Shuffled anew for each epoch, with seed {}.",
    "shuffle-once": "Shuffled once, with seed {}, and the same in every epoch.",
    "first-mistake": "Each step goes down the list from the top, and takes the first point that is "
    "a mistake.",
    "random-mistake": "Each step takes one of the mistakes at random, with seed {}.",
}
_DESCENT = "batch_size", "momentum", "l2", "rate_decay", "fixed_bias", "error_factor"
_KEPT = {
    "pocket": "The answer is the pocket: the earliest weights, from the start on, that get the "
    "fewest points wrong.",
    "averaged": "The answer is the mean of the weights after each of the steps.",
    "best-test": "The answer is the weights that had the lowest test loss after an epoch, so "
    "their test figures are optimistic.",
}


def statement(wording: Wording, start: str, score: str, targets: Sequence[str]) -> Statement:
    """State each convention that applies to the run. Each kind of model words two of them."""
    if targets:
        answers = {"Output": score, "Targets": _targets(wording, targets)}
    else:
        answers = {"Score": score, "Guess": _guess(wording), "Classes": _classes(wording)}
    topics = {
        "Rule": _rule(wording),
        "Rate": _rate(wording),
        "Start": start,
        **answers,
        "Order": _order(wording),
        "Stop": _stop(wording),
        "Keep": _KEPT.get(wording.settings.keep, ""),
    }
    return {topic: text for topic, text in topics.items() if text}


def in_brief(settings: Settings) -> str:
    """State the main conventions in one line. The settings must name their rule."""
    rule, parts = settings.named_rule, []
    for name in ("rate", *rule.own_options, "init", "order", "tie", "margin"):
        option, value = OPTIONS[name], getattr(settings, name)
        if name in rule.options and value and not (name == "tie" and settings.targets):
            titles = option.titles if isinstance(option, Choice) else {}
            text = _number(value) if isinstance(value, float) else titles.get(value, "as typed")
            parts.append(f"{option.label} {text}".lower())
    for name in _DESCENT:
        if (value := getattr(settings, name)) != DEFAULTS[name] and settings.has(name, 2):
            parts.append(described(name, value))
    return "; ".join([rule.title, *parts])


def _number(value: float) -> str:
    return show(value, USABLE_DIGITS)


def _name(name: str) -> str:
    name = one_line(name)
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def _vector(parts: Iterable[str]) -> str:
    listed = [*map(_name, parts)]
    if len(listed) > _MOST_LISTED:
        listed[2:-2] = ["…"]
    return f"({', '.join(listed)})"


def _rule(wording: Wording) -> str:
    settings, symbols = wording.settings, wording.symbols
    rule, added = settings.named_rule, wording.point_change(wording.may_be_undecided)
    if rule.compares_classes:
        losers = "each class that scores as high" if settings.rivals == "all" else "the guess"
        return f"{rule.title}. On a mistake, the true class gains {added} and {losers} loses it."
    notes = []
    if settings.takes_batches:
        added = wording.summed()
        if settings.combine == "mean":
            added = f"({added}) / N"
            notes.append(f"N counts {'all the' if rule.batch else 'the batch’s'} points.")
        added, whole = wording.change(added), "An epoch" if rule.batch else "A batch"
        notes.append(f"{whole} scores every point with the same weights.")
    if symbols.error and symbols.error in added.replace("(", " ").split():
        error = symbols.written("t − y" if rule.activation == "step" else "t − z")
        notes.append(f"The error is {symbols.error} = {error}.")
    for symbol, meaning in rule.quantities.items():
        if meaning in rule.own_options:
            notes.append(f"{symbol} = {_number(getattr(settings, meaning))}.")
        elif meaning:
            notes.append(symbols.written(f"{symbol} = {meaning}."))
    if not wording.has_one_neuron and rule.learns_classes_apart:
        apart = "Each class has a neuron, which learns that class against the rest."
        notes.append("Each target has a neuron." if wording.is_numeric else apart)
    formula = f"{wording.learnt} ← {wording.learnt} + {added}".replace("+ −", "− ")
    return " ".join([f"{rule.title}: {formula} {wording.when}.", *notes, *_descent_notes(wording)])


def _descent_notes(wording: Wording) -> list[str]:
    settings, notes = wording.settings, []
    if wording.decays:
        notes.append(f"λ = {_number(settings.l2)}{', but 0 for a bias' * settings.learns_bias}.")
    if wording.has_momentum:
        notes.append(f"μ = {_number(settings.momentum)}, and v is the last change, at first 0.")
    if settings.bias and settings.fixed_bias:
        notes.append("A bias never changes.")
    return notes


def _rate(wording: Wording) -> str:
    if "rate" not in wording.rule.options:
        return ""
    if not wording.writes_rate:
        return "1, so the rule leaves it out."
    rate = _number(wording.settings.rate)
    if wording.uses("rate_decay"):
        rate = f"{wording.falling_rate(rate, 'k')} at step k = 1, 2 and on"
    return f"{wording.symbols.rate} = {rate}."


def weights_start(wording: Wording, terms: int) -> str:
    settings, symbols = wording.settings, wording.symbols
    if settings.alpha:
        return GIVEN_START
    if settings.init == "zeros":
        return "Every weight is 0."
    if isinstance(settings.init, str):
        return f"Random weights from seed {settings.seed}, given in row 0."
    is_one_vector = settings.named_rule.is_linear and wording.has_one_neuron
    if settings.standardize or not is_one_vector or terms >= _MOST_LISTED:
        return GIVEN_START
    given = wording.arranged([0.0, *settings.init][-terms - 1 :])
    return f"{symbols.weights} = {_vector(map(_number, given))}."


def input_notes(settings: Settings) -> list[str]:
    """List the sentences that follow any kind of model's score."""
    notes = [] if settings.bias else ["There is no bias."]
    return [*notes, "The inputs are standardized."] if settings.standardize else notes


def linear_score(wording: Wording, inputs: Sequence[str]) -> str:
    settings, symbols, notes = wording.settings, wording.symbols, input_notes(wording.settings)
    weights = _vector(wording.arranged(symbols.weight_names(len(inputs))))
    point = _vector(wording.arranged([_number(settings.bias_input), *inputs]))
    formula = symbols.written("z = w·x − θ" if settings.threshold else "z = w·x")
    if settings.bias and settings.bias_input == 1:
        notes.append(f"{symbols.weight_names(0)[0]} is the bias.")
    if settings.threshold:
        notes.append(f"{symbols.threshold} = {_number(settings.threshold)} never changes.")
    where = f"{symbols.weights} = {weights} and {symbols.inputs} = {point}"
    return " ".join([f"{formula}, where {where}.", *notes])


def _guess(wording: Wording) -> str:
    settings, symbols = wording.settings, wording.symbols
    rule, score = settings.named_rule, symbols.score
    if not (wording.has_one_neuron or rule.learns_classes_apart):
        order = _vector(wording.classes)
        mistake = " A tie with the true class is a mistake." * (settings.rivals == "all")
        return f"The class with the highest score; in a tie, the first in {order}.{mistake}"
    high, low = wording.answer(1), wording.answer(-1)
    if wording.may_be_undecided:
        above, below = _number(settings.margin), _number(-settings.margin)
        rest = "Any other score" if settings.margin else "A score of 0"
        return (
            f"{symbols.guess} = {high} if {score} > {above}, and {low} if {score} < {below}. "
            f"{rest} gives {symbols.guess} = 0, which is always a mistake."
        )
    sign, side = ("≥", "positive") if settings.tie_is_positive else (">", "negative")
    tie = f"A score of 0 counts as {'a mistake' if settings.tie_is_mistake else side}."
    # Some books have one letter for a step's answer and for a smooth output.
    is_taken = rule.activation != "step" and symbols.guess == symbols.output
    named = "The guess is" if is_taken else f"{symbols.guess} ="
    guess = f"{named} {high} if {score} {sign} 0, and otherwise {low}. {tie}"
    if rule.activation != "step" and not wording.has_one_neuron:
        return f"{guess} The highest score predicts the class."
    return guess


def _classes(wording: Wording) -> str:
    if wording.rule.compares_classes:
        return ""
    truth, high, low = wording.symbols.truth, wording.answer(1), wording.answer(-1)
    if not wording.has_one_neuron:
        return f"The truth {truth} is {high} for a neuron’s own class, and {low} for the others."
    negative, positive = map(_name, wording.classes)
    if (negative, positive) == (str(wording.level(-1)), "1"):
        return f"The truth {truth} is the point’s class, {high} or {low}."
    return f"The truth {truth} is {high} for class {positive}, and {low} for class {negative}."


def _targets(wording: Wording, names: Sequence[str]) -> str:
    named = _vector(names) if names[1:] else _name(names[0])
    scaled = ", standardized" * wording.has_scaled_targets
    return f"{wording.symbols.truth} is the point’s {named}{scaled}."


def _order(wording: Wording) -> str:
    if not wording.uses("batch_size"):
        return _turns(wording.settings)
    size = counted(wording.settings.batch_size, "point")
    return f"{_turns(wording.settings)} A step takes the next {size}, or the rest of the epoch."


def _turns(settings: Settings) -> str:
    if settings.named_rule.batch:
        return "All the points at once, so a step is an epoch."
    if settings.order in _ORDERS:
        return _ORDERS[settings.order].format(settings.seed)
    turns = "Down the list from the first point to the last"
    if isinstance(settings.order, tuple):
        more = ", …" * (len(settings.order) > 40)
        turns = f"Points {', '.join(map(str, settings.order[:40]))}{more}"
    goes_on = not (settings.named_rule.moves_when_right or settings.takes_batches)
    return (
        f"{turns}, which is one epoch, and then again in the same order."
        + " After a mistake, go on to the next point." * goes_on
    )


def _stop(wording: Wording) -> str:
    settings = wording.settings
    rule, limit = settings.named_rule, counted(settings.epochs, "epoch")
    if rule.ending is Ending.ONE_EPOCH:
        ending = "After one epoch"
    elif rule.moves_when_right or settings.all_epochs:
        ending = f"After {limit}"
    elif settings.order in BY_MISTAKE_ORDERS:
        ending = f"At the step that finds no mistake ({counted(settings.epochs, 'step')} at most)"
    else:
        ending = f"At the end of the first epoch that has no mistake in it ({limit} at most)"
    if settings.stop_after is not None:
        ending += f", or after step {settings.stop_after:,} if that comes first"
    return f"{ending}."
