"""A kernel's α are all that it learns, so choosing one sizes the points by them."""

from perceptron_gui.document.scene import Show
from perceptron_gui.learning.model import Model
from perceptron_gui.session.options import Options


def is_sized_unasked(model: Model) -> bool:
    return model.kernel is not None


class Sizing:
    """Works the user's own toggle, so that the menu tells the truth, and puts it back after."""

    def __init__(self, options: Options) -> None:
        self._options = options
        self._unasked = False
        self._was_on = False

    def follow(self, model: Model) -> None:
        if is_sized_unasked(model) == self._unasked:
            return
        self._unasked, on = not self._unasked, Show.COUNTS in self._options.shown
        if self._unasked:
            self._was_on = on
        self._options.show(Show.COUNTS, self._unasked or (on and self._was_on))
