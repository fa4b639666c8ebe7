"""A Windows of our own under Wine, whose user has a blank and accents in their name."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from shipping.places import AWKWARD_NAME, display, require, run

COMPILER = "x86_64-w64-mingw32-gcc"
_RANDOM = """unsigned char SystemFunction036(void *, unsigned long);
int ProcessPrng(void *bytes, unsigned long long size) { return SystemFunction036(bytes, size); }"""

_UNNEEDED_CALLS = {"icuuc": r"\b(?i:ucnv)_\w+", "mscms": r"\b(?:Wcs\w+|\w+ColorProfile\w*)"}
"""Qt links to these converters of text and colour, and works when they answer nothing."""


@dataclass(frozen=True)
class Wine:
    prefix: Path
    screen: str

    @property
    def home(self) -> Path:
        return self.prefix / "drive_c/users" / AWKWARD_NAME

    @property
    def _environment(self) -> dict[str, str]:
        return {
            "PATH": os.defpath,
            "HOME": str(self.prefix.parent),
            "USER": AWKWARD_NAME,
            "LANG": "C.UTF-8",
            "DISPLAY": self.screen,
            "WINEPREFIX": str(self.prefix),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winedbg.exe,winemenubuilder.exe=;"
            "ucrtbase,mscms=n,b",
        }

    def run(self, *words: object, may_fail: bool = False) -> str:
        """Return what a program printed, which must fit in a pipe.

        Python does not start under Wine with its output in a file. Wine's services keep a pipe open
        after the program, so only what is there by then is read.
        """
        with self.started(*words) as program:
            status = program.wait(1800)
            assert program.stdout
            os.set_blocking(program.stdout.fileno(), False)
            printed = (program.stdout.read() or b"").decode(errors="replace").strip()
        require(may_fail or not status, f"{words} failed with {status}:\n{printed}")
        return "" if status else printed

    @contextmanager
    def started(self, *words: object) -> Iterator[subprocess.Popen[bytes]]:
        command, folder = ["wine", *map(str, words)], self.home if self.home.exists() else None
        streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(command, env=self._environment, cwd=folder, **streams) as program:
            try:
                yield program
            finally:
                program.kill()

    def value(self, key: str, name: str = "") -> str:
        """Return the line of the registry that has a value, or nothing."""
        return self.run("reg", "query", key, *(["/v", name] if name else ["/ve"]), may_fail=True)

    def wait(self, how: str = "--wait") -> None:
        """Wait until every program of this Windows has ended, or with "--kill" end them."""
        subprocess.run(["wineserver", how], env=self._environment, timeout=600)


@contextmanager
def wine_for(work: Path) -> Iterator[Wine]:
    with display() as screen:
        wine = Wine(work / "wine", screen)
        try:
            wine.run("wineboot", "--init")
            wine.run("winecfg", "-v", "win10")
            wine.wait()
            _add_system_libraries(wine.prefix / "drive_c/windows/system32", work)
            yield wine
        finally:
            wine.wait("--kill")


def _add_system_libraries(system: Path, work: Path) -> None:
    """Stand in for what Windows 10 has and Wine lacks. None of this is in the installer."""
    (system / "ucrtbase.dll").write_bytes((work / "environment/ucrtbase.dll").read_bytes())
    qt = work / "stage/python/Lib/site-packages/PySide6"
    wanted = run("objdump", "-p", qt / "Qt6Core.dll", qt / "plugins/platforms/qwindows.dll")
    sources = {"bcryptprimitives": _RANDOM} | {
        name: "".join(f"void *{call}() {{ return 0; }}" for call in {*re.findall(calls, wanted)})
        for name, calls in _UNNEEDED_CALLS.items()
    }
    for name, source in sources.items():
        library = system / f"{name}.dll"
        run(COMPILER, "-shared", "-xc", "-", "-o", library, "-ladvapi32", input=source.encode())
