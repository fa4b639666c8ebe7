"""What macOS and a trackpad send, and keys that need no Fn."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QAction, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication, QMenu

from tests.window.driver import PLAIN, in_widget


def test_only_quit_and_about_may_move_to_the_application_menu(user):
    menus = [menu for menu in user.window.findChildren(QMenu) if menu.title()]
    actions = {action for menu in menus for action in (menu.menuAction(), *menu.actions())}
    roles = {a.text(): a.menuRole() for a in actions if a.text() and a.menuRole().value}
    assert roles == {"&Quit": QAction.MenuRole.QuitRole, "&About": QAction.MenuRole.AboutRole}


def test_every_command_has_a_key_that_a_laptop_has(user):
    behind_fn = {"Home", "End", "PgUp", "PgDown", "Del", *(f"F{n}" for n in range(1, 13))}
    for command in user.window.commands.items:
        keys = {key.toString() for key in user.window.commands[command.name].shortcuts()}
        assert not keys or keys - behind_fn, command.name
    user.lesson("first-update")
    user.press("Ctrl+Shift+P", "Down", "Down", "Down", "Up", "Ctrl+Down")
    assert user.document.scenes.presenting and user.document.scenes.lecture.current == 1
    assert user.frame.snapshot.converged
    user.press("Ctrl+Up")
    assert user.frame.step == 0


def test_a_field_keeps_its_up_and_down(user):
    user.click_on(user.panes.training.fields["epochs"])
    user.press("Up", "Up", "Down", "Return")
    assert user.document.project.settings.epochs == 101 and user.frame.step == 0


def test_two_fingers_pan_and_a_pinch_zooms_about_the_pointer(user):
    plane, at = user.plane, in_widget(user.plane, (1, 1))
    on_screen, width = QPointF(plane.mapToGlobal(at)), plane.view.right - plane.view.left
    moving, no_button = Qt.ScrollPhase.ScrollUpdate, Qt.MouseButton.NoButton
    swipe = QWheelEvent(
        at, on_screen, QPoint(30, -20), QPoint(60, -40), no_button, PLAIN, moving, False
    )
    QApplication.sendEvent(plane.viewport(), swipe)
    moved = in_widget(plane, (1, 1))
    assert (moved - at).toTuple() == pytest.approx((30, -20), abs=0.5)
    assert plane.view.right - plane.view.left == pytest.approx(width, rel=0.01)
    zoom, pad = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    pinch = QNativeGestureEvent(zoom, pad, 2, moved, moved, on_screen, 0.25, QPointF())
    QApplication.sendEvent(plane.viewport(), pinch)
    assert plane.view.right - plane.view.left == pytest.approx(width / 1.25, rel=0.02)
    assert in_widget(plane, (1, 1)).toTuple() == pytest.approx(moved.toTuple(), abs=4)
