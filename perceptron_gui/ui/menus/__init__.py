"""Every command of the window, as data."""

from perceptron_gui.ui.homework.menu import homework_menu
from perceptron_gui.ui.lessons.menu import lessons_menu
from perceptron_gui.ui.menus.edit import edit_menu
from perceptron_gui.ui.menus.file import examples_menu, file_menu
from perceptron_gui.ui.menus.train import train_menu
from perceptron_gui.ui.menus.view import help_menu, view_menu

MENUS = (
    file_menu,
    edit_menu,
    examples_menu,
    lessons_menu,
    homework_menu,
    train_menu,
    view_menu,
    help_menu,
)
