import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from tests.window.driver import LEFT, wait_until

AND = "0 0 -1\n0 1 -1\n1 0 -1\n1 1 1"
SLIPPED = "-1 0 0\n-1 0 0\n-1 0 0\n0 1 1\n-1 1 1\n0 1 2"


class Student:
    def __init__(self, user):
        user.press("Ctrl+K")
        self.user, self.window = user, user.window.checker

    def type(self, box, text):
        QTest.keyClick(box, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        for character in text:
            QTest.keyClick(box, Qt.Key.Key_Return if character == "\n" else character)
        wait_until(
            lambda: (
                not (self.window.points.pause.isActive() or self.window.weights.pause.isActive())
            )
        )
        self.user.settle()

    def click(self, title):
        button = next(each for each in self.window.verdict.buttons if each.text() == title)
        QTest.mouseClick(button, LEFT)
        self.user.settle()

    @property
    def told(self):
        return " ".join(each.text() for each in self.window.verdict.widget().findChildren(QLabel))


@pytest.fixture
def student(user):
    student = Student(user)
    student.type(student.window.points, AND)
    return student


def test_from_launch_to_the_step_of_a_slip(student, user):
    student.type(student.window.weights, SLIPPED)
    assert "Step 6 is where they part. The update has the wrong sign." in student.told
    assert "(−2, 1, 0)" in student.told and "(0, 1, 2)" in student.told
    student.click("Use These Settings and Show Step 6")
    assert user.frame.step == 6 and user.weights.tolist() == [[-2, 1, 0]]
    plane = QRect(user.plane.mapToGlobal(user.plane.rect().topLeft()), user.plane.size())
    assert not plane.intersects(student.window.geometry())

    student.type(student.window.weights, "-1 0 0\n-1 0 0\n-1 0 0\n-1 1 1")
    assert "The bias was not updated." in student.told and user.frame.step == 4


def test_settings_are_adopted_and_undone_as_one(student, user):
    before = user.document.project.settings
    student.type(student.window.weights, "w = (3, 2), b = -4")
    assert "a score of 0 counts as a mistake" in student.told and "MIT" in student.told
    student.click("Use These Settings")
    assert student.told == "These agree." and user.weights.tolist() == [[-4, 3, 2]]
    assert user.document.project.settings.rate == 1
    user.press("Ctrl+Z")
    assert user.document.project.settings == before and "These are right if" in student.told


def test_another_positive_class_leaves_the_start_alone(student, user):
    user.document.change_settings(order="file", rate=1.0, update="label", tie="mistake")
    student.type(student.window.start, "1, 0, 0\n")
    student.type(student.window.weights, "1 0 0\n1 0 0\n1 0 0\n0 -1 -1\n1 -1 -1\n2 -1 0")
    assert "class -1 is the positive one" in student.told
    student.click("Use These Settings")
    assert student.told.startswith("These agree.")
    assert user.data.classes == ("1", "-1") and user.document.project.settings.init == (1, 0, 0)


def test_it_follows_the_points(student, user):
    user.document.change_settings(order="file", rate=1.0, update="label")
    student.type(student.window.weights, "-3, 2, 1")
    assert student.told == "These agree."
    student.type(student.window.points, "0 0 5 -1\n0 1 2 -1\n1 0 1 1\n3 1 2 1\n1 1 1 1")
    assert "These agree" not in student.told and len(user.data.features) == 3
    student.type(student.window.weights, "<b>1</b>")
    assert "These points need the bias and 3 weights." in student.told
    user.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert len(user.data) == 20


def test_a_check_can_be_cancelled_and_asked_for_again(student, user):
    student.window.checker.take("7, -31, 13")
    QTest.mouseClick(student.window.progress.cancel, LEFT)
    user.settle()
    assert student.told == "Not checked."
    student.click("Check")
    assert "none of the conventions tried" in student.told
