"""Help shows the pages of docs/, at the one for what is in view."""

import re
from collections import Counter
from pathlib import Path

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QTextCursor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton

from perceptron_gui.ui.manual import pages
from perceptron_gui.ui.manual.window import ManualWindow
from tests.window.driver import LEFT, wait_until

DOCS = Path(__file__).parents[2] / "docs"
_FILLER = "Words to scroll past.\n\n" * 60
_SAMPLE = {
    "tutorial": "# Tutorial\n\n[across](zoo.md#whats-a---flag) [down](#end) "
    f"[away](https://example.org/)\n\n{_FILLER}## End\n\n[onward](zoo.md)\n\n{_FILLER}",
    "zoo": f"# Zoo\n\n{_FILLER}A yak.\n\n## What's a `--flag`?\n\n{_FILLER}## Yak\n\nIt is hairy.",
    "architecture": "# Architecture\n\n## Yak shaving\n",
}


def press_in(window, chord):
    window.activateWindow()
    wait_until(lambda: QApplication.focusWindow() is window.windowHandle())
    key = QKeySequence(chord)[0]
    QTest.keyClick(window.windowHandle(), key.key(), key.keyboardModifiers())


def click_link(manual, text):
    cursor = manual.page.document().find(text)
    cursor.setPosition(cursor.selectionStart() + 2)
    QTest.mouseClick(manual.page.viewport(), LEFT, pos=manual.page.cursorRect(cursor).center())


def top_line(manual):
    return manual.page.document().findBlock(manual.page.place).text()


def entries(listed):
    return [listed.item(row).text() for row in range(listed.count())]


@pytest.fixture
def sample(user, tmp_path, monkeypatch):
    for name, text in _SAMPLE.items():
        (tmp_path / f"{name}.md").write_text(text, "utf-8")
    monkeypatch.setattr(pages, "FOLDER", tmp_path)
    pages._sections.cache_clear()
    user.command("tutorial")
    yield user.window.manual
    pages._sections.cache_clear()


def test_f1_opens_the_page_for_what_is_in_view(user):
    def page(window=user.window):
        press_in(window, "F1")
        manual = user.window.manual
        assert manual.isVisible()
        press_in(manual, "Escape")
        assert not manual.isVisible()
        user.settle()
        return manual.page.name

    assert page() == "window.md"
    user.open_tab(user.panes.why)
    assert page() == "verdict.md"
    user.open_tab(user.panes.step)
    user.example("xor-hidden")
    assert page() == "beyond-lines.md"
    user.example("letters")
    assert page() == "pictures.md"
    user.command("mark")
    assert page() == "worksheets.md"
    user.command("check-work")
    assert page(user.window.checker) == "check-my-work.md"
    assert page(user.window.marks) == "worksheets.md"
    user.window.marks.close()
    user.command("practice")
    assert page(user.window.practice) == "worksheets.md"
    user.window.practice.close()
    user.window.checker.close()
    user.lesson("convergence")
    assert page() == "lessons.md"


def test_the_import_dialog_has_a_manual_that_it_does_not_block(user):
    def ask_for_help(dialog):
        [button] = [b for b in dialog.findChildren(QPushButton) if b.text() == "Help"]
        QTest.mouseClick(button, LEFT)
        manual = dialog.findChild(ManualWindow)
        press_in(manual, "Escape")
        assert dialog.isVisible() and not manual.isVisible()
        press_in(dialog, "F1")
        assert manual.isVisible() and manual.page.name == "files.md"
        QTest.mouseClick(dialog.cancel, LEFT)

    user.open(DOCS.parent / "assets/blobs.csv")
    user.will_answer(ask_for_help)
    user.command("change-reading")


def test_links_lead_to_pages_and_headings_and_back_returns(sample):
    assert entries(sample.contents) == ["Tutorial", "Zoo", "Architecture"]
    assert not sample.back.isEnabled()
    click_link(sample, "across")
    assert (top_line(sample), sample.contents.currentRow()) == ("What's a --flag?", 1)
    QTest.mouseClick(sample.back, LEFT)
    click_link(sample, "down")
    assert top_line(sample) == "End"
    click_link(sample, "onward")
    assert top_line(sample) == "Zoo"
    press_in(sample, "Alt+Left")
    assert top_line(sample) == "End"
    QTest.mouseClick(sample.page.viewport(), Qt.MouseButton.BackButton)
    assert top_line(sample) == "Tutorial" and not sample.back.isEnabled()


def test_a_web_address_is_left_to_the_browser(sample, monkeypatch):
    monkeypatch.setattr(QDesktopServices, "openUrl", (opened := []).append)
    click_link(sample, "away")
    assert opened == [QUrl("https://example.org/")] and top_line(sample) == "Tutorial"


def test_search_lists_the_sections_with_every_word_and_shows_the_word(sample):
    press_in(sample, "Ctrl+F")
    QTest.keyClicks(QApplication.focusWidget(), "YAK")
    assert entries(sample.results) == ["Zoo ▸ Yak", "Zoo", "Architecture ▸ Yak shaving"]
    press_in(sample, "Return")
    press_in(sample, "Return")
    marked = [mark.cursor.selectedText() for mark in sample.page.extraSelections()]
    assert marked == ["yak", "Yak"] and top_line(sample) == "A yak."
    QTest.keyClicks(sample.search, " hairy")
    assert sample.found.text() == "1 section found"
    QTest.keyClicks(sample.search, " (")
    assert sample.found.text() == "No sections found"
    press_in(sample, "Escape")
    assert sample.contents.isVisible() and not sample.results.isVisible()


def test_the_place_outlasts_a_new_theme_and_the_manual_closes_with_the_window(user, sample):
    click_link(sample, "down")
    for theme in ("dark", "light"):
        user.command(f"theme-{theme}")
        link = QTextCursor(sample.page.document().find("onward")).charFormat()
        assert link.foreground().color().name() == user.window.look.theme.accent
        paper = sample.page.viewport().grab().toImage().pixelColor(2, 2)
        assert paper.name() == user.window.look.theme.paper and top_line(sample) == "End"
    user.window.close()
    assert not sample.isVisible()


def test_every_page_is_whole_fits_the_width_and_has_no_broken_link(user):
    user.command("tutorial")
    manual, broken = user.window.manual, []
    manual.resize(760, 600)
    page, links, headings = manual.page, [], {}
    assert manual.contents.count() == len([*DOCS.glob("*.md")])
    for row in range(manual.contents.count()):
        manual.contents.setCurrentRow(row)
        QApplication.processEvents()
        source = (DOCS / page.name).read_text("utf-8")
        prose = re.sub(r"!\[.*?\]\(.*?\)|\]\(\S*?\)|^ *```\w*|^ *\d+\. ", " ", source, flags=re.M)
        written, shown = (Counter(re.findall(r"\w+", text)) for text in (prose, page.toPlainText()))
        assert not written - shown, page.name
        assert page.document().size().width() <= page.viewport().width() + 1, page.name
        for picture in re.findall(r"!\[.*?\]\((.*?)\)", source):
            assert not page.document().resource(2, picture).isNull(), picture
        headings[page.name] = {"", *pages.headings_of(page.document())}
        links += [(page.name, link) for link in re.findall(r'href="(?!http)(.*?)"', page.toHtml())]
    for name, link in links:
        target, _, heading = link.partition("#")
        is_folder = target and (DOCS / target).is_dir()
        if not is_folder and heading not in headings.get(target or name, ()):
            broken.append((name, link))
    assert links and not broken
