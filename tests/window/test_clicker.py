"""Scenes with actions: recording them, and going through them with a clicker's keys."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.document.scene import THE_END, Action
from perceptron_gui.explain.scene_settings import changes_between
from perceptron_gui.learning.presets import PRESETS
from perceptron_gui.lessons import LESSONS
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import trained
from perceptron_gui.text.mathematics import typeset
from tests.window.driver import LEFT, accepting, naming, wait_until


def write(user, question, conclusion=""):
    def answer(dialog):
        dialog.field.setPlainText(question)
        dialog.conclusion.setPlainText(conclusion)
        accepting(dialog)

    user.will_answer(answer)
    user.press("F2")


def play_to_the_end(user):
    user.press("Space")
    user.playback.set_speed(float("inf"))
    wait_until(lambda: not user.playback.running)
    user.playback.set_speed(0.5)


@pytest.fixture
def lecture(user, tmp_path):
    """Four scenes on AND, recorded by doing them: two steps, two beats, a run and nothing."""
    user.example("and")
    write(user, "Steps?", "Stepped.")
    user.press("Right", "Right")
    user.click_on(user.panes.scenes.record)
    assert user.panes.scenes.start.text() == "Starts at step 0, takes 2 steps"
    user.press("Ctrl+M", "Shift+B")
    write(user, "Beats?", "Beaten.")
    user.press("Right", "Right")
    assert user.panes.scenes.record.isVisible() and not user.panes.scenes.start_here.isVisible()
    user.press("Ctrl+R")
    assert not user.panes.scenes.record.isVisible()
    user.press("Ctrl+M", "Shift+B", "Home")
    write(user, "Run?", "Ran.")
    play_to_the_end(user)
    user.press("Ctrl+R", "Ctrl+M")
    write(user, "Why?", "Because.")
    user.will_answer(naming(tmp_path / "mine.perceptron"))
    user.press("Ctrl+S")
    user.open(tmp_path / "mine.perceptron")
    actions = [scene.action for scene in user.document.scenes.lecture.scenes]
    assert actions == [Action(2), Action(2, 2), Action(THE_END, plays=True), None]
    return user.present((1280, 720))


def seen(user, view):
    stage = user.frame.stage and user.frame.stage.beat.name
    return view.caption.text(), user.frame.step, stage


PATH = [
    ("Steps?", 0, None),
    ("Steps?", 1, None),
    ("Stepped.", 2, None),
    ("Beats?", 2, "PICK"),
    ("Beaten.", 2, "SCORE"),
    ("Run?", 0, None),
    ("Ran.", 24, None),
    ("Why?", 24, None),
    ("Because.", 24, None),
]


def test_page_down_does_each_part_and_page_up_undoes_exactly_that(user, lecture):
    for place in PATH:
        assert seen(user, lecture) == place
        user.press("PgDown")
        if place[0] == "Run?":
            assert user.playback.playing and lecture.caption.text() == "Run?"
            user.press("PgDown")
    assert not user.window.commands["next-scene"].isEnabled()
    for place in reversed(PATH):
        assert seen(user, lecture) == place and not user.playback.playing
        user.press("PgUp")
    assert not user.document.unsaved


def test_going_back_into_a_scene_that_was_never_shown_finds_it_concluded(user, lecture):
    user.go_to_scene(4)
    for place in reversed(PATH[:-1]):
        assert seen(user, lecture) == place
        user.press("PgUp")


def test_playing_stops_at_the_actions_step_and_page_up_stops_it_too(user):
    user.example("and")
    write(user, "Go?", "Gone.")
    user.playback.set_speed(0.5)
    user.press("Space")
    wait_until(lambda: user.frame.step)
    user.press("Space", *["Right"] * 5)
    step = user.frame.step
    user.press("Ctrl+R", "Home", "PgDown", "PgUp")
    assert (user.frame.step, user.playback.playing) == (0, False)
    user.playback.set_speed(500)
    user.press("PgDown")
    wait_until(lambda: not user.playback.running)
    assert (user.frame.step, user.panes.scenes.caption.text()) == (step, "Gone.")
    user.press("Home", "Ctrl+R")
    assert user.document.scenes.lecture.scene.action is None
    user.press("Ctrl+Z")
    assert user.document.scenes.lecture.scene.action == Action(step, plays=True)


def test_an_edit_after_the_conclusion_does_not_make_the_clicker_start_again(user, lecture):
    user.press("Right", "Right")
    user.click((0.5, 0.2))
    assert lecture.caption.text() == "Stepped."
    user.press("PgDown")
    assert lecture.caption.text() == "Beats?"
    user.press("PgUp")
    assert lecture.caption.text() == "Stepped." and len(user.data) == 5


@pytest.mark.parametrize("key", ["B", "."])
def test_the_screen_is_blanked_until_the_next_key_which_does_nothing_else(user, lecture, key):
    for lifting in ("PgDown", key, "Escape"):
        user.press(key)
        image = user.window.grab().toImage()
        assert {image.pixel(x, y) for x in range(0, 1280, 71) for y in range(0, 720, 37)} == {
            0xFF000000
        }
        user.press(lifting)
        assert not lecture.blank.isVisible() and seen(user, lecture) == PATH[0]
        assert user.document.scenes.presenting and user.session.options.tool == "add"
    user.press("Escape", "B")
    assert user.session.options.tool == "brush"


def test_the_list_pictures_every_scene_and_reorders_them(user, lecture):
    user.press("Escape")

    def reorder(dialog):
        wait_until(lambda: not dialog.job.busy)
        pictures = [dialog.list.item(n).icon().pixmap(128, 88).toImage() for n in range(4)]
        assert pictures[0] != pictures[2] and pictures[2] == pictures[3]
        QTest.mouseClick(dialog.later, LEFT)
        dialog.list.model().moveRow(dialog.list.rootIndex(), 3, dialog.list.rootIndex(), 0)
        QApplication.processEvents()
        assert [dialog.list.item(n).text() for n in range(2)] == ["1.  Why?", "2.  Beats?"]
        QTest.keyClick(dialog.list, Qt.Key.Key_Down)
        QTest.keyClick(dialog.list, Qt.Key.Key_Return)

    user.will_answer(reorder)
    user.press("Ctrl+J")
    scenes = user.document.scenes
    assert [scene.caption for scene in scenes.lecture.scenes] == [
        "Why?",
        "Beats?",
        "Steps?",
        "Run?",
    ]
    assert user.panes.scenes.caption.text() == "Beats?"
    user.press("Ctrl+Z", "Ctrl+Z")
    assert not user.document.unsaved


def test_the_rule_and_rate_are_on_screen_and_a_change_is_pointed_out(user):
    user.lesson("adaline")
    view = user.present((1024, 768))
    assert "Adaline: w += η (t − z) x" in " ".join(view.rule.text().split())
    assert "η = 0.05" in view.rule.text() and not view.change.text()
    for index, change in (
        (4, "rate 0.004 → 0.04, standardize on"),
        (7, "Batch Adaline → Logistic"),
    ):
        user.go_to_scene(index + 1)
        assert view.change.isVisible() and change in view.change.text()


@pytest.mark.parametrize(
    ("name", "number", "told"),
    [
        ("convergence", 6, "other points, rate 1 → 0.1, bias on"),
        ("xor", 5, "Perceptron → Kernel perceptron, quadratic features off"),
        ("xor", 6, "Kernel perceptron → Network"),
        ("adaline", 2, "Adaline → Batch Adaline, rate 0.05 → 0.04, another start"),
        ("digits", 4, "359 points held out"),
        ("overfitting", 2, "Adaline → Network, rate 0.1 → 0.03, momentum 0 → 0.95"),
        (
            "backpropagation",
            6,
            "other points, units 2 → 6, activation ReLU → tanh, rate 0.1 → 0.3, batch size 1 → 120",
        ),
    ],
)
def test_a_change_of_points_or_rule_hides_no_other_that_matters(name, number, told):
    before, now = LESSONS[name].lecture().scenes[number - 2 : number]
    assert changes_between(before.project, now.project) == f"Changed: {told}"


@pytest.mark.parametrize(("number", "presses"), [(1, 2), (5, 4)], ids=["played", "stepped"])
def test_page_up_takes_the_answer_off_the_chart(user, number, presses):
    user.lesson("xor")
    user.go_to_scene(number)
    view = user.present((1280, 720))
    user.command("side-errors")

    def charted():
        return sum(len(curve.counts) for curve in view.errors.chart.counts.curves)

    user.press(*["PgDown"] * presses)
    assert charted() and user.session.clicker.is_concluded
    user.press("PgUp")
    assert not charted() and user.session.clicker.is_asking


def test_a_question_opens_on_its_own_point_and_page_up_then_leaves_the_scene(user):
    user.lesson("xor")
    user.go_to_scene(8)
    view = user.present((1280, 720))
    assert user.data.points[user.plane.marks.current_row].tolist() == [1, 0]
    assert "x = (1, 1, 0)" in " ".join(view.step.text.toPlainText().split())
    user.press("PgUp")
    assert user.document.scenes.lecture.current == 6 and user.session.clicker.is_concluded


def test_a_question_about_a_picture_shows_it_and_no_weights(user):
    user.lesson("digits")
    view = user.present((1280, 720))
    assert [tile.caption for tile in view.step.strip.tiles] == ["row 6"]


def test_a_presented_scene_offers_remedies_only_once_it_is_improvised_on(user):
    user.lesson("pocket")
    user.go_to_scene(2)
    view = user.present((1280, 720))
    user.press("PgDown")
    wait_until(user.session.analysis.advice)
    assert view.why.sentence.isVisible() and not view.why.offers.isVisible()
    user.document.change_settings(rate=0.5)
    wait_until(view.why.offers.isVisible)


def test_the_course_outlasts_an_example_until_another_is_chosen(user):
    user.lesson("first-update")
    for course, notation in (("Fausett", "fausett"), ("Standard", "standard")):
        user.choose(user.panes.training.course, course)
        user.example("blobs")
        user.lesson("bias")
        assert user.frame.model.settings.notation == notation


def test_each_lesson_has_a_menu_key_of_its_own(user):
    texts = [user.window.commands[f"lesson-{name}"].text() for name in LESSONS]
    assert "".join(text.partition("&")[2][0] for text in texts) == "1234567890O"


def test_the_why_pane_waits_for_the_conclusion(user):
    user.lesson("xor")
    view = user.present((1280, 720))
    user.go_to_scene(2)
    assert not view.why.isVisible()
    user.press("PgDown")
    assert view.why.isVisible()


def test_the_teachers_symbols_last_through_lessons_whose_numbers_stay(user):
    user.lesson("first-update")
    user.press("PgDown", "PgDown")
    user.choose(user.panes.training.course, "MIT")
    assert user.document.scenes.lecture.current == 1 and "keeps its own rule" in user.message
    view = user.present((1280, 720))
    while user.document.scenes.lecture.current < 3:
        user.press("PgDown")
    assert "an arrow θ." in view.caption.text() and "θ += y x" in " ".join(view.rule.text().split())
    user.press("Escape")
    user.lesson("bias")
    assert (
        user.frame.model.settings.notation == "mit" and user.frame.model.settings.tie == "positive"
    )


@pytest.mark.parametrize("name", ["first-update", "bias", "convergence", "classes"])
def test_no_course_changes_a_lessons_run(name):
    def ends(course):
        runs = (Run.of(scene.project) for scene in LESSONS[name].lecture(course).scenes[:4])
        return [trained(run).model().matrix.tolist() for run in runs]

    assert ends("zurada") == ends("hagan") == ends("standard")


@pytest.mark.parametrize("course", PRESETS)
def test_no_caption_names_a_key_or_keeps_its_markup(course):
    for scene in (scene for lesson in LESSONS.values() for scene in lesson.lecture(course).scenes):
        assert "?" in scene.caption and scene.conclusion and "?" not in scene.conclusion
        assert not {"$", "→"} & {*scene.caption, *scene.conclusion} and "ress" not in scene.script[
            0
        ].replace("regress", "")
        assert scene.project.settings.update == "label" or not scene.project.settings.has(
            "update", 2
        )


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (r"$w_1 x_{12} + \eta$", "w₁ x₁₂ + η"),
        (r"$\frac{1}{2}(t - y)^2$", "½(t − y)²"),
        (r"$\frac{R^2}{\gamma^2} \le \frac{a+b}{n}$", "R²/γ² ≤ (a+b)/n"),
        (r"$\Delta w_{ij}$ and $\hat{y}$, $\|w^*\|$", "Δ wᵢⱼ and ŷ, ‖w*‖"),
        (r"$w_{new}$", "w_new"),
        *((text, text) for text in ("$5 and $6", "a_b costs 3$", r"$\unknown{x}$", "$ x_1 $")),
    ],
)
def test_mathematics_becomes_plain_characters(typed, shown):
    assert typeset(typed) == shown


def test_a_caption_with_mathematics_and_markup_stays_text(user):
    write(user, r"<b>Is</b> $w_1 < \frac12$?")
    view = user.present((1280, 720))
    assert view.caption.text() == "<b>Is</b> w₁ < ½?"
    assert view.caption.textFormat() == Qt.TextFormat.PlainText


def test_the_first_screen_points_to_the_lessons(user):
    assert "open Lessons" in user.message
