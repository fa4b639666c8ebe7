"""The locked Python and wheels that go into a package."""

import asyncio
from pathlib import Path

import rattler
from rattler.package.build_string import BuildString

from shipping.places import BUILD, HERE, PYTHON, ROOT, require, run

CACHE = BUILD / "downloads"
_LOCKS = HERE / "locks"
_WANTED = {
    "windows": [f"python={PYTHON}"],
    # Qt needs these for X11, and a desktop need not have them.
    "linux": [
        f"python={PYTHON}",
        "xcb-util-cursor",
        "xcb-util-wm",
        "xcb-util-keysyms",
        "libxkbcommon",
    ],
}
_SUBDIRS = {"windows": "win-64", "linux": "linux-64"}
_SYSTEMS = {"windows": {"__win": "10"}, "linux": {"__glibc": "2.34", "__unix": "0", "__linux": "5"}}
_PLATFORMS = {"windows": "x86_64-pc-windows-msvc", "linux": "x86_64-manylinux_2_34"}


def lock() -> None:
    for target, wanted in _WANTED.items():
        lines = sorted(map(_locked, _solved(target, wanted)))
        (_LOCKS / f"{target}-python.txt").write_text("\n".join(lines) + "\n")
        wheels = run(
            *("uv", "pip", "compile", "pyproject.toml", "--extra", "onnx", "--upgrade"),
            *("--no-header", "--no-annotate", "--quiet", *_for(target)),
            cwd=ROOT,
        )
        (_LOCKS / f"{target}-wheels.txt").write_text(wheels)


def install_python(target: str, folder: Path) -> None:
    """Unpack the locked parts of conda-forge's Python."""
    lines = (_LOCKS / f"{target}-python.txt").read_text().splitlines()
    records = _solved(target, [line.rpartition(" ")[0] for line in lines])
    require(
        sorted(map(_locked, records)) == lines, "conda-forge has other files than the locked ones."
    )
    platform = rattler.Subdir(_SUBDIRS[target])
    asyncio.run(rattler.install(records, folder, CACHE, platform=platform, show_progress=False))


def install_wheels(target: str, folder: Path) -> None:
    wheels = folder.parent / "wheel"
    run("uv", "build", "--quiet", "--wheel", "--out-dir", wheels, ROOT)
    [own] = wheels.glob("*.whl")
    run(
        *("uv", "pip", "install", "--quiet", "--no-deps", "--link-mode", "copy", *_for(target)),
        *("--target", folder, "-r", _LOCKS / f"{target}-wheels.txt", own),
    )


def _for(target: str) -> list[str]:
    return ["--python-platform", _PLATFORMS[target], "--python-version", PYTHON, "--no-build"]


def _solved(target: str, specs: list[str]) -> list[rattler.RepoDataRecord]:
    system = [
        rattler.GenericVirtualPackage(
            rattler.PackageName(name), rattler.Version(version), BuildString("0")
        )
        for name, version in _SYSTEMS[target].items()
    ]
    platforms = [_SUBDIRS[target], "noarch"]
    return asyncio.run(
        rattler.solve(["conda-forge"], specs, platforms=platforms, virtual_packages=system)
    )


def _locked(record: rattler.RepoDataRecord) -> str:
    return f"{record.name.normalized} =={record.version} {record.build} {record.sha256.hex()}"
