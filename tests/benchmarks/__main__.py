"""Prints the table of docs/performance.md. Each part runs in a fresh process, one at a time."""

import argparse
import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module

from tests.desktop import virtual_screen

PARTS = ("training", "loading", "window", "program")


def measure(part):
    return list(import_module(f"tests.benchmarks.{part}").measure())


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; all by default")
    parts = parser.parse_args().parts or PARTS
    print("| work | measured | target | met |\n| --- | --- | --- | --- |")
    with virtual_screen() as display:
        os.environ.update(DISPLAY=display, QT_QPA_PLATFORM="xcb")
        for part in parts:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                for work, measured, target, met in process.submit(measure, part).result():
                    print(
                        f"| {work} | {measured} | {target} | {'yes' if met else 'no'} |", flush=True
                    )


if __name__ == "__main__":
    main()
