"""What a PDF really says, read by poppler."""

import re
import subprocess


def pages_of(path):
    command = ["pdftotext", "-layout", "-enc", "UTF-8", str(path), "-"]
    return subprocess.run(command, check=True, capture_output=True).stdout.decode().split("\f")[:-1]


def table_of(page):
    """The words of each row of steps, from row 0."""
    lines = re.split(r"^ *step .*$", page, flags=re.MULTILINE)[1].splitlines()
    return [line.replace("−", "-").split() for line in lines if re.match(" *[0-9]", line)]
