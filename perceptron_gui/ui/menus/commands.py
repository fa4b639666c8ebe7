"""What each menu item does, and when it cannot. The main window adds those that need it."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtWidgets import QWidget

from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_COUNT
from perceptron_gui.document.scene import Companion, Show, Side
from perceptron_gui.explain.equation import equation_latex, equation_text
from perceptron_gui.lessons import LESSONS
from perceptron_gui.lessons.examples import EXAMPLES
from perceptron_gui.plots.picture import decision_view_obstacle
from perceptron_gui.plots.plane.live_plane import LivePlane
from perceptron_gui.runs.timeline import END
from perceptron_gui.session.clicker import Cue
from perceptron_gui.session.document import Document
from perceptron_gui.session.frame import counts_obstacle
from perceptron_gui.session.options import Options, Tool
from perceptron_gui.session.playback import Playback
from perceptron_gui.session.session import Session
from perceptron_gui.text.numbers import parse_number
from perceptron_gui.ui.dialogs.axis_ranges import ask_axis_ranges
from perceptron_gui.ui.dialogs.prompts import ask_text
from perceptron_gui.ui.exports.exporter import Exporter
from perceptron_gui.ui.files.opener import Opener
from perceptron_gui.ui.files.saver import Saver
from perceptron_gui.ui.lessons.caption_dialog import write_caption
from perceptron_gui.ui.lessons.scene_list import show_scene_list
from perceptron_gui.ui.menus.table import CLASSES, FOR_NUMBERS, TOOLS
from perceptron_gui.ui.panels.classes import ClassBar
from perceptron_gui.ui.widgets.actions import Command, Commands, Item, Obstacle, unless
from perceptron_gui.ui.widgets.look import Look


def file_commands(document: Document, opener: Opener, saver: Saver, look: Look) -> Commands:
    has_table = unless(lambda: document.origin.source, "These points are not from a table.")
    return {
        "new": Command(opener.new),
        "open": Command(opener.choose_and_open),
        "paste": Command(opener.paste),
        "change-reading": Command(opener.change_reading, has_table),
        "test-file": Command(opener.choose_test_file),
        "generate": Command(lambda: opener.generate(look.theme)),
        "save": Command(saver.save),
        "save-as": Command(saver.save_as),
        **{f"example-{n}": Command(partial(opener.open_example, EXAMPLES[n])) for n in EXAMPLES},
        **{f"lesson-{n}": Command(partial(opener.open_lesson, LESSONS[n])) for n in LESSONS},
    }


def export_commands(playback: Playback, options: Options, exporter: Exporter) -> Commands:
    is_idle = exporter.obstacle
    has_run = is_idle, lambda: playback.obstacle
    is_finite = unless(
        lambda: not playback.frame.diverged, "The run has diverged. Lower the rate first."
    )
    has_companion = unless(lambda: options.companion, "Open a companion from the View menu first.")
    return {
        "export-weights": Command(exporter.weights, *has_run, is_finite),
        "export-points": Command(exporter.points, is_idle),
        "export-steps": Command(exporter.steps, *has_run),
        "export-history": Command(exporter.history, *has_run),
        "export-picture": Command(exporter.picture, is_idle),
        "export-animation": Command(exporter.animation, *has_run),
        "export-page": Command(exporter.web_page, *has_run),
        "copy-text": Command(partial(exporter.copy_equation, equation_text)),
        "copy-latex": Command(partial(exporter.copy_equation, equation_latex)),
        "copy-plane": Command(partial(exporter.copy_picture, "plane"), is_idle),
        "copy-errors": Command(partial(exporter.copy_picture, "errors"), is_idle),
        "copy-companion": Command(exporter.copy_companion, is_idle, has_companion),
    }


def edit_commands(session: Session) -> Commands:
    document, options, history = session.document, session.options, session.document.scenes.history
    selected = unless(lambda: len(document.editable_selection), "No points are selected.")

    def tool(item: Item) -> Command:
        def use() -> None:
            options.use(Tool(item.name))
            variant = FOR_NUMBERS.get(item.name) if document.project.data.targets else None
            session.notices.say(f"{(variant or item).hint}.")

        return Command(use, checked=lambda: options.tool == item.name)

    return {
        "undo": Command(history.undo, unless(history.canUndo, "There is nothing to undo.")),
        "redo": Command(history.redo, unless(history.canRedo, "There is nothing to redo.")),
        "select-all": Command(lambda: document.select(np.arange(len(document.project.data)))),
        "relabel": Command(lambda: document.relabel_selection(document.current_class), selected),
        "delete": Command(document.delete_selection, selected),
        **{item.name: tool(item) for item in TOOLS},
    }


def class_commands(document: Document, bar: ClassBar) -> Commands:
    def count() -> int:
        return len(document.project.styles)

    def choice(label: int) -> Command:
        exists = unless(lambda: label < count(), "There are not so many classes.")
        return Command(partial(document.choose_class, label), exists)

    def positive_obstacle() -> str:
        if document.project.settings.weight_rows(count()) > 1:
            return "Each class has weights of its own, so none is the positive one."
        return "This class is the positive one already." if document.current_class else ""

    has_spare = unless(lambda: count() > 2, "A perceptron needs two classes.")
    return {
        "add-class": Command(bar.add),
        "rename-class": Command(bar.rename),
        "recolour-class": Command(bar.recolour),
        "positive-class": Command(bar.make_positive, positive_obstacle),
        "remove-class": Command(bar.remove, has_spare),
        **{item.name: choice(label) for label, item in enumerate(CLASSES)},
    }


def scene_commands(session: Session, window: QWidget, look: Look) -> Commands:
    scenes, clicker = session.document.scenes, session.clicker
    # A presentation's undo reaches only what is improvised, so the list is left alone.
    preparing = unless(lambda: not scenes.presenting, "Leave the presentation first.")
    prepared = unless(lambda: scenes.lecture.is_prepared, "Add a scene or write a caption first.")
    has_start = unless(
        lambda: not scenes.scene_is_new, "Write its caption, or start it here, first."
    )
    has_more = unless(lambda: clicker.cue is not Cue.END, "This is the end of the last scene.")
    has_begun = unless(lambda: clicker.can_go_back, "This is the start of the first scene.")

    def record() -> None:
        session.playback.await_cursor()
        scenes.record(clicker.recorded())

    return {
        "next-scene": Command(clicker.forward, has_more),
        "previous-scene": Command(clicker.back, has_begun),
        "scene-list": Command(lambda: show_scene_list(window, scenes, look.theme), prepared),
        "reset-scene": Command(scenes.reset, prepared),
        "add-scene": Command(scenes.add),
        "caption": Command(partial(write_caption, window, scenes), preparing),
        "start-here": Command(scenes.start_here, preparing, prepared),
        "record": Command(record, preparing, prepared, has_start),
    }


def training_commands(session: Session, window: QWidget) -> Commands:
    document, playback = session.document, session.playback

    def switch(name: str, on: object, off: object) -> Command:
        def is_on() -> bool:
            return bool(getattr(document.project.run_settings, name) == on)

        def flip() -> None:
            document.change_settings(**{name: off if is_on() else on})

        return Command(flip, checked=is_on)

    def moving(move: Callable[[], None]) -> Command:
        def run() -> None:
            if reason := playback.frame.run.settings.why_untrainable:
                session.notices.say(f"{reason} Type their weights, or choose another activation.")
            else:
                move()

        return Command(run, lambda: playback.obstacle)

    moves = {
        "play": playback.toggle,
        "next-mistake": playback.next_mistake,
        "next-epoch": playback.next_epoch,
        "end": playback.to_end,
        "previous-mistake": playback.previous_mistake,
        "previous-epoch": playback.previous_epoch,
        "go-to": lambda: _go_to_step(session, window),
    }
    return {
        **{name: moving(move) for name, move in moves.items()},
        "next-step": Command(session.beats.forward, lambda: playback.obstacle),
        "previous-step": Command(session.beats.back, lambda: playback.obstacle),
        "reset": Command(playback.reset),
        "faster": Command(partial(playback.shift_speed, 1)),
        "slower": Command(partial(playback.shift_speed, -1)),
        "live-fit": Command(playback.toggle_live_fit, checked=lambda: playback.live_fit),
        "bias": switch("bias", True, False),
        "standardize": switch("standardize", True, False),
        "lift": switch("lift", "quadratic", "none"),
        "keep": switch("keep", "pocket", "last"),
    }


def _go_to_step(session: Session, window: QWidget) -> None:
    if typed := ask_text(window, "Go to step", "Step number", str(session.playback.frame.step)):
        with session.notices.reporting():
            step = parse_number(typed.replace(",", ""))
            if step < 0 or not step.is_integer():
                raise InputError(f"A step is a whole number from 0 up, not {typed}.")
            session.playback.seek(int(step) if step < MAX_COUNT else END)


def view_commands(playback: Playback, options: Options, plane: LivePlane, look: Look) -> Commands:
    obstacles = {
        Show.DECISION_VIEW: lambda: decision_view_obstacle(playback.frame),
        Show.COUNTS: lambda: counts_obstacle(playback.frame.project),
    }

    def toggle(what: Show, obstacle: Obstacle) -> Command:
        return Command(
            lambda: options.show(what, what not in options.shown),
            obstacle,
            checked=lambda: what in options.shown and not obstacle(),
        )

    def companion(name: Companion) -> Command:
        return Command(
            lambda: options.open_companion(None if options.companion == name else name),
            checked=lambda: options.companion == name,
        )

    def side(name: Side) -> Command:
        return Command(
            partial(options.choose_side, name),
            checked=lambda: options.side == name and options.companion is None,
        )

    def theme(name: str) -> Command:
        return Command(partial(look.choose, name), checked=lambda: look.choice == name)

    has_axes = unless(lambda: plane.x_axis.ticked, "The wheel has no axes.")
    return {
        "key-cursor": Command(plane.key_cursor.toggle, checked=lambda: plane.key_cursor.is_on),
        "fit": Command(plane.fit),
        "zoom-in": Command(partial(plane.zoom, 1.4)),
        "zoom-out": Command(partial(plane.zoom, 1 / 1.4)),
        "axis-ranges": Command(partial(ask_axis_ranges, plane), has_axes),
        **{what: toggle(what, obstacles.get(what, lambda: "")) for what in Show},
        **{name: companion(name) for name in Companion},
        **{f"side-{name}": side(name) for name in Side},
        "side": Command(options.choose_next_side),
        **{f"theme-{name}": theme(name) for name in ("system", "light", "dark")},
    }
