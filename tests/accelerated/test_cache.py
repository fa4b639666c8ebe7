"""The cache of compiled code heals when it is damaged, and follows every source file."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

SIX_FUNCTIONS = """
from perceptron_gui.learning.accelerated.compiler import compiled
from helper import Adder
{}
ready = [compiled(f, (Adder(10),), [Adder], dict()) for f in (f0, f1, f2, f3, f4, f5)]
print([f(Adder(10)) for f in ready], sum(len(f.stats.cache_hits) for f in ready))
""".format("".join(f"def f{n}(adder): return adder.plus({n})\n" for n in range(6)))
HELPER = """
from typing import NamedTuple
class Adder(NamedTuple):
    own: int
    def plus(self, other): return self.own {} other
"""

DAMAGE = [
    (suffix, spoil)
    for suffix in ("nbi", "nbc")
    for spoil in (lambda _: b"", lambda old: old[: len(old) // 2], lambda _: b"garbage" * 99)
]


@pytest.fixture
def launch(tmp_path):
    (script := tmp_path / "tiny.py").write_text(SIX_FUNCTIONS)
    (tmp_path / "helper.py").write_text(HELPER.format("+"))
    folders = {"NUMBA_CACHE_DIR": str(tmp_path), "PYTHONPATH": str(Path(__file__).parents[2])}
    command, variables = [sys.executable, "-B", script], os.environ | folders
    return lambda: subprocess.check_output(command, env=variables, text=True).strip()


def test_empty_short_and_garbled_files_are_compiled_and_cached_again(launch, tmp_path):
    launch()
    for number, (suffix, spoil) in enumerate(DAMAGE):
        (path,) = tmp_path.rglob(f"tiny.f{number}_*.{suffix}")
        path.write_bytes(spoil(path.read_bytes()))
    assert launch() == "[10, 11, 12, 13, 14, 15] 0"
    assert launch() == "[10, 11, 12, 13, 14, 15] 6"


def test_a_change_to_a_method_in_another_file_is_compiled_anew(launch, tmp_path):
    launch()
    (tmp_path / "helper.py").write_text(HELPER.format("-"))
    assert launch() == "[10, 9, 8, 7, 6, 5] 0"
