"""The search for conventions, and a place to stop, that give a student's final weights."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

import numpy as np

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.errors import InputError
from perceptron_gui.explain.why import cannot_converge
from perceptron_gui.homework.checker.answer.readings import NOISE, Reading
from perceptron_gui.homework.checker.conventions import STOPS, Changes
from perceptron_gui.homework.checker.fits import RowFit, ends_at
from perceptron_gui.homework.checker.search import chance, inference
from perceptron_gui.homework.checker.search.base import Search
from perceptron_gui.homework.checker.trials import Moment, Trial
from perceptron_gui.runs.run import Run

_UPDATES_WATCHED = 200, 60, 24, 12
"""How far an early stop is looked for, at each further 3 bits of surprise in the conventions."""
_EPOCHS_WATCHED = 10
_MOST_STOPS = 3


class WeightsSearch(Search):
    def caveats(self) -> Iterator[str]:
        yield from super().caveats()
        if self._usual.rule.has_loss and "rate" not in self._stated:
            yield "For this rule’s final weights, only the usual rates were tried."

    def _try(self, changes: Changes) -> None:
        surprise = self._surprise(changes)
        trial, moments = self._possible_stops(changes, surprise)
        self._compare(changes, trial, moments)
        settings = trial.settings
        if trial.start.any() or settings.margin or settings.threshold or trial.rule.has_loss:
            sizes, surprise = self._listed_sizes(trial), surprise + 3
        else:  # Another rate would take the same steps, and only scale the weights.
            sizes = self._scaling_sizes(trial, moments[-2:])
            sizes += filter(inference.is_round, self._scaling_sizes(trial, moments))
        for other in self._other_rates(changes, trial, sizes):
            with suppress(InputError):
                self._compare(other, *self._possible_stops(other, surprise))

    def _listed_sizes(self, trial: Trial) -> list[float]:
        """List the sizes to try on a run whose mistakes depend on its rate."""
        if self._is_deep and "rate" in self._stated:
            return []
        if trial.rule.has_loss or not self._dividing_sizes:
            return list(inference.USUAL_RATES)
        if trial.rule.batch and trial.settings.combine == "mean":
            # A mean of rate 1 moves by a share that few decimals write exactly.
            return [len(trial.run.data) * size for size in self._dividing_sizes[:2]] + [1.0, 2.0]
        usual = inference.USUAL_RATES[:4] if "rate" not in self._stated else []
        return [*self._dividing_sizes, 2 * self._settings.rate, self._settings.rate, *usual]

    def _possible_stops(self, changes: Changes, surprise: float) -> tuple[Trial, list[Moment]]:
        """List where a student may have stopped. The last two are the limit and convergence."""
        trial, depth = self._unlimited(changes), max(int(surprise // 3), 2 * self._is_deep)
        timeline = trial.timeline
        most = _UPDATES_WATCHED[depth] if depth < len(_UPDATES_WATCHED) else 0
        moments = [(0, trial.start)]
        with suppress(InputError):  # Before a run diverges, its weights may be the student's.
            for moment in islice(trial.moments("update"), most):
                moments.append(moment)
                if timeline.converged:
                    break
            epoch = timeline.step // timeline.epoch_steps
            for later in range(epoch + 1, (_EPOCHS_WATCHED if most else 2) + 1):
                if not timeline.converged:
                    moments.append(trial.go(later * timeline.epoch_steps))
            moments.append(trial.go(self._last_step(trial)))
        end = None if trial.rule.moves_when_right else trial.convergence(self._is_inseparable)
        return trial, [*moments, end or moments[-1]]

    @cached_property
    def _findings(self) -> dict[object, bool]:
        return {}

    def _is_inseparable(self, run: Run) -> bool:
        """Tell whether no weights of the run's rule separate its points. Many runs share a case."""
        data, settings = run.data, run.settings.for_classes(len(run.data.classes))
        rule = settings.named_rule
        case = data.classes, rule.compares_classes, settings.bias, np.sign(settings.threshold)
        if case not in self._findings:
            self._findings[case] = cannot_converge(data, settings)
        return self._findings[case]

    def _compare(self, changes: Changes, trial: Trial, moments: list[Moment]) -> None:
        """Add to `whole` the first few of these moments that have the student's weights."""
        numbers: Floats = np.array([each for _, each in moments])
        steps, size = np.array([step for step, _ in moments]), trial.update_size
        is_inferred = "rate" in changes and not trial.rule.has_loss
        for reading in self._fine if "rate" in changes and size != 1 else self._exercise.readings:
            if not trial.suits(reading) or (reading.lacks_bias and trial.settings.bias):
                continue
            (low, high), own = reading.bounds, trial.in_units_of(reading, numbers)
            hits = np.asarray(((low <= own) & (own <= high)).all(axis=1))
            if self._surprise(changes) <= chance.OVERRIDE:
                is_end = (steps % trial.timeline.epoch_steps == 0) | (steps == steps[-1])
                hits |= is_end & reading.may_have_drifted(own, steps)
            hits[:-2] &= not reading.rough
            hits &= (numbers != trial.start).any(axis=1)  # Taking no step is no explanation.
            at_the_end, early = np.flatnonzero(hits[-2:]) - 2, np.flatnonzero(hits[:-2])
            for place in [*at_the_end[:1], *early[:_MOST_STOPS]]:
                is_exact = reading.is_exactly(0, own[place])
                if is_inferred and not (is_exact or _show_their_rate(reading, own[place], size)):
                    continue
                ending, ended = self._ended(changes, *moments[place])
                if ends_at(ended, reading):
                    fit = RowFit(reading, "step", 1, ended.timeline.step, None, is_exact)
                    self._keep(self._match(ending, fit, ended), self._stop_surprise(ending, ended))
                    if ended.timeline.converged:
                        break

    def _stop_surprise(self, changes: Changes, trial: Trial) -> float:
        timeline = trial.timeline
        if timeline.converged:
            return 0.0
        if STOPS.isdisjoint(changes):
            is_own_end = self._exercise.states_the_stop(trial) or "epochs" not in trial.rule.options
            return 0.0 if is_own_end else chance.stop_surprise(None, 1)
        in_epochs = "stop_after" not in changes and (timeline.epoch_steps > 1 or trial.rule.batch)
        return chance.stop_surprise(changes["epochs"] if in_epochs else None, timeline.updates)


def _show_their_rate(reading: Reading, numbers: Floats, size: float) -> bool:
    """Tell whether numbers that match only when rounded are enough to infer a rate from.

    With any rate to choose from, a digit or two would be matched by chance. So would numbers that
    lie halfway, which round either way.
    """
    misses = np.abs(numbers - reading.values[0])
    is_rounded = misses > NOISE * np.abs(numbers).max()
    is_halfway = np.isclose(misses, reading.slack[0])[is_rounded].all()
    needed = 20 if size in inference.USUAL_RATES and not is_halfway else 200
    return bool(reading.slack.max() * needed < np.abs(reading.values).max())
