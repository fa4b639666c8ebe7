"""Opens points with settings, for tests of how a run is drawn."""

from perceptron_gui.document.project import new_project
from perceptron_gui.document.scene import Lecture
from perceptron_gui.learning.settings import Settings
from perceptron_gui.lessons.examples import EXAMPLES
from perceptron_gui.session.origin import Origin

IRIS = EXAMPLES["iris"].project().data
TWO_IRISES = IRIS.with_rows(IRIS.labels < 2).with_class_order([0, 1])
LENGTHS = TWO_IRISES.with_features([0, 2])
XOR = EXAMPLES["xor"].project().data


def load(user, data, *keys, **options):
    user.document.open(Lecture.of(new_project(data, Settings(**options))), Origin())
    user.settle()
    user.press(*keys)
