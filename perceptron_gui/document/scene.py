"""A scene, which is a project as it is shown at one moment, and a lecture, which lists scenes."""

from collections.abc import Container
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum, auto
from typing import Self

from perceptron_gui.base.errors import InputError
from perceptron_gui.base.limits import MAX_COUNT, MAX_SCENES
from perceptron_gui.document.project import Project
from perceptron_gui.learning.settings import Settings

Bounds = tuple[float, float, float, float]
"""The left, right, bottom and top edges of a view, in the data's units."""

THE_END = MAX_COUNT - 1
"""The step of a scene at the end of a run whose length is not known yet. No run gets so far."""


class Show(StrEnum):
    """What can be switched on and off. Files hold these names, as they do the next two enums'."""

    DECISION_VIEW = auto()
    VECTORS = auto()
    WIDEST_LINE = auto()
    COUNTS = auto()
    FAN = auto()
    BEATS = auto()
    SNAP = auto()


class Companion(StrEnum):
    """The pictures that can sit beside the plane, one at a time."""

    NEURON = auto()
    WEIGHT_SPACE = auto()
    HIDDEN_SPACE = auto()
    SPACE_3D = auto()
    PROOF = auto()
    PICTURES = auto()


class Side(StrEnum):
    """What a presentation has beside the plane while no companion is there."""

    STEP = auto()
    WHY = auto()
    ERRORS = auto()
    NONE = auto()


@dataclass(frozen=True, slots=True)
class View:
    """The part of the plane that is in sight. Without `bounds`, the view fits the points."""

    bounds: Bounds | None = None
    equal_scales: bool = True
    decision: bool = True


@dataclass(frozen=True, slots=True, kw_only=True)
class Display:
    """What is on show besides the points and their boundary."""

    shown: frozenset[Show] = frozenset()
    """The toggles that are on, except the decision view, which is part of the `View`."""
    companion: Companion | None = None
    side: Side = Side.STEP
    pins: tuple[Settings, ...] = ()
    speed: float | None = None
    """The playing speed in steps a second, or None for one that suits the points."""
    camera: tuple[float, float] | None = None
    """The turn and tilt of the 3-D view, in radians. With None it chooses its own."""


@dataclass(frozen=True, slots=True)
class Cursor:
    """A step of the run, and the weights that the run went on from after an edit."""

    step: int = 0
    carried: tuple[float, ...] | None = None


@dataclass(frozen=True, slots=True)
class Action:
    """What a scene does: it goes on to a step, by playing or else a press at a time."""

    step: int
    beats: int = 0
    """How many beats of the following step it shows."""
    plays: bool = False


@dataclass(frozen=True, slots=True, eq=False)
class Scene:
    """A project with its view, step and display. Its `caption` asks, and its `conclusion` answers.

    `carried` are the weights that the run went on from after an edit, in place of its usual start.
    Without a `display`, the user's own toggles stay as they are.
    """

    project: Project
    view: View = field(default_factory=View)
    step: int = 0
    carried: tuple[float, ...] | None = None
    display: Display | None = None
    caption: str = ""
    conclusion: str = ""
    action: Action | None = None
    identity: object = field(default_factory=object)
    """A token that outlasts edits, so that undo can tell a scene from its copies."""

    @property
    def cursor(self) -> Cursor:
        return Cursor(self.step, self.carried)

    @property
    def script(self) -> tuple[str, str, Action | None]:
        """What it says and does, which only undoable commands change."""
        return self.caption, self.conclusion, self.action

    @property
    def asks_about_the_next_point(self) -> bool:
        """Whether it opens on the first beat of the coming step, if steps go by beats.

        Its question would otherwise stand beside the arithmetic of the point before.
        """
        action = self.action
        if not (self.conclusion and action) or action.plays:
            return False
        return (action.step, action.beats) > (self.step, 1)

    def with_script_of(self, other: "Scene | None") -> Self:
        caption, conclusion, action = other.script if other else ("", "", None)
        return replace(self, caption=caption, conclusion=conclusion, action=action)

    def at(self, cursor: Cursor) -> Self:
        return replace(self, step=cursor.step, carried=cursor.carried)

    def looks_like(self, other: "Scene") -> bool:
        """Tell whether both have the same view and toggles, which no undo keeps track of."""
        return (self.view, self.display) == (other.view, other.display)


@dataclass(frozen=True, slots=True, eq=False)
class Lecture:
    """What a project file holds. Everyday work is a lecture of one scene."""

    scenes: tuple[Scene, ...]
    current: int = 0

    @classmethod
    def of(cls, project: Project) -> Self:
        return cls((Scene(project),))

    @property
    def scene(self) -> Scene:
        return self.scenes[self.current]

    @property
    def is_prepared(self) -> bool:
        """Whether it was made to be presented."""
        return len(self.scenes) > 1 or any(self.scene.script)

    def at(self, index: int) -> Self:
        return replace(self, current=min(max(index, 0), len(self.scenes) - 1))

    def with_scene(self, scene: Scene) -> Self:
        """Return the lecture with `scene` in place of the current one."""
        return self._spliced(self.current, self.current + 1, scene)

    def with_next(self, scene: Scene) -> Self:
        if len(self.scenes) >= MAX_SCENES:
            raise InputError(f"A project holds up to {MAX_SCENES} scenes. Start another one.")
        after = self.current + 1
        return self._spliced(after, after, replace(scene, identity=object())).at(after)

    def with_edits_of(self, later: "Lecture", but_for: Container[object] = ()) -> Self:
        """Keep this list, its scripts and its starts, and take all else from `later`.

        A scene stays as it is if `later` lacks it, or if `but_for` has its identity.
        """
        now = {scene.identity: scene for scene in later.scenes if scene.identity not in but_for}
        scenes = (now.get(s.identity, s).at(s.cursor).with_script_of(s) for s in self.scenes)
        return replace(self, scenes=tuple(scenes))

    def without_scene(self) -> Self:
        return self._spliced(self.current, self.current + 1).at(self.current)

    def moved(self, places: int) -> Self:
        target = self.at(self.current + places).current
        return self.without_scene()._spliced(target, target, self.scene).at(target)

    def free_other_scenes(self) -> None:
        """Drop what the projects out of sight have cached, which they work out again on demand.

        Scenes share their points, but each caches a copy of the rows and features that it uses.
        """
        own = {each.name for each in fields(Project)}
        for project in {scene.project for scene in self.scenes} - {self.scene.project}:
            for name in vars(project).copy().keys() - own:
                del vars(project)[name]

    def _spliced(self, start: int, stop: int, *scenes: Scene) -> Self:
        return replace(self, scenes=(*self.scenes[:start], *scenes, *self.scenes[stop:]))
