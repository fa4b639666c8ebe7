"""Preparing a lecture, saving it, and presenting it."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from perceptron_gui.base.limits import MAX_CAPTION
from perceptron_gui.document.scene import Side
from tests.test_projects import VERSION_1
from tests.window.driver import Button, cancelling, clicking, naming, overwriting
from tests.window.lecturing import CAPTIONS, caption, on_screen, pressing


def test_three_scenes_reopen_each_as_prepared(prepared, launch, tmp_path):
    user = launch(tmp_path / "elsewhere")
    user.press("W", "C")
    user.open(tmp_path / "lecture.perceptron")
    for scene in prepared:
        assert on_screen(user) == scene
        assert user.panes.why.isVisible() == (scene["beside"][1] == Side.WHY)
        user.press("PgDown")
    user.press("PgUp", "PgUp")
    assert user.panes.scenes.caption.text() == CAPTIONS[0]
    assert user.panes.scenes.caption.textFormat() == Qt.TextFormat.PlainText
    assert user.panes.scenes.pager.place.text() == "1 of 3"
    assert not user.document.unsaved


def test_everyday_work_keeps_what_is_drawn_while_presenting(user):
    user.press("F5")
    user.click((0, 0.9))
    user.press("Escape")
    assert len(user.data) == 21 and user.document.unsaved


def test_another_start_or_toggle_in_a_saved_lecture_is_unsaved_work(user, prepared):
    user.press("PgUp", "PgUp", "Left", "Left", "Left", "Left", "Ctrl+Shift+M", "PgDown")
    assert user.window.isWindowModified()
    user.press("Ctrl+S", "V")
    user.will_answer(clicking(Button.Cancel))
    user.press("Ctrl+Q")
    user.press("V")
    assert user.is_open() and not user.window.isWindowModified()


def test_undo_goes_back_to_the_scene_of_each_edit(user, prepared):
    def captions():
        return [scene.caption for scene in user.document.scenes.lecture.scenes]

    user.press("PgUp", "PgUp")
    user.click((0.5, 0.2))
    pressing(user, "later")
    assert captions() == [CAPTIONS[1], CAPTIONS[0], ""]
    user.press("PgUp")
    pressing(user, "remove")
    assert captions() == [CAPTIONS[0], ""] and len(user.data) == 5
    user.press("Ctrl+Z", "Ctrl+Z", "PgDown", "PgDown", "Ctrl+Z")
    assert captions() == CAPTIONS and on_screen(user) == prepared[0]
    user.press("PgDown", "Ctrl+Y", "Ctrl+Y", "Ctrl+Y")
    assert captions() == [CAPTIONS[0], ""] and len(user.data) == 5


def test_an_older_project_is_one_scene_and_a_clicker_steps_through_it(user):
    user.open(VERSION_1)
    step = user.frame.step
    assert len(user.document.scenes.lecture.scenes) == 1 and not user.panes.scenes.isVisible()
    user.press("F5", "PgUp", "PgUp", "PgDown")
    assert user.frame.step == step - 1


def test_what_a_lesson_put_on_show_leaves_with_it(user):
    before = user.session.options.shown
    user.lesson("convergence")
    user.press("PgDown", "Q")
    user.command("example-and")  # Without a question.
    assert (user.session.options.shown, user.session.options.companion) == (before, None)
    assert not user.panes.scenes.isVisible() and user.window.banner.isVisible()


def test_a_lesson_that_was_tried_out_is_as_its_captions_say_again(user):
    user.lesson("first-update")
    prepared = on_screen(user)
    for away in (["PgDown", "PgDown", "PgUp", "PgUp"], ["F5"]):
        user.type_in(user.panes.training.fields["rate"], "7")
        user.press("End", "N", *away)
        assert on_screen(user) == prepared and not user.window.commands["undo"].isEnabled()


def test_a_lesson_of_ones_own_keeps_its_steps(user):
    user.lesson("first-update")
    user.press("Shift+Right", "Ctrl+Shift+M")
    step = user.frame.step
    user.press("PgDown", "PgUp")
    assert user.frame.step == step > 0


def test_other_points_can_join_a_lecture_and_their_file_stays_safe(user, prepared, table_file):
    table = table_file("a,b,class\n1,2,x\n3,4,y\n")
    user.open(table, clicking(Button.Cancel))
    assert on_screen(user) == prepared[2]
    user.open(table, clicking(Button.Save))
    assert user.panes.scenes.pager.place.text() == "4 of 4"
    assert user.data.points.tolist() == [[1, 2], [3, 4]]
    user.will_answer(overwriting(table))
    user.command("export-points")
    assert user.window.banner.notice.is_problem and table.read_text().endswith("3,4,y\n")
    user.press("Ctrl+Z")
    assert on_screen(user) == prepared[2] and len(user.document.scenes.lecture.scenes) == 3
    user.example("or")
    assert not user.document.scenes.lecture.is_prepared


def test_a_scene_keeps_the_angle_of_its_3d_view(user, launch, tmp_path):
    user.example("xor")
    user.press("Q", "End", "T", "Ctrl+M")
    space = user.panes.space_3d
    space.repaint()
    usual = space.camera
    QTest.mousePress(space, Qt.MouseButton.LeftButton, pos=QPoint(60, 90))
    QTest.mouseMove(space, QPoint(140, 120))
    QTest.mouseRelease(space, Qt.MouseButton.LeftButton, pos=QPoint(140, 120))
    turned = space.camera
    user.will_answer(naming(path := tmp_path / "turned.perceptron"))
    user.press("Ctrl+S")
    user = launch(tmp_path / "elsewhere")
    user.open(path)
    seen = []
    for _ in range(2):
        user.panes.space_3d.repaint()
        seen.append(user.panes.space_3d.camera)
        user.press("PgDown")
    assert seen[0] != seen[1] == turned != usual


def test_points_at_the_edge_of_a_wide_plane_are_presented_too(launch):
    user = launch(size=(1900, 640))
    user.example("and")
    view = user.plane.view
    user.click(view.to_data(view.width - 30, view.height / 2))
    user.present((1024, 768))
    assert len(user.plane.scatter.visible_rows) == 5


def test_one_long_caption_takes_room_only_from_its_own_scene(user):
    caption(user, "Short.")
    user.press("Ctrl+M")
    caption(user, "A long caption. " * 30)
    view = user.present((1024, 768))
    tall = view.caption.height()
    user.press("PgUp")
    assert view.caption.height() < tall / 3


def test_a_new_caption_makes_a_lesson_work_to_save(user):
    user.lesson("bias")
    caption(user, "Mine")
    assert user.document.unsaved


def test_too_long_a_caption_is_refused_and_not_cut(user):
    def answer(dialog):
        dialog.field.setPlainText("w " * MAX_CAPTION)
        assert not dialog.ok.isEnabled() and len(dialog.texts[0]) > MAX_CAPTION
        cancelling(dialog)

    user.will_answer(answer)
    user.press("F2")
    assert not user.document.scenes.lecture.is_prepared


def test_a_presentation_is_full_screen_with_the_equation_and_one_side_pane(user):
    user.example("xor")
    user.open_tab(user.panes.why)
    user.press("Shift+Right", "Shift+Right")
    equation, view = user.panes.weights.equation.text(), user.present((1024, 768))
    assert not (user.window.menuBar().isVisible() or user.panes.training.isVisible())
    assert view.equation.text() == equation and "x₂" in equation
    assert len(user.plane.picture.witness) == 4  # The proof stays.
    seen = []
    for _ in Side:
        seen += [[pane for pane in (view.why, view.errors, view.step) if pane.isVisible()]]
        user.press("Shift+S")
    assert seen == [[view.why], [view.errors], [], [view.step]]
    user.press("N")
    assert user.panes.neuron.isVisible() and not view.why.isVisible()
    user.press("Escape")
    assert user.panes.neuron.isVisible() and user.panes.why.isVisible()
    assert user.plane.magnification == 1


def test_leaving_full_screen_gives_the_window_back(user):
    user.press("F5")
    assert user.window.isFullScreen()
    user.press("Escape")
    assert not user.window.isFullScreen() and user.window.size().toTuple() == (1280, 720)
    user.press("F5")
    user.window.showNormal()  # As the desktop's own button does.
    user.settle()
    assert user.panes.training.isVisible()


def test_a_problem_is_shown_and_mended_without_leaving(user):
    user.example("valley")
    user.type_in(user.panes.training.fields["rate"], "1")
    user.present((1024, 768))
    assert not user.window.banner.isVisible()
    user.press("End")
    user.click_on(user.window.banner.offers[0])
    assert user.status.startswith("Finished") and user.document.scenes.presenting
    assert not user.window.banner.isVisible()


def test_the_menus_can_be_reached_while_presenting(user):
    user.present((1024, 768))
    [menus] = [w for w in QApplication.allWidgets() if w.accessibleName() == "Menus"]
    titles = [action.text() for action in menus.menu().actions()]
    assert menus.isVisible() and "&Lessons" in titles
    [leave] = [w for w in QApplication.allWidgets() if w.accessibleName() == "Leave"]
    QTest.mouseClick(leave, Qt.MouseButton.LeftButton)
    assert not user.document.scenes.presenting


def test_play_keeps_pace_with_the_points_until_a_speed_is_chosen(user):
    user.press("Ctrl+N", "B")
    slow = user.playback.speed
    while len(user.data) < 300:
        user.drag((0.1, 0.1), (0.9, 0.9))
    assert slow == 2 and len(user.data) / user.playback.speed <= 7
    user.press("[")
    chosen = user.playback.speed
    user.press("Ctrl+A", "Del")
    assert user.playback.speed == chosen


@pytest.mark.parametrize("first", ["three", "blobs"])
def test_names_under_weights_are_whole_after_other_points(user, first, table_file):
    user.example(first)
    if first == "three":
        user.example("iris")
    else:
        user.open(table_file("sepal length,sepal width,c\n1,2,A\n3,4,B\n"))
    header = user.panes.weights.table.verticalHeader()
    assert header.width() > header.fontMetrics().horizontalAdvance("sepal length")
