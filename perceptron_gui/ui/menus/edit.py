"""The Edit menu."""

from functools import partial

import numpy as np

from perceptron_gui.document.scene import Show
from perceptron_gui.explain.equation import equation_latex, equation_text
from perceptron_gui.session.options import Tool
from perceptron_gui.ui.menus.context import Context
from perceptron_gui.ui.widgets.actions import Command, Menu, unless

_TOOLS = {
    Tool.ADD: (
        "&Add Points",
        "Click to add a point, right-click for the next class; drag a point or the boundary",
        "A",
        "plus-circle-outline",
    ),
    Tool.BRUSH: ("&Brush", "Spray points; the right button sprays the next class", "B", "spray"),
    Tool.SELECT: (
        "&Select",
        "Drag a box around points; then drag them, press L to relabel them, or Delete",
        "S",
        "selection-drag",
    ),
    Tool.ERASE: ("&Erase", "Rub points out", "E", "eraser"),
    Tool.PROBE: (
        "&Probe",
        "See the scores and class under the pointer",
        "P",
        "crosshairs-question",
    ),
    Tool.PICK: ("Pic&k the Next Point", "Click a point to make it the next step", "K", ""),
}


def edit_menu(context: Context) -> Menu:
    document, options = context.session.document, context.session.options
    exporter, stack = context.exporter, document.scenes.history
    selected = unless(lambda: len(document.editable_selection), "No points are selected.")

    def use(tool: Tool, hint: str) -> None:
        options.use(tool)
        context.session.notices.say(f"{hint}.")

    tools = [
        Command(
            tool,
            title,
            hint,
            partial(use, tool, hint),
            keys,
            icon,
            checked=partial(options.is_using, tool),
        )
        for tool, (title, hint, keys, icon) in _TOOLS.items()
    ]
    accompanied = unless(lambda: options.companion, "Open a companion from the View menu first.")
    return Menu(
        "&Edit",
        [
            Command(
                "undo",
                "&Undo",
                "Take back the last edit",
                stack.undo,
                "Ctrl+Z",
                "undo",
                unless(stack.canUndo, "There is nothing to undo."),
            ),
            Command(
                "redo",
                "&Redo",
                "Make the undone edit again",
                stack.redo,
                "Ctrl+Shift+Z; Ctrl+Y",
                "redo",
                unless(stack.canRedo, "There is nothing to redo."),
            ),
            None,
            Menu(
                "&Copy",
                [
                    Command(
                        "copy-text",
                        "Equation as &Text",
                        "For a calculator or a plotting program",
                        partial(exporter.copy_equation, equation_text),
                    ),
                    Command(
                        "copy-latex",
                        "Equation as &LaTeX",
                        "For math mode",
                        partial(exporter.copy_equation, equation_latex),
                    ),
                    Command(
                        "copy-plane",
                        "&Picture of the Plane",
                        "For a slide",
                        partial(exporter.copy_picture, "plane"),
                        "Ctrl+Shift+C",
                        obstacle=exporter.obstacle,
                    ),
                    Command(
                        "copy-errors",
                        "Picture of the &Errors",
                        "For a slide",
                        partial(exporter.copy_picture, "errors"),
                        obstacle=exporter.obstacle,
                    ),
                    Command(
                        "copy-companion",
                        "Picture of the &Companion",
                        "The pane beside the plane, for a slide",
                        exporter.copy_companion,
                        obstacle=lambda: exporter.obstacle() or accompanied(),
                    ),
                ],
            ),
            Command(
                "paste",
                "&Paste Points",
                "Open cells copied from a spreadsheet",
                context.opener.paste,
                "Ctrl+V",
            ),
            None,
            Command(
                "select-all",
                "Select &All",
                "Select every point",
                lambda: document.select(np.arange(len(document.project.data))),
                "Ctrl+A",
            ),
            Command(
                "relabel",
                "Move Selection to Current C&lass",
                "Give the selected points the current class",
                lambda: document.relabel_selection(document.current_class),
                "L",
                obstacle=selected,
            ),
            Command(
                "delete",
                "&Delete Selection",
                "Delete the selected points",
                document.delete_selection,
                "Del; Backspace",
                obstacle=selected,
            ),
            None,
            context.toggle(
                Show.SNAP,
                "Snap to the &Grid",
                "Clicked and dragged points land on the grid, or on whole numbers within it",
                "G",
            ),
            Menu("&Tool", tools),
            _class_menu(context),
        ],
    )


def _class_menu(context: Context) -> Menu:
    document, bar = context.session.document, context.classes

    def count() -> int:
        return len(document.project.styles)

    def choice(label: int) -> Command:
        return Command(
            f"class-{label + 1}",
            f"Class {label + 1}",
            "Draw with this class",
            partial(document.choose_class, label),
            str(label + 1),
            obstacle=unless(lambda: label < count(), "There are not so many classes."),
        )

    def positive_obstacle() -> str:
        if document.project.settings.weight_rows(count()) > 1:
            return "Each class has weights of its own, so none is the positive one."
        return "This class is the positive one already." if document.current_class else ""

    return Menu(
        "Cla&ss",
        [
            Command("add-class", "&Add Class", "Add a class", bar.add, "Ctrl+Shift+N", "plus"),
            Command("rename-class", "&Rename…", "Rename the current class", bar.rename),
            Command(
                "recolour-class", "Re&colour…", "Change the current class’s colour", bar.recolour
            ),
            Command(
                "positive-class",
                "Make &Positive",
                "Make the current class +1",
                bar.make_positive,
                obstacle=positive_obstacle,
            ),
            Command(
                "remove-class",
                "Re&move",
                "Remove the current class and its points",
                bar.remove,
                obstacle=unless(lambda: count() > 2, "A perceptron needs two classes."),
            ),
            None,
            *map(choice, range(9)),
        ],
    )
