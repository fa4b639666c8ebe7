"""Frames as a GIF with one palette, so that no colour changes from one to the next."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from perceptron_gui.base.errors import Progress
from perceptron_gui.files.atomic import atomic_write

Pixels = NDArray[np.uint32]
"""An array of colours, each as 0xRRGGBB."""

_UNCHANGED = 255
"""The one index that is no colour: it lets the frame before show through."""
_FLAT_SHARE = 0.01
"""A colour that covers this share of a sample is taken to be a region's."""
_UNSEEN_GAP = 30
"""The squared distance below which two shades look alike. More would only enlarge the file."""


def _channels(colours: Pixels) -> NDArray[np.float64]:
    return np.asarray(colours[:, None] >> np.array([16, 8, 0]) & 255, np.float64)


class Palette:
    """A GIF's colours: the `exact` ones, those of regions, then those furthest from all these."""

    def __init__(self, exact: Sequence[str], samples: Sequence[Pixels]) -> None:
        tallies = [np.unique(sample, return_counts=True) for sample in samples]
        flat = [found[counts > _FLAT_SHARE * counts.sum()] for found, counts in tallies]
        wanted = [*(int(colour[-6:], 16) for colour in exact), *np.concatenate(flat).tolist()]
        chosen = list(dict.fromkeys(wanted))[:_UNCHANGED]
        self.colours = _channels(np.array(chosen, np.uint32))
        found = np.unique(np.concatenate([found for found, _ in tallies]))
        candidates, gaps = _channels(found), self._gaps(found).min(axis=1)
        while len(self.colours) < _UNCHANGED and gaps.max() > _UNSEEN_GAP:
            furthest = candidates[gaps.argmax()]
            self.colours = np.vstack([self.colours, furthest])
            gaps = np.minimum(gaps, ((candidates - furthest) ** 2).sum(axis=1))
        self._nearest = np.full(1 << 24, _UNCHANGED, np.uint8)

    def indexed(self, pixels: Pixels) -> NDArray[np.uint8]:
        """Return each pixel's nearest colour. Pillow's own search would turn white paper grey."""
        new = np.unique(pixels[self._nearest[pixels] == _UNCHANGED])
        self._nearest[new] = self._gaps(new).argmin(axis=1)
        return self._nearest[pixels]

    def _gaps(self, colours: Pixels) -> NDArray[np.float64]:
        """Return the squared distance from each of `colours` to each colour of the palette."""
        own, others = self.colours, _channels(colours)
        return np.asarray((others**2).sum(1)[:, None] - 2 * others @ own.T + (own**2).sum(1))


def write_gif(
    path: Path,
    stills: Sequence[NDArray[np.uint8]],
    milliseconds: Sequence[int],
    palette: Palette,
    progress: Progress,
) -> None:
    from PIL import GifImagePlugin, Image

    table = palette.colours.astype(np.uint8).tobytes().ljust(3 * 256, b"\0")
    # Image.save would work out what has changed in RGB, and take several times as long.
    with atomic_write(path) as stream:
        for place, (still, duration) in enumerate(zip(stills, milliseconds, strict=True)):
            progress(place / len(stills))
            changed = np.where(still == stills[place - 1], np.uint8(_UNCHANGED), still)
            patch = Image.fromarray(min(changed, still, key=_runs) if place else still)
            patch.putpalette(table)
            if not place:
                header, _ = GifImagePlugin.getheader(patch, info={"loop": 0, "optimize": False})
                stream.writelines(header)
            blocks = GifImagePlugin.getdata(
                patch, duration=duration, disposal=1, transparency=_UNCHANGED if place else None
            )
            stream.writelines(blocks)
        stream.write(b";")


def _runs(still: NDArray[np.uint8]) -> int:
    """Count the runs of one colour. The fewer there are, the better a frame packs."""
    return int(np.count_nonzero(still[:, 1:] != still[:, :-1]))
