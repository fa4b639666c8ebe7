"""Every entry of the menu bar, in order. Each item's name is a key in `commands`."""

from collections.abc import Iterator

from perceptron_gui.document.scene import Show
from perceptron_gui.lessons import LESSONS
from perceptron_gui.lessons.examples import EXAMPLES
from perceptron_gui.session.options import Tool
from perceptron_gui.ui.companions import COMPANIONS
from perceptron_gui.ui.widgets.actions import SEPARATOR, Item, Menu

RECENT = Menu("Open &Recent")
"""The window fills this menu each time that it opens."""

_EXPORT = Menu(
    "&Export",
    Item("export-points", "&Points…", "The points as CSV"),
    Item(
        "export-steps",
        "&Step Table…",
        "The steps so far (at the start, all) as CSV, Markdown or LaTeX",
    ),
    Item(
        "export-history", "&History…", "The errors of each epoch so far (at the start, all) as CSV"
    ),
    Item("export-picture", "P&icture…", "Any pane as PNG, SVG or PDF"),
    Item("export-animation", "&Animation…", "The whole run as a GIF"),
    Item(
        "export-page",
        "&Web Page…",
        "The run, or every scene, as one file to step through on a phone",
    ),
)
_FILE = Menu(
    "&File",
    Item("new", "&New", "An empty plane with two classes", "Ctrl+N"),
    Item("open", "&Open…", "Open points, a project or a model", "Ctrl+O"),
    RECENT,
    Item("change-reading", "&Change How It Is Read…", "Separator, header, class column and more"),
    Item("test-file", "Open &Test Points…", "A second file, to test on"),
    Item("restore", "Restore &Unsaved Work", "From a window that closed without saving"),
    SEPARATOR,
    Item("save", "&Save", "Save points, settings and the place in the run", "Ctrl+S"),
    Item("save-as", "Save &As…", "Save the project under another name", "Ctrl+Shift+S"),
    SEPARATOR,
    Item(
        "export-weights",
        "Export &Weights…",
        "As JSON, CSV, NumPy, Python or ONNX",
        "Ctrl+E",
        "tray-arrow-up",
    ),
    _EXPORT,
    SEPARATOR,
    Item("quit", "&Quit", "Close the window", "Ctrl+Q"),
)

_COPY = Menu(
    "&Copy",
    Item("copy-text", "Equation as &Text", "For a calculator or a plotting program"),
    Item("copy-latex", "Equation as &LaTeX", "For math mode"),
    Item("copy-plane", "&Picture of the Plane", "For a slide", "Ctrl+Shift+C"),
    Item("copy-errors", "Picture of the &Errors", "For a slide"),
    Item("copy-companion", "Picture of the &Companion", "The pane beside the plane, for a slide"),
)
TOOLS = (
    Item(
        Tool.ADD,
        "&Add Points",
        "Click to add a point, right-click for the next class; drag a point or the boundary",
        "A",
        "plus-circle-outline",
    ),
    Item(
        Tool.BRUSH, "&Brush", "Spray points; the right button sprays the next class", "B", "spray"
    ),
    Item(
        Tool.SELECT,
        "&Select",
        "Drag a box around points; then drag them, press L to relabel them, or Delete",
        "S",
        "selection-drag",
    ),
    Item(Tool.ERASE, "&Erase", "Rub points out", "E", "eraser"),
    Item(
        Tool.PROBE,
        "&Probe",
        "See the scores and class under the pointer",
        "P",
        "crosshairs-question",
    ),
    Item(Tool.PICK, "Pic&k the Next Point", "Click a point to make it the next step", "K"),
)
_KEY_CURSOR = Item(
    "key-cursor",
    "Keyboard &Cursor",
    "Add, choose and move points with the arrows, Tab and Enter",
    "X",
)
CLASSES = [Item(f"class-{n}", f"Class {n}", "Draw with this class", str(n)) for n in range(1, 10)]
_CLASS = Menu(
    "Cla&ss",
    Item("add-class", "&Add Class", "Add a class", "Ctrl+Shift+N", "plus"),
    Item("rename-class", "&Rename…", "Rename the current class"),
    Item("recolour-class", "Re&colour…", "Change the current class’s colour"),
    Item("positive-class", "Make &Positive", "Make the current class +1"),
    Item("remove-class", "Re&move", "Remove the current class and its points"),
    SEPARATOR,
    *CLASSES,
)
_EDIT = Menu(
    "&Edit",
    Item("undo", "&Undo", "Take back the last edit", "Ctrl+Z", "undo"),
    Item("redo", "&Redo", "Make the undone edit again", "Ctrl+Shift+Z; Ctrl+Y", "redo"),
    SEPARATOR,
    _COPY,
    Item("paste", "&Paste Points", "Open cells copied from a spreadsheet", "Ctrl+V"),
    SEPARATOR,
    Item("select-all", "Select &All", "Select every point", "Ctrl+A"),
    Item(
        "relabel",
        "Move Selection to Current C&lass",
        "Give the selected points the current class",
        "L",
    ),
    Item("delete", "&Delete Selection", "Delete the selected points", "Del; Backspace"),
    SEPARATOR,
    Item(
        Show.SNAP,
        "Snap to the &Grid",
        "Clicked and dragged points land on the grid, or on whole numbers within it",
        "G",
    ),
    Menu("&Tool", *TOOLS, SEPARATOR, _KEY_CURSOR),
    _CLASS,
)

_EXAMPLES = Menu(
    "E&xamples",
    *(Item(f"example-{name}", example.title, example.note) for name, example in EXAMPLES.items()),
    SEPARATOR,
    Item("generate", "&Generate…", "Blobs, moons, a noisy curve and more, of any size"),
)

_SCENES = Menu(
    "&Scenes",
    Item(
        "next-scene",
        "Go &On",
        "The next part of the scene’s action, and then the next scene; with no scenes, a step",
        "PgDown; Down",
        "arrow-right",
    ),
    Item("previous-scene", "Go &Back", "Take back the last of those", "PgUp; Up", "arrow-left"),
    Item(
        "scene-list",
        "&List…",
        "Every scene with its picture: go to one, reorder or remove them",
        "Ctrl+J",
        "view-list-outline",
    ),
    Item("reset-scene", "Rese&t It", "Show this scene as it was prepared", "R", "restore"),
    SEPARATOR,
    Item(
        "add-scene",
        "&Add a Scene",
        "Go on to a new scene, which starts as a copy of what is on screen",
        "Ctrl+M",
        "plus-box-outline",
    ),
    Item(
        "caption",
        "Write Its &Caption…",
        "What the scene says to its audience",
        "F2; Ctrl+T",
        "pencil-outline",
    ),
    Item(
        "start-here",
        "&Start It Here",
        "Make this scene start at the step on screen",
        "Ctrl+Shift+M",
        "flag-outline",
    ),
    Item(
        "record",
        "&Record Its Action",
        "Make what you have done since the start the scene’s action; at the start, clear it",
        "Ctrl+R",
        "record-circle-outline",
    ),
)
_SIDES = Menu(
    "Beside the Presented P&lane",
    Item("side-step", "The Step’s &Arithmetic", "The numbers of each step"),
    Item("side-why", "&Why", "Whether the run can converge, and the proof"),
    Item("side-errors", "The &Errors", "The errors of each epoch"),
    Item("side-none", "&Nothing", "The plane alone"),
    SEPARATOR,
    Item("side", "The Next of &These", "Each in turn", "Shift+S"),
)


def _numbered(number: int, title: str) -> str:
    """Give each of the first ten its last digit as a key, and later ones their first letter."""
    return f"{number}  &{title}" if number > 10 else f"{number // 10 or ''}&{number % 10}  {title}"


_LESSONS = Menu(
    "&Lessons",
    *(
        Item(f"lesson-{name}", _numbered(number, lesson.title), lesson.summary)
        for number, (name, lesson) in enumerate(LESSONS.items(), 1)
    ),
    SEPARATOR,
    _SCENES,
    _SIDES,
    Item(
        Show.BEATS,
        "&Beats",
        "→ tells each step in parts: pick, score, verdict and update",
        "Shift+B",
    ),
    Item(
        "present",
        "&Presentation",
        "Full screen, with large text. Escape leaves it",
        "F5; Ctrl+Shift+P",
        "presentation-play",
    ),
    Item("blank", "Blan&k the Screen", "While presenting, until the next key. B does it too", "."),
)

_HOMEWORK = Menu(
    "H&omework",
    Item(
        "check-work",
        "&Check My Work…",
        "Find out why the weights that you worked out differ",
        "Ctrl+K",
    ),
    Item("practice", "&Practice…", "Work a new exercise, and have each row checked"),
    SEPARATOR,
    Item("worksheets", "&Worksheets…", "Set a class exercises to work by hand, with their keys"),
    Item("mark", "&Mark Answers…", "Mark what the class handed in, with feedback for each"),
)

_SETTINGS = Menu(
    "Se&ttings",
    Item("bias", "&Bias", "Let the boundary leave the origin"),
    Item("standardize", "&Standardize", "Train on z-scores"),
    Item("lift", "&Quadratic Features", "Let the boundary curve", "Q"),
    Item("keep", "&Pocket", "Keep the best weights seen"),
)
_EXPERIMENTS = Menu(
    "E&xperiment",
    Item("hold-out", "&Hold Out Test Points", "Set a share of each class aside"),
    Item("folds", "&Cross-Validate", "Test on each fold in turn"),
    SEPARATOR,
    Item("pin", "&Pin This Run", "Keep it on show while you change settings"),
    Item("unpin", "C&lear the Pins", "Remove the pinned runs"),
    Item("seeds", "Repeat over &Seeds", "How many updates it takes, seed by seed"),
)
_TRAIN = Menu(
    "&Train",
    Item(
        "play", "&Play or Pause", "Play or pause; at the epoch limit, double it and go on", "Space"
    ),
    SEPARATOR,
    Item("next-step", "Next &Step", "One step on", "Right", "chevron-right"),
    Item(
        "next-mistake", "Next &Mistake", "On to the next mistake", "Shift+Right", "debug-step-over"
    ),
    Item(
        "next-epoch",
        "Next E&poch",
        "On to the end of the epoch",
        "Ctrl+Right",
        "chevron-double-right",
    ),
    Item("end", "Train to the &End", "Train to the end", "End; Ctrl+Down", "page-last"),
    SEPARATOR,
    Item("previous-step", "Previous Step", "One step back", "Left", "chevron-left"),
    Item(
        "previous-mistake",
        "Previous Mistake",
        "Back to the last mistake",
        "Shift+Left",
        "debug-step-over:mirrored",
    ),
    Item("previous-epoch", "Previous Epoch", "One epoch back", "Ctrl+Left", "chevron-double-left"),
    Item(
        "reset", "&Back to the Start", "Back to the starting weights", "Home; Ctrl+Up", "page-first"
    ),
    Item("go-to", "&Go to Step…", "Jump to a step by its number", "Ctrl+G"),
    SEPARATOR,
    Item("faster", "&Faster", "Play faster", "]"),
    Item("slower", "Slo&wer", "Play slower", "["),
    Item(
        "live-fit",
        "&Live Fit",
        "Train to the end after every edit",
        "Ctrl+L",
        "lightning-bolt-outline",
    ),
    _SETTINGS,
    _EXPERIMENTS,
)

_THEMES = Menu(
    "&Theme",
    Item("theme-system", "&System", "Follow the desktop"),
    Item("theme-light", "&Light", "Dark on light"),
    Item("theme-dark", "&Dark", "Light on dark"),
)
_VIEW = Menu(
    "&View",
    Item("fit", "&Fit the Points", "Bring all points into view", "F", "fit-to-screen-outline"),
    Item("zoom-in", "Zoom &In", "Zoom in", "Ctrl++; Ctrl+="),
    Item("zoom-out", "Zoom &Out", "Zoom out", "Ctrl+-"),
    Item(
        "axis-ranges",
        "&Axis Ranges…",
        "Type where each axis starts and ends; or double-click an axis",
    ),
    SEPARATOR,
    Item(Show.DECISION_VIEW, "&Decision View", "An exact picture for more than two features", "D"),
    Item(Show.VECTORS, "Update as &Vectors", "The old weights, what was added, and the new", "V"),
    Item(
        Show.WIDEST_LINE,
        "&Margin and Radius",
        "The widest band between the classes, and the circle that holds every point",
        "M",
    ),
    Item(Show.FAN, "Fan of S&eeds", "The final boundaries of many seeds"),
    Item(
        Show.COUNTS,
        "&Size by Mistakes",
        "The more updates a point has caused, the larger its marker",
        "C",
    ),
    SEPARATOR,
    *(Item(name, entry.title, entry.hint, entry.key) for name, entry in COMPANIONS.items()),
    SEPARATOR,
    _THEMES,
)

_HELP = Menu(
    "&Help",
    Item("tutorial", "&Tutorial", "Ten minutes, from the first point to an export"),
    Item(
        "manual",
        "&Manual",
        "The page for what is in view, and a search of them all",
        "F1; Ctrl+Shift+H",
    ),
    Item("shortcuts", "Mouse and &Keys", "All the shortcuts on one sheet", "Ctrl+/"),
    Item("about", "&About", "Version and credits"),
)

MENU_BAR = _FILE, _EDIT, _EXAMPLES, _LESSONS, _HOMEWORK, _TRAIN, _VIEW, _HELP


def _items_of(*menus: Menu) -> Iterator[Item]:
    for entry in (entry for menu in menus for entry in menu.entries):
        if isinstance(entry, Menu):
            yield from _items_of(entry)
        elif entry:
            yield entry


_NEED_CLASSES = (
    *(item.name for item in _items_of(_CLASS)),
    *("relabel", "next-mistake", "previous-mistake", "keep"),
    *(Show.VECTORS, Show.WIDEST_LINE, Show.COUNTS),
    *(name for name, entry in COMPANIONS.items() if entry.needs_classes),
)
_HINTS_FOR_NUMBERS = {
    Tool.ADD: "Click to add a point; drag a point to move it",
    Tool.BRUSH: "Spray points",
    Tool.SELECT: "Drag a box around points; then drag them, or press Delete",
    Tool.PROBE: "See the prediction under the pointer",
    Show.DECISION_VIEW: "For more than two features, each point at its target and its prediction",
    Show.FAN: "The final fits of many seeds",
    "export-history": "The loss of each epoch so far (at the start, all) as CSV",
    "side-why": "How well the run fits, and what would help",
    "bias": "Let the output be other than 0 at the origin",
    "lift": "Let the fit curve",
    "hold-out": "Set a share of the points aside",
    "seeds": "How close the fit comes, seed by seed",
}
FOR_NUMBERS: dict[str, Item | None] = {
    item.name: item._replace(
        title="Pre&dicted against True" if item.name == Show.DECISION_VIEW else item.title,
        hint=_HINTS_FOR_NUMBERS[item.name],
    )
    for item in _items_of(*MENU_BAR)
    if item.name in _HINTS_FOR_NUMBERS
} | dict.fromkeys(_NEED_CLASSES)
"""The items that read differently with numeric targets, and None for those that are absent."""
