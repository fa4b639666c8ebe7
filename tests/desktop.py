"""The real program on a virtual screen of its own."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager


@contextmanager
def virtual_screen(size="1280x720"):
    """Yields the name of a new X display."""
    command = [
        "Xvfb",
        "-displayfd",
        "1",
        "-screen",
        "0",
        f"{size}x24",
        "-nolisten",
        "tcp",
        "-noreset",
    ]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


class Program:
    def __init__(self, display, home, *arguments):
        self.environment = os.environ | {
            "DISPLAY": display,
            "QT_QPA_PLATFORM": "xcb",
            "QT_QPA_PLATFORMTHEME": "generic",
            "XDG_DATA_HOME": str(home),
            "XDG_CONFIG_HOME": str(home),
        }
        command = [sys.executable, "-m", "perceptron_gui", *map(str, arguments)]
        self.process = subprocess.Popen(
            command, env=self.environment, stderr=subprocess.PIPE, text=True
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        self.process.stderr.close()

    def xdotool(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(
            command, env=self.environment, capture_output=True, text=True, timeout=60
        ).stdout

    def wait_until(self, condition):
        """Each try is a round trip to the X server, which paces the loop."""
        deadline = time.monotonic() + 120
        while not (result := condition()):
            assert self.process.poll() is None, self.process.stderr.read()
            assert time.monotonic() < deadline, "It never happened."
            self.xdotool("getmouselocation")
        return result

    def find(self, title):
        return self.wait_until(
            lambda: self.xdotool("search", "--onlyvisible", "--name", title).split()
        )[0]

    def focus(self, title):
        """There is no window manager to do it."""
        self.window = self.find(title)
        self.xdotool("windowfocus", "--sync", self.window)

    def press(self, *keys):
        self.xdotool("key", *keys)

    def click(self, x, y, button=1):
        self.xdotool("mousemove", "--window", self.window, x, y, "click", button)

    def exit_status(self):
        """The exit code and all that was written to standard error."""
        return self.process.wait(60), self.process.stderr.read()
