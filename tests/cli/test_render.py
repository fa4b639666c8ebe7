"""What `render` writes, opened by other programs."""

import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageColor, ImageSequence

from perceptron_gui.document.scene import Display, Lecture, Scene, Show
from perceptron_gui.files.project_file import save_project
from perceptron_gui.lessons.examples import EXAMPLES
from perceptron_gui.plots.paint.theme import THEMES
from perceptron_gui.ui.exports.offscreen import PLOTS
from tests.exports.panes import is_alike, project_for

pytestmark = pytest.mark.usefixtures("qapp")


def output(*command):
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


def pixels(image):
    return np.asarray(image.convert("RGB"), int)


def read(name):
    with Image.open(name) as image:
        return pixels(image)


def reel(name):
    with Image.open(name) as film:
        return [(pixels(frame), frame.info["duration"]) for frame in ImageSequence.Iterator(film)]


@pytest.mark.parametrize("plot", PLOTS)
def test_the_pdf_of_each_pane_is_vector_and_looks_like_its_png(cli, plot):
    project_for(plot, Path())
    for name in ("a.pdf", "a.png"):
        line = f"render a.perceptron --plot {plot} --size 16:9 --theme dark --out {name}"
        assert cli(line).status == 0
    assert "720 x 405 pts" in output("pdfinfo", "a.pdf")
    assert output("pdftotext", "a.pdf", "-").strip()
    assert (len(output("pdfimages", "-list", "a.pdf").splitlines()) > 2) == (plot == "pictures")
    output("pdftoppm", "-r", "96", "-png", "-singlefile", "a.pdf", "page")
    with Image.open("page.png") as page, Image.open("a.png") as picture:
        assert is_alike(page, picture)


def test_a_pane_that_the_run_lacks_is_refused(cli):
    result = cli("render and.csv --plot hidden-space --out a.png")
    assert "no hidden-space plot" in result.err and "weight-space" in result.err
    assert not Path("a.png").exists()


def test_a_scene_is_drawn_at_its_step_with_its_pins_and_toggles(cli):
    project = EXAMPLES["blobs"].project()
    pin = replace(project.settings.for_classes(2), seed=5)
    display = Display(shown=frozenset([Show.WIDEST_LINE]), pins=(pin,))
    save_project(Path("a.perceptron"), Lecture((Scene(project, step=7, display=display),) * 2))
    assert cli("render a.perceptron --out a.svg").status == 0
    drawing = Path("a.svg").read_text("utf-8")
    assert all(words in drawing for words in ("step 7<", "seed 5", "widest"))


@pytest.mark.parametrize("theme", THEMES)
def test_a_gif_glides_and_keeps_its_colours(cli, theme):
    run = f"render and.csv --order file --init=-0.5,1,0.3 --rate 0.1 --theme {theme}"
    cli(f"{run} --out a.gif --speed 2")
    frames = reel("a.gif")
    for frame, step in ((frames[0][0], 0), (frames[-1][0], 999)):
        cli(f"{run} --out a.png --step {step}")
        still = read("a.png")
        assert np.abs(frame - still).max() < 40
        for colour in (THEMES[theme].paper, *THEMES[theme].classes[:2]):
            exact = (still == ImageColor.getrgb(colour)).all(axis=2)
            assert exact.any() and (frame[exact] == still[exact]).all()
    # During the first update, the first class's region grows a little at every frame.
    region = frames[0][0][520, 120]
    areas = [(frame == region).all(axis=2).sum() for frame, _ in frames[1:7]]
    assert (np.diff(areas) > 0).all()
    assert sum(duration for _, duration in frames[1:7]) == 500


def test_a_faster_gif_is_shorter(cli):
    for speed in (1, 25):
        cli(f"render and.csv --order file --size 300x200 --speed {speed} --out {speed}.gif")
    # The start and eleven updates, before the end is held for two seconds.
    lengths = [sum(duration for _, duration in reel(name)) for name in ("1.gif", "25.gif")]
    assert lengths == [12 * 1000 + 2000, 12 * 40 + 2000]
    assert cli("render and.csv --speed 0 --out a.gif").status == 2
    assert "no use for --speed" in cli("render and.csv --speed 2 --out a.png").err


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.gif", "a.html"])
def test_a_diverged_run_is_drawn_and_ends_with_status_1(cli, name):
    line = f"render and.csv --rule adaline --rate 50 --order file --size 300x200 --out {name}"
    result = cli(line)
    assert (result.status, "diverged" in result.err, Path(name).exists()) == (1, True, True)
    assert cli(f"{line} --step 1").status == (name == "a.html")
    assert cli(line.replace("--rate 50", "--rate 0.1 --epochs 2")).status == 0


def test_a_lesson_may_show_a_divergence(cli):
    project = EXAMPLES["and"].project()
    project = replace(project, settings=replace(project.settings, rule="adaline", rate=50.0))
    save_project(Path("a.perceptron"), Lecture((Scene(project, step=400, caption="Too fast."),)))
    assert cli("render a.perceptron --out a.png").status == 0
