"""The archive for Linux, which runs wherever it is unpacked."""

import os
import re
import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from shipping import sources, staging
from shipping.places import (
    AWKWARD_NAME,
    HERE,
    PYTHON,
    ROOT,
    VERSION,
    display,
    require,
    run,
    train_in_the_window,
)

_FOLDER = f"perceptron-gui-{VERSION}"
_EXTRA_X = re.compile(r"libxcb-|libxkbcommon")
_ON_EVERY_DESKTOP = re.compile(
    r"ld-linux|lib(c|m|dl|rt|util|pthread|gcc_s|stdc\+\+|z|zstd|GL|EGL|X11|X11-xcb|xcb|fontconfig"
    r"|freetype|dbus-1|g(lib|thread|object)-2\.0)\.so"
)
_OPTIONAL = re.compile(r"gtk3|[wW]ayland|Wl|tbbpool|omppool")
"""Plugins that are passed over where the desktop lacks their libraries."""


def build(work: Path, is_draft: bool) -> Path:
    environment, folder = work / "environment", work / _FOLDER
    sources.install_python("linux", environment)
    python, library = folder / "python/bin/python3", folder / f"python/lib/python{PYTHON}"
    python.parent.mkdir(parents=True)
    shutil.copy(environment / "bin/python3", python)
    shutil.copytree(environment / f"lib/python{PYTHON}", library)
    staging.prune_library(library)
    modules = library / "lib-dynload"
    staging.remove(path for path in modules.iterdir() if staging.UNUSED_MODULES.match(path.name))
    sources.install_wheels("linux", packages := work / "packages")
    staging.prune_packages(packages)
    packages = shutil.copytree(packages, library / "site-packages", dirs_exist_ok=True)

    # The desktop's own C++ runtime must win, or its newer graphics drivers would not load.
    offered = [
        path for path in environment.glob("lib/*.so*") if not re.match("libgcc|libstdc", path.name)
    ]
    own = staging.needed_by([python, *modules.iterdir()], offered)
    qt = [*packages.glob("PySide6/Qt/**/*.so*")]
    for_x = staging.needed_by(qt, [path for path in offered if _EXTRA_X.match(path.name)])
    for libraries, place in ((own, library.parent), (for_x, packages / "PySide6/Qt/lib")):
        for path in libraries:
            shutil.copy(path, place / path.name)
    run("strip", "--strip-unneeded", python, *modules.iterdir())
    _require_nothing_else(folder)
    staging.add_licences(folder / "licences", environment, own | for_x, packages)
    staging.compile_all(library, environment / "bin/python3")
    shutil.copy(HERE / "launcher.sh", folder / "perceptron-gui")
    shutil.copy(ROOT / "perceptron_gui/resources/icon.svg", folder)
    archive = work / f"perceptron-gui-{VERSION}-linux-x86_64.tar.xz"
    xz = "xz -T0 -0" if is_draft else "xz -T0 --x86 --lzma2=preset=6,dict=64MiB"
    owner = "--owner=0", "--group=0", "--numeric-owner", "--mode=a+rX"
    run("tar", "-C", work, "--sort=name", *owner, "-I", xz, "-cf", archive, _FOLDER)
    return archive


def _require_nothing_else(folder: Path) -> None:
    """Refuse a binary that needs a library which is neither in the package nor on every desktop."""
    binaries = [path for path in folder.rglob("*.so*") if path.is_file()]
    shipped = {path.name for path in binaries}
    lacking = {
        f"{binary.name} needs {name}"
        for binary in binaries
        if not _OPTIONAL.search(str(binary.relative_to(folder)))
        for name in staging.imports_of(binary)
        if name not in shipped and not _ON_EVERY_DESKTOP.match(name)
    }
    require(not lacking, "\n".join(sorted(lacking)))


def try_out(archive: Path, work: Path) -> None:
    """Run it from a folder that cannot be written, as a user with no Python and nothing set."""
    with tempfile.TemporaryDirectory() as top, display() as screen:
        place, home = Path(top, AWKWARD_NAME), Path(top, "home")
        place.mkdir()
        run("tar", "-C", place, "-xf", archive)
        shutil.copytree(HERE, home, ignore=lambda _, names: {*names} - {"tour.py"})
        shutil.copy(ROOT / "tests/tables/merged_pets.xls", home)
        (link := home / "link").symlink_to(place / _FOLDER / "perceptron-gui")
        Path(top).chmod(0o755)
        home.chmod(0o777)
        run("chmod", "-R", "a-w", place)
        bare = {"HOME": str(home), "DISPLAY": screen, "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
        # Root could write there all the same.
        as_a_user = {"env": bare, "cwd": home} | ({} if os.geteuid() else {"user": "nobody"})
        try:
            require(VERSION in run(link, "--version", **as_a_user), "It has the wrong version.")
            print(run(place / _FOLDER / "python/bin/python3", "-I", "tour.py", **as_a_user))
            with subprocess.Popen(
                [link, project := home / "gate.perceptron"], **as_a_user
            ) as window:
                try:
                    train_in_the_window(
                        project, screen, partial(_require_own_libraries, window.pid)
                    )
                    require(window.wait(60) == 0, "The window did not end well.")
                finally:
                    window.kill()
        finally:
            run("chmod", "-R", "u+w", place)


def _require_own_libraries(process: int) -> None:
    """Make sure that the window has not borrowed this computer's extra X libraries."""
    loaded = Path(f"/proc/{process}/maps").read_text().splitlines()
    extra = {
        line
        for line in loaded
        if re.search("xcb-(cursor|icccm|image|keysyms|util)|xkbcommon", line)
    }
    require(extra and all(_FOLDER in line for line in extra), f"It loaded {extra}.")
