"""The thread that trains. Plain Python: it knows nothing of Qt."""

import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.runs.timeline import Timeline

Move = Callable[[Timeline], Iterable[object]]
"""Moves a timeline's cursor, a few milliseconds' worth for each item taken from it."""

_REPORT_SECONDS = 0.012
_TRAINING_PER_SNAPSHOT = 8
"""A snapshot judges every point. On the way, training gets so many times as long as one takes."""


@dataclass(frozen=True, slots=True, eq=False)
class _Errand:
    run: Run
    moves: deque[Move]
    continues: bool


class Worker:
    """A thread that makes moves in turn, and keeps only its latest snapshot or exception.

    Once `go` returns, nothing from an earlier errand is ever reported.
    """

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._errand: _Errand | None = None
        self._news: Snapshot | Exception | None = None
        self._busy = self._closed = False
        self._timeline: Timeline | None = None
        self._quiet_seconds = 0.0
        self._thread = threading.Thread(target=self._serve, name="perceptron-worker", daemon=True)
        self._thread.start()

    def go(self, run: Run, move: Move, continues: bool = False) -> None:
        """Drop whatever is under way and make `move` on `run`.

        A run that `continues` takes over the last one's timeline, if their steps are the same.
        """
        with self._changed:
            self._errand, self._news = _Errand(run, deque([move]), continues), None
            self._busy = True
            self._changed.notify_all()

    def then(self, move: Move) -> None:
        """Make `move` from wherever the earlier ones end."""
        with self._changed:
            if self._errand is not None:
                self._errand.moves.append(move)
                self._busy = True
                self._changed.notify_all()

    def take(self, patience: float = 0.0) -> tuple[Snapshot | Exception | None, bool]:
        """The news since the last call, and whether more will come. Waits a little for the end."""
        with self._changed:
            self._changed.wait_for(lambda: not self._busy, patience)
            news, self._news = self._news, None
            return news, self._busy

    def close(self, patience: float = 0.2) -> None:
        """End the thread, which stops at its next pause."""
        with self._changed:
            self._errand, self._news, self._closed = None, None, True
            self._changed.notify_all()
        self._thread.join(patience)

    def _serve(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._busy or self._closed)
                if (errand := self._errand) is None:
                    return
                moves = list(errand.moves)
                errand.moves.clear()
            news: Snapshot | Exception | None
            try:
                news = self._carry_out(errand, moves)
            except Exception as error:
                self._timeline, news = None, error
            with self._changed:
                if errand is self._errand:
                    self._news, self._busy = news, bool(errand.moves)
                    self._changed.notify_all()

    def _carry_out(self, errand: _Errand, moves: list[Move]) -> Snapshot | None:
        timeline = self._timeline_for(errand)
        start, reported = timeline.step, time.perf_counter()
        for move in moves:
            for _ in move(timeline):
                if errand is not self._errand:
                    return None
                # Steps before the start are a replay on the way back, which nobody asked to see.
                wait = max(_REPORT_SECONDS, self._quiet_seconds)
                due = self._news is None and time.perf_counter() - reported > wait
                if due and timeline.step > start:
                    self._report(errand, self._snapshot(timeline))
                    reported = time.perf_counter()
        return self._snapshot(timeline)

    def _snapshot(self, timeline: Timeline) -> Snapshot:
        start = time.perf_counter()
        snapshot = timeline.snapshot()
        if snapshot.updates:  # Blank weights are judged at once.
            self._quiet_seconds = _TRAINING_PER_SNAPSHOT * (time.perf_counter() - start)
        return snapshot

    def _report(self, errand: _Errand, snapshot: Snapshot) -> None:
        with self._changed:
            if errand is self._errand:
                self._news = snapshot

    def _timeline_for(self, errand: _Errand) -> Timeline:
        if self._timeline is not None and self._timeline.run is errand.run:
            return self._timeline
        if (
            self._timeline is not None
            and errand.continues
            and self._timeline.can_extend_to(errand.run)
        ):
            self._timeline.extend(errand.run)
        else:
            self._timeline = None  # Free its memory before the next one takes as much.
            start = time.perf_counter()
            self._timeline = Timeline(errand.run)
            # Setting up goes over the points a few times, as the first snapshot will.
            self._quiet_seconds = min(time.perf_counter() - start, 1.0)
            self._timeline.look_for_the_end()
        return self._timeline
