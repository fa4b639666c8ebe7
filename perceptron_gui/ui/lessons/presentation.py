"""The presentation: a caption, the plane under its equation, and one pane beside it."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from perceptron_gui.document.scene import Companion, Side
from perceptron_gui.explain.scene_settings import changes_between, rule_with_rate
from perceptron_gui.session.notices import Notice
from perceptron_gui.session.session import Session
from perceptron_gui.ui.lessons.blank import BlankScreen
from perceptron_gui.ui.panels.errors import ErrorsPanel
from perceptron_gui.ui.panels.transport import Transport, status_of
from perceptron_gui.ui.panels.weights import headline
from perceptron_gui.ui.tabs.step import StepTab
from perceptron_gui.ui.tabs.why import WhyTab
from perceptron_gui.ui.widgets.controls import scale_font
from perceptron_gui.ui.widgets.fitted import FittedLabel
from perceptron_gui.ui.widgets.layouts import column, holder, label, row
from perceptron_gui.ui.widgets.look import Look
from perceptron_gui.ui.workspace import Workspace

_SMALLEST_SCREEN = 1024, 768
"""The screen that the magnifications below are for. They grow with a larger screen."""
_CAPTION, _EQUATION, _EQUATIONS = 1.7, 2.2, 1.4
_STEP, _WHY, _CHARTS, _CONTROLS = 1.9, 1.5, 1.4, 1.15
_SIDE, _SIDE_FOR_PICTURES = 42, 66
"""The side pane's share of the width, in per cent."""
_NOTE_MILLISECONDS = 5000
_USUAL_CAPTION = 200


class PresentationView(QWidget):
    """The full-screen view. It borrows the window's plane, companion, banner and transport."""

    def __init__(
        self, session: Session, look: Look, workspace: Workspace, transport: Transport
    ) -> None:
        super().__init__()
        self._session, self._look, self._transport = session, look, transport
        self._plane, self._companion = workspace.plane, workspace.companion
        self._banner = workspace.banner
        self._laid_out_for: object = None
        self.caption, self.equation = FittedLabel("Caption"), FittedLabel("Equation")
        self.status = FittedLabel("Status", "muted")
        self.rule, self.change = FittedLabel("Rule"), FittedLabel("Change", "accent")
        self.rule.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for line in (self.caption, self.change):
            line.setContentsMargins(8, 0, 8, 0)
        self.blank = BlankScreen(workspace.window(), self._plane)
        self.equation.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.step, self.why = StepTab(session, look, presented=True), WhyTab(session, look)
        self.errors = ErrorsPanel(session, look)
        self._panes = {Side.STEP: self.step, Side.WHY: self.why, Side.ERRORS: self.errors}
        self._stack = QStackedWidget()
        self._withheld = label("?", "muted")
        """What stands in for the Why pane, which would give a question's answer away."""
        self._withheld.setAlignment(Qt.AlignmentFlag.AlignCenter)
        scale_font(self._withheld, 8)
        for pane in (*self._panes.values(), self._withheld):
            self._stack.addWidget(pane)
        self._card = holder(column(self._stack, margin=6), "card")
        self._card.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._beside = column()
        self._beside.addWidget(self._card, 2)
        self.side = holder(self._beside)
        self._middle = column(self.equation, self.rule, spacing=0, margin=6)
        panes = holder(self._middle, "card"), self.side
        for part in panes:  # Their shares of the screen are fixed, whatever they hold.
            part.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._across = row(*panes, spacing=8)
        parts = self.caption, self.change, self._across, self.status
        self._down = column(*parts, spacing=4, growing=self._across)
        self._down.setContentsMargins(2, 8, 2, 0)
        self.setLayout(self._down)
        self._note = QTimer(self, singleShot=True, interval=_NOTE_MILLISECONDS)
        self._note.timeout.connect(self._show_frame)
        session.playback.state_changed.connect(self._show_frame)
        session.notices.posted.connect(self._show_note)
        session.options.changed.connect(self._arrange)
        session.options.weight_changed.connect(self._show_frame)
        session.document.changed.connect(self._arrange)
        # The history counts an edit only after the document has announced it.
        session.document.scenes.history.cleanChanged.connect(self._show_frame)
        session.clicker.changed.connect(self._show_caption)
        look.changed.connect(self._magnify)
        self.hide()

    def enter(self) -> None:
        self._down.insertWidget(2, self._banner)
        self._middle.addWidget(self._plane, 1)
        self._beside.insertWidget(0, self._companion, 3)
        self._laid_out_for = None
        self.show()
        self._arrange()

    def leave(self) -> None:
        self._note.stop()
        self.blank.lift()
        self.hide()
        self._transport.magnify(1.0)
        scale_font(self._banner, 1.0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        if self.isHidden():
            return
        options, lecture = self._session.options, self._session.document.scenes.lecture
        self._show_pane()
        self.side.setVisible(bool(options.companion or options.side in self._panes))
        self.caption.setVisible(any(s.caption or s.conclusion for s in lecture.scenes))
        # Pictures of weights say more than the plane of their scores.
        shows_pictures = (options.companion or options.side) in (Companion.PICTURES, Side.STEP)
        has_pictures = shows_pictures and self._session.document.project.data.image
        share = _SIDE_FOR_PICTURES if has_pictures else _SIDE
        self._across.setStretch(0, 100 - share)
        self._across.setStretch(1, share)
        self._show_settings()
        self._down.activate()
        rows = headline(self._session.playback.frame).count("\n") + 1
        layout = self.window().size(), rows, lecture, self.side.isHidden(), self.rule.text()
        if layout != self._laid_out_for:
            self._laid_out_for = layout
            self._magnify()
        self._show_caption()
        self._show_frame()

    def _show_caption(self) -> None:
        if self.isHidden():
            return
        clicker, scene = self._session.clicker, self._session.document.scenes.lecture.scene
        self.caption.show_text(clicker.caption)
        is_answer = clicker.is_concluded and scene.conclusion
        self.caption.setProperty("role", "conclusion" if is_answer else "")
        self.caption.style().polish(self.caption)
        self._show_pane()

    def _show_settings(self) -> None:
        project, lecture = self._session.document.project, self._session.document.scenes.lecture
        before = lecture.scenes[lecture.current - 1].project if lecture.current else project
        change = changes_between(before, project)
        self.rule.show_text(rule_with_rate(project))
        self.change.show_text(change)
        self.change.setVisible(len(lecture.scenes) > 1)  # It keeps its room, so the plane stays.

    def _show_pane(self) -> None:
        """Show the side pane. Under a companion, that is only a selected weight's chain rule."""
        options = self._session.options
        pane: QWidget | None
        if options.companion:
            pane = self.step if options.weight and self._session.playback.frame.shown_step else None
        else:
            pane = self._panes.get(options.side)
        # A scene with a conclusion has its own answer, and remedies would spoil those to come.
        scenes = self._session.document.scenes
        is_scripted = scenes.lecture.scene.conclusion and scenes.history.isClean()
        self.why.set_advising(not is_scripted)
        if pane is self.why and self._session.clicker.is_asking:
            pane = self._withheld
        if pane is not None:
            self._stack.setCurrentWidget(pane)
        self._card.setVisible(pane is not None)

    def _magnify(self) -> None:
        if self.isHidden():
            return
        size, session = self.window().size(), self._session
        unit = min(size.width() / _SMALLEST_SCREEN[0], size.height() / _SMALLEST_SCREEN[1])

        def scaled(factor: float) -> float:
            return max(1.0, factor * unit)

        # There is room for any usual caption, so that the plane keeps its place between scenes.
        lecture = session.document.scenes.lecture
        texts = (text for scene in lecture.scenes for text in (scene.caption, scene.conclusion))
        usual = (text for text in texts if len(text) <= _USUAL_CAPTION)
        own = lecture.scene.caption, lecture.scene.conclusion
        self.caption.magnify(scaled(_CAPTION), *own, *usual)
        breaks = "\n" * headline(session.playback.frame).count("\n")
        self.equation.magnify(scaled(_EQUATIONS if breaks else _EQUATION), f"{breaks}0")
        for line in (self.status, self.change):
            line.magnify(scaled(_CHARTS))
        self.rule.magnify(scaled(_CHARTS), self.rule.text())
        self._plane.set_look(self._look.theme, scaled(_CHARTS))
        self._companion.magnify(scaled(_CHARTS))
        self.errors.magnify(scaled(_CHARTS))
        self.step.magnify(scaled(_STEP))
        self.why.magnify(scaled(_WHY))
        self._transport.magnify(scaled(_CONTROLS), slim=True)
        scale_font(self._banner, scaled(_CHARTS))

    def _show_frame(self) -> None:
        if not self.isHidden():
            self._show_pane()
            playback = self._session.playback
            # Until a prepared step is reached, the frame has only the weights before step 1.
            waiting = playback.frame.snapshot is None and playback.destination > 0
            self.equation.show_text("One moment…" if waiting else headline(playback.frame))
            if not self._note.isActive():
                self.status.show_text(status_of(playback))

    def _show_note(self, notice: Notice) -> None:
        """Show a note briefly in place of the status. The banner is kept for problems."""
        if not self.isHidden() and notice.text and not notice.is_problem:
            self.status.show_text(notice.text)
            self._note.start()
