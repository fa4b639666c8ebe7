"""Every command of the window, as data."""

from perceptron_gui.ui.menus.edit import edit_menu
from perceptron_gui.ui.menus.file import examples_menu, file_menu
from perceptron_gui.ui.menus.train import train_menu
from perceptron_gui.ui.menus.view import help_menu, view_menu

MENUS = {
    "file": file_menu,
    "edit": edit_menu,
    "examples": examples_menu,
    "train": train_menu,
    "view": view_menu,
    "help": help_menu,
}
