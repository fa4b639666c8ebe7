"""Fills in whichever dialog appears, at random."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QColorDialog,
    QComboBox,
    QDialogButtonBox,
    QFileDialog,
    QLineEdit,
    QMessageBox,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from perceptron_gui.session.job import Job
from tests.window.driver import LEFT, cancelling, naming, wait_until

TEXTS = ["0", "1", "3", "-1", "1/2", "2,1,2", "1e300", "x", "", "<b>&é", "0,1,a\n1,0,b\n2,2,a"]
CONTROLS = QCheckBox, QComboBox, QSpinBox, QLineEdit, QPlainTextEdit


def fiddle(chance, dialog):
    controls = [
        control
        for control in dialog.findChildren(QWidget)
        if isinstance(control, CONTROLS) and not isinstance(control.parent(), QSpinBox)
    ]
    for control in chance.sample(controls, min(len(controls), chance.randint(0, 3))):
        if not (control.isVisible() and control.isEnabled()):
            continue
        if isinstance(control, QCheckBox):
            QTest.keyClick(control, Qt.Key.Key_Space)
        elif isinstance(control, QComboBox | QSpinBox):
            for _ in range(chance.randint(1, 4)):
                QTest.keyClick(control, chance.choice([Qt.Key.Key_Up, Qt.Key.Key_Down]))
        elif not control.isReadOnly():
            control.selectAll()
            QApplication.clipboard().setText(chance.choice(TEXTS))
            QTest.keyClick(control, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
    wait_until(lambda: not any(job.busy for job in dialog.findChildren(Job)))


class DialogMonkey:
    """While it is entered. It opens one of `files`, and writes to the folder `out`."""

    def __init__(self, chance, files, out):
        self.chance, self.files, self.out = chance, files, out
        self.seen = set()
        self._timer = QTimer(interval=1)
        self._timer.timeout.connect(self._answer)

    def __enter__(self):
        self._timer.start()

    def __exit__(self, *_):
        self._timer.stop()
        for written in self.out.iterdir():
            if written.is_file():
                assert written.stat().st_size
                written.unlink()

    def _answer(self):
        if dialog := QApplication.activeModalWidget():
            self.seen.add(type(dialog).__name__)
            try:
                self._fill_in(dialog)
            finally:
                if dialog.isVisible():
                    dialog.reject()

    def _fill_in(self, dialog):
        chance = self.chance
        if isinstance(dialog, QFileDialog):
            if dialog.acceptMode() == QFileDialog.AcceptMode.AcceptOpen:
                naming(chance.choice(self.files))(dialog)
            elif chance.random() < 0.7:
                dialog.selectNameFilter(chosen := chance.choice(dialog.nameFilters()))
                dialog.filterSelected.emit(chosen)
                naming(self.out / f"out {chance.getrandbits(40)}")(dialog)
        elif isinstance(dialog, QMessageBox):
            QTest.mouseClick(chance.choice(dialog.buttons()), LEFT)
        else:
            if not isinstance(dialog, QColorDialog):
                fiddle(chance, dialog)
            box = dialog.findChild(QDialogButtonBox)
            ok = [b for b in box.buttons() if box.buttonRole(b) == box.ButtonRole.AcceptRole]
            if ok and ok[0].isEnabled() and chance.random() < 0.7:
                QTest.mouseClick(ok[0], LEFT)
            else:
                cancelling(dialog)
