"""Prints the table of docs/performance.md. Each part runs in a fresh process, one at a time."""

import argparse
import os
import subprocess
import sys
from importlib import import_module

from tests.desktop import virtual_screen

PARTS = ("training", "loading", "window", "large", "program", "worksheets")


def print_rows(part):
    for work, measured, target, met in import_module(f"tests.benchmarks.{part}").measure():
        print(f"| {work} | {measured} | {target} | {'yes' if met else 'no'} |", flush=True)


def print_table(parts):
    print("| work | measured | target | met |\n| --- | --- | --- | --- |", flush=True)
    with virtual_screen() as display:
        environment = os.environ | {"DISPLAY": display, "QT_QPA_PLATFORM": "xcb"}
        for part in parts:
            command = [sys.executable, "-m", "tests.benchmarks", "--here", part]
            subprocess.run(command, env=environment, check=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
parser.add_argument("--here", choices=PARTS, help="run one part in this process, on this display")
options = parser.parse_args()
if options.here:
    print_rows(options.here)
else:
    print_table(options.parts or PARTS)
