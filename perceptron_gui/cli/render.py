"""The `render` subcommand, which draws a run as a picture, a GIF or a web page."""

import re
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from perceptron_gui.base.errors import InputError
from perceptron_gui.cli.console import Parser, note, print_json, typed, watching
from perceptron_gui.cli.options import add_run_options
from perceptron_gui.cli.work import (
    Work,
    check_outputs,
    diverged,
    read_scenes,
    require_test_points_to_keep,
)
from perceptron_gui.data.classes import require_trainable
from perceptron_gui.learning.divergence import Divergence
from perceptron_gui.plots.application import start_without_a_display
from perceptron_gui.plots.paint.theme import THEMES
from perceptron_gui.runs.timeline import END
from perceptron_gui.text.numbers import parse_number
from perceptron_gui.ui.exports.animation import FASTEST, SLOWEST, USUAL_SPEED, write_animation
from perceptron_gui.ui.exports.gui_task import GuiTask, finish
from perceptron_gui.ui.exports.offscreen import PLOTS, SceneRun, plots_for
from perceptron_gui.ui.exports.stills import SHAPES, PictureOptions, write_still
from perceptron_gui.ui.exports.web_page import write_web_page

_FORMATS = (".png", ".svg", ".gif", ".pdf", ".html")
_UNUSED = {".html": ("size", "scale", "speed"), ".gif": ()}


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="FILE", help=" ".join(_FORMATS))
    plots = f"{', '.join(PLOTS)} (default: plane)"
    add("--plot", type=str.lower, choices=PLOTS, metavar="PANE", help=plots)
    add("--theme", type=str.lower, choices=THEMES, help="default: light; for .html, the reader's")
    add("--size", type=typed(_size), metavar="WxH", help="or 4:3 or 16:9 (default: 800x600)")
    add("--scale", type=typed(parse_number), help="pixels for each unit of --size")
    speed = f"a GIF's updates a second (default: {USUAL_SPEED:g})"
    add("--speed", type=typed(parse_number), metavar="N", help=speed)
    add("--step", type=int, metavar="N", help="the step to show; 0 is the start (default: the end)")
    add("--json", action="store_true", help="print the name of the file as JSON")
    add_run_options(parser)
    parser.usage = "%(prog)s FILE --out PICTURE [options]"


def _size(text: str) -> tuple[int, int]:
    if text in SHAPES:
        return SHAPES[text]
    sides = re.fullmatch(r"\s*([1-9][0-9]*)\s*[xX×,]\s*([1-9][0-9]*)\s*", text)
    if not sides:
        raise InputError(f'"{text}" is not a size. Type 4:3, 16:9, or pixels such as 800x600.')
    return int(sides[1]), int(sides[2])


def run(options: Namespace, parser: Parser) -> None:
    if options.scale is not None and options.scale <= 0:
        parser.error("--scale must be above 0.")
    if options.step is not None and options.step < 0:
        parser.error("--step must be 0 or more.")
    if options.speed is not None and not SLOWEST <= options.speed <= FASTEST:
        parser.error(f"--speed must be from {SLOWEST:g} to {FASTEST:g} updates a second.")
    check_outputs(options, [(options.out, _FORMATS)])
    suffix = options.out.suffix.lower()
    for name in _UNUSED.get(suffix, ("speed",)):
        if getattr(options, name) is not None:
            note(f"A {suffix} file has no use for --{name}, so that changes nothing.")
    is_page = suffix == ".html"
    works = read_scenes(options, every_scene=is_page and options.scene is None)
    if is_page:
        runs, title = [_scene_run(work, options) for work in works], options.file.stem
        task = write_web_page(title, runs, options.out, options.theme, options.plot)
    else:
        task = _picture(works[0], options, suffix)
    start_without_a_display()
    with watching("Drawing") as progress:
        divergence = finish(task, progress)
    note(f"Wrote {options.out}")
    if options.json:
        print_json({"out": str(options.out)})
    # The picture shows why the run failed. A lesson may show that on purpose.
    if divergence and not works[0].is_prepared:
        raise diverged(divergence)


def _picture(work: Work, options: Namespace, suffix: str) -> GuiTask[Divergence | None]:
    require_trainable(work.run.data)
    scene_run, theme = _scene_run(work, options), THEMES[options.theme or "light"]
    size, scale = options.size or SHAPES["4:3"], options.scale or 1.0
    picture, step = PictureOptions(options.plot or "plane", size, scale, theme), options.step
    if suffix == ".gif":
        speed = options.speed or USUAL_SPEED
        return write_animation(
            scene_run, END if step is None else step, picture, speed, options.out
        )
    if step is None:
        step = work.scene.step if work.is_prepared else END
    return write_still(scene_run, step, picture, options.out)


def _scene_run(work: Work, options: Namespace) -> SceneRun:
    scene = work.scene if options.step is None else replace(work.scene, step=options.step)
    if options.keep:
        require_test_points_to_keep(work, work.run, "a project that has a test file")
    if (reason := work.run.settings.why_untrainable) and 0 not in (
        options.step,
        options.stop_after,
    ):
        note(f"{reason} These are their starting weights.")
    scene_run = SceneRun(scene, work.run)
    if options.plot and options.plot not in (plots := plots_for(scene_run.frame())):
        raise InputError(
            f"This run has no {options.plot} plot. Give --plot one of: {', '.join(plots)}."
        )
    return scene_run
