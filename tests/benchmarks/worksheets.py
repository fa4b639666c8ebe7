"""A set of worksheets for a large class, from the command's start to its end."""

import subprocess
import sys
import tempfile
import time


def measure():
    with tempfile.TemporaryDirectory() as folder:
        outputs = [f"--{name}={folder}/{name}.pdf" for name in ("out", "key")]
        command = [sys.executable, "-m", "perceptron_gui", "worksheet", *outputs]
        subprocess.run(command, check=True, capture_output=True)  # This warms the disk cache.
        start = time.perf_counter()
        whole = ["--variants=200", f"--projects={folder}/points"]
        subprocess.run([*command, *whole], check=True, capture_output=True)
        seconds = time.perf_counter() - start
    yield "200 worksheets, with their keys and points", f"{seconds:.1f} s", "20 s", seconds < 20
