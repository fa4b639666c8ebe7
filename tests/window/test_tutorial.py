"""The tutorial's steps work from fresh preferences, and the window says what the page quotes."""

import csv
import re
from pathlib import Path

import pytest
from PySide6.QtWidgets import QLabel

from tests.tutorial import BY_HAND, CORRECTED, follow_tutorial

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/tutorial.md").read_text("utf-8")
_QUOTED_AT = (
    *("step 1", *["step 3"] * 6, "converged", "xor", "xor", "curved"),
    *("slip", "agrees", "exported"),
)
"""The moment of each of the page's quotations, which are in backticks."""


def on_screen(user):
    texts = [label.text() for label in user.window.findChildren(QLabel) if label.isVisible()]
    step = user.panes.step.text
    texts += [step.toPlainText()] * step.isVisible()
    return " ".join(" ".join(texts).split())


@pytest.mark.parametrize("size", [(1920, 1080), (1024, 768)])
def test_following_the_tutorial_gives_what_it_says(launch, tmp_path, size):
    user, said, weights = launch(size=size), {}, []
    for moment in follow_tutorial(user, tmp_path):
        said[moment] = on_screen(user)
        if moment == "points":
            clicked = [f"at ({x:g}, {y:g})".replace("-", "−") for x, y in user.data.points]
            assert clicked == re.findall(r"at \(.*?\)", PAGE)
        elif moment.startswith("step"):
            weights.append(", ".join(f"{weight:g}" for weight in user.weights[0]))

    quotations = re.findall(r"(?<!`)`([^`\n]+)`", PAGE)
    for moment, quotation in zip(_QUOTED_AT, quotations, strict=True):
        assert quotation in said[moment]
    assert f"```\n{BY_HAND}\n```" in PAGE and f"last row to {CORRECTED}," in PAGE
    assert weights == [*BY_HAND.splitlines()[:3], CORRECTED]
    assert "1 point wrong" in said["step 3"] and "Should be" in said["shown"]
    [row] = csv.DictReader((tmp_path / "weights.csv").read_text("utf-8-sig").splitlines())
    assert [float(row[name]) for name in ("bias", "x1", "x2")] == [1, 1, -1]
    assert (tmp_path / "run.html").exists()


def test_the_tutorial_is_short_and_its_pictures_are_small():
    pictures = [ROOT / "docs" / name for name in re.findall(r"!\[.*?\]\((.*?)\)", PAGE)]
    assert len(PAGE.split()) <= 750
    assert sum(picture.stat().st_size for picture in pictures) < 500_000
