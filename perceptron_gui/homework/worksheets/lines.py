"""Lines between two classes of a few points with whole coordinates, found exactly."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from perceptron_gui.data.dataset import Dataset

WholeLine = tuple[int, int, int]
"""The constant and the two slopes of a score that is 0 on the line."""
_Point = tuple[int, int, int]
"""Two coordinates, and a class of 0 or 1."""


def simplest_lines(data: Dataset) -> list[tuple[int, WholeLine]]:
    """List lines that touch no point, each after its number of wrong points, from the best."""
    points, found = _points(data), set()
    for across, up in _directions(points):
        scores = sorted({across * x + up * y for x, y, _ in points})
        for low, high in pairwise(scores):
            line = (-(low + high), 2 * across, 2 * up)
            if high - low > 1:
                line = (-((low + high) // 2), across, up)
            wrong = sum((line[0] + line[1] * x + line[2] * y > 0) != t for x, y, t in points)
            flipped = -line[0], -line[1], -line[2]
            found.add(min((wrong, line), (len(points) - wrong, flipped)))
    return sorted(found, key=lambda each: (each[0], sum(map(abs, each[1])), each[1]))


def can_separate(data: Dataset, rows: Sequence[int] | None = None) -> bool:
    """Tell whether a line has each class strictly on its own side, among all or these rows."""
    points = _points(data)
    return _are_apart(points if rows is None else [points[row] for row in rows])


def witness(data: Dataset) -> tuple[int, ...]:
    """Return three or four rows that no line separates. By Kirchberger's theorem, four suffice."""
    points = _points(data)
    subsets = (rows for size in (3, 4) for rows in combinations(range(len(points)), size))
    return next((rows for rows in subsets if not _are_apart([points[r] for r in rows])), ())


def _are_apart(points: list[_Point]) -> bool:
    for across, up in _directions(points):
        low, high = ([across * x + up * y for x, y, t in points if t == own] for own in (0, 1))
        if not (low and high) or max(low) < min(high) or max(high) < min(low):
            return True
    return False


def _directions(points: list[_Point]) -> Iterator[tuple[int, int]]:
    """Yield the normals to try. Two polygons that are apart are so across or along a side."""
    yield from ((1, 0), (0, 1), (1, 1), (1, -1), (2, 1), (1, 2), (2, -1), (1, -2))
    for first, second in combinations(points, 2):
        across, up = first[0] - second[0], first[1] - second[1]
        if size := math.gcd(across, up):
            yield from ((across // size, up // size), (-up // size, across // size))


def _points(data: Dataset) -> list[_Point]:
    rows = zip(data.points.tolist(), data.labels.tolist(), strict=True)
    return [(int(x), int(y), label) for (x, y), label in rows]
