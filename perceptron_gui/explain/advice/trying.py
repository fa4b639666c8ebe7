"""This module tries remedies on a run, in order to offer only those that help."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from operator import attrgetter

from perceptron_gui.base.errors import InputError, Progress, unwatched
from perceptron_gui.data.classes import require_trainable
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.document.edits import Effect
from perceptron_gui.document.project import Project
from perceptron_gui.explain.advice import remedies
from perceptron_gui.explain.advice.offers import Advice, Offer, Result, clearly_fewer, shortlist
from perceptron_gui.explain.advice.remedies import Alternatives, Remedy
from perceptron_gui.explain.advice.shortcomings import (
    loss_rose,
    overshoots,
    shortcoming,
    wrong_by_guessing,
)
from perceptron_gui.explain.why import cannot_converge
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.learning.evaluation import evaluate
from perceptron_gui.learning.rules.rule import Ending
from perceptron_gui.runs.cross_validation import cross_validate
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
_FEWEST_TO_VALIDATE = 40
_NEARLY_NONE = 0.02
"""A remedy that leaves no more than this share wrong makes another shape of boundary needless."""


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
    failure = shortcoming(end)
    if end.run.data.targets:
        return Advice(failure)
    if not (failure or end.kept_wrong) or end.step == project.settings.stop_after:
        return Advice(failure)
    trials.search(None if end.divergence else _result(end), end.divergence)
    return trials.advice(failure)


def _result(end: Snapshot) -> Result:
    def wrong(data: Dataset) -> int:
        return len(data) - evaluate(end.kept, data).right

    data, test = end.run.data, end.run.test
    return Result(
        wrong(data), None if test is None else wrong(test), loss_rose(end), overshoots(end)
    )


def _is_in_vain(run: Run) -> bool:
    """Tell whether a long run would wait for a clean epoch that cannot come."""
    settings = run.settings
    waits = settings.rule_for(len(run.data.classes)).ending is Ending.CLEAN_EPOCH
    return waits and settings.epochs > _EPOCHS_FOR_LUCK and cannot_converge(run.data, settings)


class _Trials:
    """The search for remedies for one run, and the budget that it spends."""

    def __init__(
        self, project: Project, carried: tuple[float, ...] | None, budget: int, progress: Progress
    ) -> None:
        self._project, self._carried, self._progress = project, carried, progress
        self._data, self._classes = project.split.train, len(project.styles)
        self._budget, self._spent, self._trial_ends_at = budget, 0, 0
        self._before: Result | None = None
        self._offers: list[Offer] = []
        self._tried: set[object] = set()
        self._unseen_wrong: dict[Project, float] = {}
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

    def search(self, before: Result | None, divergence: Divergence | None) -> None:
        """Try remedies alone, then together, and another shape of boundary only if those fail."""
        self._before, project = before, self._project
        adjustments = list(remedies.adjustments(project, divergence))
        for choices in adjustments:
            self._offer_one_of(choices)
        for choices in adjustments:
            self._offer_together(self._completed(choices))
        if self._offers and (best := min(self._offers, key=attrgetter("rank"))).after.wrong:
            settings = best.project.run_settings
            longer = remedies.longer(settings, self._classes)
            self._offer_together(best.remedy + choice for choice in longer)
            if not settings.rule_for(self._classes).has_loss:
                self._offer_together([best.remedy + remedies.POCKET])
        if all(offer.after.wrong > _NEARLY_NONE * len(self._data) for offer in self._offers):
            for curve in remedies.curves(project):
                self._offer_one_of([curve])
                self._offer_together(self._completed([curve]))

    def advice(self, failure: str) -> Advice:
        wrong_now = self._before.wrong if self._before else wrong_by_guessing(self._data)
        offers, simplest = shortlist(self._offers, wrong_now)
        is_complete, remarks = self._is_cured() or not self._ran_out, []
        if not offers:
            how = " without more test points going wrong" if self._hurt_the_test else ""
            remarks.append(f"No remedy that was tried clearly helps{how}.")
        if self._learnt_by_heart and not any(offer.is_curved for offer in offers):
            remarks.append("A closer or curved fit does no better on points it has not seen.")
        if not is_complete:
            remarks.append("Some remedies take too long to try.")
        return Advice(failure, offers, simplest, tuple(remarks), is_complete)

    def _is_cured(self) -> bool:
        return any(offer.after.wrong == 0 for offer in self._offers)

    def _completed(self, choices: Alternatives) -> Iterator[Remedy]:
        for remedy in choices:
            with suppress(InputError):
                yield from remedies.completions(remedy, self._project)

    def _offer_together(self, choices: Iterable[Remedy]) -> None:
        """Try combined remedies only while no straight boundary has got every point right."""
        if all(offer.after.wrong or offer.is_curved for offer in self._offers):
            self._offer_one_of(each for each in choices if len(set(each.names)) == len(each.names))

    def _offer_one_of(self, choices: Iterable[Remedy]) -> None:
        """Offer the mildest of these remedies that no stronger one clearly beats."""
        best, to_beat = None, math.inf
        for remedy in choices:
            if to_beat == 0:
                break
            offer = self._tried_out(remedy)
            if offer and clearly_fewer(offer.after.wrong, to_beat) and self._helps(offer):
                best, to_beat = offer, offer.after.wrong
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
                return Offer(remedy, edit.project, self._before, _result(end))
        return None

    def _helps(self, offer: Offer) -> bool:
        before, after, names = offer.before, offer.after, offer.remedy.names
        learns = after.wrong < max(wrong_by_guessing(self._data), 1) and not after.loss_rose
        if before is None:
            # For a run that diverged, merely ending is worth something, if only the rate changes.
            return (learns or names == ("rate",)) and self._generalizes(offer)
        if names in (("pocket",), ("averaged",)):  # The steps are the same, so luck plays no part.
            better = after.wrong <= 0.9 * before.wrong and after.wrong < before.wrong
        elif before.loss_rose and "rate" in names:
            better = after.wrong <= before.wrong
        else:
            better = clearly_fewer(after.wrong, before.wrong)
        if learns and better and (after.test_wrong or 0) > (before.test_wrong or 0):
            self._hurt_the_test = True
            return False
        return learns and better and self._generalizes(offer)

    def _generalizes(self, offer: Offer) -> bool:
        """Tell whether a curve also wins on unseen points, since it may only learn by heart."""
        if not offer.is_curved or len(self._data) < _FEWEST_TO_VALIDATE:
            return True
        before = offer.before.test_wrong if offer.before else None
        after = offer.after.test_wrong
        if before is not None and after is not None and clearly_fewer(after, before):
            return True
        straight = [each for each in self._offers if not each.is_curved]
        rival = min(straight, key=attrgetter("rank")).project if straight else self._project
        if rival is self._project and offer.before is None:
            return True
        try:
            own, rivals = self._wrong_when_unseen(offer.project), self._wrong_when_unseen(rival)
        except _OverBudget:
            return False
        wins = clearly_fewer(own, rivals)
        self._learnt_by_heart |= not wins
        return wins

    def _wrong_when_unseen(self, project: Project) -> float:
        if project not in self._unseen_wrong:
            self._begin_trial(runs=3)
            settings = project.run_settings.without_given_start().without(["alpha"])
            if isinstance(settings.order, tuple):
                settings = settings.without(["order"])
            try:
                folds = cross_validate(project.split.train, settings, 4, 1, self._spend)
                self._unseen_wrong[project] = folds.tested - folds.right
            except InputError:
                self._unseen_wrong[project] = math.inf
        return self._unseen_wrong[project]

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
