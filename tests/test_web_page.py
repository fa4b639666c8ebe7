"""The exported page, in a real browser."""

import csv
import re
from dataclasses import replace
from typing import NamedTuple

import pytest
import shiboken6
from PIL import Image, ImageColor
from PySide6.QtWidgets import QWidget

from perceptron_gui.cli import main
from perceptron_gui.document.scene import Action, Companion, Display, Lecture, Scene, Show, Side
from perceptron_gui.files.project_file import save_project
from perceptron_gui.lessons import LESSONS
from perceptron_gui.lessons.examples import EXAMPLES
from perceptron_gui.plots.paint.theme import THEMES
from perceptron_gui.session.clicker import Cue
from perceptron_gui.session.job import Job
from perceptron_gui.session.origin import Origin
from perceptron_gui.session.session import Session
from perceptron_gui.ui.exports.offscreen import PLOTS
from perceptron_gui.ui.panels.transport import status_of
from tests.browser import Chromium, Firefox
from tests.exports.panes import is_alike, project_for
from tests.window.driver import wait_until

MARKUP = "</script><img src=x onerror=\"document.title='run'\"> <!-- & $data 'é'"
PHONE = 360, 640
CUES = {
    Cue.STEP: "Next step",
    Cue.PLAY: "Run it",
    Cue.SKIP: "Skip ahead",
    Cue.CONCLUDE: "Answer",
    Cue.NEXT_SCENE: "Next scene",
    Cue.END: "The end",
}
STOP_THE_CLOCK = "void (window.clock = 0, window.performance.now = () => window.clock)"
FAULTS = """((wanted) => {
    const all = (selector) => [...document.querySelectorAll(selector)];
    const box = (id) => document.getElementById(id).getBoundingClientRect();
    const within = (id, top, bottom) => box(id).height > 0 && box(id).top > top - 1
        && box(id).bottom < bottom + 1 && box(id).left >= 0 && box(id).right <= innerWidth;
    const faults = [
        ...wanted.filter((id) => !within(id, box("main").top, box("main").bottom)),
        ...["status", "back", "next"].filter((id) => !within(id, box("main").bottom, innerHeight)),
    ].map((id) => `${id} is not all on screen`);
    for (const text of all("main, header, footer, h1, p:not(#spoken), dt, dd, button")) {
        if (text.scrollWidth > text.clientWidth + 1) faults.push(`${text.innerText} is cut`);
    }
    for (const image of all("img:not([hidden])")) {
        const [width, height] = ["--width", "--height"].map((n) => image.style.getPropertyValue(n));
        if (Math.min(image.width / width, image.height / height) < 0.58) faults.push("too small");
        const hasFigures = /[0-9]|No epoch|No picture|None yet/.test(image.alt);
        if (!hasFigures) faults.push(`${image.alt} tells nothing`);
        if (!image.src.startsWith("data:image/svg")) continue;
        const source = decodeURIComponent(image.src.slice(image.src.indexOf(",") + 1));
        const svg = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
        Object.assign(document.body.appendChild(svg).style, { position: "fixed" });
        const edge = svg.getBoundingClientRect();
        for (const label of svg.querySelectorAll("text")) {
            const at = label.getBoundingClientRect();
            const room = [at.left - edge.left, edge.right - at.right];
            room.push(at.top - edge.top, edge.bottom - at.bottom);
            if (Math.min(...room) < -2 || /[a-z]…$/.test(label.textContent.trim())) {
                faults.push(`${label.textContent} is clipped`);
            }
        }
        svg.remove();
    }
    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
        if (node.parentElement.closest("script, #spoken")) continue;
        for (const number of node.data.matchAll(/[−+-]?[0-9]+([.,][0-9]+)*(e[−+-]?[0-9]+)?/g)) {
            const range = new Range();
            range.setStart(node, number.index);
            range.setEnd(node, number.index + number[0].length);
            const tops = [...range.getClientRects()].filter((r) => r.width).map((r) => r.top);
            if (Math.max(...tops) - Math.min(...tops) > 5) faults.push(`${number[0]} is broken`);
        }
    }
    return faults;
})"""


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    browser = Chromium(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    browser = Firefox(tmp_path_factory.mktemp("profile"))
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


def page_of(folder, *scenes):
    save_project(path := folder / "scenes.perceptron", Lecture(scenes))
    return rendered(path)


class Moment(NamedTuple):
    """What the program shows after a key. It has no one status while it plays."""

    key: str | None
    scene: int
    caption: str
    button: str
    status: str | None


def clicked_through(lecture):
    """Give a lecture with the program's own clicker, to its end and then back to its start."""
    owner, moments = QWidget(), []
    session = Session(owner)
    clicker, playback, scenes = session.clicker, session.playback, session.document.scenes
    session.document.open(lecture, Origin())
    scenes.present(True)

    def note(key):
        wait_until(lambda: playback.playing or (playback.frame.snapshot and not playback.busy))
        button = CUES[clicker.cue]
        if clicker.cue is Cue.STEP and Show.BEATS in session.options.shown:
            button = "Next beat"
        status = None if playback.playing else " ".join(status_of(playback).split())
        moments.append(Moment(key, scenes.lecture.current, clicker.caption, button, status))

    try:
        note(None)
        while clicker.cue is not Cue.END:
            clicker.forward()
            note("PageDown")
        while clicker.can_go_back:
            clicker.back()
            note("PageUp")
    finally:
        for job in owner.findChildren(Job):
            job.close()
        playback.close()
        shiboken6.delete(owner)
    return moments


def follow(browser, page, moments):
    """Yield each moment, once the same key has brought the page to the same place."""
    browser.open(page, PHONE)
    browser.value(STOP_THE_CLOCK)
    for moment in moments:
        if moment.key:
            browser.press(moment.key)
        texts = "['caption', 'next', 'status'].map((id) => document.getElementById(id).textContent)"
        caption, button, status = browser.value(texts)
        assert (caption, button) == (moment.caption, moment.button)
        assert moment.status in (None, " ".join(status.split()))
        yield moment


@pytest.fixture(scope="module", params=LESSONS)
def built_in(request, qapp, tmp_path_factory):
    lecture = LESSONS[request.param].lecture()
    page = page_of(tmp_path_factory.mktemp("built-in"), *lecture.scenes)
    return lecture, page, clicked_through(lecture)


def subject_of(scene):
    if scene.display.companion:
        return ["side", "rule"]
    if scene.display.side is Side.STEP:
        return ["strip" if scene.project.data.image else "plane", "rule", "arithmetic"]
    beside = {Side.ERRORS: "side", Side.WHY: "why", Side.NONE: "equation"}
    return ["plane", "rule", beside[scene.display.side]]


@pytest.mark.parametrize("name", ["reader", "firefox"], ids=["chromium", "firefox"])
def test_a_lesson_goes_as_by_the_clicker_and_fits_a_phone_at_every_press(request, built_in, name):
    (lecture, page, moments), browser = built_in, request.getfixturevalue(name)
    assert {moment.scene for moment in moments} == set(range(len(lecture.scenes)))
    assert page.stat().st_size < 3_000_000
    for moment in follow(browser, page, moments):
        if moment.key != "PageUp":
            wanted = ["caption", *subject_of(lecture.scenes[moment.scene])]
            assert browser.value(f"{FAULTS}({wanted})") == [], moment


def test_unusual_actions_go_as_by_the_clicker(qapp, reader, tmp_path):
    gate, beats = EXAMPLES["and"].project(), Display(shown=frozenset({Show.BEATS}))
    scenes = (
        Scene(gate, display=beats, action=Action(1, beats=2)),
        Scene(gate, display=Display(), action=Action(1, beats=2)),
        Scene(gate, display=Display(), step=5, action=Action(3)),
        Scene(gate, display=Display(), step=22, action=Action(30)),
        Scene(gate, display=Display(speed=1), step=2, action=Action(9, plays=True)),
    )
    scenes = [replace(s, caption=f"Ask {n}", conclusion=f"Tell {n}") for n, s in enumerate(scenes)]
    moments = clicked_through(Lecture(tuple(scenes)))
    assert list(follow(reader, page_of(tmp_path, *scenes), moments)) == moments


@pytest.fixture(scope="module")
def played(qapp, tmp_path_factory):
    xor = EXAMPLES["xor"].project()
    asks = Scene(
        replace(xor, settings=replace(xor.settings, epochs=1000)),
        step=400,
        display=Display(side=Side.ERRORS, speed=500),
        caption="Will it end?",
        conclusion="Never.",
        action=Action(2400, plays=True),
    )
    steps = Scene(EXAMPLES["and"].project(), display=Display(), caption="Why?", action=Action(2))
    return page_of(tmp_path_factory.mktemp("played"), asks, steps)


def test_a_sample_plays_for_as_long_as_its_run_at_the_scenes_speed(reader, played):
    def step_after(seconds):
        reader.value(f"clock = {seconds * 1000}, new Promise(requestAnimationFrame)")
        return int(re.sub(r"\D", "", reader.value("slider.getAttribute('aria-valuetext')")))

    reader.open(played)
    reader.value(STOP_THE_CLOCK)
    reader.click("next")
    for seconds in (0, 1, 2, 3, 3.99):
        assert 400 + 500 * seconds - 250 < step_after(seconds) <= 400 + 500 * seconds
        assert (reader.text("caption"), reader.text("next")) == ("Will it end?", "Skip ahead")
    assert step_after(4) == 2400
    assert (reader.text("caption"), reader.text("next")) == ("Never.", "Next scene")
    reader.click("back")
    assert (step_after(5), reader.text("next")) == (400, "Run it")


@pytest.mark.parametrize("name", ["reader", "firefox"], ids=["chromium", "firefox"])
def test_space_plays_though_next_has_the_focus_and_enter_presses_it(request, played, name):
    (browser := request.getfixturevalue(name)).open(played)
    browser.value(STOP_THE_CLOCK)
    browser.value("document.getElementById('next').focus()")
    browser.press("Enter", "Enter")
    assert browser.text("next") == "Next scene"
    browser.press(" ")
    assert (browser.text("scene"), browser.text("play")) == ("1 of 2", "Pause")
    browser.press("Enter", "Enter")
    assert browser.text("scene") == "2 of 2"


def test_a_screen_reader_hears_each_press_and_what_the_pictures_show(reader, played):
    def heard(role):
        nodes = reader.call("Accessibility.queryAXTree", role=role, objectId=body)["nodes"]
        return [node["name"]["value"] for node in nodes if not node["ignored"]]

    reader.open(played)
    reader.value(STOP_THE_CLOCK)
    body = reader.call("Runtime.evaluate", expression="document.body")["result"]["objectId"]
    assert len(heard("status")) == 1
    reader.press("PageDown")
    assert reader.text("spoken") == "Playing."
    reader.press("PageDown")
    assert reader.text("spoken").startswith("Scene 1 of 2. Never. Epoch 600, point 4 of 4")
    plane, errors = heard("image")
    assert "4 points" in plane and reader.text("equation") in plane and "2 points wrong" in plane
    assert "mistakes during: " in errors and "and 4 in epoch 600" in errors
    reader.press("PageDown", "PageDown")
    assert reader.text("spoken").startswith("Epoch 1, point 1 of 4")
    assert "a mistake" in reader.text("spoken")


def test_text_follows_the_readers_font_size_and_the_button_stays_in_reach(reader, played):
    sizes = []
    for font_size in (16, 32):
        reader.open(played, PHONE, font_size)
        texts = "[...document.querySelectorAll('h1, p, dd, button')]"
        each = f"{texts}.map((t) => parseFloat(getComputedStyle(t).fontSize))"
        sizes.append(sorted(reader.value(each)))
        assert reader.value(f"{FAULTS}(['caption'])") == []
    assert sizes[1] == pytest.approx([2 * size for size in sizes[0]], rel=0.01)


def test_a_plain_run_is_stepped_by_the_same_two_buttons(qapp, reader, tmp_path):
    reader.open(page_of(tmp_path, Scene(EXAMPLES["and"].project())))
    assert (reader.text("next"), reader.text("scene")) == ("Next step", "")
    for name in ("next", "next", "next", "back"):
        reader.click(name)
    assert reader.text("status").startswith("Epoch 1, point 2") and reader.text("lines")
    assert reader.value(f"{FAULTS}(['plane', 'arithmetic'])") == []
    reader.press("End")
    assert reader.text("next") == "The end"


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
        ("backward", "Epoch 3, point 3"),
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
    reader.click("next")
    assert reader.text("scene") == "2 of 3"


@pytest.mark.parametrize("size", [(390, 844), (844, 390), (1280, 720), (320, 568)])
def test_the_plane_and_buttons_for_a_thumb_fit_the_screen(reader, lesson, size):
    reader.open(lesson, size)
    for scene in range(3):
        assert reader.screenshot().size == size
        for name in ("back", "next", "side" if scene == 2 else "plane"):
            box = reader.box(name)
            assert min(box["width"], box["height"]) >= (44 if name in ("back", "next") else 200)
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
    assert reader.value("document.querySelectorAll('b, i, script, img').length") == 5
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
