"""Remedies that were tried, and the choice of those that are worth showing."""

from dataclasses import dataclass, field

from perceptron_gui.document.project import Project
from perceptron_gui.explain.advice.measures import Measure
from perceptron_gui.explain.advice.remedies import BEST_TEST, Remedy, is_curved
from perceptron_gui.learning.evaluation import OPTIMISTIC

_MOST_OFFERS = 5


@dataclass(frozen=True, slots=True)
class Result:
    """The errors of the kept weights at a run's end, by its `Measure`."""

    error: float
    test_error: float | None
    loss_rose: bool
    overshoots: bool
    loss: float | None
    """The last epoch's training loss, if the rule has one."""


@dataclass(frozen=True, slots=True)
class Offer:
    """A remedy that was run, and what came of it. `before` is None for a run that diverged."""

    remedy: Remedy
    project: Project = field(compare=False)
    measure: Measure = field(compare=False)
    before: Result | None
    after: Result

    @property
    def rank(self) -> tuple[float, float, int]:
        return self.after.test_error or 0, self.after.error, len(self.remedy.names)

    @property
    def is_curved(self) -> bool:
        return is_curved(self.project)

    @property
    def is_for_overshooting(self) -> bool:
        """Whether the run without the remedy diverged or overshot."""
        return self.before is None or self.before.overshoots

    @property
    def mends_overshooting(self) -> bool:
        """Whether it cures overshooting within the rule. Another rule would only hide the cause."""
        return self.is_for_overshooting and self.remedy.changes.keys().isdisjoint({"rule", "lift"})

    @property
    def outcome(self) -> str:
        before, after = self.before, self.after
        text, number = self.measure.text, self.measure.number
        tested = None if after.test_error is None else number(after.test_error)
        if before is None:
            ending = f"it ends with {text(after.error)}"
            return ending if tested is None else f"{ending}, and {tested} in the test"
        change = f"{text(before.error)} becomes {number(after.error)}"
        if text(before.error) == text(after.error):
            change = f"{text(after.error)} as before"
            change = f"the loss falls, with {change}" if before.loss_rose else change
        if before.test_error is None:
            return change
        verb = "stays" if number(before.test_error) == tested else "becomes"
        change += f", and in the test {number(before.test_error)} {verb} {tested}"
        return f"{change}. {OPTIMISTIC.removesuffix('.')}" if self.remedy is BEST_TEST else change

    @property
    def sentence(self) -> str:
        return f"{', '.join(self.remedy.titles)}: {self.outcome}."


@dataclass(frozen=True, slots=True)
class Advice:
    """How a run failed, and the offers from the best. `simplest` does most of the good plainly."""

    shortcoming: str = ""
    offers: tuple[Offer, ...] = ()
    simplest: Offer | None = None
    remarks: tuple[str, ...] = ()
    is_complete: bool = True
    """Whether everything was tried before the budget ran out."""

    @property
    def diagnosis(self) -> str:
        """How the run failed and why, or nothing if it did not."""
        # The sentence about steps that overshoot names its own cause.
        if self.shortcoming and self.simplest and not self.simplest.is_for_overshooting:
            return f"{self.shortcoming} {self.simplest.remedy.cause}".strip()
        return self.shortcoming


def shortlist(offers: list[Offer], error_now: float) -> tuple[tuple[Offer, ...], Offer | None]:
    """Return the offers to show, best first, and the simplest. `offers` come simplest first."""

    def does_most_of(share: float, offer: Offer, rivals: list[Offer]) -> bool:
        most = error_now - min(rival.after.error for rival in rivals)
        return error_now - offer.after.error >= min(share * most, most)

    def of_its_kind(offer: Offer) -> list[Offer]:
        kind = offer.is_curved, offer.mends_overshooting
        return [other for other in needed if (other.is_curved, other.mends_overshooting) == kind]

    needed = [offer for offer in offers if _beats_its_parts(offer, offers)]
    if not (worthy := [offer for offer in needed if does_most_of(0.5, offer, of_its_kind(offer))]):
        return (), None
    cures = [offer for offer in worthy if offer.mends_overshooting]
    # A curve is not the cure while a straight boundary does well over half as much good.
    straight = [o for o in worthy if not o.is_curved and does_most_of(0.6, o, worthy)]
    cures = cures or straight or worthy
    simplest = next(offer for offer in cures if does_most_of(0.75, offer, cures))
    ranked = sorted(worthy, key=lambda offer: offer.rank)[:_MOST_OFFERS]
    return tuple(ranked if simplest in ranked else [*ranked[:-1], simplest]), simplest


def _beats_its_parts(offer: Offer, offers: list[Offer]) -> bool:
    parts = (other for other in offers if set(other.remedy.names) < set(offer.remedy.names))
    return all(offer.measure.clearly_less(offer.after.error, part.after.error) for part in parts)
