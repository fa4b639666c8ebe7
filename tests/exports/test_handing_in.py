"""Step tables state their conventions, start at row 0, mark mistakes and fit the page."""

import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.explain.kinds import table_for
from perceptron_gui.files.exports import export_steps
from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import END
from tests.exports.samples import AND, csv_rows, iris
from tests.oracle import Oracle
from tests.printed import pages_of


def named(features, classes):
    points = np.random.default_rng(0).normal(size=(6, len(features)))
    points[0] *= 1e-9
    return Dataset(points, np.arange(6, dtype=np.uint8) % len(classes), features, classes)


ODD = "α", "é größe", "男", "a_b & c", "long name in centimetres " * 9, "W" * 60, "[x]*", "Ω%#{"


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (named(("x1", "x2"), ("A", "B")), {}),
        (iris(), {"standardize": True}),
        (AND, {"rule": "network"}),
        (AND, {"rule": "kernel"}),
        (AND, {"rule": "batch-logistic", "notation": "zurada", "threshold": 1}),
        (named(tuple(f"pixel_{n}" for n in range(64)), ("3", "8")), {}),
        (named(ODD, ("男性" * 20, "Iris-versicolor", "*[1]")), {}),
        (named(ODD, ("男性" * 20, "M" * 99)), {}),
    ],
)
def test_latex_compiles_with_every_number_on_the_page(tmp_path, data, options):
    run = Run(data, Settings(stop_after=5, **options))
    export_steps(run, END, tmp_path / "steps.tex")
    export_steps(run, END, tmp_path / "steps.csv")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{longtable}\begin{document}\input{steps}\end{document}"
    )
    for _ in range(2):  # longtable finds its widths in the first pass.
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
        log = subprocess.run(command, cwd=tmp_path, capture_output=True).stdout.decode("latin-1")
    assert "Output written" in log, log
    assert "Overfull" not in log
    text = "".join(pages_of(tmp_path / "paper.pdf")).replace("−", "-")
    printed = {*re.findall(r"-?[0-9.]+", text)}
    for cell in csv_rows(tmp_path / "steps.csv")[-1][-6:-3]:
        assert f"{float(cell):.6g}".partition("e")[0] in printed


@pytest.mark.parametrize("rule", ["online", "batch", "kesler", "adaline"])
@pytest.mark.parametrize("stop_after", [0, 9])
def test_row_0_is_the_start_and_the_marked_rows_are_the_mistakes(tmp_path, rule, stop_after):
    start = (0.5, -1, 2) * (2 if rule == "kesler" else 1)
    run = Run(AND, Settings(rule=rule, init=start, stop_after=stop_after))
    for name in ("s.csv", "s.md"):
        export_steps(run, END, tmp_path / name)
    header, first, *rest = csv_rows(tmp_path / "s.csv")
    assert [float(cell) for name, cell in zip(header, first, strict=True) if name[0] == "w"] == [
        *start
    ]
    mistaken = [
        n for n, step in enumerate(Oracle(AND, run.settings).run().trace, 1) if step.mistakes
    ]
    assert bool(mistaken) == bool(stop_after)
    assert [int(row[-3]) for row in rest if row[-2] == "1"] == mistaken
    markdown = (tmp_path / "s.md").read_text("utf-8")
    assert [*map(int, re.findall(r"\| ✗ ([0-9]+) \|", markdown))] == mistaken
    assert "Rate: η = 0.1." in first[-1]
    assert "**Rate.** η = 0.1." in markdown


def test_a_networks_row_0_starts_the_same_run_again(tmp_path):
    run = Run(AND, Settings(rule="network", hidden=2, stop_after=1))
    export_steps(run, END, tmp_path / "a.csv")
    _, first, then = csv_rows(tmp_path / "a.csv")
    again = replace(run.settings, init=tuple(map(float, first[-12:-3])))
    export_steps(Run(AND, again), END, tmp_path / "b.csv")
    assert [*map(float, csv_rows(tmp_path / "b.csv")[2][:-1])] == pytest.approx(
        [*map(float, then[:-1])]
    )


@pytest.mark.parametrize(
    ("preset", "options", "topic", "text"),
    [
        ("mit", {}, "Rule", "Perceptron: θ ← θ + y x on a mistake."),
        ("mit", {}, "Guess", "A score of 0 gives h = 0, which is always a mistake."),
        ("ntu", {}, "Guess", "h = +1 if s > 0, and otherwise −1. A score of 0 counts as negative."),
        ("fausett", {}, "Guess", "y = +1 if y_in > 0.2, and −1 if y_in < −0.2."),
        ("hagan", {}, "Rule", "w ← w + e p on a mistake. The error is e = t − a."),
        ("hagan", {"init": (3, 1, 2)}, "Start", "w = (1, 2, 3)."),
        ("zurada", {}, "Score", "w = (w₁, w₂, w₃) and y = (y₁, y₂, −1)."),
        ("duda-hart", {}, "Rule", "a ← a + η Σ t y over the mistakes."),
        (None, {"tie": "mistake"}, "Rule", "w ← w + 2η t x"),
        (None, {"bias": False, "init": (1, 2)}, "Start", "w = (1, 2)."),
        (None, {"bias": False, "threshold": 2}, "Score", "x = (x₁, x₂). There is no bias. θ = 2"),
        (None, {"order": (2, 1, 4)}, "Order", "Points 2, 1, 4, which is one epoch, and then again"),
    ],
)
def test_the_statement_is_in_the_courses_notation(preset, options, topic, text):
    assert text in table_for(Run(AND, settings_for(preset, **options))).statement[topic]
