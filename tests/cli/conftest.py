import json
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest

from perceptron_gui.cli import main

FILES = {
    "and.csv": "x1,x2,class\n0,0,-1\n0,1,-1\n1,0,-1\n1,1,1\n",
    "xor.csv": "x1,x2,class\n0,0,a\n5,,a\n0,1,b\n1,0,b\n1,1,a\n",
    "pets.csv": "größe,weight,class\n"
    + "".join(f"{n % 3},1,猫\n{n % 4},9,dog\n" for n in range(5)),
}


class Result(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture(autouse=True)
def _folder_of_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, "utf-8")


@pytest.fixture
def cli(capsys):
    def run(line):
        try:
            status = main(shlex.split(line))
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run
