"""One run repeated over many seeds."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.base.limits import MAX_SEED
from perceptron_gui.data.classes import require_trainable
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.project import Project
from perceptron_gui.learning.automatic import chosen
from perceptron_gui.learning.evaluation import OPTIMISTIC, evaluate, fit_of
from perceptron_gui.learning.model import Model, Outcome
from perceptron_gui.learning.options import whole_number
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline
from perceptron_gui.text.numbers import counted, percent, plain, show

MAX_SEEDS = 10_000
USUAL_SEEDS = 200
FRESH_TEST_POINTS = 1000

_STRAIGHT_FAN, _CURVED_FAN = 30, 10
"""The seeds in a fan. Curves get fewer, as they are slower to draw and tangle sooner."""

_RANDOM_ORDERS = "shuffle", "shuffle-once", "random-mistake"
_ENDINGS = {
    Outcome.CONVERGED: "converged",
    Outcome.FINISHED: "finished",
    Outcome.LIMIT: "did not converge within the limit of epochs",
    Outcome.STOPPED: "stopped before the limit, without converging",
    Outcome.DIVERGED: "diverged",
}


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class SeedRuns:
    """The results of one run under many seeds. The arrays are in the order of the seeds."""

    updates: Indices
    """The number of updates in each run, however it ended."""
    test_errors: Floats | None
    """The share of the test points that the kept weights get wrong, or for numeric targets their
    RMSE. A diverged run has none."""
    outcomes: Mapping[str, int]
    """How many runs ended in each way."""
    identical: bool
    """Whether every seed gave the same run, since nothing in it is random."""
    safe_rate: float | None = None
    """A rate to use instead, if any run diverged."""
    training_errors: Floats | None = None
    """For numeric targets, the RMSE on the training points of each run that did not diverge."""
    is_optimistic: bool = False
    """Whether the test points also chose which weights each run kept."""

    @property
    def runs(self) -> int:
        return len(self.updates)

    @property
    def converged(self) -> int:
        return self.outcomes.get(Outcome.CONVERGED, 0)

    @property
    def diverged(self) -> int:
        return self.outcomes.get(Outcome.DIVERGED, 0)

    @property
    def mean_updates(self) -> float:
        return float(self.updates.mean())

    @property
    def mean_test_error(self) -> float | None:
        return None if self.test_errors is None else float(self.test_errors.mean())

    @property
    def mean_training_error(self) -> float | None:
        return None if self.training_errors is None else float(self.training_errors.mean())

    def sentences(self) -> list[str]:
        endings = [
            f"{counted(self.outcomes[outcome], 'run')} {words}"
            for outcome, words in _ENDINGS.items()
            if outcome in self.outcomes
        ]
        over = f" over all {self.runs:,} runs" if len(endings) > 1 else ""
        sentences = [f"{'; '.join(endings)}.", f"Mean updates{over}: {show(self.mean_updates, 4)}."]
        tested = counted(self.runs - self.diverged, "run")
        over = f" over the {tested} that did not diverge" if self.diverged else ""
        if (rmse := self.mean_training_error) is not None:
            sentences[1] = f"Mean training RMSE{over}: {show(rmse, 4)}."
        if (error := self.mean_test_error) is not None:
            sentences.append(
                f"Mean test error{over}: {show(error, 3)} ({percent(error)})."
                if rmse is None
                else f"Mean test RMSE{over}: {show(error, 4)}."
            )
            sentences += [OPTIMISTIC] if self.is_optimistic else []
        if self.safe_rate is not None:
            sentences.append(f"A lower rate, such as {plain(self.safe_rate)}, may not diverge.")
        if self.identical:
            sentences.append(
                "Every seed gives this same run, as neither the start nor the order is random."
            )
        return sentences

    def __repr__(self) -> str:
        return " ".join(self.sentences())


@dataclass(frozen=True, slots=True, eq=False)
class Fan:
    """The final models of several seeds, and their caption on the plane."""

    models: tuple[Model, ...]
    caption: str


def fan_of(run: Run, progress: Progress = unwatched) -> Fan:
    """Return the final models of the first few runs that `repeat_run` would make."""
    straight = run.settings.rule_for(2).is_linear and run.settings.lift == "none"
    count = (_STRAIGHT_FAN if straight else _CURVED_FAN) if _is_random(run) else 1
    ends = _trained(run, count, lambda _: run, progress, keeping=True)
    models = tuple(end.model() for _, end in ends if end.outcome is not Outcome.DIVERGED)
    if not models:
        return Fan((), "No fan: every seed diverges")
    drawn = "fits" if run.data.targets else "boundaries"
    caption = f"final {drawn} of {count} seeds" if count > 1 else "every seed gives the same run"
    lost = count - len(models)
    return Fan(models, f"{caption} ({lost} diverged)" if lost else caption)


def checked_seeds(count: object) -> int:
    return whole_number("number of seeds", count, 1, MAX_SEEDS)


def repeat_run(run: Run, count: int, progress: Progress = unwatched) -> SeedRuns:
    """Train with `count` seeds from the run's own up, on the same training and test points."""
    count = checked_seeds(count)
    if _is_random(run):
        return _over_seeds(run, count, lambda _: run, progress)
    once = _over_seeds(run, 1, lambda _: run, progress)
    test, training = (
        None if errors is None else errors.repeat(count)
        for errors in (once.test_errors, once.training_errors)
    )
    return replace(
        once,
        updates=once.updates.repeat(count),
        test_errors=test,
        training_errors=training,
        outcomes=dict.fromkeys(once.outcomes, count),
        identical=True,
    )


def repeat_on_new_points(project: Project, count: int, progress: Progress = unwatched) -> SeedRuns:
    """Train each seed on new points of its own, and test it on more from the same target."""
    run, generation = Run.of(project), project.generation
    if generation is None:
        raise InputError(
            "New points can be drawn only for a project whose points were generated, and have not "
            "been edited since. Make one in the window, with Examples > Generate."
        )
    rows, spare = project.split.train_rows, generation.size + np.arange(FRESH_TEST_POINTS)

    def drawn_for(seed: int) -> Run:
        drawn = generation.redrawn(seed, FRESH_TEST_POINTS).with_features(project.used)
        data = drawn.with_rows(rows)
        settings = chosen(project.settings, project.automatic, data)
        return replace(run, data=data, settings=settings, test=drawn.with_rows(spare))

    return _over_seeds(run, checked_seeds(count), drawn_for, progress)


def new_points_sentence(project: Project) -> str:
    return (
        f"Each trained on {counted(len(project.split.train), 'new point')}, "
        f"and was tested on {FRESH_TEST_POINTS:,} more."
    )


def _is_random(run: Run) -> bool:
    settings = run.settings
    random_order = settings.order in _RANDOM_ORDERS and settings.has("order", len(run.data.classes))
    return random_order or settings.init == "random"


def _trained(
    first: Run, count: int, run_for: Callable[[int], Run], progress: Progress, keeping: bool = False
) -> Iterator[tuple[Run, Timeline]]:
    require_trainable(first.data)
    if reason := first.settings.why_untrainable:
        raise InputError(reason)
    for done in range(count):
        seed = (first.settings.seed + done) % (MAX_SEED + 1)
        run = run_for(seed)
        # A pocket is slow, so it is kept only if it is used. So is the test's curve.
        keep = run.settings.keep if keeping or run.test is not None or run.data.targets else "last"
        settings = replace(run.settings, seed=seed, keep=keep)
        test = run.test if keep == "best-test" else None
        timeline = Timeline(replace(run, settings=settings, test=test), history=False)
        for _ in timeline.walk(END):
            progress((done + timeline.step / timeline.length) / count)
        yield run, timeline


def _over_seeds(
    first: Run, count: int, run_for: Callable[[int], Run], progress: Progress
) -> SeedRuns:
    updates, errors, rmses, safe_rates, outcomes = [], [], [], [], Counter[str]()
    for run, timeline in _trained(first, count, run_for, progress):
        updates.append(timeline.updates)
        outcomes[str(timeline.outcome)] += 1
        if divergence := timeline.divergence:
            safe_rates.append(divergence.safe_rate)
            continue
        if run.test is not None:
            errors.append(_error(timeline.model(), run.test))
        if run.data.targets:
            rmses.append(_error(timeline.model(), run.data))
    return SeedRuns(
        np.array(updates, np.intp),
        np.array(errors) if errors else None,
        dict(outcomes),
        identical=False,
        safe_rate=min(safe_rates, default=None),
        training_errors=np.array(rmses) if rmses else None,
        is_optimistic=bool(errors) and first.settings.keep == "best-test",
    )


def _error(model: Model, data: Dataset) -> float:
    if data.targets:
        return fit_of(model, data).rmse
    result = evaluate(model, data)
    return (result.tested - result.right) / result.tested
