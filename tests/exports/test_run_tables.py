from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.base.errors import Cancelled, InputError
from perceptron_gui.explain.step_table import StepTable
from perceptron_gui.files.exports import export_history, export_steps
from perceptron_gui.learning.loop.state import History
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END, Timeline
from tests.exports.samples import AND, csv_rows, iris

GATE = Run(AND, Settings(order="file"))


def test_and_gate_reads_as_on_paper(tmp_path):
    export_steps(replace(GATE, rows=np.array([1, 2, 4, 9])), END, tmp_path / "s.csv")
    lines = (tmp_path / "s.csv").read_text("utf-8-sig").splitlines()
    assert lines[0].endswith(",w₂,step,mistake,conventions")
    assert [",".join(line.split(",")[:13]) for line in [*lines[:7], *lines[25:]]] == [
        "epoch,point,x₁,x₂,score,guess,truth,Δw₀,Δw₁,Δw₂,w₀,w₁,w₂",
        "0,,,,,,,,,,0,0,0",
        "1,1,0,0,0,1,-1,-0.2,0,0,-0.2,0,0",
        "1,2,0,1,-0.2,-1,-1,0,0,0,-0.2,0,0",
        "1,4,1,0,-0.2,-1,-1,0,0,0,-0.2,0,0",
        "1,9,1,1,-0.2,-1,1,0.2,0.2,0.2,0,0.2,0.2",
        "2,1,0,0,0,1,-1,-0.2,0,0,-0.2,0.2,0.2",
        "6,9,1,1,0,1,1,0,0,0,-0.6,0.4,0.2",
    ]


@pytest.mark.parametrize("rule", ["online", "batch", "kesler"])
@pytest.mark.parametrize(
    "options", [{}, {"bias": False}, {"standardize": True}, {"lift": "quadratic", "tie": "mistake"}]
)
def test_each_row_follows_from_the_one_before(rule, options):
    data = iris(3 if rule == "kesler" else 2)
    timeline = Timeline(Run(data, Settings(rule=rule, epochs=30, **options)))
    table = StepTable(timeline.run)
    header, weights = table.header, 0
    assert any("z-score" in name for name in header) == ("standardize" in options)
    for step in timeline.steps(1, 60):
        row = dict(zip(header, table.row(step), strict=True))
        change = np.array([value for name, value in row.items() if name.startswith("Δ")])
        signs = [1]
        if rule == "kesler":
            signs = [(name == row["truth"]) - (name == row["guess"]) for name in data.classes]
        weights = weights + np.outer(signs, change).ravel()
        assert [v for name, v in row.items() if name[0] == "w"] == pytest.approx(weights, abs=1e-9)
    assert weights.any()


def test_steps_come_in_any_order_and_stop_at_the_end():
    timeline = Timeline(GATE)
    assert [step.number for step in timeline.steps(23, END)] == [23, 24]
    [step] = timeline.steps(4, 4)
    assert StepTable(GATE).row(step)[:7] == [1, 4, 1, 1, -0.2, "-1", "1"]
    assert not list(timeline.steps(25, 30))


def test_names_stay_text(tmp_path):
    run = Run(replace(AND, features=("a|b\nc", "=5%_"), classes=("<i>", r"\x&")), GATE.settings)
    for name in ("s.md", "s.TEX", "s.csv"):
        export_steps(run, 1, tmp_path / name)
    header, _, _, row = (tmp_path / "s.md").read_text("utf-8").splitlines()[-4:]
    assert header.startswith(r"| step | epoch | point | a\|b c | =5%\_ | score |")
    assert row.startswith(r"| ✗ 1 | 1 | 1 | 0 | 0 | 0 | \\x\& | \<i\> | −0.2 |")
    latex = (tmp_path / "s.TEX").read_text("ascii")
    assert r"a$|$b c & =5\%\_ & score" in latex
    assert r"\textbackslash{}x\& & $<$i$>$ " in latex
    assert "& $-0.2$ &" in latex
    assert csv_rows(tmp_path / "s.csv")[0][3] == "'=5%_"


def test_a_refused_or_cancelled_export_leaves_the_old_file(tmp_path):
    def cancel(share):
        if share > 0.5:
            raise Cancelled

    path = tmp_path / "s.md"
    path.write_text("old")
    with pytest.raises(InputError, match="at most 100,000 steps"):
        export_steps(Run(iris(), Settings(epochs=10**7)), END, path)
    with pytest.raises(Cancelled):
        export_steps(GATE, END, path, cancel)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("with_test", [False, True])
def test_history_has_a_row_an_epoch(tmp_path, with_test):
    history = History(*np.array([[5, 2], [4, 1], [3, 0]]), *np.empty((2, 0)))
    export_history(history, Run(AND, Settings(), AND if with_test else None), tmp_path / "h.csv")
    header, *rows = csv_rows(tmp_path / "h.csv")
    assert rows == [list("1543")[: len(header)], list("2210")[: len(header)]]
    assert ("test" in header[-1]) == with_test
