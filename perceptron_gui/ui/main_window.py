"""The window: it makes the parts, and joins them to each other and to the desktop."""

from functools import cached_property, partial
from pathlib import Path

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QMainWindow

from perceptron_gui.base.arrays import NO_ROWS
from perceptron_gui.lessons.examples import EXAMPLES
from perceptron_gui.plots.plane.live_plane import LivePlane
from perceptron_gui.session.job import Job
from perceptron_gui.session.options import Tool
from perceptron_gui.session.recovery import Recovery
from perceptron_gui.session.session import Session
from perceptron_gui.ui.dialogs import help
from perceptron_gui.ui.dialogs.axis_ranges import ask_axis_ranges
from perceptron_gui.ui.exports.exporter import Exporter
from perceptron_gui.ui.files.opener import Opener
from perceptron_gui.ui.files.restorer import Restorer
from perceptron_gui.ui.files.saver import Saver
from perceptron_gui.ui.homework.checker.dialog import CheckWindow
from perceptron_gui.ui.homework.marks import MarksWindow
from perceptron_gui.ui.homework.practice import PracticeWindow
from perceptron_gui.ui.homework.worksheets.exporter import WorksheetExporter
from perceptron_gui.ui.lessons.presentation import PresentationView
from perceptron_gui.ui.manual.in_view import page_in_view
from perceptron_gui.ui.manual.window import ManualWindow
from perceptron_gui.ui.menus import commands
from perceptron_gui.ui.menus.table import FOR_NUMBERS, MENU_BAR, RECENT
from perceptron_gui.ui.narrator import Narrator
from perceptron_gui.ui.panels.banner import Banner
from perceptron_gui.ui.panels.classes import ClassBar
from perceptron_gui.ui.panels.targets import TargetBar
from perceptron_gui.ui.panels.transport import Transport
from perceptron_gui.ui.preferences import Preferences
from perceptron_gui.ui.toolbar import presentation_buttons, toolbar
from perceptron_gui.ui.widgets.actions import Actions, Command, Commands, unless
from perceptron_gui.ui.widgets.controls import literal, popup_menu, tip
from perceptron_gui.ui.widgets.keyboard import Keyboard
from perceptron_gui.ui.widgets.layouts import column, holder, settle_layouts
from perceptron_gui.ui.widgets.look import Look, app_icon
from perceptron_gui.ui.workspace import Workspace

_ROOM_FOR_FRAME = QSize(16, 48)


class MainWindow(QMainWindow):
    """The program's one window. `folder` holds its preferences and recovery copies."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._interrupted = self._closing_after_export = self._asking_to_leave = False
        self.preferences = preferences = Preferences(self, folder)
        self.look = Look(self, preferences.text("theme"))
        self.session = session = Session(self)
        self._scenes = session.document.scenes
        self.plane = LivePlane(self, session)
        self.saver = Saver(self, session, preferences)
        self.opener = Opener(self, session, preferences, self.saver)
        self.recovery = Recovery(
            self, preferences.recovery_folder, session.document, session.notices
        )
        self.restorer = Restorer(self.opener, self.recovery, session.notices)
        self.exporter = Exporter(self, session, preferences)
        self.classes = ClassBar(session.document, self.look)
        self.targets = TargetBar(session)
        self.banner = Banner(session, self.opener.job, self.exporter.job, self.saver.job)
        self.keyboard = Keyboard(self, self.plane)
        self.commands = Actions(
            self,
            self.look,
            self._all_commands(),
            self.keyboard.finish_typing,
            lambda: FOR_NUMBERS if session.document.project.data.targets else {},
        )
        for menu in MENU_BAR:
            self.menuBar().addMenu(self.commands.build(menu))
        self.recent_menu = self.commands.menus[RECENT]
        self.recent_menu.aboutToShow.connect(self._list_recent_files)
        self.workspace = Workspace(session, self.look, self.commands, self.plane, self.banner)
        leave = partial(self.present, False)
        buttons = presentation_buttons(session, self.commands, self.look, self.menuBar(), leave)
        self.transport = Transport(session.playback, self.commands, self.look, buttons)
        self._toolbar = toolbar(self.commands, self.classes, self.targets)
        self._layout = column(self._toolbar, self.workspace, self.transport, growing=self.workspace)
        self._layout.setContentsMargins(8, 2, 8, 6)
        self.setCentralWidget(holder(self._layout))
        self.narrator = Narrator(self, session)
        self._connect()

        self.setWindowIcon(app_icon())
        self.setAcceptDrops(True)
        self.resize(QSize(1280, 720).boundedTo(self.screen().availableSize() - _ROOM_FOR_FRAME))
        self.restoreGeometry(preferences.state("layout/window"))
        self.workspace.restore_layout(preferences)
        self.plane.setFocus()
        self.restorer.offer()
        self.opener.open_example(EXAMPLES["blobs"])
        self.commands.refresh()

    @cached_property
    def presentation(self) -> PresentationView:
        """The full-screen presentation. It is made on first use, which keeps the launch quick."""
        presentation = PresentationView(self.session, self.look, self.workspace, self.transport)
        self._layout.insertWidget(2, presentation, 1)
        return presentation

    @cached_property
    def checker(self) -> CheckWindow:
        return CheckWindow(self, self.session, self.look, self.plane.fit)

    @cached_property
    def marks(self) -> MarksWindow:
        return MarksWindow(self, self.opener, self.preferences, self.look)

    @cached_property
    def practice(self) -> PracticeWindow:
        practice = PracticeWindow(self, self.look, self.session.document.project.settings.notation)
        practice.addAction(self.commands["manual"])  # Only tool windows share this one's keys.
        return practice

    @cached_property
    def manual(self) -> ManualWindow:
        manual = ManualWindow()
        manual.setWindowIcon(self.windowIcon())
        manual.setStyleSheet(self.styleSheet())
        self.look.changed.connect(lambda: manual.setStyleSheet(self.styleSheet()))
        self.destroyed.connect(manual.deleteLater)
        return manual

    def present(self, on: bool) -> None:
        """Begin or end presenting. Ending asks about improvised edits, and may be cancelled."""
        if self._asking_to_leave:
            return
        self._asking_to_leave = True
        try:
            agreed = on or self.saver.may_stop_presenting()
        finally:
            self._asking_to_leave = False
        if agreed:
            self._set_presenting(on)
        elif self._scenes.presenting:
            self.setWindowState(self.windowState() | Qt.WindowState.WindowFullScreen)

    def _set_presenting(self, on: bool) -> None:
        full = Qt.WindowState.WindowFullScreen
        if on == self._scenes.presenting:
            return
        if not on:  # This comes first, or the presentation would lay itself out once more.
            self.presentation.leave()
        self._scenes.present(on)
        # With 0 the layout sets the minimum, which could push the window off a small screen.
        self.setMinimumWidth(1 if on else 0)
        for bar in (self.menuBar(), self._toolbar):
            bar.setVisible(not on)
        if on:  # In this order, the everyday panes never have the whole screen's size.
            self.plane.restore(self.plane.saved_view)
            self.workspace.hide()
            self.setWindowState(self.windowState() | full)
            self.presentation.enter()
        else:
            self.setWindowState(self.windowState() & ~full)
            self.workspace.take_back()
        # Clickers blank the screen with B, which is otherwise the brush's key.
        self.commands["blank"].setShortcuts([*map(QKeySequence, ".B" if on else ".")])
        self.commands[Tool.BRUSH].setShortcut(QKeySequence("" if on else "B"))
        self.plane.standalone = on
        settle_layouts(self)
        self.plane.setFocus()
        self.commands.refresh()

    def interrupt(self) -> None:
        """Close without asking. Unsaved work is offered back at the next launch."""
        self._interrupted = True
        self.close()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.keyboard.finish_typing()
        if self._interrupted:
            self.saver.finish()
        self._closing_after_export = self.exporter.job.busy and not self._interrupted
        if self._closing_after_export or not (self._interrupted or self.saver.may_discard()):
            event.ignore()
            return
        if "manual" in vars(self):
            self.manual.close()
        self.recovery.close(keep_work=self._interrupted)
        self._set_presenting(False)
        self.preferences.put("theme", self.look.choice)
        self.preferences.put("layout/window", self.saveGeometry())
        self.workspace.remember_layout(self.preferences)
        self.session.playback.close()
        history = self._scenes.history
        for part in (history, *history.stacks()):
            part.blockSignals(True)  # They signal even as they are destroyed.
        for job in self.findChildren(Job):
            job.close()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.WindowStateChange and not self.isFullScreen():
            # The desktop has its own ways out of full screen. A question must wait until it is out.
            if self._scenes.improvised:
                QTimer.singleShot(0, self, partial(self.present, False))
            else:
                self.present(False)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        self.opener.open(*map(Path, files))

    def _all_commands(self) -> Commands:
        session, exporter, scenes = self.session, self.exporter, self._scenes
        document, playback, options = session.document, session.playback, session.options
        worksheets = WorksheetExporter(self, session, self.preferences, exporter.job)
        is_offered = unless(lambda: self.recovery.offered, "No unsaved work was left behind.")
        return {
            **commands.file_commands(document, self.opener, self.saver, self.look),
            **commands.export_commands(playback, options, exporter),
            **commands.edit_commands(session),
            **commands.class_commands(document, self.classes),
            **commands.scene_commands(session, self, self.look),
            **commands.training_commands(session, self),
            **commands.view_commands(playback, options, self.plane, self.look),
            **{
                name: Command(partial(self._experiment, name), lambda: playback.obstacle)
                for name in ("hold-out", "folds", "pin", "unpin", "seeds")
            },
            "restore": Command(self.restorer.restore, is_offered),
            "quit": Command(self.close),
            "present": Command(
                lambda: self.present(not scenes.presenting), checked=lambda: scenes.presenting
            ),
            "blank": Command(self._blank, unless(lambda: scenes.presenting, "Present first.")),
            "check-work": Command(lambda: self.checker.bring_up()),
            "practice": Command(lambda: self.practice.bring_up()),
            "mark": Command(lambda: self.marks.bring_up()),
            "worksheets": Command(worksheets.export, exporter.obstacle),
            "manual": Command(lambda: self.manual.bring_up(page_in_view(self, session))),
            "tutorial": Command(lambda: self.manual.bring_up("tutorial.md")),
            "shortcuts": Command(lambda: help.show_shortcuts(self, self.commands.on_offer)),
            "about": Command(partial(help.show_about, self)),
        }

    def _blank(self) -> None:
        if self.session.playback.playing:
            self.session.playback.pause()
        self.presentation.blank.cover()

    def _experiment(self, name: str) -> None:
        if name not in ("pin", "unpin"):  # The others answer in a tab.
            self.present(False)
            if self._scenes.presenting:
                return
        self.workspace.tabs.experiment(name)

    def _connect(self) -> None:
        session, document = self.session, self.session.document
        for signal in (
            session.playback.problem_changed,
            session.options.changed,
            session.clicker.changed,
            document.changed,
            document.selection_changed,
            document.class_chosen,
            self._scenes.history.indexChanged,
            self.exporter.job.changed,
        ):
            signal.connect(self.commands.refresh)
        self.keyboard.escaped.connect(self._escape)
        self.keyboard.entered.connect(self.workspace.companion.type_weights)
        # This is queued, since one stage of an export ends just before the next begins.
        self.exporter.job.changed.connect(
            self._close_if_waiting, Qt.ConnectionType.QueuedConnection
        )
        session.notices.posted.connect(self.commands.refresh)
        for signal in (
            document.changed,
            self._scenes.history.cleanChanged,
            self._scenes.undo_stack.cleanChanged,
        ):
            signal.connect(self._show_title)
        for signal in (session.picture_changed, session.playback.speed_changed):
            signal.connect(self._follow_display)
        # This is queued, since the plane is then in the middle of fitting or restoring its view.
        self.plane.moved.connect(self._follow_display, Qt.ConnectionType.QueuedConnection)
        document.opened.connect(lambda: self.plane.setFocus())
        self.opener.set_found.connect(lambda path: self.marks.open_set(path))
        self.workspace.training.course_chosen.connect(self.opener.choose_course)
        self.plane.menu_wanted.connect(self._offer_selection_menu)
        self.plane.ranges_wanted.connect(partial(ask_axis_ranges, self.plane))
        self.classes.menu_wanted.connect(self._offer_class_menu)

    def _close_if_waiting(self) -> None:
        if self._closing_after_export and not self.exporter.job.busy:
            self._closing_after_export = False
            if not self.banner.notice.is_problem:
                self.close()

    def _follow_display(self) -> None:
        self._show_title()
        if self.isWindowModified():
            self.recovery.schedule_later()

    def _show_title(self) -> None:
        document = self.session.document
        self.setWindowTitle(f"{document.origin.name}[*] - Perceptron GUI")
        self.setWindowModified(document.unsaved)

    def _escape(self) -> None:
        self.session.document.select(NO_ROWS)
        if self.session.options.weight:
            self.session.options.select_weight(None)
        else:
            self.present(False)

    def _list_recent_files(self) -> None:
        self.recent_menu.clear()
        for path in self.preferences.recent_files():
            action = self.recent_menu.addAction(literal(path.name))
            action.setToolTip(tip(str(path)))
            action.triggered.connect(lambda _=False, path=path: self.opener.open(path))
        if self.recent_menu.isEmpty():
            self.recent_menu.addAction("No files yet").setEnabled(False)

    def _offer_selection_menu(self, at: QPoint) -> None:
        menu = popup_menu(self)
        if not (document := self.session.document).project.data.targets:
            self.classes.fill(menu.addMenu("Move to Class"), document.relabel_selection)
        menu.addAction(self.commands["delete"])
        menu.popup(at)

    def _offer_class_menu(self, at: QPoint) -> None:
        menu = popup_menu(self)
        for name in ("rename", "recolour", "positive", "remove"):
            menu.addAction(self.commands[f"{name}-class"])
        menu.popup(at)
