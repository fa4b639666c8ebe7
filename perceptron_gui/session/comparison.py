"""Pinned runs, which are shown beside the current one."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from perceptron_gui.base.errors import Progress
from perceptron_gui.base.limits import MAX_PINS
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.settings import OPTIONS, Settings, described
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.runs.timeline import trained
from perceptron_gui.session.job import Latest
from perceptron_gui.session.playback import Playback


@dataclass(frozen=True, slots=True, eq=False)
class Pinned:
    """The end of a pinned run, and what sets it apart from the others on show."""

    label: str
    end: Snapshot


class Comparison(QObject):
    """The pins. Each is a choice of settings, which is trained anew whenever the points change."""

    changed = Signal()

    def __init__(self, parent: QObject, playback: Playback) -> None:
        super().__init__(parent)
        self.job = Latest[list[Snapshot]](self)
        self.job.finished.connect(self._label_the_runs)
        self.pins: list[Settings] = []
        self._put_away: dict[object, list[Settings]] = {}
        """Earlier pins by their project's `weight_meaning`, for when undo brings that back."""
        self._pinned: tuple[Pinned, ...] = ()
        self.current_label = ""
        self._playback = playback
        self._frame = playback.frame
        playback.frame_changed.connect(self._follow)

    @property
    def pinned(self) -> tuple[Pinned, ...]:
        return self._pinned if self.job.result_for(self._playback.frame.run) else ()

    def pin(self) -> None:
        settings = self._playback.frame.model.settings
        others = [pin for pin in self.pins if replace(pin, notation=settings.notation) != settings]
        self.pins = [*others, settings][-MAX_PINS:]
        self._retrain()

    def pin_only(self, *pins: Settings) -> None:
        self.pins, self._put_away = list(pins), {}
        self._retrain()

    def clear(self) -> None:
        self.pin_only()

    def _follow(self) -> None:
        before, self._frame = self._frame, self._playback.frame
        if (self.pins or self._put_away) and self._frame.run is not before.run:
            self._put_away[before.project.weight_meaning] = self.pins
            self.pins = self._put_away.pop(self._frame.project.weight_meaning, [])
            self._retrain()

    def _retrain(self) -> None:
        self.job.forget()
        if self.pins:
            work = partial(_ends, self._frame.run, tuple(self.pins))
            self.job.compute(self._frame.run, work, "Training the pinned runs")
        self.changed.emit()

    def _label_the_runs(self) -> None:
        if ends := self.job.result:
            runs = [*filter(_takes_steps, self.pins), self._frame.model.settings]
            *labels, self.current_label = differences(runs, len(self._frame.project.styles))
            if not labels:
                self.current_label = "this run"
            self._pinned = tuple(
                Pinned(labels.pop(0) if _takes_steps(pin) else "given weights", end)
                for pin, end in zip(self.pins, ends, strict=True)
            )
        self.changed.emit()


def _takes_steps(pin: Settings) -> bool:
    return pin.stop_after != 0 or not pin.has_given_start


def differences(runs: list[Settings], class_count: int) -> list[str]:
    """Label each run by what sets it apart. A course's name stands for all its settings."""

    def differ(name: str, among: list[Settings]) -> bool:
        return len({getattr(run, name) for run in among if run.has(name, class_count)}) > 1

    names = [name for name in OPTIONS if name != "notation" and differ(name, runs)]
    courses = [settings_for(run.notation).for_classes(max(class_count, 2)) for run in runs]
    by_course = any(differ(name, courses) for name in names)
    beside_kesler = class_count > 2 and any(run.named_rule.compares_classes for run in runs)
    labels = []
    for run, course in zip(runs, courses, strict=True):
        own = [name for name in names if run.has(name, class_count)]
        if by_course:
            own = [name for name in own if getattr(run, name) != getattr(course, name)]
        parts = [_described(run, name, beside_kesler) for name in own]
        labels.append(", ".join([run.symbols.title, *parts] if by_course else parts))
    return [label or "same settings" for label in labels]


def _described(run: Settings, name: str, beside_kesler: bool) -> str:
    if name != "rule":
        return described(name, getattr(run, name))
    rule = run.named_rule
    apart = beside_kesler and rule.is_linear and not rule.compares_classes
    return f"{rule.title} (a neuron a class)" if apart else rule.title


def _ends(run: Run, pins: tuple[Settings, ...], progress: Progress) -> list[Snapshot]:
    ends: list[Snapshot] = []
    for settings in pins:
        own = replace(settings, stop_after=0) if settings.why_untrainable else settings
        timeline = trained(
            replace(
                run, settings=own, test=run.test if own.targets or own.keep == "best-test" else None
            ),
            lambda done: progress((len(ends) + done) / len(pins)),
        )
        ends.append(timeline.snapshot())
    return ends
