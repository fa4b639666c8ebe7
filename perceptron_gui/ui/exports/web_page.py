"""A run or a lesson as a web page: its steps are drawn here, and only shown there."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.document.scene import THE_END, Action, Display, Scene, Show, Side
from perceptron_gui.explain.scene_settings import changes_between, rule_with_rate
from perceptron_gui.explain.step_parts import Stage, stages
from perceptron_gui.files.exports.web_page import Pieces, write_page
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.plots import images
from perceptron_gui.plots.paint.theme import THEMES
from perceptron_gui.runs.sampling import snapshots_about, snapshots_between
from perceptron_gui.runs.timeline import END
from perceptron_gui.session.frame import Frame
from perceptron_gui.session.playback import SPEEDS, speed_for
from perceptron_gui.ui.exports.gui_task import GuiTask, background
from perceptron_gui.ui.exports.offscreen import OffscreenPanes, SceneRun, plot_name
from perceptron_gui.ui.exports.page_pictures import PagePictures
from perceptron_gui.ui.exports.page_texts import texts_of

FORMATS = {".html": "Web page"}

_STEPS_IN_ALL, _MOST_STEPS, _FEWEST_STEPS = 780, 200, 12
_MOST_PLAYED, _MOST_PLAYED_IF_FAST, _FEWEST_PLAYED = 50, 20, 8
_FASTEST_FOLLOWED = 8
"""At more steps a second, the eye follows the run and not its single steps."""
_BYTES_IN_ALL = 2_400_000
_STEPS_IN_BEATS = 8
_DRAWN = 0.97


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
        scene, before = scene_run.scene, scene_runs[max(place - 1, 0)].scene
        action, beside = _action_of(scene_run), side or _beside(scene)
        start, trained, end = (_DRAWN * (place + part) / count for part in (0, 0.2, 1))
        frames = yield from background(partial(_frames, scene_run, most), start, trained)
        with OffscreenPanes(scene_run, frames[-1]) as offscreen:
            pictures = PagePictures(offscreen, pieces, beside, frames)
            if cost := (yield from pictures.try_out(trained)):
                affordable = (_BYTES_IN_ALL - pieces.size) // (count - place) // cost
                if action and action.plays:
                    frames = _thinned(frames, max(affordable, _FEWEST_PLAYED))
                elif not action and (affordable := max(affordable, _FEWEST_STEPS)) < len(frames):
                    sampling = partial(_frames, scene_run, affordable)
                    frames = yield from background(sampling, trained, trained)
            steps, shares = [], np.linspace(trained, end, len(frames)).tolist()
            for frame, share in zip(frames, shares, strict=True):
                yield from offscreen.show_frame(frame, share)
                drawn = yield from pictures.take(share)
                steps.append(texts_of(offscreen.session, pictures.panes, pieces) | drawn)
        subject = pictures.subject
        if beside == Side.ERRORS and not (scene.caption or scene.conclusion):
            subject = ["plane", "arithmetic"]  # No caption points at the chart.
        scenes.append(
            {
                "caption": scene.caption,
                "conclusion": scene.conclusion,
                "action": action and ("plays" if action.plays else "steps"),
                "speed": min(_speed_of(scene), SPEEDS[-2]),  # JSON has no infinity.
                "rule": rule_with_rate(scene.project),
                "change": changes_between(before.project, scene.project),
                "subject": subject,
                "sizes": pictures.sizes,
                "opening": sum(frame.step < scene.step for frame in frames[:-1]),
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


def _beside(scene: Scene) -> str:
    """Name what is beside the plane: a plot, or else a `Side`."""
    display = scene.display or Display(side=Side.ERRORS)
    return plot_name(display.companion) if display.companion else display.side


def _speed_of(scene: Scene) -> float:
    return (scene.display and scene.display.speed) or speed_for(scene.project)


def _stages_of(scene_run: SceneRun) -> list[Stage]:
    display = scene_run.scene.display
    return stages(scene_run.run.settings) if display and Show.BEATS in display.shown else []


def _action_of(scene_run: SceneRun) -> Action | None:
    """Return the action as the clicker takes it. With beats off, a part of a step is all of it."""
    action = scene_run.scene.action
    if action and action.beats > len(_stages_of(scene_run)):
        action = replace(action, step=action.step + 1, beats=0)
    return action if action and (action.step, action.beats) > (scene_run.scene.step, 0) else None


def _frames(scene_run: SceneRun, most: int, progress: Progress) -> list[Frame]:
    """Sample what the scene does, or its whole run if it has neither action nor conclusion.

    A scene that cannot train gets one frame that says why.
    """
    scene, run, action = scene_run.scene, scene_run.run, _action_of(scene_run)
    last, in_beats = scene.step, _STEPS_IN_BEATS
    if action:
        last = END if action.step == THE_END else action.step + bool(action.beats)
        if action.plays:
            is_fast = _speed_of(scene) > _FASTEST_FOLLOWED
            most = min(most, _MOST_PLAYED_IF_FAST if is_fast else _MOST_PLAYED)
        else:  # Each press needs its own frame, whatever that costs.
            most = in_beats = _MOST_STEPS
    try:
        if action or scene.conclusion:
            sampled = snapshots_between(run, scene.step, last, most, progress)
        else:
            sampled = snapshots_about(run, scene.step, most, progress)
    except InputError as error:
        return [Frame(scene.project, run, problem=str(error))]
    frames, told = list(map(scene_run.frame, sampled)), _stages_of(scene_run)
    if told:
        frames = list(_with_beats(frames, range(scene.step, scene.step + in_beats)))
        if scene.asks_about_the_next_point and frames[1:] and frames[1].beat:
            del frames[0]
    if action and action.beats:
        ending = action.step, told[action.beats - 1]
        places = [(frame.step, frame.stage) for frame in frames]
        return frames[: places.index(ending) + 1] if ending in places else frames
    return frames


def _thinned(frames: list[Frame], most: int) -> list[Frame]:
    if len(frames) <= most:
        return frames
    whole = [frame for frame in frames[:-1] if not frame.beat] + frames[-1:]
    return [whole[at] for at in np.unique(np.linspace(0, len(whole) - 1, most).round().astype(int))]


def _with_beats(frames: Sequence[Frame], steps: range) -> Iterator[Frame]:
    """Yield the frames, with the beats that follow each of these steps."""
    for frame, following in pairwise(frames):
        yield frame
        step = following.last_step
        if not (frame.step in steps and frame.snapshot and step and step.visit):
            continue
        if step.number == frame.step + 1:
            ahead = replace(frame.snapshot, upcoming=step)
            for stage in stages(frame.run.settings, step.updated):
                yield replace(frame, snapshot=ahead, stage=stage)
    yield frames[-1]
