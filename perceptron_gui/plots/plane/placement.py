"""Where a picture's points lie on the plane."""

from dataclasses import dataclass
from typing import Self

from perceptron_gui.data.terms import term_count
from perceptron_gui.document.project import Project
from perceptron_gui.geometry.blend import alike
from perceptron_gui.geometry.projection import Cloud, FeaturePlane, PredictionPlane, Projection
from perceptron_gui.plots.kinds import drawing_for
from perceptron_gui.plots.picture import Picture, feature_plane

_MOST_QUICK_VALUES = 2_000_000


@dataclass(frozen=True, slots=True, eq=False)
class Placement:
    """A picture with its points' places. It holds nothing of Qt's, so any thread can make one."""

    picture: Picture
    features: FeaturePlane
    projection: Projection
    _cloud: Cloud | None = None

    @classmethod
    def of(cls, picture: Picture) -> "Placement":
        features = feature_plane(picture.frame.project)
        return cls(picture, features, features).following(picture)

    @property
    def layout(self) -> object:
        """A key that is equal for two placements only if their points are at the same places."""
        features = self.features
        own = features.data, features.axes, features.target
        return own if self.projection is features else self.projection

    def following(self, picture: Picture) -> Self:
        """Return the placement of another picture, reusing as much of this one as still holds."""
        project, features = picture.frame.project, self.features
        if project is not self.picture.frame.project:
            features = feature_plane(project)
        cloud = self._cloud if self._has_terms_of(project) else None
        projection = self.projection if picture.decision_view else features
        if self._must_project(picture) and project.data.targets:
            projection = PredictionPlane.of(features, picture.frame.model)
        elif self._must_project(picture):
            cloud = cloud or Cloud(project.split.shown, project.settings.lift)
            projection = drawing_for(picture.frame.model).decision_view(cloud, picture.frame.model)
        return type(self)(picture, features, projection, cloud)

    def is_slow_to_follow(self, picture: Picture) -> bool:
        project = picture.frame.project
        values = len(project.split.shown) * term_count(len(project.used), project.settings.lift)
        return values > _MOST_QUICK_VALUES and self._must_project(picture)

    def _must_project(self, picture: Picture) -> bool:
        return picture.decision_view and (
            self.projection is self.features
            or not self._has_terms_of(picture.frame.project)
            or not alike(self.picture.frame.model, picture.frame.model)
        )

    def _has_terms_of(self, project: Project) -> bool:
        own = self.picture.frame.project
        reads_alike = own.settings.lift == project.settings.lift
        reads_alike &= own.shown_target == project.shown_target
        return own.split.shown is project.split.shown and reads_alike
