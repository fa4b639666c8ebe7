"""The Data panel, which shows where the points came from and which features are in use."""

from functools import partial

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from perceptron_gui.data.pixels import Shape, likely_shapes
from perceptron_gui.document import edits
from perceptron_gui.document.scene import Companion, Show
from perceptron_gui.plots.picture import decision_view_obstacle
from perceptron_gui.session.session import Session
from perceptron_gui.text.names import shortened
from perceptron_gui.text.numbers import counted
from perceptron_gui.ui.widgets.controls import Dropdown, TickList, button, check_box, tip
from perceptron_gui.ui.widgets.layouts import STRETCH, column, form, holder, label, row

_MOST_ROWS = 4


class DataPanel(QWidget):
    def __init__(self, session: Session, change: QAction) -> None:
        super().__init__()
        self._session, self._document = session, session.document
        self._summary = label(role="muted", wrap=True)
        self.change = button("Change…", "Change how the table is read", change.trigger)
        self.axes = [
            Dropdown(f"The feature along the {way} axis", partial(self._show_axis, axis))
            for axis, way in enumerate(("horizontal", "vertical"))
        ]
        self.features = TickList("Features to train on", self._use)
        self.pair_or_all = button("", "", self._use_pair_or_all)
        self.decision_view = check_box(
            "Decision view", "", partial(session.options.show, Show.DECISION_VIEW)
        )
        self.image = Dropdown("See the features as pixels: rows × columns", self._see_as_picture)
        self._image_row = holder(form(("Picture", self.image)))
        self._axes_form = form(("Across", self.axes[0]), ("Up", self.axes[1]))
        self._axes_title = label(role="muted", wrap=True)
        self._axes_title.setContentsMargins(0, 4, 0, 0)
        self._picker = holder(
            column(
                self.features,
                self.decision_view,
                self._axes_title,
                self._axes_form,
                self.pair_or_all,
            )
        )
        self.setLayout(
            column(
                row(label("Data", "heading"), STRETCH, self.change),
                self._summary,
                self._image_row,
                self._picker,
            )
        )
        self._document.changed.connect(self._refresh)
        session.options.changed.connect(self._refresh_view)
        session.playback.problem_changed.connect(self._refresh_view)

    def _refresh(self) -> None:
        project, origin = self._document.project, self._document.origin
        features = [project.settings.symbols.feature(name) for name in project.data.features]
        lines = [shortened(origin.name, 28), counted(len(project.data), "point")]
        if len(features) > 2:
            some = f"{len(project.used):,} of " if len(project.used) < len(features) else ""
            lines[1] += f", {some}{len(features):,} features"
        if project.incomplete_rows:
            lines.append(f"{counted(project.incomplete_rows, 'row')} left out for a missing value")
        self._summary.setText("\n".join(lines))
        self.change.setVisible(origin.source is not None)
        image = project.data.image
        shapes = [*likely_shapes(project.data), *([image] if image else [])]
        self.image.offer({None: "No"} | {shape: "{} × {}".format(*shape) for shape in shapes})
        self.image.show_value(image)
        self._image_row.setVisible(bool(shapes) and not project.data.targets)
        self._picker.setVisible(len(features) > 2)
        self._axes_form.setRowVisible(1, len(project.axes) > 1)
        for choice, feature in zip(self.axes, project.axes, strict=False):
            choice.offer(dict(enumerate(features)))
            choice.show_value(feature)
        self.features.show_names(features, project.used)
        rows = min(len(features), _MOST_ROWS + 0.5)
        self.features.setFixedHeight(round(self.features.sizeHintForRow(0) * rows) + 4)
        if len(project.used) == len(features):
            title, hint = "these two only", "Use only the two above, so the plane shows everything"
        else:
            title, hint = f"all {len(features):,} features", "Tick every feature"
        self.pair_or_all.setText(f"Train on {title}")
        self.pair_or_all.setToolTip(tip(hint))
        self._refresh_view()

    def _refresh_view(self) -> None:
        obstacle = decision_view_obstacle(self._session.playback.frame)
        hint = "Project the points so that the boundary is exact, in place of a slice"
        title = "Decision view"
        if self._document.project.data.targets:
            title, hint = "Predicted against true", "Show every point’s error, in place of a slice"
        self.decision_view.setText(title)
        self.decision_view.setEnabled(not obstacle)
        self.decision_view.setToolTip(tip(obstacle or hint))
        deciding = Show.DECISION_VIEW in self._session.options.shown and not obstacle
        self.decision_view.setChecked(deciding)
        if deciding:
            self._axes_title.setText("Or see a slice along:")
        else:
            sliced = len(self._document.project.used) > 2
            self._axes_title.setText("The slice’s axes:" if sliced else "The plane’s axes:")

    def _show_axis(self, axis: int, feature: int) -> None:
        self._session.options.show(Show.DECISION_VIEW, False)
        if self._document.project.axes[axis] != feature:
            self._document.edit("Choose Axis", partial(edits.show_axis, axis=axis, feature=feature))

    def _see_as_picture(self, shape: Shape | None) -> None:
        options = self._session.options
        if shape != self._document.project.data.image:
            self._document.edit("Choose Picture Size", partial(edits.see_as_picture, shape=shape))
        if shape or options.companion == Companion.PICTURES:
            options.open_companion(Companion.PICTURES if shape else None)

    def _use_pair_or_all(self) -> None:
        project = self._document.project
        everything = range(len(project.data.features))
        self._use(list(project.axes if len(project.used) == len(everything) else everything))

    def _use(self, features: list[int]) -> None:
        was_exact = len(self._document.project.used) <= 2
        self._document.edit("Choose Features", partial(edits.use_features, used=features))
        if was_exact and len(self._document.project.used) > 2:
            self._session.options.show(Show.DECISION_VIEW, True)
        self._refresh()
