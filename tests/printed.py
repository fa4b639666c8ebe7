"""What a PDF really says, read by poppler."""

import re
import subprocess

import numpy as np


def pages_of(path):
    command = ["pdftotext", "-layout", "-enc", "UTF-8", str(path), "-"]
    return subprocess.run(command, check=True, capture_output=True).stdout.decode().split("\f")[:-1]


def table_of(page):
    """The words of each row of steps, from row 0."""
    lines = re.split(r"^ *step .*$", page, flags=re.MULTILINE)[1].splitlines()
    return [line.replace("−", "-").split() for line in lines if re.match(" *[0-9]", line)]


def picture_of(path, page):
    """A page's greys, from 0 for black, with two pixels to a printer's point."""
    command = ["pdftoppm", "-gray", "-r", "144", "-f", str(page), "-l", str(page), str(path)]
    image = subprocess.run(command, check=True, capture_output=True).stdout
    _, size, _, greys = image.split(b"\n", 3)
    return np.frombuffer(greys, np.uint8).reshape(-1, int(size.split()[0]))
