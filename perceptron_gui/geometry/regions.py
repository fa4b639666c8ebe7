"""Regions and boundaries on a plane.

A class's score on the plane is a polynomial in (x, y), given by its coefficients of
1, x, y, x², xy and y². The last three are 0 unless the features are lifted.
"""

from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from perceptron_gui.base.arrays import Floats

if TYPE_CHECKING:
    from contourpy import ContourGenerator

Corner = tuple[float, ...]

_CURVE_GRID = 4.0
_FEWEST_TO_THIN = 40
_NEGLIGIBLE_PIXELS = 1e-9


@dataclass(frozen=True, slots=True, eq=False)
class Partition:
    """A rectangle divided among classes.

    `regions` has a list of rings for each class, to be filled by the even-odd rule.
    `borders` has a row (x₁, y₁, x₂, y₂) for each straight piece of boundary.
    """

    regions: list[list[Floats]]
    borders: Floats


def partition(scores: Floats, width: float, height: float) -> Partition:
    """Find where each class scores highest in a rectangle at (0, 0). If all tie, none does."""
    gaps = scores - scores[0]
    if not gaps.any():
        return Partition([[] for _ in scores], np.empty((0, 4)))
    gaps = gaps / np.abs(gaps).max()
    if gaps[:, 3:].any():
        return sampled_partition(on_grid(gaps, width, height), width, height)
    regions = []
    for label, own in enumerate(gaps[:, :3]):
        leads = own - gaps[:, :3]
        # The first of two equal classes takes their region.
        polygon = rectangle(width, height) if leads[:label].any(axis=1).all() else []
        # The worst rival goes first, as among many classes it leaves most others nothing to cut.
        slack = _NEGLIGIBLE_PIXELS * np.abs(leads[:, 1:]).sum(axis=1) + leads[:, 0]
        while polygon:
            least = (leads[:, 1:] @ np.array(polygon).T).min(axis=1) + slack
            if not least[rival := least.argmin()] < 0:
                break
            polygon, slack[rival] = clip(polygon, *leads[rival].tolist()), np.inf
        regions.append([np.array(polygon)] if len(polygon) > 2 else [])
    return _with_borders(regions, width, height)


def sampled_partition(values: Floats, width: float, height: float) -> Partition:
    """Partition by scores of any shape, given at the `grid_nodes` by class, row and column.

    The borders are traced between nodes a few pixels apart, to well within a pixel of the curve.
    """
    if (values == values[0]).all():
        return Partition([[] for _ in values], np.empty((0, 4)))
    import contourpy

    x, y = grid_nodes(width, height)
    top, second = two_highest(values)
    unclaimed = np.ones(top.shape, np.bool_)
    regions: list[list[Floats]] = []
    for own in values:
        wins = unclaimed & (own == top)
        unclaimed &= ~wins
        if not wins.any():
            regions.append([])
            continue
        if len(values) == 2 and regions:  # The second class has what the first leaves.
            regions.append([np.array(rectangle(width, height)), *regions[0]])
            continue
        lead = np.where(wins, top - second + 1e-300, own - top)
        contours = contourpy.contour_generator(x, y, lead, fill_type="OuterOffset")
        regions.append(rings_between(contours, 0.0, np.inf))
    return _with_borders(regions, width, height)


def grid_nodes(width: float, height: float) -> tuple[Floats, Floats]:
    """Return the x of each column of the grid, and the y of each row."""
    x, y = (np.linspace(0, side, max(2, int(side / _CURVE_GRID))) for side in (width, height))
    return x, y


def on_grid(scores: Floats, width: float, height: float) -> Floats:
    """Evaluate polynomials at the `grid_nodes`."""
    return np.asarray(np.einsum("ck,kyx->cyx", scores, _grid_monomials(width, height)))


def two_highest(values: Floats) -> tuple[Floats, Floats]:
    """Return the highest and the second highest values along the first axis."""
    top, second = values[0], np.full(values.shape[1:], -np.inf)
    for own in values[1:]:
        top, second = np.maximum(top, own), np.maximum(second, np.minimum(top, own))
    return top, second


def _with_borders(regions: list[list[Floats]], width: float, height: float) -> Partition:
    rings = [ring for region in regions[:-1] for ring in region]
    outlines = [np.hstack([ring, np.roll(ring, -1, axis=0)]) for ring in rings]
    edges = np.concatenate([np.empty((0, 4)), *outlines])
    starts, ends, far = edges[:, :2], edges[:, 2:], np.array([width, height]) - 1e-6
    on_frame = (np.maximum(starts, ends) < 1e-6) | (np.minimum(starts, ends) > far)
    edges = edges[~on_frame.any(axis=1)]
    if len(regions) != 2:  # Neighbours share an edge, and dashes drawn twice would fill in.
        middles = ((edges[:, :2] + edges[:, 2:]) / 2).round(3)
        edges = edges[np.sort(np.unique(middles, axis=0, return_index=True)[1])]
    return Partition(regions, edges)


def wedges(scores: Floats, width: float, height: float) -> Partition:
    """Do as `partition` does, but faster, where each class borders only on its two neighbours."""
    regions = []
    for label, own in enumerate(scores[:, :3]):
        polygon = rectangle(width, height)
        for rival in (label - 1, (label + 1) % len(scores)):
            polygon = clip(polygon, *(own - scores[rival, :3]).tolist())
        regions.append([np.array(polygon)] if len(polygon) > 2 else [])
    return _with_borders(regions, width, height)


def sides(score: Floats, width: float, height: float, level: float = 0.0) -> Partition:
    """Divide a rectangle into where one score is below a level, and where it is above."""
    return partition(np.array([[level, 0, 0, 0, 0, 0], score]), width, height)


def places_along(edges: Floats, count: int) -> Floats:
    """Return `count` places that are evenly spaced along some edges."""
    lengths = _lengths(edges)
    if not (total := lengths.sum()):
        return np.empty((0, 2))
    along, ends = (np.arange(count) + 0.5) * total / count, lengths.cumsum()
    on = np.searchsorted(ends, along)
    back = (ends[on] - along) / lengths[on]
    return np.asarray(edges[on, 2:] + back[:, None] * (edges[on, :2] - edges[on, 2:]))


def runs_along(edges: Floats, others: Floats, reach: float) -> bool:
    """Tell whether a third or more of some edges' length lies within `reach` of the `others`."""
    places = places_along(edges, 9)
    if not (len(places) and len(others)):
        return False
    offsets, ways = places[:, None] - others[:, :2], others[:, 2:] - others[:, :2]
    shares = (offsets * ways).sum(axis=2) / np.maximum(np.square(ways).sum(axis=1), 1e-12)
    gaps = np.linalg.norm(offsets - shares.clip(0, 1)[..., None] * ways, axis=2).min(axis=1)
    return bool(3 * (gaps < reach).sum() >= len(places))


def _lengths(edges: Floats) -> Floats:
    return np.asarray(np.hypot(*(edges[:, 2:] - edges[:, :2]).T))


def uphill_marks(score: Floats, edges: Floats, spacing: float) -> tuple[Floats, Floats]:
    """Return places about `spacing` apart along some edges, and the way the score rises at each."""
    places = places_along(edges, max(1, round(_lengths(edges).sum() / spacing)))
    if not len(places):
        return places, places
    _, x, y, xx, xy, yy = score / np.abs(score).max()
    slopes = (x, y) + places @ np.array([[2 * xx, xy], [xy, 2 * yy]])
    sizes = np.hypot(*slopes.T)
    return places[sizes > 0], slopes[sizes > 0] / sizes[sizes > 0, None]


def thinned(corners: Floats) -> Floats:
    """Drop corners of a line, such that it strays less than half a pixel from any of them."""
    if len(corners) < _FEWEST_TO_THIN:
        return corners
    steps = np.diff(corners, axis=0) @ (1, 1j)
    lengths, turns = np.abs(steps), np.abs(np.angle(steps[1:] * steps[:-1].conj()))
    # A chord strays from its arc by about length × turn / 8, so the root of that adds up.
    spent = (np.sqrt(turns * (lengths[1:] + lengths[:-1])) + lengths[1:] / 12).cumsum() // 1
    kept = (np.diff(spent, prepend=0) > 0) | (turns > 0.3) | (lengths[1:] == 0)
    return np.asarray(corners[np.concatenate([[True], kept, [True]])])


def clip(polygon: list[Corner], constant: float, per_x: float, per_y: float) -> list[Corner]:
    """Return the part of a convex polygon where constant + per_x·x + per_y·y ≥ 0."""
    return cut(polygon, [constant + per_x * x + per_y * y for x, y in polygon])


def cut(polygon: list[Corner], scores: list[float]) -> list[Corner]:
    """Return the part of a convex polygon where a linear score, given at each corner, is ≥ 0."""
    kept = []
    for index, score in enumerate(scores):
        if (score < 0) != ((last := scores[index - 1]) < 0):
            share = last / (last - score)
            ends = zip(polygon[index - 1], polygon[index], strict=True)
            kept.append(tuple([start + share * (end - start) for start, end in ends]))
        if score >= 0:
            kept.append(polygon[index])
    return kept


def rectangle(width: float, height: float) -> list[Corner]:
    return [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]


def convex_hull(points: Floats) -> Floats:
    """Return the hull's corners in order, by quickhull. Points in a line give its two ends."""
    if len(points) < 3:
        return points
    x, y = points.T
    lowest, highest = np.flatnonzero(x == x.min()), np.flatnonzero(x == x.max())
    left, right = points[lowest[y[lowest].argmin()]], points[highest[y[highest].argmax()]]
    corners, pending = [], [(right, left, points), (left, right, points)]
    while pending:
        start, end, candidates = pending.pop()
        across, along = (candidates - start).T * (end - start)[::-1, None]
        outside = across - along
        if outside.max(initial=0.0) > 0:
            peak, rest = candidates[outside.argmax()], candidates[outside > 0]
            pending += [(peak, end, rest), (start, peak, rest)]
        else:
            corners.append(start)
    return np.array(corners)


def substituted(scores: Floats, x: tuple[float, float], y: tuple[float, float]) -> Floats:
    """Rewrite polynomials in new coordinates, where old x = x[0] + x[1]·new x, and so for y."""
    (x0, dx), (y0, dy) = x, y
    change = [
        [1, 0, 0, 0, 0, 0],
        [x0, dx, 0, 0, 0, 0],
        [y0, 0, dy, 0, 0, 0],
        [x0 * x0, 2 * x0 * dx, 0, dx * dx, 0, 0],
        [x0 * y0, dx * y0, x0 * dy, 0, dx * dy, 0],
        [y0 * y0, 0, 2 * y0 * dy, 0, 0, dy * dy],
    ]
    used = 6 if scores[:, 3:].any() else 3
    with np.errstate(over="ignore", invalid="ignore"):
        return np.asarray(scores[:, :used] @ np.array(change[:used], np.float64))


def monomials(x: Floats, y: Floats) -> Floats:
    return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y])


def rings_between(contours: "ContourGenerator", low: float, high: float) -> list[Floats]:
    """Return rings that enclose, by the even-odd rule, where the values are between two levels."""
    pieces, offsets = contours.filled(low, high)[:2]
    return [
        np.asarray(ring, np.float64)
        for piece, starts in zip(pieces, offsets, strict=True)
        for ring in np.split(np.asarray(piece), np.asarray(starts)[1:-1])
    ]


@lru_cache(maxsize=2)
def _grid_monomials(width: float, height: float) -> Floats:
    return monomials(*np.meshgrid(*grid_nodes(width, height)))
