"""The installer for Windows, built on Linux and tried under Wine."""

import re
import shutil
from pathlib import Path

from shipping import sources, staging
from shipping.places import HERE, PYTHON, ROOT, VERSION, require, run, train_in_the_window
from shipping.wine import COMPILER, Wine, wine_for

_LIBRARY = f"python{PYTHON.replace('.', '')}"
_LONGEST_PATH = 150
"""This leaves room for the user's folder within Windows' 260 characters."""
_RESOURCES = """1 ICON "icon.ico"
1 24 "{manifest}"
1 VERSIONINFO FILEVERSION {numbers},0 {{
  BLOCK "StringFileInfo" {{ BLOCK "040904B0" {{
    VALUE "FileDescription", "Perceptron GUI"
    VALUE "ProductName", "Perceptron GUI"
    VALUE "ProductVersion", "{version}"
  }} }}
  BLOCK "VarFileInfo" {{ VALUE "Translation", 0x409, 1200 }}
}}
"""
_LISTED = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\PerceptronGUI"


def build(work: Path, is_draft: bool) -> Path:
    environment, python = work / "environment", work / "stage/python"
    sources.install_python("windows", environment)
    for name in ("Lib", "DLLs"):
        shutil.copytree(environment / name, python / name)
    staging.prune_library(python / "Lib")
    modules = python / "DLLs"
    staging.remove(
        p for p in modules.iterdir() if p.suffix != ".pyd" or staging.UNUSED_MODULES.match(p.name)
    )
    sources.install_wheels("windows", packages := work / "packages")
    staging.prune_packages(packages)
    packages = shutil.copytree(packages, python / "Lib/site-packages", dirs_exist_ok=True)

    # Windows 10 has the C runtime itself. Libraries beside Python are found without any PATH.
    offered = [*environment.glob("*.dll"), *environment.glob("Library/bin/*.dll")]
    offered = [path for path in offered if not re.match("api-ms-|ucrtbase", path.name)]
    binaries = [environment / "python.exe", *python.rglob("*.pyd"), *packages.rglob("*.dll")]
    own = staging.needed_by(binaries, offered)
    for path in (*own, environment / "python.exe", HERE / "path_entry.py"):
        shutil.copy(path, python)
    # This file keeps any other Python's settings and packages out.
    (python / f"{_LIBRARY}._pth").write_text("Lib\nDLLs\nLib\\site-packages\n")
    staging.add_licences(python.parent / "licences", environment, own, packages)
    sources.install_python("linux", work / "compiler")  # Its bytecode is that of Windows too.
    staging.compile_all(python / "Lib", work / "compiler/bin/python3")
    _add_launchers(work, python.parent)
    return _installer(work, python.parent, VERSION, is_draft)


def _add_launchers(work: Path, stage: Path) -> None:
    pictures = [work / f"icon-{size}.png" for size in (16, 24, 32, 48, 64, 256)]
    for picture in pictures:
        size = picture.stem.removeprefix("icon-")
        run("rsvg-convert", "-w", size, "-o", picture, ROOT / "perceptron_gui/resources/icon.svg")
    run("icotool", "--create", "-o", work / "icon.ico", *pictures[:-1], f"--raw={pictures[-1]}")
    numbers, manifest = VERSION.replace(".", ","), shutil.copy(HERE / "launcher.manifest", work)
    resources = _RESOURCES.format(manifest=Path(manifest).name, numbers=numbers, version=VERSION)
    (work / "launcher.rc").write_text(resources)
    run(COMPILER.replace("gcc", "windres"), "launcher.rc", "resources.o", cwd=work)
    for name, entry, kind in (("gui", "main", "console"), ("window", "window", "windows")):
        run(
            *(COMPILER, "-s", "-O2", "-municode", f"-m{kind}", "-D_WIN32_WINNT=0x0A00"),
            *(f'-DENTRY=L"{entry}"', f'-DLIBRARY=L"{_LIBRARY}.dll"', HERE / "launcher.c"),
            *(work / "resources.o", "-o", stage / f"perceptron-{name}.exe"),
        )


def _installer(work: Path, stage: Path, version: str, is_draft: bool) -> Path:
    paths = sorted(stage.rglob("*"), reverse=True)  # A folder comes after all that is in it.
    names = {
        path: str(path.relative_to(stage)).replace("/", "\\").replace("$", "$$") for path in paths
    }
    require(max(map(len, names.values())) <= _LONGEST_PATH, "A path is too long for Windows.")
    require(
        len({name.lower() for name in names.values()}) == len(names),
        "Two names differ by case alone.",
    )
    removals = []
    for path, name in names.items():
        if path.name == "__pycache__" and "perceptron_gui" in path.relative_to(stage).parts:
            removals.append(f'Delete "$INSTDIR\\{name}\\*.nb?"')  # These are the compiled loops.
        removals.append(f'{"RMDir" if path.is_dir() else "Delete"} "$INSTDIR\\{name}"')
    (work / "removals.nsh").write_text("\n".join(removals), "utf-8-sig")
    installer = work / f"perceptron-gui-{version}-windows-x64-setup.exe"
    defined = {
        "VERSION": version,
        "STAGE": stage,
        "INSTALLER": installer,
        "ICON": work / "icon.ico",
        "REMOVALS": work / "removals.nsh",
        "LIBRARY": f"{_LIBRARY}.dll",
        "KILOBYTES": sum(path.stat().st_size for path in paths) // 1024,
    } | ({"DRAFT": 1} if is_draft else {})
    print(
        run(
            "makensis",
            "-V2",
            "-WX",
            *(f"-D{name}={defined[name]}" for name in defined),
            HERE / "installer.nsi",
        ),
        end="",
    )
    return installer


def try_out(installer: Path, work: Path) -> None:
    """Install an older version, upgrade it, tour the program, and uninstall it."""
    (older := work / "older/python").mkdir(parents=True)
    (older / "retired.py").write_text("")
    with wine_for(work) as wine:
        folder = wine.home / "AppData/Local/Programs/Perceptron GUI"
        shortcut = (
            wine.home / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/Perceptron GUI.lnk"
        )
        path = ";".join(f"C:\\tool {number}" for number in range(200))
        wine.run("reg", "add", r"HKCU\Environment", "/v", "Path", "/d", path, "/f")
        wine.run(_installer(work, older.parent, "0.0.1", is_draft=True), "/S")
        require((folder / "python/retired.py").exists(), "The older version was not installed.")
        for name in ("mine.perceptron", "python/mine.py"):
            (folder / name).write_text("The user's own.")
        wine.run(installer, "/S")
        require(not (folder / "python/retired.py").exists(), "The upgrade left an old file.")
        require(VERSION in wine.value(_LISTED, "DisplayVersion"), "It is not among the programs.")
        require(b"perceptron-window.exe" in shortcut.read_bytes(), "There is no Start menu entry.")
        require(
            "Windows GUI" in run("objdump", "-p", folder / "perceptron-window.exe"),
            "It has a console.",
        )
        _tour(wine, folder, installer)
        wine.run(folder / "uninstall-perceptron-gui.exe", "/S")
        wine.wait()
        left = sorted(path.name for path in folder.rglob("*"))
        require(left == ["mine.perceptron", "mine.py", "python"], f"Uninstalling left {left[:20]}.")
        require(wine.value(r"HKCU\Environment", "Path").endswith(path), "PATH is not as it was.")
        is_known = wine.value(_LISTED, "DisplayName") or wine.value(
            r"HKCU\Software\Classes\.perceptron"
        )
        require(not (shortcut.exists() or is_known), "Uninstalling left its entries.")
        require([*wine.home.rglob("settings.ini")], "Uninstalling took the user's preferences.")


def _tour(wine: Wine, folder: Path, installer: Path) -> None:
    # Wine ignores a PATH this long, so the command cannot be looked up there.
    require(wine.value(r"HKCU\Environment", "Path").endswith(folder.name), "It is not in PATH.")
    require(VERSION in wine.run(folder / "perceptron-gui.exe", "--version"), "The command fails.")
    for path in (HERE / "tour.py", ROOT / "tests/tables/merged_pets.xls"):
        shutil.copy(path, wine.home)
    print(wine.run(folder / "python/python.exe", "tour.py"))
    # Windows merges a user's file types with the computer's, and Wine does not.
    wine.run("reg", "copy", r"HKCU\Software\Classes", r"HKLM\Software\Classes", "/s", "/f")
    # `start` opens a file as a double click does.
    with wine.started("start", "/wait", "gate.perceptron") as window:

        def try_to_upgrade() -> None:
            with wine.started(installer, "/S") as setup:
                require(setup.wait(600) == 2, "An upgrade went ahead while the program was open.")

        train_in_the_window(wine.home / "gate.perceptron", wine.screen, try_to_upgrade)
        require(window.wait(120) == 0, "The window did not end well.")
