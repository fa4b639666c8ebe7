"""What every rule shares: which point comes next, when to stop and which weights to keep."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import sqrt

import numpy as np

from tests.oracle.orders import epoch_order, random_choice
from tests.oracle.rounding import Score
from tests.oracle.rules import entry_for


@dataclass
class Step:
    """A batch has no single `point`, and nor has a search that finds no mistake."""

    weights: list
    mistakes: int = 0
    updated: bool = False
    point: int | None = None
    scores: list | None = None
    gains: list | None = None


@dataclass
class Outcome:
    """Weights are as exported. `history` has mistakes, wrong and test wrong an epoch."""

    weights: list = field(default_factory=list)
    kept: list = field(default_factory=list)
    wrong_rows: list = field(default_factory=list)
    kept_wrong_rows: list = field(default_factory=list)
    history: list = field(default_factory=list)
    losses: list = field(default_factory=list)
    test_losses: list = field(default_factory=list)
    trace: list = field(default_factory=list)
    alpha: list | None = None
    converged: bool = False
    ending: str = ""

    @property
    def steps(self):
        return len(self.trace)

    @property
    def updates(self):
        return sum(step.updated for step in self.trace)


class Oracle:
    """`rows` gives each point's row in its table, from 1, where some rows do not train."""

    def __init__(self, data, settings, test=None, rows=None):
        automatic = "adaline" if data.targets else "online" if len(data.classes) == 2 else "kesler"
        self.entry = entry_for(automatic if settings.rule == "auto" else settings.rule)
        self.decays = settings.l2 or settings.rate_decay != "none"
        if settings.l2 and self.entry.ends == "clean epoch":
            self.entry = replace(self.entry, ends="limit")
        if self.decays:  # The numbers are irrational, or their digits multiply.
            self.entry = replace(self.entry, tolerance=1e-9, alpha_classes=0)
        self.settings, self.model = settings, self.entry.model(data, settings, self.entry)
        self.points = self.labelled(data)
        self.test_points = [] if test is None else self.labelled(test)
        self.rows = list(range(1, len(data) + 1) if rows is None else rows)
        self.counts_alpha = len(data.classes) <= self.entry.alpha_classes

    def labelled(self, data):
        labels = data.targets.values if data.targets else data.labels
        return list(zip(map(self.model.inputs, data.points), labels.tolist(), strict=True))

    def wrong(self, weights, points):
        if self.settings.targets:
            return []
        guesses = (self.model.guess(self.model.scores(weights, x)) for x, _ in points)
        return [row for row, guess in enumerate(guesses) if guess != points[row][1]]

    def loss(self, weights, points):
        model, loss = self.model, self.entry.loss
        losses = [loss(model, model.scores(weights, x), label) for x, label in points]
        return sum(losses) / max(len(losses), 1)

    def starting_counts(self):
        return [self.settings.alpha[row - 1] if self.settings.alpha else 0 for row in self.rows]

    def start(self):
        weights = self.model.start()
        for point, count in enumerate(self.starting_counts()):
            if count:
                x, label = self.points[point]
                hopeless = [-np.inf * t for t in self.model.targets(label)]
                _, gains = self.entry.judge(self.model, x, hopeless, label)
                weights = self.model.moved(weights, point, gains, count)
        return weights

    def visit(self, weights, point):
        x, label = self.points[point]
        scores = self.model.scores(weights, x)
        mistake, gains = self.entry.judge(self.model, x, scores, label)
        after = self.model.moved(weights, point, gains) if any(gains) else weights
        # A network has no test for a step that changes nothing.
        updated = any(gains) or self.settings.rule == "network"
        return Step(after, int(mistake), updated, point, scores, gains)

    def epoch(self, weights, number):
        """The steps of one epoch."""
        settings, count = self.settings, len(self.points)
        if self.entry.batch:
            return [self.descend(weights, range(count))]
        if settings.order in ("first-mistake", "random-mistake"):
            visits = [self.visit(weights, point) for point in range(count)]
            movers = [visit for visit in visits if visit.updated]
            if movers and settings.order == "random-mistake":
                return [random_choice(movers, settings.seed, number)]
            return movers[:1] or [Step(weights)]
        if isinstance(settings.order, tuple):
            order = [self.rows.index(row) for row in settings.order]
        else:
            order = epoch_order(count, settings, number)
        steps, size = [], settings.batch_size
        for first in range(0, len(order), size):
            weights = steps[-1].weights if steps else weights
            if size > 1 or self.decays or settings.momentum or settings.fixed_bias:
                steps.append(self.descend(weights, order[first : first + size]))
            else:
                steps.append(self.visit(weights, order[first]))
        return steps

    def descend(self, weights, points):
        """A step in full: v = μ v + ηₖ (the mean or sum of gain · input − λ w), and w += v."""
        settings, model, self.taken = self.settings, self.model, self.taken + 1
        visits = [self.visit(weights, point) for point in points]
        parts = [model.descents(weights, each.point, each.gains) for each in visits]
        share = 1 if settings.combine == "sum" else Fraction(1, len(points))
        decay = {"none": 1, "inverse": self.taken, "inverse-sqrt": sqrt(self.taken)}
        rate, after = model.number(settings.rate) / decay[settings.rate_decay], []
        add = Score if model.in_floats else sum
        for i, row in enumerate(weights):
            after.append([])
            for j, w in enumerate(row):
                g = add([part[i][j] for part in parts]) * share
                if model.is_bias(j):
                    g *= not settings.fixed_bias
                else:
                    g -= model.number(settings.l2) * w
                self.velocity[i, j] = (
                    model.number(settings.momentum) * self.velocity[i, j] + rate * g
                )
                after[i].append(add([w, self.velocity[i, j]]))
        updated = any(each.updated for each in visits) or bool(settings.l2 or settings.momentum)
        if settings.batch_size == 1 and not self.entry.batch:
            return replace(visits[0], weights=after, updated=updated)
        return Step(after, sum(each.mistakes for each in visits), updated)

    def run(self):
        settings, outcome, ends = self.settings, Outcome(), self.entry.ends
        start = weights = self.start()
        self.velocity, self.taken, ends_of_epochs = defaultdict(int), 0, []
        outcome.ending = "limit" if ends == "clean epoch" else "finished"
        for number in range(1 if ends == "one epoch" else settings.epochs):
            steps = self.epoch(weights, number)
            room = None if settings.stop_after is None else settings.stop_after - outcome.steps
            outcome.trace += steps[:room]
            if len(steps[:room]) < len(steps):
                outcome.ending = "stopped"
                break
            weights, mistakes = steps[-1].weights, sum(step.mistakes for step in steps)
            wrong = [len(self.wrong(weights, part)) for part in (self.points, self.test_points)]
            outcome.history.append([mistakes, *wrong])
            if self.entry.loss:
                outcome.losses.append(self.loss(weights, self.points))
                outcome.test_losses.append(self.loss(weights, self.test_points))
                ends_of_epochs.append(weights)
            outcome.converged = ends == "clean epoch" and not mistakes
            if outcome.converged and not settings.all_epochs:
                break
        if outcome.converged:
            # A list of rows may come to rest with other rows wrong.
            outcome.converged = not outcome.history[-1][1]
            outcome.ending = "converged" if outcome.converged else "stopped"
        weights = outcome.trace[-1].weights if outcome.trace else start
        kept = self.kept(start, outcome.trace)
        if settings.keep == "best-test" and self.test_points and ends_of_epochs:
            kept = ends_of_epochs[np.argmin(outcome.test_losses)]
        outcome.weights, outcome.kept = self.model.exported(weights), self.model.exported(kept)
        outcome.wrong_rows = self.wrong(weights, self.points)
        outcome.kept_wrong_rows = self.wrong(kept, self.points)
        if self.counts_alpha:
            outcome.alpha = self.starting_counts()
            for step in outcome.trace:
                if step.updated:
                    outcome.alpha[step.point] += 1
        return outcome

    def kept(self, start, trace):
        if self.settings.keep == "averaged" and trace:
            every = np.array([step.weights for step in trace], object)
            return (every.sum(axis=0) / len(trace)).tolist()
        candidates = [start, *(step.weights for step in trace if step.updated)]
        if self.settings.keep == "pocket":
            return min(candidates, key=lambda weights: len(self.wrong(weights, self.points)))
        return candidates[-1]
