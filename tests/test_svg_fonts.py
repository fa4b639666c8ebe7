"""An exported SVG, opened in a browser, has the font that it was laid out in."""

from xml.etree import ElementTree

import pytest
from PySide6.QtGui import QFont, QFontInfo
from PySide6.QtWidgets import QLabel

from perceptron_gui.plots import images
from perceptron_gui.plots.paint.theme import LIGHT
from tests.browser import Chromium


@pytest.fixture(scope="module")
def chromium(tmp_path_factory):
    browser = Chromium(tmp_path_factory.mktemp("profile"))
    yield browser
    browser.close()


def opened(chromium, qtbot, path, family):
    qtbot.addWidget(label := QLabel("weights and mistakes", font=QFont(family, 12)))
    label.resize(400, 40)
    path.write_text(images.svg_of(label, LIGHT), "utf-8")
    ElementTree.parse(path)
    chromium.open(path, (1000, 600))
    return label


@pytest.mark.parametrize("family", ["Sans Serif", "Monospace", "Serif"])
def test_text_has_the_font_and_the_width_that_qt_gave_it(chromium, qtbot, tmp_path, family):
    label = opened(chromium, qtbot, tmp_path / "label.svg", family)
    for domain in ("DOM", "CSS"):
        chromium.call(f"{domain}.enable")
    root = chromium.call("DOM.getDocument")["root"]["nodeId"]
    text = chromium.call("DOM.querySelector", nodeId=root, selector="text")
    [font] = chromium.call("CSS.getPlatformFontsForNode", **text)["fonts"]
    assert font["familyName"] == QFontInfo(label.font()).family()
    width = chromium.value("document.querySelector('text').getComputedTextLength()")
    assert width == pytest.approx(label.fontMetrics().horizontalAdvance(label.text()), rel=0.03)


@pytest.mark.parametrize("family", [".AppleSystemUIFont", "Source Sans 3", "Ann's & Co"])
def test_a_name_that_is_no_plain_word_survives(chromium, qtbot, tmp_path, monkeypatch, family):
    monkeypatch.setattr(images, "QFontInfo", lambda font: font)  # As if it were installed.
    opened(chromium, qtbot, tmp_path / "label.svg", family)
    families = chromium.value("getComputedStyle(document.querySelector('text')).fontFamily")
    assert families.startswith(f'"{family}", ') and families.endswith("sans-serif")
