"""Random use of the real window, checked after every action against a fresh run of the engine.

PERCEPTRON_SEEDS lists the seeds, and PERCEPTRON_ACTIONS sets how many actions each takes.
"""

import os
import random

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QCheckBox, QComboBox, QLineEdit

from perceptron_gui.document import earlier
from perceptron_gui.document.scene import THE_END
from perceptron_gui.files.model_file import read_model
from perceptron_gui.learning.evaluation import evaluate, fit_in_words, fit_of
from perceptron_gui.lessons import LESSONS
from perceptron_gui.lessons.examples import EXAMPLES
from perceptron_gui.plots.plane import placement
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from perceptron_gui.session.job import Job
from perceptron_gui.text.numbers import show
from perceptron_gui.ui.companions import COMPANIONS
from perceptron_gui.ui.panels.training import TypedField
from perceptron_gui.ui.panels.weights import headline
from perceptron_gui.ui.tabs.tab import Tab
from tests.window.dialog_monkey import DialogMonkey, fiddle
from tests.window.driver import LEFT, RIGHT, Button, clicking, naming, our_threads, wait_until
from tests.window.lecturing import AS_NEW, IN_PLACE
from tests.window.numeric import open_numeric, wavy

ACTIONS = int(os.environ.get("PERCEPTRON_ACTIONS", "120"))
SEEDS = [*map(int, os.environ.get("PERCEPTRON_SEEDS", "1 2").split())]
DIALOGS = {
    **dict.fromkeys(["open", "paste", "change-reading", "test-file", "generate", "caption"], 10),
    **dict.fromkeys(["rename-class", "recolour-class", "go-to", "axis-ranges", "save-as"], 10),
    **dict.fromkeys(["export-weights", "export-points", "export-history", "export-picture"], 10),
    **dict.fromkeys(["shortcuts", "about", "export-steps", "scene-list"], 3),
    **dict.fromkeys(["worksheets", "export-animation", "export-page"], 1),
}
"""Their odds. The last ones take seconds."""
MOVES = [
    "Right",
    "Left",
    "Shift+Right",
    "Shift+Left",
    "Ctrl+Right",
    "Ctrl+Left",
    "Home",
    "End",
    "Space",
    "]",
    "[",
]
KEYS = [
    *"AAAABSEPK123LDVMNWHTFCGQOI",
    "Ctrl+Z",
    "Ctrl+Z",
    "Ctrl+Shift+Z",
    "Del",
    "Ctrl+L",
    "Ctrl+A",
]
SCENE_COMMANDS = [*["add-scene"] * 3, "start-here", "record"]
TYPED = ["0", "1", "3", "-1", "1/2", "2,1,2", "1e300", "x"]
DESCENTS = {
    "hidden": [0, 2, (3, 2), (2, 2, 2)],
    "activation": ["tanh", "relu", "sigmoid", "linear", "bipolar", "step"],
    "output": ["auto", "sigmoid", "softmax", "linear", "tanh"],
    "batch_size": [1, 2, 32],
    "momentum": [0.0, 0.9],
    "l2": [0.0, 0.01],
    "rate_decay": ["none", "inverse"],
    "fixed_bias": [False, True],
    "keep": ["last", "averaged", "best-test"],
}
FILES = {
    "gaps.csv": "a,b,c,class\n1,2,3,x\n2,,1,y\n5,1,,x\n4,4,4,y\n0,3,1,z\n",
    "five.csv": "a,b,c,class\n1,2,7,v\n2,,7,w\n5,1,7,x\n4,4,7,y\n0,3,7,z\n9,9,7,w\n",
    "line.csv": "size,class\n1.5,a\n2.5,a\n5.5,b\n",
    "tiny.csv": "a,b,class\n3e-9,1e-9,b\n-2e-9,-1e-9,a\n1e-9,2e-9,b\n",
    "huge.csv": "a,b,class\n1e308,1e308,a\n-1e308,1e308,b\n1e308,-1e308,b\n",
    "huge3.csv": "a,b,c,class\n1e308,1e308,1e308,a\n-1e308,1e308,1,b\n1e308,-1e308,2,b\n",
    "one.csv": "a,b,class\n1,2,a\n3,4,a\n",
    "typo.csv": "a,b,class\n1,2,a\n3,4,b\n5,6,a\n7,8O.5,b\n",
}


class Monkey:
    def __init__(self, launch, folder, seed):
        self.launch, self.folder, self.chance = launch, folder, random.Random(seed)
        self.user = launch()
        for name, text in FILES.items():
            (folder / name).write_text(text)
        (out := folder / "out").mkdir()
        self.dialogs = DialogMonkey(self.chance, [folder / name for name in FILES], out)

        self.reopening = False
        self.patience = QTimer(interval=400)
        self.patience.timeout.connect(self.give_up)

    def give_up(self):
        """On background work that takes many seconds, such as the verdict on the digits."""
        if not self.user.is_open():  # A failure has ended the test.
            self.patience.stop()
            return
        session = self.user.session
        for job in (*session.analysis.findChildren(Job), session.comparison.job):
            job.cancel()
        # The Test tab is never at rest during play, and a step may be many minutes away.
        if session.playback.running and not self.reopening:
            session.playback.pause()

    def act(self):
        self.patience.start()
        odds = {
            self.move: 22,
            self.key: 18,
            self.click: 14,
            self.drag: 12,
            self.setting: 12,
            self.tab: 6,
            self.companion: 4,
            self.seek: 4,
            self.classes: 3,
            self.load: 4,
            self.numbers: 3,
            self.columns: 3,
            self.descend: 6,
            self.type_cell: 2,
            self.export: 1,
            self.save_and_reopen: 1,
            self.type_weight: 1,
            self.type_option: 4,
            self.type_count: 3,
            self.pick: 5,
            self.experiment: 3,
            self.zoom: 1,
            self.scene: 3,
            self.turn: 6,
            self.present: 3,
            self.rehearse: 2,
            self.dialog: 3,
            self.check_work: 0.5,
            self.predict: 1,
            self.close_while_training: 0.5,
        }
        self.chance.choices(list(odds), list(odds.values()))[0]()
        self.user.plane.setFocus()

    def place(self):
        view = self.user.plane.view
        pixels = self.user.plane.scatter.pixels(self.user.plane.scatter.visible_rows)
        if len(pixels) and self.chance.random() < 0.4:
            return view.to_data(
                *np.clip(self.chance.choice(pixels), 2, (view.width - 2, view.height - 2))
            )
        return view.to_data(
            self.chance.uniform(2, view.width - 2), self.chance.uniform(2, view.height - 2)
        )

    def move(self):
        self.user.press(*self.chance.choices(MOVES, k=self.chance.randint(1, 3)), wait=False)

    def key(self):
        self.user.press(self.chance.choice(KEYS), wait=False)

    def click(self):
        self.user.click(self.place(), self.chance.choice([LEFT, RIGHT]))
        if popup := QApplication.activePopupWidget():
            popup.close()

    def drag(self):
        self.user.drag(self.place(), self.place())

    def zoom(self):
        self.user.scroll(self.place(), self.chance.randint(-8, 8))

    def seek(self):
        if (slider := self.user.window.transport.slider).isEnabled():
            self.user.click_on(slider, QPoint(self.chance.randrange(slider.width()), 8))

    def setting(self):
        training, data = self.user.panes.training, self.user.panes.data
        training.more.setChecked(True)
        self.user.settle()
        choices = [
            *(field for field in training.fields.values() if isinstance(field, QComboBox)),
            *data.axes,
        ]
        control = self.chance.choice(
            [*choices, *training.findChildren(QCheckBox), data.pair_or_all]
        )
        if control.isVisible() and control.isEnabled():
            if control in choices:
                self.user.choose(control, control.itemText(self.chance.randrange(control.count())))
            else:
                self.user.click_on(control)

    def companion(self):
        if (panel := self.user.panes.companion).isVisible():
            tab = panel.switch.tabRect(self.chance.randrange(panel.switch.count()))
            if panel.switch.rect().contains(tab.center()):  # A narrow bar scrolls.
                self.user.click_on(panel.switch, tab.center())
        else:
            self.user.press(self.chance.choice([entry.key for entry in COMPANIONS.values()]))

    def type_weight(self):
        if not self.user.panes.weights.isVisible():
            self.user.click_on(self.user.panes.companion.closer)
        weights = self.user.panes.weights
        if weights.isVisible() and weights.grid.table.can_be_typed:
            self.user.click_cell(weights.table, self.chance.randrange(2), 0)
            self.user.type(self.chance.choice(["0", "-1.5", "1e300", "1e-300", "x"]))
            if weights.field.isVisible():
                self.user.press("Escape")

    def type_option(self):
        training = self.user.panes.training
        training.more.setChecked(True)
        self.user.settle()
        fields = [field for field in training.findChildren(TypedField) if field.isVisible()]
        self.user.type_in(self.chance.choice(fields), self.chance.choice(TYPED))

    def type_count(self):
        tab = self.user.open_tab(self.user.panes.points)
        if not tab.table.isColumnHidden(tab.grid.count_column):
            row = self.chance.randrange(tab.grid.rowCount())
            self.user.click_cell(tab.table, row, tab.grid.count_column)
            self.user.type(self.chance.choice(TYPED))

    def type_cell(self):
        tab = self.user.open_tab(self.user.panes.points)
        cell = map(self.chance.randrange, (tab.grid.rowCount(), tab.grid.count_column))
        self.user.click_cell(tab.table, *cell)
        self.user.type(self.chance.choice(TYPED))

    def numbers(self):
        sizes = (self.chance.choice(each) for each in ([1, 4, 25], [1, 1, 2, 2, 3], [1, 1, 2]))
        open_numeric(self.user, *wavy(*sizes), epochs=20)

    def columns(self):
        tab, bar = self.user.open_tab(self.user.panes.points), self.user.window.targets
        choice = self.chance.choice([tab.inputs, tab.targets, tab.targets, bar.shown])
        if choice.isVisible():
            self.user.choose(choice, choice.itemText(self.chance.randrange(min(choice.count(), 3))))

    def descend(self):
        """Set several options at once, as one at a time they would seldom meet."""
        rule = self.chance.choice(["network", "network", "adaline"])
        self.user.document.change_settings(rule=rule, epochs=self.chance.choice([3, 20]))
        for name in self.chance.sample(list(DESCENTS), 4):
            project = self.user.document.project
            if project.settings.has(name, len(project.styles)):
                self.user.document.change_settings(**{name: self.chance.choice(DESCENTS[name])})

    def pick(self):
        self.user.press("K")
        for _ in range(self.chance.randint(1, 4)):
            self.user.click(self.place())
        self.user.press("A", wait=False)

    def tab(self):
        self.user.open_tab(self.chance.choice(self.user.panes.tabs.findChildren(Tab)))

    def dialog(self):
        [name] = self.chance.choices(list(DIALOGS), list(DIALOGS.values()))
        if self.user.window.commands[name].isEnabled():
            with self.dialogs:
                self.user.command(name)

    def check_work(self):
        user = self.user
        user.command("check-work")
        fiddle(self.chance, checker := user.window.checker)
        if (start := user.frame.model.start) is not None and self.chance.random() < 0.5:
            checker.weights.setPlainText(", ".join(map(show, start)))
        wait_until(
            lambda: not (checker.points.pause.isActive() or checker.weights.pause.isActive())
        )
        user.settle()
        if buttons := checker.verdict.buttons:
            QTest.mouseClick(self.chance.choice(buttons), LEFT)
        checker.close()

    def predict(self):
        tab = self.user.open_tab(self.user.panes.predict)
        if fields := [field for field in tab.findChildren(QLineEdit) if field.isVisible()]:
            self.user.type_in(self.chance.choice(fields), self.chance.choice(TYPED))

    def scene(self):
        name = self.chance.choice(SCENE_COMMANDS)
        if self.user.window.commands[name].isEnabled():
            self.user.command(name)

    def present(self):
        user = self.user
        user.present(self.chance.choice([(1024, 768), (1920, 1080)]))
        before, seen = user.document.scenes.current(), {}
        for _ in range(self.chance.randint(1, 10)):
            self.chance.choice([self.move, self.key, self.click, self.drag, self.turn])()
            user.settle()
            check_panes(user)
            seen[user.document.scenes.lecture.current] = user.data.points
        if not before.is_prepared:
            user.press("F5")
            return
        for was, now in zip(before.scenes, user.document.scenes.current().scenes, strict=True):
            assert was.project is now.project and was.display == now.display
        self.leave_the_presentation(before.scenes, seen)

    def leave_the_presentation(self, prepared, seen):
        """`seen` has the points that were last on screen in each scene that was visited."""
        user, changed = self.user, self.user.document.scenes.improvised
        answer, expected = self.chance.choice([AS_NEW, IN_PLACE, Button.Discard]), []
        for place, scene in enumerate(prepared):
            points = scene.project.data.points
            if place not in changed:
                assert np.array_equal(seen.get(place, points), points, equal_nan=True)
            if place not in changed or answer != IN_PLACE:
                expected.append(points)
            if place in changed and answer != Button.Discard:
                expected.append(seen[place])
        user.will_answer(*[clicking(answer)] * bool(changed))
        user.press("F5")
        for scene, points in zip(user.document.scenes.current().scenes, expected, strict=True):
            assert np.array_equal(scene.project.data.points, points, equal_nan=True)

    def rehearse(self):
        user = self.user
        if user.document.scenes.lecture.is_prepared and not user.document.scenes.is_lesson:
            user.press("R")
            before = user.document.scenes.current().scenes
            user.press(*self.chance.choices([*MOVES, "PgUp", "PgDown"], k=6), wait=False)
            for was, now in zip(before, user.document.scenes.current().scenes, strict=True):
                assert was.cursor == now.cursor or was.step == THE_END

    def turn(self):
        keys = ["PgUp", "PgDown"] * 2 + ["Shift+S", "Shift+B", "R"]
        self.user.press(self.chance.choice(keys), wait=False)

    def experiment(self):
        user = self.user
        if self.chance.random() < 0.5:
            tab = user.open_tab(user.panes.testing)
            user.choose(tab.source, tab.source.itemText(self.chance.randrange(2)))
        else:
            tab = user.open_tab(user.panes.compare)
            user.click_on(
                self.chance.choice(
                    [
                        b
                        for b in (tab.pin, tab.other_rule, tab.other_rate, tab.three_rules)
                        if b.isVisible()
                    ]
                )
            )

    def classes(self):
        name = self.chance.choice(["add-class", "remove-class", "remove-class", "positive-class"])
        if self.user.window.commands[name].isEnabled():
            self.user.command(name)

    def load(self):
        user, name = self.user, self.chance.choice([*EXAMPLES, *EXAMPLES, *LESSONS, *FILES, "new"])
        if name in LESSONS and name not in EXAMPLES:
            user.lesson(name)
            return
        if name in EXAMPLES:
            user.example(name)
            return
        discard = user.discarding() * (name != "typo.csv")
        if name == "new":
            user.will_answer(*discard)
            user.press("Ctrl+N")
        else:
            user.open(self.folder / name, *discard)

    def export(self):
        if self.user.window.commands["export-weights"].isEnabled():
            (path := self.folder / "model.json").unlink(missing_ok=True)
            self.user.export(path)
            assert numbers(read_model(path)) == numbers(self.user.frame.kept)

    def save_and_reopen(self):
        user = self.user
        user.playback.pause()
        user.settle()
        user.press("Ctrl+Shift+M")
        (path := self.folder / "saved.perceptron").unlink(missing_ok=True)
        before = user.frame.step, numbers(user.frame.model)
        user.will_answer(naming(path))
        user.press("Ctrl+Shift+S")
        scene = user.document.scenes.lecture.current
        self.reopening = True
        user.open(path)
        user.press(*["PgDown"] * scene)
        self.reopening = False
        assert (user.frame.step, numbers(user.frame.model)) == before

    def close_while_training(self):
        self.patience.stop()
        self.user.press("End", wait=False)
        self.user.leave()
        wait_until(lambda: not our_threads())
        self.user = self.launch()


def numbers(model):
    return {name: values.tolist() for name, values in model.numbers().items()}


def check_panes(user):
    # Play may have stopped just as the window settled, with its last picture still on the way.
    wait_until(lambda: user.playback.playing or not user.plane.job.busy)
    frame, project, panes = user.frame, user.document.project, user.panes
    assert frame.project is project is user.plane.picture.frame.project
    assert user.plane.picture.frame is frame or (user.playback.playing and user.plane.job.busy)
    assert [thread.name for thread in our_threads()].count("perceptron-worker") == 1
    assert user.window.isWindowModified() == user.document.unsaved
    if frame.snapshot is None:
        assert frame.problem or user.playback.busy
        return
    assert frame.snapshot.run is frame.run
    split = project.split
    test = None if project.may_know_test_points else split.test
    fresh = Timeline(Run(split.train, frame.run.settings, test, split.train_rows + 1))
    fresh.seek(frame.step)
    expected = fresh.snapshot()
    assert numbers(frame.model) == numbers(expected.model)
    assert numbers(frame.kept) == numbers(expected.kept)
    assert frame.model.classes == project.data.classes
    assert np.array_equal(frame.snapshot.wrong_rows, expected.wrong_rows)
    if panes.weights.isVisible() and frame.model.settings.named_rule.is_linear:
        first = 0 if project.settings.symbols.bias_last else 1
        assert panes.weights.grid.index(first, 0).data() == show(expected.model.matrix[0, 1])
    for column, curve in enumerate(
        panes.errors.counts.curves[:2] if panes.errors.isVisible() else ()
    ):
        assert np.array_equal(curve.counts[: expected.history.epochs], expected.history[column])
    if (chart := panes.hidden_space.chart).isVisible():
        assert chart.rows[chart.wrong].tolist() == sorted(expected.wrong_rows)
    if user.document.scenes.presenting:
        assert user.window.presentation.equation.text() == headline(frame)
    if not user.playback.obstacle:
        assert f"{expected.updates:,} update" in user.status or project.settings.why_untrainable
        status = user.status.replace("training ", "")
        if not project.data.targets:
            assert f"· {len(expected.wrong_rows):,} point" in status
        elif not expected.divergence and "about" not in status:
            assert f"· RMSE {show(fit_of(expected.model, split.train).rmse, 4)}" in status
    assert user.window.classes.isHidden() == (project.data.targets is not None)
    if panes.points.isVisible() and expected.alpha is not None:
        grid = panes.points.grid
        counts = [grid.index(row, grid.count_column).data() for row in split.train_rows.tolist()]
        assert counts == [str(count) for count in expected.alpha]
    if user.playback.playing:
        return
    if panes.table.isVisible() and frame.step:
        assert panes.table.grid.cursor == frame.step in panes.table.grid.rows
    if panes.testing.isVisible() and not expected.divergence:
        fair = project.test_file is not None or not project.settings.has_learnt_before
        tested = (fair and split.test) or split.train
        if not tested.targets:
            confusion = evaluate(expected.kept, tested).confusion
            assert np.array_equal(panes.testing.grid.result.confusion, confusion)
        elif len(tested):
            fit = fit_of(expected.kept, tested)
            assert fit_in_words(fit.rmse, fit.r2) in panes.testing.accuracy.text()


@pytest.mark.parametrize("seed", SEEDS)
def test_random_use_keeps_every_pane_true(launch, tmp_path, monkeypatch, seed):
    if seed % 2:  # Every set counts as large.
        monkeypatch.setattr(placement, "_MOST_QUICK_VALUES", 0)
        monkeypatch.setattr(earlier, "_SMALL_BYTES", 0)
    monkey = Monkey(launch, tmp_path, seed)
    monkey.user.press("F5", "F5")
    monkey.check_work()
    widgets = len(QApplication.allWidgets())
    for _ in range(ACTIONS):
        monkey.act()
        monkey.user.settle()
        monkey.patience.stop()
        check_panes(monkey.user)
        # The form for typing an item, and Qt's scroll bars and popups, are made on first use.
        assert len(QApplication.allWidgets()) < widgets + 60
