"""What both packages do to their Python: leave out the unused, add the licences, and compile it."""

import json
import re
import shutil
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path

from shipping.places import ROOT, VERSION, run

_UNUSED_LIBRARY = (
    "test idlelib tkinter turtledemo ensurepip lib2to3 venv sqlite3 curses pydoc_data config-* "
    "site-packages/* **/__pycache__"
)
UNUSED_MODULES = re.compile(
    r"_tkinter|readline|_curses|_sqlite3|_ssl|_hashlib|nis\.|_crypt|_test|xx|_xx|_wmi"
)
_UNUSED_PACKAGES = (
    "bin .lock **/tests **/*.pyi **/*.pxd **/*.pyx **/*.h **/*.c **/*.cc **/*.a **/*.lib **/*.whl "
    "*.dist-info/direct_url.json *.dist-info/RECORD pyqtgraph/examples onnx/backend onnx/test "
    "numba/cuda/simulator PIL/_avif* PIL/_imagingtk* pillow.libs/libavif* scipy/cluster "
    "scipy/constants scipy/datasets scipy/differentiate scipy/fft* scipy/integrate "
    "scipy/interpolate scipy/ndimage scipy/odr scipy/optimize scipy/signal scipy/spatial "
    "scipy/special scipy/stats scipy/io/_fast_matrix_market/_fmm_core* PIL/_imagingft* "
    "PIL/_imagingcms* PIL/_webp*"
)
_QT_MODULES = "Core", "Gui", "Widgets", "Svg", "OpenGL", "OpenGLWidgets"
_QT_PLUGINS = re.compile(
    r"(platforms/(lib)?q(windows|xcb|offscreen|wayland)|imageformats/(lib)?q(svg|webp|jpeg|ico)\."
    r"|iconengines|platformthemes|platforminputcontexts/lib(compose|ibus)|wayland-(shell|deco))"
)
_NOTICE = """Perceptron GUI {version} is under the MIT licence, which is in Perceptron-GUI.txt.

It comes with the software below. The licences of Python and its libraries are in the folders beside
this file. Each Python package has its own in python/**/site-packages, in its .dist-info folder.

Qt and PySide6 are used under the GNU Lesser General Public License, version 3 (LGPL-3 and GPL-3
here). They are unchanged, and are separate libraries in site-packages/PySide6, which you may
replace with other builds. The Qt Company publishes their source code for each version.

"""


def remove(paths: Iterable[Path]) -> None:
    for path in [*paths]:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def prune_library(library: Path) -> None:
    remove(path for pattern in _UNUSED_LIBRARY.split() for path in library.glob(pattern))


def prune_packages(packages: Path) -> None:
    remove(path for pattern in _UNUSED_PACKAGES.split() for path in packages.glob(pattern))
    qt = packages / "PySide6"
    files = [path for path in qt.rglob("*") if path.is_file()]
    roots = [
        path
        for path in files
        if re.fullmatch(rf"Qt({'|'.join(_QT_MODULES)})\.(abi3\.so|pyd)", path.name)
        or ("plugins" in path.parts and _QT_PLUGINS.search(path.as_posix()))
    ]
    kept = {*roots, *needed_by(roots, files), *qt.glob("*.py"), *qt.glob("support/*.py")}
    remove({*files} - kept)
    remove(
        path
        for path in qt.rglob("*")
        if path.is_dir() and not any(p.is_file() for p in path.rglob("*"))
    )


def imports_of(binary: Path) -> list[str]:
    return re.findall(r"(?:NEEDED|DLL Name:)\s+(\S+)", run("objdump", "-p", binary))


def needed_by(binaries: Iterable[Path], libraries: Iterable[Path]) -> set[Path]:
    """Return those of the `libraries` that loading these binaries loads too."""
    named, waiting, found = {path.name.lower(): path for path in libraries}, [*binaries], set()
    while waiting:
        own = {named[name.lower()] for name in imports_of(waiting.pop()) if name.lower() in named}
        waiting += own - found
        found |= own
    return found


def add_licences(folder: Path, environment: Path, shipped: Iterable[Path], packages: Path) -> None:
    """Copy the licences of the parts of a conda `environment` that have a `shipped` file."""
    folder.mkdir()
    names, lines = {path.name for path in shipped} | {"os.py"}, []
    for record in sorted(environment.glob("conda-meta/*.json")):
        part = json.loads(record.read_text("utf-8"))
        if any(Path(file).name in names for file in part["files"]):
            shutil.copytree(
                Path(part["extracted_package_dir"], "info/licenses"), folder / part["name"]
            )
            lines.append(f"{part['name']} {part['version']}: {part['license']}")
    for package in sorted(distributions(path=[str(packages)]), key=lambda own: own.name.lower()):
        licence = package.metadata.get("License-Expression") or package.metadata.get("License", "")
        short = licence if 0 < len(licence) < 100 else "see its folder"
        lines.append(f"{package.name} {package.version}: {short}")
    for name in ("LGPL-3", "GPL-3"):
        shutil.copy(Path("/usr/share/common-licenses", name), folder)
    shutil.copy(ROOT / "LICENSE", folder / "Perceptron-GUI.txt")
    (folder / "README.txt").write_text(_NOTICE.format(version=VERSION) + "\n".join(lines) + "\n")


def compile_all(folder: Path, python: Path) -> None:
    """Compile every module for good, as installing changes the times by which Python checks."""
    flags = "-q", "-j", 0, "--invalidation-mode", "unchecked-hash", "-s", folder
    run(python, "-I", "-W", "ignore", "-m", "compileall", *flags, folder)
