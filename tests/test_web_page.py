"""The exported page, in a real browser."""

import csv
from dataclasses import replace

import pytest
from PIL import Image, ImageColor

from perceptron_gui.cli import main
from perceptron_gui.document.scene import Companion, Display, Lecture, Scene, Show, Side
from perceptron_gui.files.project_file import save_project
from perceptron_gui.lessons.examples import EXAMPLES
from perceptron_gui.plots.paint.theme import THEMES
from perceptron_gui.ui.exports.offscreen import PLOTS
from tests.browser import Browser
from tests.exports.panes import is_alike, project_for

MARKUP = "</script><img src=x onerror=\"document.title='run'\"> <!-- & $data 'é'"
BUTTONS = "start", "back", "play", "forward", "end", "previous-scene", "next-scene"


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    browser = Browser(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture
def reader(chromium):
    """Fails a page that logs an error, or asks for anything but itself."""
    yield chromium
    asked = [event["request"]["url"] for event in chromium.heard("Network.requestWillBeSent")]
    assert [url[:5] for url in asked if not url.startswith("data:")] == ["file:"]
    assert chromium.heard("Log.entryAdded") == chromium.heard("Runtime.exceptionThrown") == []


def rendered(source, *options):
    page = source.with_suffix(".html")
    assert main(["render", str(source), "--out", str(page), *options]) == 0
    return page


@pytest.fixture(scope="module")
def lesson(qapp, tmp_path_factory):
    gate, xor, letters = (EXAMPLES[name].project() for name in ("and", "xor", "letters"))
    xor = replace(xor, settings=replace(xor.settings, epochs=1000))
    scenes = (
        Scene(gate, step=4, display=Display(), caption="Watch the line."),
        Scene(xor, step=1001, display=Display(side=Side.WHY), caption=MARKUP),
        Scene(letters, step=2, display=Display(companion=Companion.PICTURES), caption="Pixels."),
    )
    path = tmp_path_factory.mktemp("lesson") / "Three scenes.perceptron"
    save_project(path, Lecture(scenes, current=2))
    return rendered(path)


def has_colour(image, colour, least=20):
    """Within what a photograph's compression moves it."""
    wanted, counts = ImageColor.getrgb(colour), image.getcolors(image.width * image.height)
    near = (n for n, rgb in counts if all(abs(a - b) < 5 for a, b in zip(rgb, wanted, strict=True)))
    return sum(near) >= least


def test_every_step_of_a_short_run_agrees_with_the_rule_done_by_hand(reader, lesson):
    reader.open(lesson)
    reader.press("Home")
    assert reader.text("status").startswith("At the start") and not reader.text("sampled")
    weights, updates, seen = [0, 0, 0], 0, set()
    for step in range(24):
        x = (1, step % 4 // 2, step % 2)
        truth = 1 if x == (1, 1, 1) else -1
        wrong = truth != (1 if sum(map(int.__mul__, weights, x)) >= 0 else -1)
        weights = [w + wrong * 2 * truth * value for w, value in zip(weights, x, strict=True)]
        updates += wrong
        reader.press("ArrowRight")
        lines = reader.text("lines").replace("\N{NO-BREAK SPACE}", " ").replace("−", "-")
        assert f"x = {x}" in lines and ("a mistake" in lines) == wrong
        assert lines.endswith(f"({', '.join(f'{w / 10:g}' for w in weights)})")
        assert f"{updates} update" in reader.text("status")
        seen.add(reader.screenshot("plane").tobytes())
    assert len(seen) == 24
    assert reader.text("equation") == "0.4·x₁ + 0.2·x₂ − 0.6 = 0"
    assert reader.text("status").startswith("Converged in 6 epochs")


def test_scenes_open_as_prepared_and_a_long_run_says_that_it_is_sampled(reader, lesson):
    reader.open(lesson)
    assert (reader.text("caption"), reader.text("why")) == ("Watch the line.", "")
    reader.press("End", "PageUp", "PageDown")
    assert reader.text("scene") == "2 of 3" and "of the 4,000 steps" in reader.text("sampled")
    assert reader.text("status").startswith("Epoch 251, point 1 of 4")
    assert "no straight line" in reader.text("why")
    reader.press("ArrowRight")
    assert reader.text("status").startswith("Epoch 251, point 2 of 4")
    reader.press("PageUp")
    assert reader.text("status").startswith("Epoch 1, point 4 of 4")


def test_a_scene_with_beats_tells_its_steps_in_parts(qapp, reader, tmp_path):
    display = Display(shown=frozenset({Show.BEATS}))
    scene = Scene(EXAMPLES["and"].project(), display=display, caption="Press → four times.")
    save_project(path := tmp_path / "beats.perceptron", Lecture((scene,)))
    reader.open(rendered(path))
    told = []
    for _ in range(4):
        reader.press("ArrowRight")
        lines = reader.text("lines")
        told.append(("z" in lines, "a mistake" in lines, "1 update" in reader.text("status")))
    assert told == [(False,) * 3, (True, False, False), (True, True, False), (True,) * 3]
    assert not reader.text("sampled")


def test_the_buttons_the_slider_and_play_move_through_the_run(reader, lesson):
    reader.open(lesson)
    for name, status in [
        ("forward", "Epoch 2, point 1"),
        ("slider", "Epoch 3, point 4"),
        ("back", "Epoch 3, point 3"),
        ("start", "At the start"),
        ("end", "Converged"),
    ]:
        reader.click(name)
        assert reader.text("status").startswith(status)
    reader.press(" ")
    assert reader.text("play") == "Pause"
    reader.click("play")
    assert reader.text("play") == "Play"
    reader.press("End", *["ArrowLeft"] * 3, " ")
    reader.wait_until("document.getElementById('play').textContent == 'Play'")
    assert reader.text("status").startswith("Converged")
    reader.click("next-scene")
    assert reader.text("scene") == "2 of 3"


@pytest.mark.parametrize("size", [(390, 844), (844, 390), (1280, 720), (320, 568)])
def test_the_plane_and_buttons_for_a_thumb_fit_the_screen(reader, lesson, size):
    reader.open(lesson, size)
    for _ in range(3):
        assert reader.screenshot().size == size
        for name in (*BUTTONS, "plane"):
            box = reader.box(name)
            assert min(box["width"], box["height"]) >= (200 if name == "plane" else 44)
            assert box["left"] >= 0 and box["right"] <= size[0] and box["bottom"] <= size[1]
        reader.press("PageDown")


def test_drawings_and_photographs_follow_the_readers_theme(reader, lesson):
    reader.open(lesson, (1280, 720))
    for name, other in (("dark", "light"), ("light", "dark")):
        reader.prefer(name)
        reader.wait_until(f"document.documentElement.style.colorScheme == '{name}'")
        reader.press("PageUp", "PageUp")
        plane = reader.screenshot("plane")
        assert has_colour(plane, THEMES[name].classes[0])
        assert not has_colour(plane, THEMES[other].classes[0])
        reader.press("PageDown", "PageDown")
        side = reader.screenshot("side")
        assert not has_colour(side, THEMES[other].paper, side.width * side.height // 5)


def test_users_text_stays_text(reader, lesson, tmp_path):
    reader.open(lesson)
    reader.press("PageDown")
    assert reader.text("caption") == MARKUP
    title = "<b>a&amp; 'b' $script"
    with (table := tmp_path / f"{title}.csv").open("w", newline="", encoding="utf-8") as stream:
        names = ["</script>", '"<i>&', "class"]
        csv.writer(stream).writerows([names, [0, 1, "</SCRIPT>"], [1, 0, "<!--<script"]])
    reader.open(rendered(table))
    reader.press("End")
    assert reader.value("document.title") == title
    assert "</script>" in reader.text("equation") and '"<i>&' in reader.text("equation")
    assert "</SCRIPT>" in reader.text("lines") or "<!--<script" in reader.text("lines")
    assert reader.value("document.querySelectorAll('b, i, script, img').length") == 4
    assert has_colour(reader.screenshot("plane"), THEMES["light"].classes[1])
    policy = reader.value("document.querySelector('meta[http-equiv]').content")
    assert policy.startswith("default-src 'none'; img-src data:;") and "unsafe" not in policy


def test_a_lesson_shares_what_repeats(lesson):
    assert lesson.stat().st_size < 3_500_000
    assert lesson.read_text("utf-8").count("no straight line") < 4


@pytest.mark.parametrize("plot", PLOTS)
def test_a_browser_draws_the_svg_of_each_pane_like_its_png(qapp, reader, tmp_path, plot):
    project = project_for(plot, tmp_path)
    for name in ("a.svg", "a.png"):
        options = ["--plot", plot, "--size", "16:9", "--out", str(tmp_path / name)]
        assert main(["render", str(project), *options]) == 0
    reader.open(tmp_path / "a.svg", (960, 540))
    with Image.open(tmp_path / "a.png") as picture:
        assert is_alike(reader.screenshot(), picture)


def test_the_last_equation_is_that_of_the_pocket(reader, qapp, tmp_path):
    (table := tmp_path / "line.csv").write_text("x,class\n1,b\n2,b\n-1,a\n-2,a\n3,a\n")
    options = "--order", "file", "--rate", "1", "--update", "label", "--epochs", "3"
    reader.open(rendered(table, *options, "--keep", "pocket", "--step", "0"))
    assert reader.text("equation").startswith("Moving weights: ")
    reader.press("End")
    assert reader.text("equation") == "Pocket weights: 1·x − 1 = 0"
