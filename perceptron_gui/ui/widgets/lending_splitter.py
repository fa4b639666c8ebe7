"""A splitter in which one pane can borrow room from another while it needs more."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QWidget


class LendingSplitter(QSplitter):
    """A splitter that lends from the user's `own` sizes, so that no order of events leaves a trace.

    Each pane comes with its first size and its share of any extra room.
    """

    def __init__(
        self, way: Qt.Orientation, *panes: tuple[QWidget, int, int], borrower: int, lender: int
    ) -> None:
        super().__init__(way, handleWidth=6, childrenCollapsible=False)
        for index, (widget, _, stretch) in enumerate(panes):
            self.addWidget(widget)
            self.setStretchFactor(index, stretch)
        self.own = [size for _, size, _ in panes]
        self._borrower, self._lender, self._lent = borrower, lender, 0
        self._settled: object = None
        self.setSizes(self.own)
        self.splitterMoved.connect(self._take_as_own)

    def restore(self, text: str) -> None:
        sizes = text.split()
        if len(sizes) == len(self.own) and all(
            size.isdecimal() and len(size) < 6 for size in sizes
        ):
            self.own = [*map(int, sizes)]
            self.setSizes(self.own)

    def grow_to(self, size: int) -> None:
        """Make the borrower at least this large. A size of 0 gives everything back."""
        if self._settled == (size, self.sizes()):
            return
        self.setSizes(self.own)
        sizes = self.sizes()
        if wanted := max(size - sizes[self._borrower], 0):
            self.setSizes(self._shifted(sizes, wanted))
        self._lent = self.sizes()[self._borrower] - sizes[self._borrower]
        self._settled = size, self.sizes()

    def _take_as_own(self) -> None:
        if all(sizes := self.sizes()):  # A hidden pane has none.
            self.own = [max(size, 1) for size in self._shifted(sizes, -self._lent)]

    def _shifted(self, sizes: list[int], amount: int) -> list[int]:
        shares = {self._borrower: amount, self._lender: -amount}
        return [size + shares.get(pane, 0) for pane, size in enumerate(sizes)]
