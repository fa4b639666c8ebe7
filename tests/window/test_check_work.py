import pytest
from PySide6.QtCore import QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from tests.window.driver import LEFT, naming, wait_until
from tests.window.homework import set_option

AND = "0 0 -1\n0 1 -1\n1 0 -1\n1 1 1"
SLIPPED = "-1 0 0\n-1 0 0\n-1 0 0\n0 1 1\n-1 1 1\n0 1 2"
TIES_ERR = "-1 0 0\n0 1 1\n-1 1 1\n-2 1 0\n-1 2 1\n-2 2 0\n-3 1 0\n-2 2 1"
TIES_ERR += "\n-3 1 1\n-2 2 2\n-3 2 1\n-2 3 2\n-3 3 1"
ADALINE_AT_A_HALF = "-0.5,0,0\n-0.75,0,-0.25\n-0.875,-0.125,-0.25\n0.25,1,0.875"
KEYS = {"\n": Qt.Key.Key_Return, "\b": Qt.Key.Key_Backspace}


class Student:
    def __init__(self, user):
        user.press("Ctrl+K")
        self.user, self.window = user, user.window.checker
        self.fields = self.window.given.lines

    def type(self, box, text):
        QTest.keyClick(box, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
        for character in text:
            QTest.keyClick(box, KEYS.get(character, character))
        parts = self.window.points, self.window.weights, self.window.given
        wait_until(lambda: not any(part.pause.isActive() for part in parts))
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
    assert "(−2, 1, 0)" not in student.told and user.frame.step == 0
    student.click("Use These Settings and Show Step 6")
    assert "(−2, 1, 0)" in student.told and "(0, 1, 2)" in student.told
    assert user.frame.step == 6 and user.weights.tolist() == [[-2, 1, 0]]
    plane = QRect(user.plane.mapToGlobal(user.plane.rect().topLeft()), user.plane.size())
    assert not plane.intersects(student.window.geometry())

    student.type(student.window.weights, "-1 0 0\n-1 0 0\n-1 0 0\n-1 1 1")
    assert "The bias was not updated." in student.told
    assert "(0, 1, 1)" not in student.told and user.frame.step == 6
    student.click("Show Step 4")
    assert "(0, 1, 1)" in student.told and user.frame.step == 4


@pytest.mark.parametrize("answer", ["-7, 2, 1", "-4, 3, 2", "-6, 4, 2", "0, 0, 0"])
def test_the_answer_comes_only_behind_its_button(student, user, answer):
    user.document.change_settings(order="file", rate=1.0, update="label")
    student.type(student.window.weights, answer)
    assert "−3" not in student.told and "right" not in student.told and user.frame.step == 0
    student.click("Show the Answer")
    assert "training ends at (−3, 2, 1)" in student.told
    student.type(student.window.weights, "-8, 2, 1")
    assert "−3" not in student.told


def test_settings_are_adopted_and_undone_as_one(student, user):
    before = user.document.project.settings
    student.type(student.window.weights, "w = (3, 2), b = -4")
    assert "a score of 0 counts as a mistake" in student.told and "MIT" in student.told
    assert "Change the settings" in student.window.verdict.buttons[0].toolTip()
    student.click("My Exercise Says So")
    assert student.told == "These agree." and user.weights.tolist() == [[-4, 3, 2]]
    assert student.fields["rate"].text() == "1"
    user.press("Ctrl+Z")
    assert user.document.project.settings == before and not student.fields["rate"].text()
    assert student.told.startswith("These are not confirmed.")


def test_a_table_may_go_on_after_its_settings_are_adopted(student):
    student.type(student.window.weights, "-1 0 0\n0 1 1\n-1 1 1\n-2 1 0")
    student.click("Use These Settings")
    student.type(student.window.weights, "-1 0 0\n0 1 1\n-1 1 1\n-2 1 0\n-1 2 1")
    assert student.told.startswith("These agree so far.")
    assert "Also given: the points are taken in the order given" in student.window.status.text()


def test_an_adopted_rate_is_not_replaced_by_the_automatic_one(student, user):
    student.type(student.window.weights, "-0.1 0 0\n-0.19 0 -0.09\n-0.271 -0.081 -0.09")
    assert "the rule is Adaline" in student.told
    student.click("Use These Settings")
    assert student.told.startswith("These agree") and user.document.project.choices == []


def test_a_course_and_a_setting_from_the_panel_are_facts(student, user):
    student.type(student.window.weights, TIES_ERR)
    assert student.told.startswith("These are right so far if")
    user.choose(user.panes.training.course, "Berkeley CS188")
    assert "right" not in student.told and "But as given, a score of 0" in student.told
    assert student.window.status.text().endswith("Also given: the course is Berkeley CS188.")
    user.press("Ctrl+Z")
    user.type_in(user.panes.training.fields["rate"], "3")
    assert "right" not in student.told and student.fields["rate"].text() == "3"


def test_a_rate_typed_at_its_default_is_a_fact_until_it_is_cleared(student):
    student.type(student.window.weights, TIES_ERR)
    student.type(student.fields["rate"], "0.1\n")
    assert "right" not in student.told and "But as given, the rate is 0.1" in student.told
    student.type(student.fields["rate"], "\b\n")
    assert student.told.startswith("These are right so far if")


def test_an_exercise_with_a_threshold_and_a_start_without_a_bias(student, user):
    for name, text in {"init": "0.3, -0.1", "threshold": "0.2", "rate": "0.1"}.items():
        student.type(student.fields[name], text + "\n")
    assert user.document.project.settings.init == (0, 0.3, -0.1)
    student.type(student.window.weights, "w1 = 0.1, w2 = 0.1")
    assert student.told.startswith("These are right if") and "there is no bias" in student.told
    student.click("Use These Settings")
    assert student.told == "These agree."


def test_weights_that_get_points_wrong_are_final_once_the_epochs_are_given(student, user):
    user.choose(student.window.given.rule, "Perceptron")
    student.type(student.window.weights, "0, 1, 1")
    assert "not confirmed" in student.told and "get 3 points wrong" in student.told
    student.type(student.fields["epochs"], "1\n")
    assert student.told.startswith("These are right if")


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("init", "1, 2, 3, 4", "need 3 numbers, not 4"),
        ("init", "l, 1, 1", '"l" is not a number'),
        ("rate", "-1", "must be a positive number"),
        ("epochs", "1.5", "not a whole number"),
    ],
)
def test_a_field_that_cannot_be_used_holds_the_verdict_back(student, user, name, text, said):
    before = user.document.project
    student.type(student.window.weights, "-3, 2, 1")
    student.type(student.fields[name], text + "\n")
    assert said in student.window.status.text() and student.fields[name].text() == text
    assert "right" not in student.told and user.document.project is before


def test_a_start_may_be_typed_before_its_points(student, user):
    student.type(student.fields["init"], "1, 2, 3, 4\n")
    student.type(student.window.points, "0 0 5 -1\n0 1 2 -1\n1 0 1 1\n3 1 2 1\n1 1 1 1")
    assert user.document.project.settings.init == (1, 2, 3, 4)


def test_another_positive_class_leaves_the_start_alone(student, user):
    user.document.change_settings(order="file", rate=1.0, update="label", tie="mistake")
    student.type(student.fields["init"], "1, 0, 0\n")
    student.type(student.window.weights, "1 0 0\n1 0 0\n1 0 0\n0 -1 -1\n1 -1 -1\n2 -1 0")
    assert "class -1 is the positive one" in student.told
    student.click("Use These Settings")
    assert student.told.startswith("These agree")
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
    assert "No likely conventions" in student.told


@pytest.mark.parametrize("start", ["0,5,5", "5, 5"])
@pytest.mark.parametrize("half_typed", ["0, 0", "0 0 0 -1\n1 1 1 1", "0 0 -1\n0 1 1\n1 0 2"])
def test_the_fields_outlast_half_typed_points(user, start, half_typed):
    student = Student(user)
    typed = {"init": start, "rate": "1", "threshold": "1/2"}
    for name, text in typed.items():
        student.type(student.fields[name], text + "\n")
    before = user.document.project
    for points in (half_typed, AND):
        student.type(student.window.points, points)
        assert {name: student.fields[name].text() for name in typed} == typed
    assert user.document.project.settings == before.settings
    assert before.settings.init == (0, 5, 5)
    student.type(student.window.weights, "-3, 2, 1")
    assert "right" not in student.told and "These agree" not in student.told
    user.press("Ctrl+Z")
    assert user.document.project is before


def test_a_start_that_does_not_fit_holds_the_verdict_back_until_undo(student, user):
    student.type(student.fields["init"], "0,5,5\n")
    student.type(student.window.points, "0 -1\n1 1")
    student.type(student.window.weights, "-1, 1")
    assert "need 2 numbers, not 3" in student.window.status.text()
    assert student.told == "Not checked."
    user.press("Ctrl+Z")
    assert student.window.status.text().startswith("Checking against the 4 points")


def test_the_panels_settings_outlast_a_half_typed_class(student, user):
    user.document.change_settings(margin=1.0)
    before = user.document.project.settings
    student.type(student.window.points, AND + "\n2 2 2")
    assert user.document.project.settings != before
    student.type(student.window.points, AND + "\n2 2 1")
    assert user.document.project.settings == before


@pytest.fixture
def adaline(user):
    user.example("and")
    student = Student(user)
    user.choose(student.window.given.rule, "Adaline")
    student.type(student.window.weights, ADALINE_AT_A_HALF)
    assert is_rate_free(student)
    return student


def is_rate_free(student):
    is_free = student.told.startswith("These are right")
    assert student.fields["rate"].text() == ("" if is_free else "0.1")
    return is_free


@pytest.mark.parametrize("start", ["", "0, 0, 0"])
def test_the_default_rate_typed_in_the_panel_is_a_fact_until_undone(adaline, user, start):
    adaline.type(adaline.fields["init"], start + "\n")
    assert is_rate_free(adaline)
    set_option(user, "rate", "0.1")
    assert not is_rate_free(adaline)
    user.plane.setFocus()
    user.press("Ctrl+Z")
    assert is_rate_free(adaline)


def test_a_rate_stays_with_its_scene_and_its_file(adaline, user, tmp_path):
    adaline.type(adaline.fields["rate"], "0.1\n")
    user.press("Ctrl+M")
    assert not is_rate_free(adaline)
    adaline.type(adaline.fields["rate"], "\b\n")
    user.will_answer(naming(tmp_path / "work.perceptron"))
    user.press("Ctrl+S", "PgUp")
    assert not is_rate_free(adaline)
    user.open(tmp_path / "work.perceptron")
    assert not is_rate_free(adaline)
    user.press("PgDown")
    assert is_rate_free(adaline) and "rate" in user.document.project.choices


def test_a_field_counts_without_enter_and_is_undone_as_one(adaline, user):
    adaline.type(adaline.fields["rate"], "1/")
    assert adaline.told == "Not checked." and adaline.fields["rate"].text() == "1/"
    adaline.type(adaline.fields["rate"], "2")
    adaline.type(adaline.fields["rate"], "0.1")
    assert not is_rate_free(adaline)
    user.press("Ctrl+Z")
    assert is_rate_free(adaline)


def test_mazurs_example_is_stated_in_the_form_and_checked_value_by_value(user):
    student = Student(user)
    form = student.window.given
    assert student.fields["threshold"].isVisible() and not student.fields["hidden"].isVisible()
    student.type(student.window.points, "x1,x2,t1,t2\n0.05,0.1,0.01,0.99")
    user.choose(form.rule, "Network")
    assert student.fields["hidden"].isVisible() and not student.fields["threshold"].isVisible()
    start = ".35,.15,.2,.35,.25,.3,.6,.4,.45,.6,.5,.55"
    for name, text in (("hidden", "2"), ("rate", "0.5"), ("init", start)):
        student.type(student.fields[name], text)
    assert 'the targets are "t1", "t2"' in student.window.status.text()

    student.type(student.window.weights, "h1 = 0.59327\no1 = 0.751365\nw5 = 0.358916")
    assert "right if the activation is sigmoid and the output is sigmoid" in student.told
    student.click("Use These Settings")
    assert "These agree." in student.told

    student.type(student.window.weights, "w1 = 0.149818\nw5 = 0.358916")
    assert "x₁ to h₁ (your w1)" in student.told and "updated weights" in student.told
    assert "0.149781" not in student.told
    student.click("Show Step 1")
    assert "0.149781" in student.told and user.frame.step == 1
