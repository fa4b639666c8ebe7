"""`show` in real hosts: a script, IPython, a Jupyter kernel and debuggers, on a screen or none."""

import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress
from html.parser import HTMLParser

import pytest

from perceptron_gui import train
from tests.browser import Chromium
from tests.desktop import Program, virtual_screen

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Xvfb, or no display at all")

GATE = [[0, 0], [0, 1], [1, 0], [1, 1]], [-1, -1, -1, 1]
CALL = f"import perceptron_gui; perceptron_gui.show(*{GATE}, order='file')"
_TRIES = 10_000
"""Each is a round trip to the X server, which paces the loop."""


class Host(Program):
    """Python with these arguments, whose input and output are pipes."""

    def __init__(self, display, home, *arguments):
        homes = ["XDG_DATA_HOME", "XDG_CONFIG_HOME", "IPYTHONDIR", "JUPYTER_RUNTIME_DIR"]
        self.environment = os.environ | dict.fromkeys(homes, str(home))
        self.environment |= {"DISPLAY": display, "WAYLAND_DISPLAY": "", "QT_QPA_PLATFORM": ""}
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        command = [sys.executable, "-u", *map(str, arguments)]
        self.process = subprocess.Popen(command, env=self.environment, text=True, **pipes)

    def __exit__(self, *_):
        for window in self.windows():
            with suppress(ValueError, ProcessLookupError):
                os.kill(int(self.xdotool("getwindowpid", window)), signal.SIGKILL)
        self.process.kill()
        self.process.__exit__(None, None, None)

    def windows(self):
        return self.xdotool("search", "--onlyvisible", "--name", "From Python").split()

    def type(self, line):
        print(line, file=self.process.stdin, flush=True)

    def finish(self):
        out, errors = self.process.communicate(timeout=240)
        assert self.process.returncode == 0, errors
        return out

    def quit_window(self):
        """Only a window whose event loop runs can obey."""
        self.focus("From Python")
        assert any(self.press("ctrl+q") or not self.windows() for _ in range(_TRIES))


@pytest.fixture
def screen():
    with virtual_screen() as display:
        yield display


def test_a_script_waits_until_the_window_is_closed_and_loads_no_qt(screen, tmp_path):
    with Host(screen, tmp_path, "-c", f"{CALL}; import sys; print('PySide6' in sys.modules)") as it:
        it.find("From Python")
        assert it.process.poll() is None
        it.quit_window()
        assert it.finish() == "False\n"


def test_a_thread_can_show_beside_an_application_without_widgets(screen, tmp_path):
    source = f"""
import threading
from PySide6.QtWidgets import QApplication
from PySide6.QtCore import QCoreApplication
app = QCoreApplication([])
threading.Thread(target=exec, args=[{CALL!r}, {{}}]).start()
"""
    with Host(screen, tmp_path, "-c", source) as host:
        host.quit_window()
        host.finish()


def test_ctrl_c_ends_the_script_and_its_window(screen, tmp_path):
    source = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler); {CALL}"
    with Host(screen, tmp_path, "-c", source) as host:
        host.find("From Python")
        host.process.send_signal(signal.SIGINT)
        assert "KeyboardInterrupt" in host.exit_status()[1]
        assert any(not host.windows() for _ in range(_TRIES))


QT_LOOP = """
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
app = QApplication([])
QTimer.singleShot(0, lambda: breakpoint())
app.exec()
"""
CONSOLES = {
    "IPython": ["-m", "IPython", "--simple-prompt"],
    "pdb": ["-c", "breakpoint(); pass"],
    "pdb, stopped in a Qt loop": ["-c", QT_LOOP],
}


@pytest.mark.parametrize("console", CONSOLES)
def test_a_console_goes_on_while_the_window_answers(console, screen, tmp_path):
    with Host(screen, tmp_path, *CONSOLES[console]) as host:
        host.type(f"{CALL}; print('back', 6 * 7)")
        assert any("back 42" in line for line in host.process.stdout)
        host.quit_window()


@contextmanager
def notebook(display, home, *cells):
    """Yield the host and what the cells displayed, while their kernel still runs."""
    source = f"""
import json
from jupyter_client.manager import run_kernel
with run_kernel() as kernel:
    heard = []
    for cell in {cells!r}:
        kernel.execute_interactive(cell, output_hook=heard.append, timeout=200)
    shown = [each["content"] for each in heard if each["msg_type"] in ("display_data", "error")]
    print(json.dumps(shown))
    input()
"""
    with Host(display, home, "-c", source) as host:
        try:
            yield host, json.loads(host.process.stdout.readline())
        finally:
            host.type("")
            host.process.wait(60)


@pytest.mark.parametrize("before", ["pass", "%gui qt"])
def test_a_notebook_goes_on_while_the_window_answers(before, screen, tmp_path):
    with notebook(screen, tmp_path, f"{before}\n{CALL}") as (host, shown):
        assert shown == []
        host.quit_window()


class Tags(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.found = []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.found.append((tag, dict(attributes)))


@pytest.mark.parametrize("display", ["", "nonsense"])
def test_a_notebook_without_a_working_display_gets_the_run_as_a_page(display, tmp_path):
    with notebook(display, tmp_path, CALL) as (_, [shown]):
        [(tag, frame)] = Tags(shown["data"]["text/html"]).found
    assert (tag, frame["sandbox"]) == ("iframe", "allow-scripts")
    (page := tmp_path / "page.html").write_text(frame["srcdoc"], "utf-8")
    browser, model = Chromium(tmp_path / "profile"), train(*GATE, order="file")
    try:
        browser.open(page, (900, 640))
        browser.press("End")
        assert f"{model.training.updates} updates" in browser.text("status")
    finally:
        browser.close()


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ("pass", "There is no display"),
        ("os.environ['QT_QPA_PLATFORM'] = 'offscreen'", "There is no display"),
        ("os.environ['DISPLAY'] = 'nonsense'", "Qt cannot use the display"),
    ],
)
def test_a_script_without_a_working_display_gets_an_error_and_no_abort(change, said, tmp_path):
    source = f"""
import os, perceptron_gui
{change}
for more in ({{"rate": -1}}, {{"init": [1]}}, {{}}):
    try:
        perceptron_gui.show(*{GATE}, **more)
    except perceptron_gui.InputError as error:
        print({said!r} in str(error))
"""
    with Host("", tmp_path, "-c", source) as host:
        assert host.finish().split() == ["False", "False", "True"]
