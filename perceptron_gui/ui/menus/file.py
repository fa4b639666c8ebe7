"""The File and Examples menus."""

from functools import partial

from perceptron_gui.lessons.examples import EXAMPLES
from perceptron_gui.ui.menus.context import Context
from perceptron_gui.ui.widgets.actions import Command, Menu, unless


def file_menu(context: Context) -> Menu:
    opener, exporter, playback = context.opener, context.exporter, context.session.playback
    document, recovery = context.session.document, context.recovery

    def of_the_run() -> str:
        return exporter.obstacle() or playback.obstacle

    def of_the_weights() -> str:
        diverged = playback.frame.diverged
        return of_the_run() or ("The run has diverged. Lower the rate first." if diverged else "")

    return Menu(
        "&File",
        [
            Command("new", "&New", "An empty plane with two classes", opener.new, "Ctrl+N"),
            Command(
                "open",
                "&Open…",
                "Open points, a project or a model",
                opener.choose_and_open,
                "Ctrl+O",
            ),
            context.recent_menu,
            Command(
                "change-reading",
                "&Change How It Is Read…",
                "Separator, header, class column and more",
                opener.change_reading,
                obstacle=unless(
                    lambda: document.origin.source, "These points are not from a table."
                ),
            ),
            Command(
                "test-file",
                "Open &Test Points…",
                "A second file, to test on",
                opener.choose_test_file,
            ),
            Command(
                "restore",
                "Restore &Unsaved Work",
                "From a window that closed without saving",
                context.restorer.restore,
                obstacle=unless(lambda: recovery.offered, "No unsaved work was left behind."),
            ),
            None,
            Command(
                "save",
                "&Save",
                "Save points, settings and the place in the run",
                context.saver.save,
                "Ctrl+S",
            ),
            Command(
                "save-as",
                "Save &As…",
                "Save the project under another name",
                context.saver.save_as,
                "Ctrl+Shift+S",
            ),
            None,
            Command(
                "export-weights",
                "Export &Weights…",
                "As JSON, CSV, NumPy, Python or ONNX",
                exporter.weights,
                "Ctrl+E",
                "tray-arrow-up",
                of_the_weights,
            ),
            Menu(
                "&Export",
                [
                    Command(
                        "export-points",
                        "&Points…",
                        "The points as CSV",
                        exporter.points,
                        obstacle=exporter.obstacle,
                    ),
                    Command(
                        "export-steps",
                        "&Step Table…",
                        "The steps so far (at the start, all) as CSV, Markdown or LaTeX",
                        exporter.steps,
                        obstacle=of_the_run,
                    ),
                    Command(
                        "export-history",
                        "&History…",
                        "The errors of each epoch so far (at the start, all) as CSV",
                        exporter.history,
                        obstacle=of_the_run,
                    ),
                    Command(
                        "export-picture",
                        "P&icture…",
                        "Any pane as PNG, SVG or PDF",
                        exporter.picture,
                        obstacle=exporter.obstacle,
                    ),
                    Command(
                        "export-animation",
                        "&Animation…",
                        "The whole run as a GIF",
                        exporter.animation,
                        obstacle=of_the_run,
                    ),
                    Command(
                        "export-page",
                        "&Web Page…",
                        "The run, or every scene, as one file to step through on a phone",
                        exporter.web_page,
                        obstacle=of_the_run,
                    ),
                ],
            ),
            None,
            Command("quit", "&Quit", "Close the window", context.quit, "Ctrl+Q"),
        ],
    )


def examples_menu(context: Context) -> Menu:
    return Menu(
        "E&xamples",
        [
            *(
                Command(
                    f"example-{name}",
                    example.title,
                    example.note,
                    partial(context.opener.open_example, example),
                )
                for name, example in EXAMPLES.items()
            ),
            None,
            Command(
                "generate",
                "&Generate…",
                "Blobs, moons, circles and more, of any size",
                lambda: context.opener.generate(context.look.theme),
            ),
        ],
    )
