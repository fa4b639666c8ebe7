"""A run as a GIF in which the boundary glides from update to update."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEasingCurve
from PySide6.QtWidgets import QWidget

from perceptron_gui.files.exports.gif import Palette, Pixels, write_gif
from perceptron_gui.geometry.blend import alike, blend
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.plots.glide import EASING
from perceptron_gui.plots.images import colours_of, image_of
from perceptron_gui.runs.sampling import snapshots
from perceptron_gui.runs.snapshot import Snapshot
from perceptron_gui.ui.exports.gui_task import GuiTask, background
from perceptron_gui.ui.exports.offscreen import SceneRun, offscreen_panes
from perceptron_gui.ui.exports.stills import PictureOptions

USUAL_SPEED, SLOWEST, FASTEST = 3.0, 0.1, 25.0
"""Updates a second."""

_MOST_MOMENTS, _MOST_FRAMES, _MOST_SHADED_FRAMES = 60, 240, 120
_MOST_PIXELS = 250_000_000
_MOST_TWEENS, _PALETTE_SAMPLES = 5, 5
_TWEEN_MILLISECONDS, _HOLD_MILLISECONDS = 40, 2000
_GLIDING_PLOTS = "plane", "hidden-space"
"""As in the window. The others print their weights, and a blend's were never the run's."""
_TRAINED, _DRAWN = 0.2, 0.85


def write_animation(
    owner: QWidget | None,
    scene_run: SceneRun,
    last_step: int,
    layout: PictureOptions,
    speed: float,
    path: Path,
) -> GuiTask[Divergence | None]:
    """Write the film, and return the run's divergence if it ends in one."""
    assert isinstance(layout.plot, str), "A chart of a tab does not follow the run."
    size, theme = layout.pixels(".gif"), layout.theme
    sampling = partial(snapshots, scene_run.run, last_step, _MOST_MOMENTS)
    moments = yield from background(sampling, end=_TRAINED)
    # Down a slope all the shading changes, so each frame takes several times the bytes.
    most = _MOST_SHADED_FRAMES if moments[0].model.settings.named_rule.has_loss else _MOST_FRAMES
    frames = min(most, _MOST_PIXELS // (size.width() * size.height()))
    reel = _reel(moments, speed, frames if layout.plot in _GLIDING_PLOTS else 0)
    with offscreen_panes(owner, scene_run, scene_run.frame(moments[-1])) as offscreen:
        pane = offscreen.add(layout.plot, layout.size, theme)

        def drawn(snapshot: Snapshot, share: float) -> GuiTask[Pixels]:
            yield from offscreen.show_frame(scene_run.frame(snapshot), share, playing=True)
            image = image_of(pane, theme, size)
            pixels = np.frombuffer(image.constBits(), np.uint32) & np.uint32(0xFFFFFF)
            return pixels.reshape(size.height(), size.width())

        # The end comes first, so that a pane that frames itself has done so for the whole film.
        samples = []
        for place in np.linspace(len(moments) - 1, 0, _PALETTE_SAMPLES).astype(int):
            samples.append((yield from drawn(moments[place], _TRAINED)))
        exact = [*colours_of(theme), *map(theme.class_colour, scene_run.scene.project.styles)]
        palette = yield from background(lambda _: Palette(exact, samples), _TRAINED, _TRAINED)
        stills = []
        for (snapshot, _), share in zip(
            reel, np.linspace(_TRAINED, _DRAWN, len(reel)), strict=True
        ):
            stills.append(palette.indexed((yield from drawn(snapshot, float(share)))))
    durations = [milliseconds for _, milliseconds in reel]
    yield from background(partial(write_gif, path, stills, durations, palette), _DRAWN)
    return moments[-1].divergence


def _reel(moments: Sequence[Snapshot], speed: float, frames: int) -> list[tuple[Snapshot, int]]:
    """Each frame with its milliseconds. Those beyond the moments themselves go on gliding."""
    beat, easing = 10 * round(100 / speed), QEasingCurve(EASING)
    tweens = max(0, min(_MOST_TWEENS, frames // len(moments) - 1, beat // _TWEEN_MILLISECONDS - 1))
    reel = [(moments[0], beat)]
    for before, after in pairwise(moments):
        # From no boundary there is nowhere to glide from.
        jumps = before.model.is_blank or after.divergence or alike(before.model, after.model)
        count = 0 if jumps else tweens
        for tween in range(count):
            share = easing.valueForProgress((tween + 1) / (count + 2))
            model = blend(before.model, after.model, share)
            reel.append((replace(after, model=model), _TWEEN_MILLISECONDS))
        reel.append((after, beat - count * _TWEEN_MILLISECONDS))
    return [*reel[:-1], (moments[-1], max(beat, _HOLD_MILLISECONDS))]
