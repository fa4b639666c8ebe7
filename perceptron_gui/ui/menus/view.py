"""The View and Help menus."""

from functools import partial

from perceptron_gui.document.scene import Companion, Show
from perceptron_gui.plots.picture import decision_view_obstacle
from perceptron_gui.session.frame import counts_obstacle
from perceptron_gui.ui.companions import COMPANIONS
from perceptron_gui.ui.dialogs.axis_ranges import ask_axis_ranges
from perceptron_gui.ui.menus.context import Context
from perceptron_gui.ui.widgets.actions import Command, Menu


def view_menu(context: Context) -> Menu:
    options, playback = context.session.options, context.session.playback
    plane, look, toggle = context.plane, context.look, context.toggle

    def companion(name: Companion) -> Command:
        entry = COMPANIONS[name]
        return Command(
            name,
            entry.title,
            entry.hint,
            lambda: options.open_companion(None if options.companion == name else name),
            entry.key,
            checked=lambda: options.companion == name,
        )

    def theme(name: str, hint: str) -> Command:
        return Command(
            f"theme-{name}",
            f"&{name.title()}",
            hint,
            partial(look.choose, name),
            checked=lambda: look.choice == name,
        )

    return Menu(
        "&View",
        [
            Command(
                "fit",
                "&Fit the Points",
                "Bring all points into view",
                plane.fit,
                "F",
                "fit-to-screen-outline",
            ),
            Command("zoom-in", "Zoom &In", "Zoom in", partial(plane.zoom, 1.4), "Ctrl++; Ctrl+="),
            Command("zoom-out", "Zoom &Out", "Zoom out", partial(plane.zoom, 1 / 1.4), "Ctrl+-"),
            Command(
                "axis-ranges",
                "&Axis Ranges…",
                "Type where each axis starts and ends; or double-click an axis",
                partial(ask_axis_ranges, plane),
                obstacle=lambda: "" if plane.x_axis.ticked else "The wheel has no axes.",
            ),
            None,
            toggle(
                Show.DECISION_VIEW,
                "&Decision View",
                "An exact picture for more than two features",
                "D",
                lambda: decision_view_obstacle(playback.frame),
            ),
            toggle(
                Show.VECTORS,
                "Update as &Vectors",
                "The old weights, what was added, and the new",
                "V",
            ),
            toggle(
                Show.WIDEST_LINE,
                "&Margin and Radius",
                "The widest band between the classes, and the circle that holds every point",
                "M",
            ),
            toggle(Show.FAN, "Fan of S&eeds", "The final boundaries of many seeds"),
            toggle(
                Show.COUNTS,
                "&Size by Mistakes",
                "The more updates a point has caused, the larger its marker",
                "C",
                lambda: counts_obstacle(playback.frame.project),
            ),
            None,
            *map(companion, COMPANIONS),
            None,
            Menu(
                "&Theme",
                [
                    theme("system", "Follow the desktop"),
                    theme("light", "Dark on light"),
                    theme("dark", "Light on dark"),
                ],
            ),
        ],
    )


def help_menu(context: Context) -> Menu:
    return Menu(
        "&Help",
        [
            Command(
                "shortcuts",
                "&Mouse and Keys",
                "All the shortcuts on one sheet",
                context.show_shortcuts,
                "F1; Ctrl+/",
            ),
            Command("about", "&About", "Version and credits", context.show_about),
        ],
    )
