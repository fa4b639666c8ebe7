"""The diagram of a network: units as small pictures, and weights as edges between them."""

import math
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPen

from perceptron_gui.explain.step_parts import Beat, WeightPlace
from perceptron_gui.plots.charts.diagram import Diagram, brief
from perceptron_gui.plots.charts.network_caption import hint_line, subject_line
from perceptron_gui.plots.charts.network_layout import BESIDE_WIDTH, NetworkLayout, Writing
from perceptron_gui.plots.charts.network_numbers import NetworkNumbers
from perceptron_gui.plots.charts.unit_pictures import UnitPictures, colours_of, has_pictures
from perceptron_gui.plots.paint.markers import Marker, ring, stamp_one
from perceptron_gui.plots.paint.strokes import Key, draw_legend, draw_text, text_size
from perceptron_gui.plots.paint.theme import Theme, pen, tint
from perceptron_gui.plots.paint.unit_maps import activation_of, output_range
from perceptron_gui.text.names import short_names, shortened
from perceptron_gui.text.numbers import show

_Align = Qt.AlignmentFlag
_KEYS_HEIGHT = 26
_LARGEST_MAP, _LARGEST_DISC = 96, 24
_FEW_EDGES = 24


@lru_cache(maxsize=512)
def _stroke(theme: Theme, width: float, opacity: float) -> QPen:
    """Return an edge's pen, given a width with the sign of its weight. Below 0, it has dashes."""
    if width >= 0:
        return pen(theme.accent if width else theme.line, width or 1, opacity=opacity)
    stroke = QPen(pen(theme.wrong, -width, Qt.PenStyle.DashLine, opacity))
    stroke.setDashPattern([-6 / width, -3 / width])
    return stroke


class NetworkDiagram(Diagram):
    pointed_unit: tuple[int, int] | None = None
    """The layer and index of the unit under the pointer."""
    pointed_weight: WeightPlace | None = None

    @np.errstate(all="ignore")
    def _gather(self) -> None:
        frame, model, box = self._frame, self._model, self._box
        self.numbers = NetworkNumbers(frame, self._too_fast, self._focus.row)
        self.visit, self._names = self.numbers.visit, self.numbers.names
        is_mapped = has_pictures(model)
        self.pictures = UnitPictures(frame, self._theme) if is_mapped else None
        self._line = line = QFontMetricsF(QFont()).lineSpacing()
        self._has_titles = model.outputs > 1 and not model.targets
        has_bias, left = model.settings.bias, 76 if max(map(len, self._names[0])) > 4 else 50
        self.layout = NetworkLayout(
            QRectF(QPointF(left, _KEYS_HEIGHT), box.bottomRight() - QPointF(2, 2 * line + 6)),
            line,
            [*map(len, self._names)],
            self._choose,
            ((has_bias, 2), (has_bias + self._has_titles, 3 + self._has_one_class_output)),
            has_bias,
            _LARGEST_MAP if is_mapped else _LARGEST_DISC,
        )

    @property
    def _has_one_class_output(self) -> bool:
        return self._model.outputs == 1 and not self._model.targets

    @property
    def _chosen(self) -> list[WeightPlace]:
        return [*filter(None, (self._focus.weight, self.pointed_weight))]

    def _choose(self, column: int, count: int) -> list[int]:
        wanted = [*self._frame.project.shown_axes] if self.pictures and not column else []
        if (weight := self._focus.weight) and weight.layer == column and weight.input:
            wanted.insert(0, weight.input - 1)
        elif weight and weight.layer == column - 1:
            wanted.insert(0, weight.unit)
        return self.numbers.strongest(column, count, wanted)

    def _draw(self) -> None:
        self._painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        draw_legend(self._painter, self._keys(), self._box.width(), self._theme)
        self._draw_edges()
        inputs, *columns = self.layout.columns
        for feature, square in inputs.squares.items():
            value = None if self.numbers.inputs is None else self.numbers.inputs[feature]
            self._draw_input(square.center(), self._names[0][feature], value)
        units = [(layer, unit) for layer, column in enumerate(columns) for unit in column.squares]
        for layer, unit in units:
            self._draw_unit(layer, unit)
        for layer, unit in units:
            self._write_unit(layer, unit)
        self._write_counts()
        # Biases come after the edges' labels, and the chosen last, so that nothing cuts into them.
        others = [place for place in reversed(self.layout.labels) if place not in self._chosen]
        for place in others + self._chosen:
            if not (self._focus.is_typing and place == self._focus.weight):
                self._write_weight(place)
        for layer, unit in units:
            if self._is_in_hand(layer, unit):
                square = columns[layer].squares[unit]
                radius = 2 if self.pictures else square.width() / 2
                self._outline(square, self._theme.ink, 2, radius)
        self._draw_caption()

    def _write_counts(self) -> None:
        flags = _Align.AlignHCenter | _Align.AlignTop
        for column in self.layout.columns:
            if column.is_summary:
                last = [*column.squares.values()][-1]
                top = max(last.bottom(), last.center().y() + 12)
                under = QRectF(last.center().x() - 30, top, 60, 60)
                draw_text(self._painter, under, f"⋮\n{column.count:,}", self._theme.muted, flags)

    def _keys(self) -> list[Key]:
        theme, numbers = self._theme, self.numbers
        keys = [Key("weight > 0", _stroke(theme, 3, 1)), Key("< 0", _stroke(theme, -3, 1))]
        if numbers.row is not None:
            keys.append(Key(f"row {numbers.row + 1:,}", ring(theme.ink, 4, 1.5)))
        return keys + [Key("standardized")] * numbers.is_standardized

    def _is_lit(self, place: WeightPlace) -> bool:
        """Tell whether an edge is part of what is being looked at, if anything is."""
        stage, chosen = self._frame.stage, self._focus.weight
        if chosen and not self._focus.is_typing:  # The error feels a weight along these edges.
            is_next = place.layer == chosen.layer + 1 and place.input == 1 + chosen.unit
            return place == chosen or is_next or place.layer > chosen.layer + 1
        if self.pointed_unit:
            layer, unit = self.pointed_unit
            return place[:2] == (layer, unit) or (place.layer, place.input) == (layer + 1, 1 + unit)
        if stage and stage.beat in (Beat.SCORE, Beat.DELTA):
            return place.layer == stage.layer + (stage.beat is Beat.DELTA)
        return True

    def _draw_edges(self) -> None:
        edges, painter = self.layout.edges, self._painter
        weights = np.nan_to_num([self.numbers.weight(place)[0] for place in edges])
        shares = weights / (np.abs(weights).max() or 1.0)
        boldness = 1.0 if len(edges) <= _FEW_EDGES else 0.6 if len(edges) <= 3 * _FEW_EDGES else 0.4
        for place in edges.keys() & self._chosen:
            painter.strokePath(edges[place].path, pen(self._theme.ink, 11, opacity=0.16))
        for (place, edge), share in zip(edges.items(), shares.tolist(), strict=True):
            # In a crowd, weak edges fade, so that the strong ones can be followed.
            opacity = 0.85 if len(edges) <= _FEW_EDGES else round(0.2 + 0.6 * abs(share), 1)
            opacity = opacity if self._is_lit(place) else opacity / 5
            width = math.copysign(round(2 + 7 * boldness * abs(share)) / 2, share) if share else 0
            painter.strokePath(edge.path, _stroke(self._theme, width, opacity))

    def _write_weight(self, place: WeightPlace) -> None:
        (weight, change), theme = self.numbers.weight(place), self._theme
        text = brief(weight) + ("▴" if change > 0 else "▾" if change < 0 else "")
        if not place.input:
            bias_input = self._model.settings.bias_input
            text = f"bias {text}" if bias_input == 1 else f"{text} × {show(bias_input, 3)}"
        at = self.layout.box_of(place).center()
        is_chosen = place in self._chosen
        is_plain = is_chosen or (place.input and self._is_lit(place))
        self._label(at, text, theme.ink if is_plain else theme.muted)
        if is_chosen:
            box = QRectF(QPointF(), text_size(self._painter, text))
            box.moveCenter(at)
            self._outline(box, theme.ink, 1.2)

    def _outline(self, box: QRectF, colour: str, width: float, radius: float = 4) -> None:
        self._painter.setPen(pen(colour, width))
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        self._painter.drawRoundedRect(box, radius, radius)

    def _is_in_hand(self, layer: int, unit: int) -> bool:
        """Tell whether the beat is working out a number of this unit, or the pointer is on it."""
        stage = self._frame.stage
        is_due = stage and stage.beat in (Beat.SCORE, Beat.DELTA) and stage.layer == layer
        return bool(is_due) or self.pointed_unit == (layer, unit)

    def _draw_unit(self, layer: int, unit: int) -> None:
        painter, theme, column = self._painter, self._theme, self.layout.columns[layer + 1]
        square, values = column.squares[unit], self.numbers.layers[layer].values
        if column.writing is Writing.BESIDE and layer < len(self._model.hidden_layers):
            self._outline(column.card(unit), theme.line, 1)
        if self.pictures:
            self.pictures.draw(painter, square, layer, unit, self.numbers.point)
        else:
            radius = square.width() / 2
            stamp_one(painter, Marker(0, radius, theme.paper, theme.muted, 1.2), square.center())
            if values is not None and np.isfinite(values).all():
                low, high = output_range(values, activation_of(self._model, layer))
                colour = colours_of(self._frame, layer, unit, theme)[1]
                painter.setBrush(tint(colour, round(0.8 * (values[unit] - low) / (high - low), 2)))
                painter.drawEllipse(square)

    def _write_unit(self, layer: int, unit: int) -> None:
        column, theme, line = self.layout.columns[layer + 1], self._theme, self._line
        square, is_output = column.squares[unit], layer == len(self._model.hidden_layers)
        if column.writing not in (Writing.AROUND, Writing.BESIDE) and not self._frame.stage:
            return
        title = self._names[-1][unit] if is_output and self._has_titles else ""
        title = f"class {title}" if 0 < len(title) <= 2 else title
        lines = self._unit_lines(layer, unit)
        latest = self._latest_number(layer, unit)
        if column.writing is Writing.AROUND:
            x, over = square.center().x(), self._model.settings.bias + 0.5
            if title:
                self._label(QPointF(x, square.top() - over * line - 3), title)
            self._label(QPointF(x, square.bottom() + line * len(lines) / 2 + 3), "\n".join(lines))
            if is_output:
                self._write_outcome(unit, QPointF(x, square.bottom() + 2.5 * line + 4))
        elif column.writing is Writing.BESIDE:
            rows = [each.top() for each in column.squares.values()]
            room = int(np.diff(rows).min(initial=3 * line) // (line - 1))
            if title and room > len(lines) and latest:
                lines = [title, *lines]
            elif title:
                both = f"{shortened(self._names[-1][unit], 5)}: {latest}" if latest else title
                lines = [title, latest] if room > 1 and latest else [both]
            beside = QRectF(square.right() + 4, square.center().y() - 40, BESIDE_WIDTH + 20, 80)
            text = "\n".join(lines[-max(room, 1) :])
            draw_text(self._painter, beside, text, theme.ink, _Align.AlignVCenter)
        elif self._frame.stage and self._is_in_hand(layer, unit):
            # The number goes over the edges that this beat has no use for.
            half = (square.width() + text_size(self._painter, latest).width()) / 2 + 3
            aside = -half if self._frame.beat is Beat.DELTA else half
            if latest:
                self._label(square.center() + QPointF(aside, 0), latest)

    def _unit_lines(self, layer: int, unit: int) -> list[str]:
        """Write a unit's name with its value and its δ, as far as those are known."""
        known = zip(self.numbers.known(layer, unit), (6, 7), strict=False)
        lines = [f"{name} = {brief(number, room)}" for (name, number), room in known]
        return lines or [self.numbers.symbol(layer, unit)]

    def _latest_number(self, layer: int, unit: int) -> str:
        own = self.numbers.layers[layer]
        if own.deltas is not None and self._frame.beat:
            return f"{self._model.settings.symbols.delta} {brief(own.deltas[unit])}"
        return "" if own.values is None else brief(own.values[unit])

    def _write_outcome(self, unit: int, at: QPointF) -> None:
        """Write an output's target, or a lone output's class and whether that is right."""
        frame, model, numbers = self._frame, self._model, self.numbers
        if numbers.row is None or (sums := numbers.layers[-1].sums) is None:
            return
        is_judged = frame.has_reached(Beat.VERDICT)
        if self._has_one_class_output:
            guess = int(sums[0] >= 0 if model.settings.tie_is_positive else sums[0] > 0)
            self._label(at, f"class {short_names(model.classes, 7)[guess]}")
            if is_judged:
                truth = frame.project.split.shown.labels[numbers.row]
                self._draw_verdict(at + QPointF(0, self._line + 1), guess != truth)
        elif is_judged and numbers.wanted is not None:
            text = f"{model.settings.symbols.truth} = {brief(numbers.wanted[unit])}"
            self._label(at, text, self._theme.muted)

    def _draw_caption(self) -> None:
        box = self._box.adjusted(6, 0, -6, -3)
        is_summary = any(column.is_summary for column in self.layout.columns[:-1])
        lines = [
            subject_line(self.numbers, self._focus, self.pointed_unit, self.pointed_weight),
            hint_line(self.numbers, self._focus, is_summary),
        ]
        cut = [self._metrics.elidedText(t, Qt.TextElideMode.ElideRight, box.width()) for t in lines]
        draw_text(self._painter, box, "\n".join(cut), self._theme.muted, _Align.AlignBottom)
