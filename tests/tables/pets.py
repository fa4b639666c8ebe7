"""One small table that the tests spell in many ways."""

from perceptron_gui.files.tables.options import Pasted, ReadOptions
from perceptron_gui.files.tables.reading import read_dataset

ROWS = [
    (1.5, 60.5, "cat"),
    (1.7, 72.25, "dog"),
    (1.4, 55.0, "cat"),
    (1.9, 80.5, "dog"),
    (1.6, 58.0, "cat"),
    (1.8, 77.0, "dog"),
]
BODY = "".join(f"{height},{weight:g},{pet}\n" for height, weight, pet in ROWS)
CSV = f"height,weight,class\n{BODY}"


def read(text, **options):
    return read_dataset(Pasted(text), ReadOptions(**options))


def rows_of(data):
    pairs = zip(data.points.tolist(), data.labels, strict=True)
    return [(*point, data.classes[label]) for point, label in pairs]


def each_line(text, change):
    return "".join(f"{change(line)}\n" for line in text.splitlines())
