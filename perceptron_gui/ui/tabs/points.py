"""The points as an editable table, linked to the plane."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHeaderView

from perceptron_gui.base.arrays import NO_ROWS
from perceptron_gui.document.project import Project
from perceptron_gui.explain.kinds import explainer_for
from perceptron_gui.plots.paint.markers import class_icon
from perceptron_gui.session.frame import counts_obstacle
from perceptron_gui.session.session import Session
from perceptron_gui.ui.tabs.point_table import PointGrid, PointTable
from perceptron_gui.ui.tabs.tab import Tab
from perceptron_gui.ui.widgets.layouts import column, label
from perceptron_gui.ui.widgets.look import Look

_MOST_RANGES = 1000


class PointsTab(Tab):
    def __init__(self, session: Session, look: Look) -> None:
        super().__init__(session, look)
        self._document = session.document
        self._following = False
        self._shown: object = None
        self.grid = PointGrid(self, session)
        self.table = PointTable(self.grid, session.playback)
        header = self.table.horizontalHeader()
        # A header that shares the selection asks about every selected row each time it paints.
        header.setSelectionModel(QItemSelectionModel(self.grid, self))
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setMinimumSectionSize(80)
        self.sum = label(wrap=True)
        self.sum.setAccessibleName("The weights as a sum of points")
        hint = label(
            "Type in the last row to add a point. Esc leaves the table.", "muted", wrap=True
        )
        self.setLayout(column(self.table, self.sum, hint, spacing=3, margin=4))
        self.table.selectionModel().selectionChanged.connect(self._select_on_plane)
        self._document.selection_changed.connect(self._select_in_table)

    def refresh(self) -> None:
        frame, has_counts = self.frame, not counts_obstacle(self.frame.project)
        if self._shown != (frame.project, self.look.theme):
            self._show_points(frame.project, has_counts)
        self.grid.show_counts(frame.counts if has_counts else NO_ROWS)
        if frame.snapshot is not None:
            self.sum.setText(explainer_for(frame.model.settings).dual_form(frame.snapshot))
        self.sum.setVisible(has_counts and not self.session.playback.obstacle)

    def showEvent(self, event: QShowEvent) -> None:
        self._shown = None
        super().showEvent(event)

    def _show_points(self, project: Project, has_counts: bool) -> None:
        theme, grid, symbols = self.look.theme, self.grid, project.settings.symbols
        self._shown, self._following = (project, theme), True
        self.table.showColumn(grid.count_column)
        grid.project, grid.icons = project, [class_icon(style, theme) for style in project.styles]
        grid.reshape(
            [*map(symbols.feature, project.data.features), "class", symbols.count],
            range(1, len(project.data) + 2),
        )
        self.table.setColumnHidden(grid.count_column, not has_counts)
        self._following = False
        self._select_in_table()

    def _select_on_plane(self) -> None:
        if not self._following:
            self._following = True
            selection = self.table.selectionModel().selection()
            parts = map(selection.at, range(selection.count()))
            spans = [np.arange(part.top(), part.bottom() + 1) for part in parts]
            rows = np.unique(np.concatenate([NO_ROWS, *spans]))
            self._document.select(rows[rows < len(self.grid.project.data)])
            self._following = False

    def _select_in_table(self) -> None:
        if self._following or not self.isVisible():
            return
        self._following = True
        rows, selection, grid = self._document.editable_selection, QItemSelection(), self.grid
        gaps = np.flatnonzero(np.diff(rows) > 1) + 1
        # Qt slows to a crawl with more ranges; the plane still shows them all.
        for span in np.split(rows, gaps[:_MOST_RANGES])[:_MOST_RANGES] if len(rows) else ():
            selection.select(
                grid.index(int(span[0]), 0), grid.index(int(span[-1]), len(grid.columns) - 1)
            )
        self.table.selectionModel().select(
            selection, QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        if len(rows) and not self.table.hasFocus():
            self.table.scrollTo(grid.index(int(rows[0]), 0))
        self._following = False
