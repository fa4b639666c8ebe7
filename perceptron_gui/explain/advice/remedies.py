"""The changes that might help a run. `trying` runs each before it is offered."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from perceptron_gui.base.limits import MAX_EPOCHS, MAX_SEED
from perceptron_gui.data.dataset import sample_of
from perceptron_gui.data.shifting import offsets
from perceptron_gui.document import edits
from perceptron_gui.document.edits import Edit
from perceptron_gui.document.project import Project
from perceptron_gui.explain.advice.shortcomings import out_of_reach
from perceptron_gui.explain.separability.networks import why_straight
from perceptron_gui.learning.automatic import (
    CHOOSABLE,
    MOST_UNITS,
    chosen,
    left_automatic,
    needs_scaling,
    units_in_words,
)
from perceptron_gui.learning.divergence import Divergence, besides_the_rate
from perceptron_gui.learning.options import Number
from perceptron_gui.learning.rules.rule import Ending, Rule
from perceptron_gui.learning.settings import DEFAULTS, Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.text.numbers import counted, show

_STEP_OPTIONS = "batch_size", "momentum", "l2", "rate_decay", "fixed_bias"
_GIVES_UP = "This rule does not go on until every point is right."
_UNSTEADY = "The weights keep moving, and the last ones are not the best."


@dataclass(frozen=True, slots=True)
class Remedy:
    """A change of settings, or a shift of the points. `names` lists the remedies combined in it."""

    names: tuple[str, ...]
    titles: tuple[str, ...]
    changes: Mapping[str, Any]
    cause: str
    """What was wrong with the run, if this remedy turns out to cure it."""
    shifts: tuple[float, ...] = ()

    def __add__(self, other: "Remedy") -> "Remedy":
        return Remedy(
            self.names + other.names,
            self.titles + tuple(title[0].lower() + title[1:] for title in other.titles),
            {**self.changes, **other.changes},
            "No one change is enough to cure it.",
            self.shifts or other.shifts,
        )

    def given_to(self, project: Project) -> dict[str, Any]:
        """Return the changes, with any automatic choices that they would otherwise switch off."""
        if "rate" in left_automatic(project.automatic, self.changes) or "rule" in self.changes:
            return dict(self.changes)
        return {**project.chosen_values, **self.changes}

    def edit(self, project: Project) -> Edit:
        edit = edits.change_settings(project, **self.given_to(project))
        return edit.then(edits.shift_points, self.shifts) if self.shifts else edit


Alternatives = list[Remedy]
"""Stronger and stronger forms of one remedy, of which one at most is offered."""


def _remedy(name: str, title: str, cause: str, **changes: Any) -> Remedy:
    return Remedy((name,), (title,), changes, cause)


POCKET = _remedy("pocket", "Pocket", _UNSTEADY, keep="pocket")
_AVERAGED = _remedy("averaged", "Averaged", _UNSTEADY, keep="averaged")
_BIAS = _remedy("bias", "Bias on", "It does better with a bias.", bias=True)
_LINEAR_OUTPUT = _remedy("output", "Linear output", "", output="linear", loss="auto")
BEST_TEST = _remedy("best-test", "Lowest test loss", "", keep="best-test")


def _prerequisites(project: Project) -> list[Remedy]:
    """List the remedies that others may need beside them, in order to work."""
    settings = project.run_settings
    found = [] if settings.bias else [_BIAS]
    if out_of_reach(Run.of(project)):
        return [*found, _LINEAR_OUTPUT]
    if settings.rule_for(len(project.styles)).has_loss:
        return found + _suited(project)
    return [*found, _standardized(settings)] if _is_unscaled(project) else found


def completions(remedy: Remedy, project: Project) -> Iterator[Remedy]:
    """Yield the remedy with what the run may still lack beside it, the least first."""
    changed, classes = remedy.edit(project).project, len(project.styles)
    # A perceptron that can now converge may need longer to get there than it had to fail.
    if not {"bias", "rule", "lift"}.isdisjoint(remedy.changes):
        settings = changed.run_settings
        if not settings.rule_for(classes).has_loss:
            yield from (remedy + choice for choice in longer(settings, classes)[:1])
    if more := [part for part in _prerequisites(changed) if part.names[0] not in remedy.names]:
        yield sum(more, remedy)


def adjustments(project: Project, divergence: Divergence | None) -> Iterator[Alternatives]:
    """Yield the remedies that keep the shape of the boundary, the simplest first."""
    settings, classes = project.run_settings, len(project.styles)
    rule = settings.rule_for(classes)
    if isinstance(settings.order, tuple):
        yield [_remedy("order", "Visit every row", "The listed order holds it back.", order="file")]
    if out_of_reach(Run.of(project)):
        yield [_LINEAR_OUTPUT]
    if not settings.bias:
        yield [_BIAS]
    yield from _plainer_steps(settings)
    if _is_unscaled(project):
        yield [_standardized(settings)]
    if "standardize" in project.choices and settings.standardize:
        cause = "It does better on the values as they are."
        # One wild value makes standardizing squeeze the others, and the automatic rate tiny.
        unscaled = _remedy("unscaled", "Unscaled values", cause, standardize=False)
        yield [replace(unscaled + _rate(rate, settings), cause=cause) for rate in (0.1, 0.01)]
    if "rate" in rule.options and (rule.has_loss or (settings.threshold and not settings.bias)):
        lower = divergence.safe_rate if divergence else settings.rate / 10
        yield [_rate(lower / times, settings) for times in (1, 10, 100)]
    if "rate" in rule.options and rule.has_loss and not divergence:
        yield [_rate(settings.rate * times, settings) for times in (10, 100)]
    yield from _for_own_options(settings, rule)
    if not divergence:
        yield longer(settings, classes)
    if len(steps := _prerequisites(project)) > 1:
        yield [sum(steps[1:], steps[0])]
    yield from _other_options(project)
    if rule.is_linear and not settings.targets:
        yield from _other_linear_rules(settings, classes)
    if not (rule.has_loss or divergence):
        yield from ([keep] for keep in (_AVERAGED, POCKET) if keep.changes["keep"] != settings.keep)
    # Without a lift, standardizing takes away an offset as well.
    shifts = offsets(sample_of(project.split.train.points))
    if any(shifts) and settings.bias and (settings.lift != "none" or not settings.standardize):
        yield [Remedy(("shift",), ("Shift the points",), {}, "The values are far from 0.", shifts)]


def is_curved(project: Project) -> bool:
    """Tell whether the project's boundary can bend."""
    settings = project.run_settings
    if settings.has("hidden", len(project.styles)):
        return not why_straight(settings)
    return settings.lift != "none" or not settings.rule_for(len(project.styles)).is_linear


def _plainer_steps(settings: Settings) -> Iterator[Alternatives]:
    """Yield less of each thing that a step has besides its rate, since it may be the cause."""
    if settings.bias and settings.fixed_bias:
        cause = "It does better when the bias learns."
        yield [_remedy("free", "Learn the bias", cause, fixed_bias=False)]
    if settings.momentum:
        cause = "It does better with less momentum."
        lower = [share for share in (0.9, 0.5, 0.0) if share < settings.momentum]
        yield [_remedy("momentum", f"Momentum {show(mu)}", cause, momentum=mu) for mu in lower]
    if settings.takes_batches and settings.combine == "sum":
        cause = "Summing a batch makes the steps too large."
        yield [_remedy("mean", "Mean of each batch", cause, combine="mean")]
    if settings.l2:
        cause = "The weight decay holds the weights too near 0."
        yield [_decay(settings.l2 * share, cause) for share in (0.1, 0.01, 0)]
    if settings.rate_decay != "none":
        cause = "It does better at a rate that does not decay."
        yield [_remedy("steady", "No rate decay", cause, rate_decay="none")]


def more_decay(settings: Settings) -> Alternatives:
    """List stronger decays of the weights, against overfitting."""
    return [_decay(l2, "") for l2 in (0.001, 0.003, 0.01, 0.03, 0.1) if l2 > settings.l2]


def _decay(l2: float, cause: str) -> Remedy:
    return _remedy("decay", f"Weight decay {show(l2)}", cause, l2=float(f"{l2:.12g}"))


def longer(settings: Settings, classes: int) -> Alternatives:
    """List higher limits on the epochs."""
    factors = {Ending.CLEAN_EPOCH: (10, 100, 1000), Ending.LIMIT: (10, 100), Ending.ONE_EPOCH: ()}
    limits = [settings.epochs * times for times in factors[settings.rule_for(classes).ending]]
    return [_epochs(epochs) for epochs in limits if epochs <= MAX_EPOCHS]


def curves(project: Project) -> Iterator[Remedy]:
    """Yield the ways to another shape of boundary."""
    settings, classes = project.run_settings, len(project.styles)
    cause = f"A {'curve' if settings.targets else 'curved boundary'} does better on these points."
    if settings.has("lift", classes) and settings.lift == "none":
        yield _remedy("quadratic", "Quadratic features", cause, lift="quadratic")
    if settings.has("activation", classes) and settings.activation == "linear":
        yield _remedy("tanh", "Units of tanh", cause, activation="tanh")
    if settings.has("hidden", classes):
        return
    if not (
        settings.targets or (settings.has("kernel", classes) and settings.kernel == "gaussian")
    ):
        yield _remedy("kernel", "Gaussian kernel", cause, rule="kernel", kernel="gaussian")
    # The settings that are not automatic would be those of the rule before.
    plain = Settings(rule="network", bias=settings.bias, targets=settings.targets)
    network = chosen(plain, CHOOSABLE, project.split.train)
    typed = CHOOSABLE - project.automatic if "rate" in project.automatic else CHOOSABLE
    numbers = {name: getattr(network, name) for name in sorted(typed) if network.has(name, classes)}
    # Those numbers suit plain steps.
    unusual = [name for name in _STEP_OPTIONS if getattr(settings, name) != DEFAULTS[name]]
    numbers |= {name: DEFAULTS[name] for name in unusual}
    yield _remedy("hidden", "Hidden layer", cause, rule="network", **numbers)


def _is_unscaled(project: Project) -> bool:
    """Tell whether standardizing may help. On values of a handy size, it could only by luck."""
    settings = project.run_settings
    is_undone = any(not getattr(settings, name) for name in _standardized(settings).changes)
    return is_undone and needs_scaling(settings, project.split.train)


def _standardized(settings: Settings) -> Remedy:
    both = replace(settings, standardize=True, standardize_targets=True)
    names = ["standardize"] + ["standardize_targets"] * both.scales_targets
    title = "Standardize the targets" if settings.standardize else "Standardize"
    cause = "The size of the values holds it back."
    return _remedy("standardize", title, cause, **dict.fromkeys(names, True))


def _units(settings: Settings, count: int) -> Remedy:
    """Widen each hidden layer to so many units at least, or add a first one."""
    hidden = [max(units, count) for units in settings.hidden_units or (0,)]
    wider = replace(settings, hidden=tuple(hidden))
    title = units_in_words(wider, "unit")
    return _remedy("units", title, "It has too few hidden units.", hidden=wider.hidden)


def _narrowest(settings: Settings) -> int:
    return min(settings.hidden_units, default=0)


def _rate(rate: float, settings: Settings) -> Remedy:
    rate = float(f"{rate:.12g}")
    cause = f"The rate is too {'high' if rate < settings.rate else 'low'} for these points."
    if rate < settings.rate and (others := besides_the_rate(settings)):
        cause = f"With {others}, the steps are too large for these points."
    return _remedy("rate", f"Rate {show(rate)}", cause, rate=rate)


def _epochs(epochs: int) -> Remedy:
    cause = "It ended before it had gone far enough."
    return _remedy("longer", counted(epochs, "epoch"), cause, epochs=epochs)


def _suited(project: Project) -> list[Remedy]:
    """List the steps to the scaling, rate, units and epochs that would be chosen automatically."""
    settings = project.run_settings
    free = CHOOSABLE - {"standardize"} if settings.standardize else CHOOSABLE
    suited = chosen(settings, free, project.split.train)
    is_rescaled = (suited.standardize, suited.scales_targets) != (
        settings.standardize,
        settings.scales_targets,
    )
    steps = [_standardized(settings)] if is_rescaled else []
    if suited.rate != settings.rate:
        steps.append(_rate(suited.rate, settings))
    if _narrowest(suited) > _narrowest(settings) and not settings.has_given_start:
        steps.append(_units(settings, _narrowest(suited)))
    return [*steps, _epochs(suited.epochs)] if suited.epochs > settings.epochs else steps


def _for_own_options(settings: Settings, rule: Rule) -> Iterator[Alternatives]:
    """Yield lower values, and then higher ones, of each number that only this rule has."""
    for name, option in rule.own_options.items():
        if isinstance(option, Number) and (now := getattr(settings, name)):
            for fault, factors in (("high", (0.1, 0.01)), ("low", (10, 100, 1000))):
                cause = f"The {option.label.lower()} is too {fault} for these points."
                yield [
                    _remedy(name, f"{option.label} {show(value)}", cause, **{name: value})
                    for value in (float(f"{now * factor:.12g}") for factor in factors)
                ]


def _other_options(project: Project) -> Iterator[Alternatives]:
    """Yield other values for the options that only some rules take."""
    settings, classes = project.run_settings, len(project.styles)
    if settings.rule_for(classes).start == "random":
        cause = "It got stuck on the way from this start."
        if settings.init != "random":
            yield [_remedy("seed", "Random start", cause, init="random")]
        elif not project.test_share:  # Another seed would hold out other points.
            seeds = [(settings.seed + later) % (MAX_SEED + 1) for later in (1, 2)]
            yield [_remedy("seed", f"Seed {seed}", cause, seed=seed) for seed in seeds]
    now = _narrowest(settings)
    # With a linear unit for each output, more of them add nothing but another start.
    has_enough = settings.activation == "linear" and now >= settings.weight_rows(classes)
    if settings.has("hidden", classes) and not has_enough:
        counts = sorted({min(max(now, 1) * times, MOST_UNITS) for times in (2, 4, 8)})
        yield [_units(settings, count) for count in counts if count > now]
    if settings.has("coef0", classes) and settings.coef0 <= 0:
        cause = "This kernel lacks the terms of lower degree."
        yield [_remedy("constant", "Constant 1", cause, coef0=1.0)]
    if settings.has("gamma", classes) and settings.kernel == "gaussian" and settings.gamma:
        gammas = [float(f"{settings.gamma * times:.12g}") for times in (10, 100, 1000)]
        cause = "The kernel is too broad for these points."
        yield [_remedy("gamma", f"Gamma {show(gamma)}", cause, gamma=gamma) for gamma in gammas]


def _other_linear_rules(settings: Settings, classes: int) -> Iterator[Alternatives]:
    rule = settings.rule_for(classes)
    if classes > 2 and not (rule.compares_classes and settings.rivals == "top"):
        cause = "It does better when the true class competes with its strongest rival alone."
        cause = cause if rule.converges else _GIVES_UP
        yield [_remedy("kesler", "Kesler’s rule", cause, rule="kesler", rivals="top")]
    elif not rule.converges:
        yield [_remedy("perceptron", "Perceptron", _GIVES_UP, rule="online")]
