"""Small data sets and models for the tests of exports and evaluation."""

import csv

import numpy as np
from sklearn.datasets import load_iris

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import trained

ODD_FEATURES = ('a """ \\ {b}', "=1+1", "größe\n(cm)", "class")
ODD_CLASSES = ("'); raise SystemExit #", "@猫|_$%&", "-1")


def dataset(points, labels, features=("x1", "x2"), classes=("-1", "1")):
    return Dataset(np.array(points, float), np.array(labels, np.uint8), features, classes)


AND = dataset([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 0, 0, 1])


def iris(class_count=3):
    points, labels = load_iris(return_X_y=True)
    rows = labels >= 3 - class_count
    return dataset(
        points[rows], labels[rows] - (3 - class_count), ODD_FEATURES, ODD_CLASSES[:class_count]
    )


def model_of(data, **options):
    return trained(Run(data, Settings(**options))).snapshot().exported()


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))
