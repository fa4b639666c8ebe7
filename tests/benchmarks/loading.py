"""How long a million-row CSV file takes to read, beside a bare pandas.read_csv."""

import tempfile
import time
import timeit
from pathlib import Path

import numpy as np
import pandas as pd

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.files.points_csv import save_points
from perceptron_gui.files.tables.reading import read_dataset

ROWS = 1_000_000
REPEATS = 5


def measure():
    """The readers take turns, so that noise hits both. The times are CPU times."""
    points = np.random.default_rng(0).normal(size=(ROWS, 2))
    labels = (points[:, 0] > points[:, 1]).astype(np.uint8)
    readers = {"read_dataset": read_dataset, "pandas.read_csv": pd.read_csv}
    seconds = dict.fromkeys(readers, np.inf)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "points.csv")
        save_points(path, Dataset(points, labels, ("x1", "x2"), ("cat", "dog")))
        for _ in range(REPEATS):
            for name, read in readers.items():
                taken = timeit.timeit(lambda read=read: read(path), time.process_time, number=1)
                seconds[name] = min(seconds[name], taken)
    ours, theirs = seconds.values()
    measured = f"{ours:.2f} s against {theirs:.2f} s: {ours / theirs:.1f}× the time"
    return [("read a million-row CSV", measured, "5× pandas.read_csv", ours <= 5 * theirs)]
