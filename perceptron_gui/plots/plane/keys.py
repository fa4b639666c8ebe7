"""The plane's legend, gathered as it is drawn."""

from dataclasses import dataclass, field, replace

import numpy as np

from perceptron_gui.learning.model import Model
from perceptron_gui.plots.paint.markers import ring
from perceptron_gui.plots.paint.strokes import Key
from perceptron_gui.plots.paint.theme import Theme, pen
from perceptron_gui.plots.picture import Picture
from perceptron_gui.plots.plane.boundary_marks import with_weights
from perceptron_gui.plots.plane.marks import Boundary, Marks

_WIDE_WEIGHT = -0.111


@dataclass(slots=True)
class Keys:
    """The legend's keys.

    Those that last through a run come first, so that they keep their places.
    """

    lasting: list[Key] = field(default_factory=list)
    passing: list[Key] = field(default_factory=list)
    expected: list[Key] = field(default_factory=list)
    """The stand-ins that keep room for the passing keys. They are the same at every step."""
    _previous: list[Key] = field(default_factory=list)

    @property
    def shown(self) -> list[Key]:
        return self.lasting + self.passing

    @property
    def room(self) -> list[Key]:
        return self.lasting + self.expected

    def add_boundaries(self, drawn: list[tuple[Boundary, Key]]) -> None:
        for boundary, key in drawn:
            if boundary.kind == "previous":
                self._previous.append(key)
            elif boundary.kind == "kept":
                self._add_weights(boundary.name, boundary.model, key)
            else:
                self.lasting.append(key)

    def add_step(self, picture: Picture, marks: Marks, theme: Theme, names_step: bool) -> None:
        """Add the keys of the current step.

        Call this last, as they matter least in a full strip.
        """
        frame, line = picture.frame, pen(theme.ink, 2.2)
        if picture.label:
            # With a keeper, the weights to set against the pins' are in its own key.
            if frame.project.settings.keep == "last":
                key = Key(with_weights(picture.label, frame.model), line)
                self._add_weights(picture.label, frame.model, key)
            else:
                self.lasting.append(Key(picture.label, line))
        if marks.has_neuron_lines:
            z = frame.project.settings.symbols.score
            self.lasting.append(Key(f"coloured line: a neuron’s {z} = 0, arrows to {z} > 0"))
        if names_step:
            self.expected.append(Key("epoch 000, step 00,000"))
            if step := frame.shown_step:
                self.passing.append(Key(f"epoch {step.epoch:,}, step {step.number:,}"))
        wrong = Key("wrong", ring(theme.wrong, 5.5, 1.8))
        current = Key("current point", ring(theme.ink, 5.5, 2.4))
        self.passing += [wrong] * bool(len(marks.wrong_rows))
        self.passing += [current] * (marks.current_row is not None) + self._previous
        self.expected += [wrong, current, Key("previous", line)]

    def _add_weights(self, name: str, model: Model, key: Key) -> None:
        self.passing.append(key)
        widest = replace(model, _learnt=(np.full_like(model.matrix, _WIDE_WEIGHT),))
        self.expected.append(replace(key, text=with_weights(name, widest)))
