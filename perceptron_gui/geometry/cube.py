"""Flat borders in the cube from −1 to 1, and the cube as an eye sees it.

A class's score there is given by its coefficients of 1, x, y and z. z is up.
"""

import math
from dataclasses import dataclass
from itertools import combinations
from typing import Self

import numpy as np

from perceptron_gui.base.arrays import Floats, Indices
from perceptron_gui.geometry.regions import cut

_WALLS = np.column_stack([np.ones(6), np.vstack([np.eye(3), -np.eye(3)])])
_STEEPEST = math.radians(89)
_GLANCING = 0.13
"""The sine of the angle at which a plane is seen to be a plane, yet hides neither of its sides."""


@dataclass(frozen=True, slots=True, eq=False)
class Border:
    """The convex polygon on which two classes share the highest score."""

    between: tuple[int, int]
    corners: Floats
    normal: Floats


@dataclass(frozen=True, slots=True)
class Camera:
    """A view without perspective, at a `turn` about the upright and a `tilt`, both in radians."""

    turn: float = math.radians(30)
    tilt: float = math.radians(14)

    @classmethod
    def along(cls, borders: list[Border], gap: float = math.inf) -> "Camera":
        """Return the view that looks most nearly along the borders, and is otherwise usual.

        With points a `gap` from the borders, it is flat enough to show them beside the borders.
        """
        usual = cls()
        turns, tilts = np.meshgrid(np.radians(np.arange(-60, 300, 3)), np.radians(range(6, 46, 2)))
        # Straight along an axis, that axis could not be seen.
        cost = 0.08 * np.cos(2 * turns) ** 8
        cost += 0.02 * np.abs(turns - usual.turn) + 0.15 * np.abs(tilts - usual.tilt)
        eyes = np.stack(_towards_eye(turns, tilts), axis=-1)
        for border in borders:
            cost += np.abs(np.abs(eyes @ border.normal) - _glancing(gap)) / len(borders)
        return cls(float(turns.flat[cost.argmin()]), float(tilts.flat[cost.argmin()]))

    @property
    def eye(self) -> Floats:
        """The direction from the cube to the eye."""
        return np.array(_towards_eye(np.array(self.turn), np.array(self.tilt)))

    def looks_along(self, borders: list[Border], gap: float = math.inf) -> bool:
        return all(abs(self.eye @ border.normal) < 1.5 * _glancing(gap) for border in borders)

    def turned(self, turn: float, tilt: float) -> Self:
        return type(self)(self.turn + turn, min(max(self.tilt + tilt, -_STEEPEST), _STEEPEST))

    def seen(self, places: Floats) -> Floats:
        """Return how far each place is to the right, up, and towards the eye."""
        right = np.array([math.cos(self.turn), math.sin(self.turn), 0.0])
        return np.asarray(places @ np.column_stack([right, np.cross(self.eye, right), self.eye]))

    def far_to_near(self, scores: Floats) -> list[int]:
        """Order the classes' regions for painting, so that none covers a nearer one.

        On the way to the eye, a score can be overtaken only by one that rises faster.
        """
        return list(np.argsort(scores[:, 1:] @ self.eye, kind="stable").tolist())


def borders_of(scores: Floats) -> list[Border]:
    found = []
    for first, second in combinations(range(len(scores)), 2):
        gap = scores[second] - scores[first]
        # A plane that far out misses the cube.
        if abs(gap[0]) >= np.abs(gap[1:]).sum():
            continue
        gap = gap / np.abs(gap[1:]).max()
        gap /= np.linalg.norm(gap[1:])
        corners = _large_square(gap)
        for limit in (*_WALLS, *np.delete(scores[first] - scores, [first, second], axis=0)):
            leads = (limit[0] + corners @ limit[1:]).tolist()
            if min(leads, default=0) < 0:
                corners = np.array(cut(corners.tolist(), leads)).reshape(-1, 3)
        if len(corners) > 2:
            found.append(Border((first, second), corners, gap[1:]))
    return found


def regions_of(places: Floats, scores: Floats) -> Indices:
    """Return the class that scores highest at each place."""
    return np.asarray((scores[:, 0] + places @ scores[:, 1:].T).argmax(axis=1))


def within_height(segments: Floats) -> Floats:
    """Cut segments, each a pair of places, to their parts between the floor and the ceiling."""
    heights = segments[:, :, 2]
    kept = segments[(heights.min(axis=1) < 1) & (heights.max(axis=1) > -1)]
    heights, along = kept[:, :, 2], kept[:, 1:] - kept[:, :1]
    shares = (heights.clip(-1, 1) - heights) / np.where(along[:, :, 2] == 0, 1, along[:, :, 2])
    return np.asarray(kept + shares[:, :, None] * along)


def _glancing(gap: float) -> float:
    """Return the slant at which a border hides under half the gap, in a cube under 4 deep."""
    return min(max(gap / 8, 0.02), _GLANCING)


def _towards_eye(turn: Floats, tilt: Floats) -> tuple[Floats, Floats, Floats]:
    return np.sin(turn) * np.cos(tilt), -np.cos(turn) * np.cos(tilt), np.sin(tilt)


def _large_square(plane: Floats) -> Floats:
    """Return a square that holds a plane's cut through the cube. The normal must have length 1."""
    normal = plane[1:]
    first = np.cross(normal, np.eye(3)[np.abs(normal).argmin()])
    second = np.cross(normal, first)
    return np.asarray(4 * np.array([first, second, -first, -second]) - plane[0] * normal)
