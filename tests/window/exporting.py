"""Takes pictures out through the dialog."""

from tests.window.driver import accepting


def exported(user, path, **titles):
    """Each keyword is one of the dialog's choices, with the title to pick in it."""

    def choose(dialog):
        for name, title in titles.items():
            user.choose(getattr(dialog, name), title)
        accepting(dialog)

    user.export(path, "export-animation" if path.suffix == ".gif" else "export-picture", choose)
    return path
