"""The comparison that tells whether the open scenes hold work that needs saving."""

from dataclasses import dataclass

from perceptron_gui.document.scene import THE_END, Cursor, Lecture, Scene


@dataclass(frozen=True, slots=True)
class Baseline:
    """The lecture as it was last opened or saved."""

    lecture: Lecture
    is_example: bool = False
    """Whether its points came from the program, and not from a file of the user's."""
    has_file: bool = False

    def lacks_work_of(self, now: Lecture, is_edited: bool) -> bool:
        """Tell whether `now` needs saving. `is_edited` says whether its undo stack has moved."""
        before = self.lecture.scenes
        if not is_edited:
            # In a saved lecture, the view and the toggles are part of the work.
            is_alike = all(map(Scene.looks_like, before, now.scenes))
            return self.has_file and now.is_prepared and not is_alike
        # Trying out settings on an example leaves nothing to lose.
        if not self.is_example or len(before) != len(now.scenes):
            return True
        return not all(map(_differs_only_in_settings, before, now.scenes))

    def has_every_edit_of(self, now: Lecture) -> bool:
        """Tell whether nothing has been edited since this lecture was handed over to be saved."""

        def is_same(old: Scene, new: Scene) -> bool:
            # The end of a run may have got its step number meanwhile.
            starts_alike = old.cursor in (new.cursor, Cursor(THE_END, new.carried))
            is_unedited = (old.project, old.caption) == (new.project, new.caption)
            return is_unedited and (starts_alike or not now.is_prepared)

        saved = self.lecture.scenes
        return len(saved) == len(now.scenes) and all(map(is_same, saved, now.scenes))


def _differs_only_in_settings(before: Scene, now: Scene) -> bool:
    example, project = before.project, now.project
    return (
        project.data.is_copy_of(example.data)
        and (project.styles, now.caption) == (example.styles, before.caption)
        and project.test_file is None
        and (project.settings.init == example.settings.init or not project.settings.has_given_start)
    )
