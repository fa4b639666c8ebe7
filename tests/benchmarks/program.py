"""The program as a process: how soon it appears, what it costs at rest, and that it quits."""

import os
import statistics
import tempfile
import time

import psutil

from tests.desktop import Program

LAUNCHES = int(os.environ.get("PERCEPTRON_LAUNCHES", "10"))
REST_SECONDS = 10


def measure():
    display, waits, unclean = os.environ["DISPLAY"], [], 0
    with tempfile.TemporaryDirectory() as home:
        for launch in range(LAUNCHES):
            start = time.perf_counter()
            with Program(display, home) as program:
                program.focus("Perceptron")
                waits.append(time.perf_counter() - start)
                program.press("space")
                time.sleep(launch % 5 * 0.4)  # Quit at every stage of starting the engine.
                program.press("ctrl+q")
                unclean += program.exit_status() != (0, "")
        with Program(display, home) as program:
            program.focus("Perceptron")
            program.press("End")
            time.sleep(4)
            process = psutil.Process(program.process.pid)
            load = process.cpu_percent(REST_SECONDS)
    median = statistics.median(waits)
    yield "the window appears, on a later launch", f"{median:.2f} s", "2 s", median < 2
    yield f"start, play and quit {LAUNCHES} times", f"{unclean} unclean exits", "none", not unclean
    yield "paused and idle", f"{load:.1f}% of a core", "1%", load < 1
