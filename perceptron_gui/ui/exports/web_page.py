"""A run or a lesson as a web page: its steps are drawn here, and only shown there."""

import base64
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.document.scene import Display, Scene, Show, Side
from perceptron_gui.explain.advice.shortcomings import shortcoming
from perceptron_gui.explain.step_parts import stages
from perceptron_gui.files.exports.web_page import Pieces, write_page
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.plots import images
from perceptron_gui.plots.paint.theme import LIGHT, THEMES
from perceptron_gui.runs.sampling import snapshots_about
from perceptron_gui.session.arithmetic import arithmetic_of
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.session import Session
from perceptron_gui.ui.exports.gui_task import GuiTask, background
from perceptron_gui.ui.exports.offscreen import PLOTS, OffscreenPanes, SceneRun, plot_name
from perceptron_gui.ui.panels.transport import status_of
from perceptron_gui.ui.panels.weights import headline

FORMATS = {".html": "Web page"}

_PLANE_SIZE, _SIDE_SIZE = (520, 440), (460, 340)
"""The sizes of the panes, which are small so that their text can be read on a phone."""
_STEPS_IN_ALL, _MOST_STEPS, _FEWEST_STEPS = 780, 200, 12
_BYTES_IN_ALL = 3_000_000
_MOST_VECTOR_BYTES, _MOST_VECTOR_POINTS = 50_000, 1000
_BITMAP_SCALE, _BITMAP_QUALITY = 1.4, 60
_TRIAL_STEPS = 6
_STEPS_IN_BEATS = 8
_DRAWN = 0.97

_Picture = list[int] | dict[str, int]
"""The pieces of an SVG, which the page recolours, or an image for each theme."""


def write_web_page(
    title: str,
    scene_runs: Sequence[SceneRun],
    path: Path,
    theme: str | None = None,
    side: str | None = None,
) -> GuiTask[Divergence | None]:
    """Write the page, and return the divergence of its last run, if that ends in one.

    Without a `theme` it follows the reader's. `side` is a plot in place of each scene's own.
    """
    pieces, scenes, count = Pieces(), [], len(scene_runs)
    most = min(max(_STEPS_IN_ALL // count, _FEWEST_STEPS), _MOST_STEPS)
    for place, scene_run in enumerate(scene_runs):
        start, trained, end = (_DRAWN * (place + part) / count for part in (0, 0.2, 1))
        frames = yield from background(partial(_frames, scene_run, most), start, trained)
        with OffscreenPanes(scene_run, frames[-1]) as offscreen:
            recorder = _Recorder(offscreen, pieces, side or _side_plot(scene_run.scene))
            if cost := (yield from recorder.try_out(frames, trained)):
                affordable = max(
                    (_BYTES_IN_ALL - pieces.size) // (count - place) // cost, _FEWEST_STEPS
                )
                if affordable < len(frames):
                    sampling = partial(_frames, scene_run, affordable)
                    frames = yield from background(sampling, trained, trained)
            frames, steps = list(_with_beats(frames, scene_run.scene)), []
            shares = np.linspace(trained, end, len(frames)).tolist()
            for frame, share in zip(frames, shares, strict=True):
                yield from offscreen.show_frame(frame, share)
                steps.append(recorder.texts() | {"pictures": (yield from recorder.pictures(share))})
        scenes.append(
            {
                "caption": scene_run.scene.caption,
                "titles": [PLOTS[plot] for plot in recorder.panes],
                "opening": sum(frame.step < scene_run.scene.step for frame in frames[:-1]),
                "steps": steps,
            }
        )
    themes = {
        name: {**asdict(colours), "drawn": images.colours_of(colours)}
        for name, colours in THEMES.items()
    }
    looks = {**themes, "fixed": theme}
    yield from background(lambda _: write_page(path, title, scenes, pieces, looks), _DRAWN)
    return frames[-1].snapshot.divergence if frames[-1].snapshot else None


def _frames(scene_run: SceneRun, most: int, progress: Progress) -> list[Frame]:
    """Sample the run's frames. A scene that cannot train gets one frame that says why."""
    try:
        sampled = snapshots_about(scene_run.run, scene_run.scene.step, most, progress)
    except InputError as error:
        return [Frame(scene_run.scene.project, scene_run.run, problem=str(error))]
    return list(map(scene_run.frame, sampled))


def _with_beats(frames: Sequence[Frame], scene: Scene) -> Iterator[Frame]:
    """Yield the frames, with the beats of the first few steps if the scene shows beats."""
    has_beats = scene.display is not None and Show.BEATS in scene.display.shown
    for frame, following in pairwise(frames):
        yield frame
        step = following.last_step
        if not (has_beats and frame.snapshot and step and step.visit):
            continue
        if step.number == frame.step + 1 and 0 <= frame.step - scene.step < _STEPS_IN_BEATS:
            ahead = replace(frame.snapshot, upcoming=step)
            for stage in stages(frame.run.settings, step.updated):
                yield replace(frame, snapshot=ahead, stage=stage)
    yield frames[-1]


def _side_plot(scene: Scene) -> str | None:
    display = scene.display or Display(side=Side.ERRORS)
    if display.companion:
        return plot_name(display.companion)
    return "errors" if display.side == Side.ERRORS else None


class _Recorder:
    """A recorder of the texts and pictures of the offscreen panes."""

    def __init__(self, offscreen: OffscreenPanes, pieces: Pieces, side: str | None) -> None:
        self._offscreen, self._pieces = offscreen, pieces
        self.panes = {"plane": offscreen.add("plane", _PLANE_SIZE, LIGHT)}
        if side and side not in self.panes:
            self.panes[side] = offscreen.add(side, _SIDE_SIZE, LIGHT)
        self._as_bitmaps: set[QWidget] = set()

    def try_out(self, frames: Sequence[Frame], share: float) -> GuiTask[int]:
        """Choose between SVG and images for each pane, and give the bytes that a step then adds.

        SVG is the smaller until many points move. A bitmap inside it cannot be recoloured, which
        only the plane’s can bear, as they are washes.
        """
        plane, trials = self.panes["plane"], {pane: Pieces() for pane in self.panes.values()}
        sizes: dict[QWidget, list[int]] = {pane: [] for pane in trials}
        if len(frames[0].project.split.shown) > _MOST_VECTOR_POINTS:
            self._as_bitmaps.add(plane)
        # The end frames the panes for the whole run, and the first steps change the most.
        for frame in (frames[-1], *frames[:_TRIAL_STEPS]):
            yield from self._offscreen.show_frame(frame, share)
            for pane in trials.keys() - self._as_bitmaps:
                trials[pane].of_drawing(drawing := images.svg_of(pane, LIGHT))
                sizes[pane].append(trials[pane].size)
                is_heavy = np.diff(sizes[pane]).max(initial=0) > _MOST_VECTOR_BYTES
                if is_heavy or ("<image" in drawing and pane is not plane):
                    self._as_bitmaps.add(pane)
        cost = 0
        for pane in trials:
            if pane in self._as_bitmaps:
                cost += len(THEMES) * len((yield from _bitmap(pane, "light", share)))
            else:
                cost += int(np.diff(sizes[pane]).mean())
        return cost

    def texts(self) -> dict[str, object]:
        session, number = self._offscreen.session, self._pieces.number
        frame = session.playback.frame
        arithmetic = arithmetic_of(frame)
        return {
            "number": frame.step,
            "beat": frame.beat is not None,
            "equation": headline(frame),
            "status": status_of(session.playback),
            "lines": [(line.name, line.text, line.tone) for line in arithmetic.lines],
            "note": number(arithmetic.note),
            "why": number(_why(session)),
        }

    def pictures(self, share: float) -> GuiTask[list[_Picture]]:
        bitmaps: dict[QWidget, dict[str, int]] = {pane: {} for pane in self._as_bitmaps}
        for name in ("dark", "light") if bitmaps else ():
            self._offscreen.colour(THEMES[name])
            for pane, by_theme in bitmaps.items():
                by_theme[name] = self._pieces.number((yield from _bitmap(pane, name, share)))
        return [
            bitmaps.get(pane) or self._pieces.of_drawing(images.svg_of(pane, LIGHT))
            for pane in self.panes.values()
        ]


def _bitmap(pane: QWidget, theme: str, share: float) -> GuiTask[str]:
    image = images.image_of(pane, THEMES[theme], pane.size() * _BITMAP_SCALE)
    content = yield from background(
        lambda _: images.encoded(image, "WEBP", _BITMAP_QUALITY), share, share
    )
    return f"data:image/webp;base64,{base64.b64encode(content).decode()}"


def _why(session: Session) -> str:
    if session.options.side != Side.WHY:
        return ""
    snapshot, verdict = session.playback.frame.snapshot, session.analysis.verdict
    failure = shortcoming(snapshot) if snapshot else ""
    sentence = verdict.sentence if verdict else session.analysis.problem
    return f"{failure}\n{sentence}" if failure else sentence
