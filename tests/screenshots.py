"""Takes the README's screenshots of the real window, into the folder given."""

import sys
import tempfile
from pathlib import Path

from perceptron_gui.ui.app import make_application
from tests.window.driver import User, wait_until


def main(folder):
    _application = make_application()
    with tempfile.TemporaryDirectory() as home:
        user = User(Path(home))
        user.command("theme-light")
        user.press(*["Ctrl+Right"] * 2, "Shift+Right")
        wait_until(lambda: user.plane.drawn_weights() is user.weights)  # The boundary glides.
        user.window.grab().save(str(folder / "window.png"))
        user.command("theme-dark")
        user.example("xor")
        user.open_tab(user.panes.why)
        user.press("End")
        user.window.grab().save(str(folder / "why.png"))
        user.leave()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
