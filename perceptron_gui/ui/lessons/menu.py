"""The Lessons menu: the built-in ones, and making and giving one's own."""

from collections.abc import Callable
from functools import partial

from perceptron_gui.document.scene import Lecture, Show, Side
from perceptron_gui.lessons import LESSONS
from perceptron_gui.ui.menus.context import Context
from perceptron_gui.ui.widgets.actions import Command, Menu, unless

_NO_SCENES = "Add a scene or write a caption first."
_SIDES = {
    Side.STEP: ("The Step’s &Arithmetic", "The numbers of each step"),
    Side.WHY: ("&Why", "Whether the run can converge, and the proof"),
    Side.ERRORS: ("The &Errors", "The errors of each epoch"),
    Side.NONE: ("&Nothing", "The plane alone"),
}


def lessons_menu(context: Context) -> Menu:
    document = context.session.document
    return Menu(
        "&Lessons",
        [
            *(
                Command(
                    f"lesson-{name}",
                    f"&{number}  {lesson.title}",
                    lesson.summary,
                    partial(context.opener.open_lesson, lesson),
                )
                for number, (name, lesson) in enumerate(LESSONS.items(), 1)
            ),
            None,
            _scene_menu(context),
            _side_menu(context),
            context.toggle(
                Show.BEATS,
                "&Beats",
                "→ tells each step in parts: pick, score, verdict and update",
                "Shift+B",
            ),
            Command(
                "present",
                "&Presentation",
                "Full screen, with large text. Escape leaves it",
                lambda: context.present(not document.scenes.presenting),
                "F5; Ctrl+Shift+P",
                "presentation-play",
                checked=lambda: document.scenes.presenting,
            ),
        ],
    )


def _side_menu(context: Context) -> Menu:
    options = context.session.options

    def choose(side: Side) -> None:
        options.open_companion(None)
        options.put_beside(side)

    def is_chosen(side: Side) -> bool:
        return options.side == side and options.companion is None

    def take_turns() -> None:
        sides = list(Side)
        choose(sides[(sides.index(options.side) + (not options.companion)) % len(sides)])

    return Menu(
        "Beside the Presented P&lane",
        [
            *(
                Command(
                    f"side-{side}", *words, partial(choose, side), checked=partial(is_chosen, side)
                )
                for side, words in _SIDES.items()
            ),
            None,
            Command("side", "The Next of &These", "Each in turn", take_turns, "Shift+S"),
        ],
    )


def _scene_menu(context: Context) -> Menu:
    document, beats = context.session.document, context.session.beats

    def is_alone() -> bool:
        return len(document.scenes.lecture.scenes) == 1

    def has_neighbour(way: int) -> bool:
        return 0 <= document.scenes.lecture.current + way < len(document.scenes.lecture.scenes)

    def turn(way: int) -> None:
        if not is_alone():
            document.scenes.go_to(document.scenes.lecture.current + way)
        elif way > 0:  # These keys are all that a clicker has.
            beats.forward()
        else:
            beats.back()

    def preparing(obstacle: Callable[[], str] = lambda: "") -> Callable[[], str]:
        """A presentation's undo reaches only what is improvised, so the list is left alone."""
        return lambda: "Leave the presentation first." if document.scenes.presenting else obstacle()

    def turning(name: str, way: int, keys: str, icon: str, edge: str) -> Command:
        hint = f"The {name} scene; with only one, the {name} step"
        obstacle = unless(lambda: is_alone() or has_neighbour(way), f"This is the {edge} scene.")
        return Command(
            f"{name}-scene",
            f"&{name.title()} Scene",
            hint,
            partial(turn, way),
            keys,
            icon,
            obstacle,
        )

    def moving(name: str, way: int, edge: str) -> Command:
        return Command(
            f"scene-{name}",
            f"Move It &{name.title()}",
            f"Change places with the scene {'after' if way > 0 else 'before'} it",
            partial(document.scenes.rearrange, "Move Scene", lambda lecture: lecture.moved(way)),
            obstacle=preparing(unless(partial(has_neighbour, way), f"This is the {edge} scene.")),
        )

    return Menu(
        "&Scenes",
        [
            turning("next", 1, "PgDown; Down", "arrow-right", "last"),
            turning("previous", -1, "PgUp; Up", "arrow-left", "first"),
            Command(
                "reset-scene",
                "Rese&t It",
                "Show this scene as it was prepared",
                document.scenes.reset,
                "R",
                "restore",
                unless(lambda: document.scenes.lecture.is_prepared, _NO_SCENES),
            ),
            None,
            Command(
                "add-scene",
                "&Add a Scene",
                "Go on to a new scene, which starts as a copy of what is on screen",
                document.scenes.add,
                "Ctrl+M",
                "plus-box-outline",
            ),
            Command(
                "caption",
                "Write Its &Caption…",
                "What the scene says to its audience",
                context.write_caption,
                "F2; Ctrl+T",
                "pencil-outline",
                preparing(),
            ),
            Command(
                "start-here",
                "&Start It Here",
                "Make this scene start at the step on screen",
                document.scenes.start_here,
                "Ctrl+Shift+M",
                "flag-outline",
                preparing(unless(lambda: document.scenes.lecture.is_prepared, _NO_SCENES)),
            ),
            moving("earlier", -1, "first"),
            moving("later", 1, "last"),
            Command(
                "remove-scene",
                "&Remove It",
                "Remove this scene",
                partial(document.scenes.rearrange, "Remove Scene", Lecture.without_scene),
                obstacle=preparing(unless(lambda: not is_alone(), "This is the only scene.")),
            ),
        ],
    )
