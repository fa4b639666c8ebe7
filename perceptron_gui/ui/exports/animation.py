"""A run as a GIF in which the boundary glides from update to update."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEasingCurve

from perceptron_gui.files.exports.gif import Palette, Pixels, write_gif
from perceptron_gui.geometry.blend import alike, blend
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.plots.glide import EASING
from perceptron_gui.plots.images import colours_of, image_of
from perceptron_gui.runs.sampling import snapshots
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.ui.exports.gui_task import GuiTask, background
from perceptron_gui.ui.exports.offscreen import OffscreenPanes, SceneRun
from perceptron_gui.ui.exports.stills import PictureOptions

USUAL_SPEED, SLOWEST, FASTEST = 3.0, 0.1, 25.0
"""The usual speed of an animation and its limits, in updates a second."""

_MOST_SNAPSHOTS, _MOST_FRAMES, _MOST_SHADED_FRAMES = 60, 240, 120
_MOST_PIXELS = 250_000_000
_MOST_TWEENS, _PALETTE_SAMPLES = 5, 5
_TWEEN_MILLISECONDS, _HOLD_MILLISECONDS = 40, 2000
_GLIDING_PLOTS = "plane", "hidden-space"
"""The plots that glide between updates. The others print weights, which must be the run's own."""
_TRAINED, _DRAWN = 0.2, 0.85


def write_animation(
    scene_run: SceneRun, last_step: int, options: PictureOptions, speed: float, path: Path
) -> GuiTask[Divergence | None]:
    """Write the GIF, and return the run's divergence if it ends in one."""
    assert isinstance(options.plot, str), "A chart of a tab does not follow the run."
    size, theme = options.pixels(".gif"), options.theme
    sampling = partial(snapshots, scene_run.run, last_step, _MOST_SNAPSHOTS)
    sampled = yield from background(sampling, end=_TRAINED)
    # Down a slope all the shading changes, so each frame takes several times the bytes.
    most = _MOST_SHADED_FRAMES if sampled[0].model.settings.named_rule.has_loss else _MOST_FRAMES
    frames = min(most, _MOST_PIXELS // (size.width() * size.height()))
    timed = _timed_frames(sampled, speed, frames if options.plot in _GLIDING_PLOTS else 0)
    with OffscreenPanes(scene_run, scene_run.frame(sampled[-1])) as offscreen:
        pane = offscreen.add(options.plot, options.size, theme)

        def drawn(snapshot: Snapshot, share: float) -> GuiTask[Pixels]:
            yield from offscreen.show_frame(scene_run.frame(snapshot), share, playing=True)
            image = image_of(pane, theme, size)
            pixels = np.frombuffer(image.constBits(), np.uint32) & np.uint32(0xFFFFFF)
            return pixels.reshape(size.height(), size.width())

        # The end comes first, so that a pane that fits its own view does so for the whole run.
        palette_samples = []
        for place in np.linspace(len(sampled) - 1, 0, _PALETTE_SAMPLES).astype(int):
            palette_samples.append((yield from drawn(sampled[place], _TRAINED)))
        exact = [*colours_of(theme), *map(theme.class_colour, scene_run.scene.project.styles)]
        palette = yield from background(
            lambda _: Palette(exact, palette_samples), _TRAINED, _TRAINED
        )
        stills, shares = [], np.linspace(_TRAINED, _DRAWN, len(timed)).tolist()
        for (snapshot, _), share in zip(timed, shares, strict=True):
            stills.append(palette.indexed((yield from drawn(snapshot, share))))
    durations = [milliseconds for _, milliseconds in timed]
    yield from background(partial(write_gif, path, stills, durations, palette), _DRAWN)
    return sampled[-1].divergence


def _timed_frames(
    sampled: Sequence[Snapshot], speed: float, frames: int
) -> list[tuple[Snapshot, int]]:
    """List the frames with their milliseconds. Frames to spare go on gliding between snapshots."""
    pause, easing = 10 * round(100 / speed), QEasingCurve(EASING)
    tweens = max(0, min(_MOST_TWEENS, frames // len(sampled) - 1, pause // _TWEEN_MILLISECONDS - 1))
    timed = [(sampled[0], pause)]
    for before, after in pairwise(sampled):
        # Blank weights have no boundary to glide from.
        jumps = before.model.is_blank or after.divergence or alike(before.model, after.model)
        count = 0 if jumps else tweens
        for tween in range(count):
            share = easing.valueForProgress((tween + 1) / (count + 2))
            model = blend(before.model, after.model, share)
            timed.append((replace(after, model=model), _TWEEN_MILLISECONDS))
        timed.append((after, pause - count * _TWEEN_MILLISECONDS))
    return [*timed[:-1], (sampled[-1], max(pause, _HOLD_MILLISECONDS))]
