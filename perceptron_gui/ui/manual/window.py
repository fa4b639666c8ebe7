"""The manual's window: contents, search and Back, around a page."""

from PySide6.QtCore import QEvent, QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSplitter,
    QWidget,
)

from perceptron_gui.ui.manual.page_view import PageView
from perceptron_gui.ui.manual.pages import FOLDER, page_titles, sections_with
from perceptron_gui.ui.widgets.controls import button, described
from perceptron_gui.ui.widgets.layouts import column, holder, label, row

_ADDRESS = Qt.ItemDataRole.UserRole
_Standard = QKeySequence.StandardKey


class ManualWindow(QWidget):
    """Without a parent it can go behind the main window, so a reader can switch between them."""

    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle("Manual - Perceptron GUI")
        self._titles = page_titles()
        self._earlier: list[tuple[str, int]] = []
        self.page = PageView()
        self.contents = described(QListWidget(), "Contents")
        self.results = described(QListWidget(), "Search results")
        self.search = described(QLineEdit(placeholderText="Search all pages"), "Search all pages")
        self.search.setClearButtonEnabled(True)
        self.found = label(role="muted", wrap=True)
        self.back = button("Back", "Return to where you were", self._go_back)
        for name, title in self._titles.items():
            _add_entry(self.contents, title, name)
        for entries in (self.contents, self.results):
            entries.setWordWrap(True)
            entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            entries.setSpacing(2)
            entries.currentItemChanged.connect(self._choose)
            entries.itemClicked.connect(self._choose)
        side = column(row(self.back, self.search), self.found, self.contents, self.results)
        panes = QSplitter()
        panes.addWidget(holder(side))
        panes.addWidget(self.page)
        panes.setStretchFactor(1, 1)
        panes.setSizes([240, 720])
        self.setLayout(column(panes, margin=8))
        self.resize(QSize(980, 720).boundedTo(self.screen().availableSize() - QSize(16, 48)))
        self.page.anchorClicked.connect(self._follow)
        self.search.textChanged.connect(self._list_results)
        self.search.returnPressed.connect(self._next_result)
        QShortcut(_Standard.Back, self, self._go_back)
        QShortcut(_Standard.Find, self, self._begin_search)
        QShortcut(_Standard.Close, self, self.close)
        QShortcut(QKeySequence("Escape"), self, self._escape)

    def bring_up(self, address: str) -> None:
        """Show a page, such as "files.md". One that is open already keeps its place."""
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.search.clear()
        self._list_results()
        if address != self.page.name:
            self._open(address)
        self.raise_()
        self.activateWindow()
        self.page.setFocus()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.page.name:  # The theme has changed.
            self.page.show_page(self.page.name, self.page.place)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.BackButton:
            self._go_back()

    def _open(self, address: str) -> None:
        page, before = self.page, (self.page.name, self.page.place)
        name, _, heading = address.partition("#")
        if name not in ("", page.name):
            page.show_page(name)
        page.go_to(place := page.place_of(heading))
        page.mark(self.search.text().split(), place)
        if before[0] and before != (page.name, page.place):
            self._earlier.append(before)
        self._show_where()

    def _go_back(self) -> None:
        if self._earlier:
            self.page.show_page(*self._earlier.pop())
            self._show_where()

    def _show_where(self) -> None:
        self.back.setEnabled(bool(self._earlier))
        self.contents.blockSignals(True)
        self.contents.setCurrentRow([*self._titles].index(self.page.name))
        self.contents.blockSignals(False)

    def _choose(self, entry: QListWidgetItem | None) -> None:
        if entry is not None:
            self._open(entry.data(_ADDRESS))

    def _follow(self, link: QUrl) -> None:
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif link.path() in ("", *self._titles):
            self._open(f"{link.path()}#{link.fragment()}")
        else:
            QDesktopServices.openUrl(QUrl.fromLocalFile(FOLDER / link.path()))

    def _begin_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _list_results(self) -> None:
        words = self.search.text().split()
        self.results.blockSignals(True)
        self.results.clear()
        self.results.blockSignals(False)
        for section in sections_with(words) if words else ():
            titles = dict.fromkeys((section.page_title, section.heading))
            _add_entry(self.results, " ▸ ".join(titles), section.address)
        count = self.results.count()
        self.found.setText(f"{count or 'No'} section{'' if count == 1 else 's'} found")
        self.contents.setVisible(not words)
        for part in (self.found, self.results):
            part.setVisible(bool(words))
        self.page.setExtraSelections([])

    def _next_result(self) -> None:
        if count := self.results.count():
            self.results.setCurrentRow((self.results.currentRow() + 1) % count)

    def _escape(self) -> None:
        if self.search.text():
            self.search.clear()
        else:
            self.close()


def offer_manual(dialog: QDialog, page: str) -> None:
    """Give a modal dialog a Help button and F1. Its manual is its child, or it would be blocked."""

    def bring_up() -> None:
        (dialog.findChild(ManualWindow) or ManualWindow(dialog)).bring_up(page)

    buttons = dialog.findChild(QDialogButtonBox)
    assert buttons is not None
    help_button = button("Help", "Open the manual (F1)", bring_up)
    buttons.addButton(help_button, QDialogButtonBox.ButtonRole.HelpRole)
    QShortcut(QKeySequence("F1"), dialog, bring_up)


def _add_entry(entries: QListWidget, title: str, address: str) -> None:
    QListWidgetItem(title, entries).setData(_ADDRESS, address)
