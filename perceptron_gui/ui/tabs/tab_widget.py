"""The five tabs. Two of them have a second page, behind a button in the corner."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget, QTabWidget, QToolButton, QWidget

from perceptron_gui.document.scene import Side
from perceptron_gui.session.session import Session
from perceptron_gui.ui.tabs.compare import CompareTab
from perceptron_gui.ui.tabs.points import PointsTab
from perceptron_gui.ui.tabs.predict import PredictTab
from perceptron_gui.ui.tabs.step import StepTab
from perceptron_gui.ui.tabs.table import TableTab
from perceptron_gui.ui.tabs.testing import TestingTab
from perceptron_gui.ui.tabs.why import WhyTab
from perceptron_gui.ui.widgets.actions import Actions
from perceptron_gui.ui.widgets.controls import control, described
from perceptron_gui.ui.widgets.look import Look


class TabWidget(QTabWidget):
    def __init__(self, session: Session, look: Look, actions: Actions) -> None:
        super().__init__()
        self._options, self._comparison = session.options, session.comparison
        self.step = StepTab(session, look)
        self.table = TableTab(session, look, actions["export-steps"])
        self.points, self.why = PointsTab(session, look), WhyTab(session, look)
        self.testing = TestingTab(session, look, actions["test-file"])
        self.predict, self.compare = PredictTab(session, look), CompareTab(session, look)
        self.second = control(QToolButton())
        self.second.setCheckable(True)
        self.second.setProperty("role", "outlined")
        self._seconds = {
            self.table: ("Table", "A row for each step of the run"),
            self.predict: ("Predict", "What the weights make of an item that you type or draw"),
        }
        for title, pages in {
            "Step": (self.step, self.table),
            "Points": (self.points,),
            "Why": (self.why,),
            "Test": (self.testing, self.predict),
            "Compare": (self.compare,),
        }.items():
            stack = QStackedWidget()
            for page in pages:
                stack.addWidget(page)
            self.addTab(stack, title)
        control(self, "Details")
        control(self.tabBar(), "Details")
        self.setCornerWidget(self.second)
        self.second.clicked.connect(lambda on: self._stack.setCurrentIndex(int(on)))
        self.currentChanged.connect(self._follow_tab)
        session.options.changed.connect(self._follow_side)
        session.options.weight_changed.connect(self._follow_weight)
        self._follow_tab()

    @property
    def _stack(self) -> QStackedWidget:
        stack = self.currentWidget()
        assert isinstance(stack, QStackedWidget)
        return stack

    def open(self, page: QWidget) -> None:
        stack = page.parent()
        assert isinstance(stack, QStackedWidget)
        stack.setCurrentWidget(page)
        self.setCurrentWidget(stack)
        self._follow_tab()

    def experiment(self, name: str) -> None:
        """Open the tab of an item in the Experiment menu, and run that experiment."""
        testing, compare = self.testing, self.compare
        experiments: dict[str, tuple[QWidget, Callable[[], None]]] = {
            "hold-out": (testing, lambda: testing.hold_out(testing.share.value())),
            "folds": (testing, testing.cross_validate),
            "pin": (compare, self._comparison.pin),
            "unpin": (compare, self._comparison.clear),
            "seeds": (compare, compare.seeds.start),
        }
        tab, run = experiments[name]
        self.open(tab)
        run()

    def _follow_tab(self) -> None:
        stack = self._stack
        self.second.setVisible(stack.count() > 1)
        for page, (title, hint) in self._seconds.items():
            if page.parent() is stack:
                described(self.second, title, hint).setText(title)
        self.second.setChecked(stack.currentIndex() > 0)
        if self.why.parent() is stack:
            self._options.put_beside(Side.WHY)
        elif self._options.side == Side.WHY:
            self._options.put_beside(Side.STEP)

    def _follow_weight(self) -> None:
        """Bring up the arithmetic for a weight that is selected, to be typed or to be explained."""
        if self._options.weight and self.step.parent() is not self._stack:
            self.open(self.step)

    def _follow_side(self) -> None:
        """Keep the Why tab and the presentation's Why pane in step, since both mark the plane."""
        wanted = self._options.side == Side.WHY
        if wanted != (self.why.parent() is self._stack):
            self.open(self.why if wanted else self.step)
