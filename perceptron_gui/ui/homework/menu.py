"""The Homework menu."""

from perceptron_gui.ui.menus.context import Context
from perceptron_gui.ui.widgets.actions import Command, Menu


def homework_menu(context: Context) -> Menu:
    return Menu(
        "H&omework",
        [
            Command(
                "check-work",
                "&Check My Work…",
                "Find out why the weights that you worked out differ",
                context.check_work,
                "Ctrl+K",
            ),
            Command(
                "worksheets",
                "&Worksheets…",
                "Exercises to work by hand, and their answer keys, as PDFs",
                context.worksheets.export,
                obstacle=context.exporter.obstacle,
            ),
        ],
    )
