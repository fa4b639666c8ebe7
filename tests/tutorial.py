"""The steps of docs/tutorial.md, by keys and clicks. Its test and its pictures both take them."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.window.driver import LEFT, RIGHT, naming, wait_until

BY_HAND = "-1, 1, -1\n-1, 1, -1\n0, 2, 0\n-1, 3, 1"
CORRECTED = "1, 1, -1"


def choose_from_menus(user, *titles):
    menu = user.window.menuBar()
    for title in titles:
        if menu is not user.window.menuBar():
            wait_until(menu.isVisible)
        [entry] = [each for each in menu.actions() if each.text().replace("&", "") == title]
        QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(entry).center())
        menu = entry.menu()
    user.settle()


def follow_tutorial(user, folder):
    """Yields the name of each moment that the page describes."""
    panes = user.panes
    user.press("Ctrl+N")
    choose_from_menus(user, "Edit", "Snap to the Grid")
    choose_from_menus(user, "View", "Zoom Out")
    for place, button in (((-1, 1), LEFT), ((-2, 0), LEFT), ((1, 1), RIGHT), ((-1, -1), RIGHT)):
        user.click((place[0] + 0.07, place[1] - 0.05), button)  # No hand is exact.
    user.type_in(panes.training.rate, "0.5")
    user.choose(panes.training.order, "As in the file")
    yield "points"
    for step in range(1, 5):
        user.press("Right")
        yield f"step {step}"
    user.press("Space")
    wait_until(lambda: not user.playback.playing)
    user.settle()
    yield "converged"
    user.will_answer(naming(folder / "first"))
    user.press("Ctrl+S")

    choose_from_menus(user, "Examples", "XOR")
    user.press("End")
    user.open_tab(panes.why)
    yield "xor"
    user.take_remedy("Quadratic features")
    yield "curved"

    user.open(folder / "first.perceptron")
    user.press("Ctrl+K")
    checker = user.window.checker
    QTest.mouseClick(checker.weights.viewport(), LEFT, pos=QPoint(9, 9))
    _type_answer(checker, BY_HAND)
    yield "slip"
    QTest.mouseClick(checker.verdict.buttons[0], LEFT)
    user.settle()
    yield "shown"
    QTest.keyClick(checker.weights, Qt.Key.Key_Home, Qt.KeyboardModifier.ShiftModifier)
    _type_answer(checker, CORRECTED)
    yield "agrees"
    QTest.keyClick(checker, Qt.Key.Key_Escape)
    user.settle()

    user.press("End")
    user.will_answer(naming(folder / "weights.csv"))
    user.press("Ctrl+E")
    user.will_answer(naming(folder / "run"))
    choose_from_menus(user, "File", "Export", "Web Page…")
    yield "exported"


def _type_answer(checker, text):
    for character in text:
        QTest.keyClick(checker.weights, Qt.Key.Key_Return if character == "\n" else character)
    wait_until(lambda: not (checker.weights.pause.isActive() or checker.checker.job.busy))
    QApplication.processEvents()
