"""This module tries remedies on a run, in order to offer only those that help."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from operator import attrgetter

from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.data.classes import require_trainable
from perceptron_gui.document.edits import Effect
from perceptron_gui.document.project import Project
from perceptron_gui.explain.advice import remedies
from perceptron_gui.explain.advice.measures import measure_for
from perceptron_gui.explain.advice.offers import Advice, Offer, Result, shortlist
from perceptron_gui.explain.advice.remedies import Alternatives, Remedy
from perceptron_gui.explain.advice.shortcomings import (
    alike_units,
    dead_units,
    is_exercise,
    loss_rose,
    overfits_from,
    overshoots,
    shortcoming,
)
from perceptron_gui.explain.why import cannot_converge
from perceptron_gui.learning.model import Outcome
from perceptron_gui.learning.rules.rule import Ending
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.runs.timeline import END, Timeline

FULL_BUDGET, QUICK_BUDGET = 6_000, 1_500
"""Budgets count a timeline's chunks of work, not seconds, so all machines give the same advice."""

_TRIALS_PER_BUDGET = 6
"""No one trial may take more than this part of the budget."""
_VALUES_PER_CHUNK = 200_000
"""Setting up a run on so many values takes about as long as a chunk."""
_EPOCHS_FOR_LUCK = 200
_TOO_LONG = "Some remedies take too long to try."
_SMALLER_STEPS = frozenset({"rate", "momentum", "mean"})
_SAME_DESCENT = frozenset({"rate", "longer", "seed"})
_SAME_LOSS = 0.002


class _OverBudget(Exception):
    pass


def advise(
    project: Project,
    carried: tuple[float, ...] | None = None,
    end: Snapshot | None = None,
    budget: int = FULL_BUDGET,
    progress: Progress = unwatched,
) -> Advice:
    """Run the project, unless its `end` is known, and then each remedy for what is left wrong."""
    require_trainable(project.split.train)
    trials = _Trials(project, carried, budget, progress)
    try:
        end = end or trials.ended(Run.of(project, carried))
    except _OverBudget:
        return Advice(
            remarks=("This run is too long for remedies to be tried on it.",), is_complete=False
        )
    failure, measure = shortcoming(end), measure_for(end.run.data)
    is_as_meant = end.step == project.settings.stop_after or (
        is_exercise(end) and end.outcome in (Outcome.FINISHED, Outcome.STOPPED)
    )
    if is_as_meant or not (failure or measure.at(end) > measure.nil):
        return Advice(failure)
    if epoch := overfits_from(end):
        return trials.against_overfitting(end, epoch, failure)
    trials.search(end)
    return trials.advice(failure, "" if end.divergence else alike_units(end) or dead_units(end))


def _is_in_vain(run: Run) -> bool:
    """Tell whether a long run would wait for a clean epoch that cannot come."""
    settings = run.settings
    waits = settings.rule_for(len(run.data.classes)).ending is Ending.CLEAN_EPOCH
    return waits and settings.epochs > _EPOCHS_FOR_LUCK and cannot_converge(run.data, settings)


def _is_on_the_same_floor(before: Result, after: Result) -> bool:
    """Tell whether two runs end at one loss, so that only luck gave one of them fewer errors."""
    if before.loss is None or after.loss is None:
        return False
    return math.isclose(before.loss, after.loss, rel_tol=_SAME_LOSS)


class _Trials:
    """The search for remedies for one run, and the budget that it spends."""

    def __init__(
        self, project: Project, carried: tuple[float, ...] | None, budget: int, progress: Progress
    ) -> None:
        self._project, self._carried, self._progress = project, carried, progress
        self._data, self._classes = project.split.train, len(project.styles)
        self._measure = measure_for(self._data)
        self._budget, self._spent, self._trial_ends_at = budget, 0, 0
        self._before: Result | None = None
        self._offers: list[Offer] = []
        self._tried: set[object] = set()
        self._unseen_errors: dict[Project, float] = {}
        self._ran_out = self._learnt_by_heart = self._hurt_the_test = False

    def ended(self, run: Run) -> Snapshot:
        """Train a run to its end, and pay for each chunk of its work."""
        self._begin_trial()
        timeline = Timeline(run, history=run.settings.rule_for(self._classes).has_loss)
        takes_every_step = timeline.settings.named_rule.moves_when_right
        for chunks, _ in enumerate(timeline.chunks(END), 1):
            # The pace so far tells at once of a run that cannot end within its share.
            still_to_come = chunks * (timeline.length / max(timeline.step, 1) - 1)
            self._spend(needed=still_to_come if takes_every_step and chunks > 2 else 0)
        return timeline.snapshot()

    def search(self, end: Snapshot) -> None:
        """Try remedies alone, then together, and another shape of boundary only if those fail."""
        self._before, project = None if end.divergence else self._result(end), self._project
        adjustments = list(remedies.adjustments(project, end.divergence))
        for choices in adjustments:
            self._offer_one_of(choices)
        for choices in adjustments:
            self._offer_together(self._completed(choices))
        if self._offers and not self._cures(best := min(self._offers, key=attrgetter("rank"))):
            settings = best.project.run_settings
            longer = remedies.longer(settings, self._classes)
            self._offer_together(best.remedy + choice for choice in longer)
            if not settings.rule_for(self._classes).has_loss:
                self._offer_together([best.remedy + remedies.POCKET])
        if all(offer.after.error > self._measure.small for offer in self._offers):
            for curve in remedies.curves(project):
                self._offer_one_of([curve])
                self._offer_together(self._completed([curve]))

    def advice(self, failure: str, note: str) -> Advice:
        error_now = self._before.error if self._before else self._measure.by_guessing
        offers, simplest = shortlist(self._offers, error_now)
        is_complete, remarks = self._is_cured() or not self._ran_out, [note] if note else []
        if not offers:
            worse = "a higher test error" if self._data.targets else "more test points going wrong"
            how = f" without {worse}" if self._hurt_the_test else ""
            remarks.append(f"No remedy that was tried clearly helps{how}.")
        if self._learnt_by_heart and not any(offer.is_curved for offer in offers):
            remarks.append("A closer or curved fit does no better on points it has not seen.")
        if not is_complete:
            remarks.append(_TOO_LONG)
        return Advice(failure, offers, simplest, tuple(remarks), is_complete)

    def against_overfitting(self, end: Snapshot, epoch: int, failure: str) -> Advice:
        """Offer the weights of the `epoch`, and the decay that does best on the test points."""
        self._before = before = self._result(end)
        simplest, tested = None, len(end.run.test or ())
        with suppress(_OverBudget):
            stopped = replace(end.run.settings, stop_after=epoch * end.epoch_steps)
            then = self._result(self.ended(replace(end.run, settings=stopped)))
            project = remedies.BEST_TEST.edit(self._project).project
            simplest = Offer(remedies.BEST_TEST, project, self._measure, before, then)
        decays = [
            offer
            for offer in map(self._tried_out, remedies.more_decay(end.run.settings))
            if offer
            and self._measure.beats_guessing(offer.after.error)
            and self._measure.clearly_less(offer.rank[0], before.test_error or 0, tested)
        ]
        offers = tuple(filter(None, [simplest, min(decays, key=attrgetter("rank"), default=None)]))
        return Advice(failure, offers, simplest, (_TOO_LONG,) * self._ran_out, not self._ran_out)

    def _result(self, end: Snapshot) -> Result:
        measure, test = self._measure, end.run.test
        test_error = None if test is None else measure.of(end.kept, test)
        error = measure.of(end.kept, end.run.data)
        losses = end.history.losses[: end.epochs_done]
        loss = float(losses[-1]) if len(losses) else None
        return Result(error, test_error, loss_rose(end), overshoots(end), loss)

    def _cures(self, offer: Offer) -> bool:
        return offer.after.error <= self._measure.nil

    def _is_cured(self) -> bool:
        return any(map(self._cures, self._offers))

    def _completed(self, choices: Alternatives) -> Iterator[Remedy]:
        for remedy in choices:
            with suppress(InputError):
                yield from remedies.completions(remedy, self._project)

    def _offer_together(self, choices: Iterable[Remedy]) -> None:
        """Try combined remedies only while no straight boundary has got every point right."""
        if all(offer.is_curved for offer in self._offers if self._cures(offer)):
            self._offer_one_of(each for each in choices if len(set(each.names)) == len(each.names))

    def _offer_one_of(self, choices: Iterable[Remedy]) -> None:
        """Offer the mildest of these remedies that no stronger one clearly beats."""
        best, to_beat = None, math.inf
        for remedy in choices:
            if to_beat <= self._measure.nil:
                break
            offer = self._tried_out(remedy)
            is_better = offer and self._measure.clearly_less(offer.after.error, to_beat)
            if offer and is_better and self._helps(offer):
                best, to_beat = offer, offer.after.error
        self._offers += [best] if best else []

    def _tried_out(self, remedy: Remedy) -> Offer | None:
        """Return nothing for a remedy that is refused, diverges, takes too long or is not new."""
        with suppress(InputError, _OverBudget):
            self._begin_trial()
            edit = remedy.edit(self._project)
            run = Run.of(edit.project, self._carried if edit.effect is Effect.KEEP_PLACE else None)
            if (key := (run.settings, remedy.shifts)) in self._tried:
                return None
            self._tried.add(key)
            if "longer" in remedy.names and _is_in_vain(run):
                return None
            end = self.ended(run)
            # Where a perceptron never settles, more epochs only end on other weights, by luck.
            rule = end.model.settings.named_rule
            is_all_right = rule.moves_when_right and not len(end.wrong_rows)
            settles = end.converged or rule.has_loss or is_all_right
            if not end.divergence and (settles or "longer" not in remedy.names):
                return Offer(remedy, edit.project, self._measure, self._before, self._result(end))
        return None

    def _helps(self, offer: Offer) -> bool:
        before, after, names = offer.before, offer.after, offer.remedy.names
        learns = self._measure.beats_guessing(after.error) and not after.loss_rose
        if before is None:
            # For a run that diverged, merely ending is worth something, if only the rate changes.
            return (learns or names == ("rate",)) and self._generalizes(offer)
        if names in (("pocket",), ("averaged",)):  # The steps are the same, so luck plays no part.
            better = after.error <= 0.9 * before.error and after.error < before.error
        elif before.loss_rose and _SMALLER_STEPS.intersection(names):
            better = after.error <= before.error
        elif _SAME_DESCENT.issuperset(names) and _is_on_the_same_floor(before, after):
            better = False
        else:
            better = self._measure.clearly_less(after.error, before.error)
        if learns and better and (after.test_error or 0) > (before.test_error or 0):
            self._hurt_the_test = True
            return False
        return learns and better and self._generalizes(offer)

    def _generalizes(self, offer: Offer) -> bool:
        """Tell whether a curve also wins on unseen points, since it may only learn by heart."""
        measure = self._measure
        if not offer.is_curved:
            return True
        straight = [each for each in self._offers if not each.is_curved]
        if len(self._data) < measure.fewest_to_validate:
            # A curve can pass through any few numbers, which shows nothing.
            results = filter(None, [offer.before, *(each.after for each in straight)])
            fails = not any(measure.beats_guessing(result.error) for result in results)
            return fails or not self._data.targets or remedies.is_curved(self._project)
        before = offer.before.test_error if offer.before else None
        after, tested = offer.after.test_error, len(self._project.split.test_rows)
        is_enough = tested >= measure.fewest_to_validate or not self._data.targets
        if (
            is_enough
            and before
            and after is not None
            and measure.clearly_less(after, before, tested)
        ):
            return True
        rival = min(straight, key=attrgetter("rank")).project if straight else self._project
        if rival is self._project and offer.before is None:
            return True
        try:
            own, rivals = self._error_when_unseen(offer.project), self._error_when_unseen(rival)
        except _OverBudget:
            return False
        wins = measure.clearly_less(own, rivals)
        self._learnt_by_heart |= not wins
        return wins

    def _error_when_unseen(self, project: Project) -> float:
        if project not in self._unseen_errors:
            self._begin_trial(runs=3)
            settings = project.run_settings.without_given_start().without(["alpha"])
            if isinstance(settings.order, tuple):
                settings = settings.without(["order"])
            try:
                error = measure_for(project.split.train).when_unseen(settings, self._spend)
                self._unseen_errors[project] = error
            except InputError:
                self._unseen_errors[project] = math.inf
        return self._unseen_errors[project]

    def _begin_trial(self, runs: int = 1) -> None:
        share = runs * self._budget // _TRIALS_PER_BUDGET
        if self._is_cured():  # A cure should not have to wait for slow alternatives.
            share //= 10
        self._trial_ends_at = min(self._spent + share, self._budget)
        self._spent += self._data.points.size // _VALUES_PER_CHUNK
        self._spend()

    def _spend(self, _share_of_trial: float = 0.0, needed: float = 0) -> None:
        self._spent += 1
        self._progress(min(self._spent / self._budget, 1.0))
        if self._spent + needed > self._trial_ends_at:
            self._ran_out = True
            raise _OverBudget
