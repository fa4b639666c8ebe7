"""Homework for a large class, from each command's start to its end."""

import json
import random
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tests.students import class_answers, save

SETTING = (
    "worksheet --roster class.csv --preset mit --title 'Week 2' --out sheets.pdf --key key.pdf "
    "--each sheets --moodle quiz.xml --set set.json --json"
)


def _timed(words, folder):
    command, start = (
        [sys.executable, "-m", "perceptron_gui", *shlex.split(words)],
        time.perf_counter(),
    )
    printed = subprocess.run(command, check=True, capture_output=True, cwd=folder).stdout
    return time.perf_counter() - start, printed


def measure():
    with tempfile.TemporaryDirectory() as folder:
        _timed("worksheet --out warm.pdf", folder)  # This warms the disk cache.
        save(Path(folder, "class.csv"), ["Name"], *([f"Student {n}"] for n in range(200)))
        setting, printed = _timed(SETTING, folder)
        answers = class_answers(json.loads(printed)["variants"], random.Random(0))
        save(Path(folder, "answers.csv"), ["Timestamp", "Name", "Answer"], *answers)
        marking, _ = _timed("mark set.json answers.csv --out marks.csv --feedback pages", folder)
    yield (
        "Setting 200 students: sheets, keys, a PDF each, Moodle",
        f"{setting:.1f} s",
        "15 s",
        setting < 15,
    )
    yield "Marking them, a third with a slip, with feedback", f"{marking:.1f} s", "5 s", marking < 5
