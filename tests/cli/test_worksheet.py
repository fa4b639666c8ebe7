"""Worksheets and keys, as they are printed, against the exact oracle."""

import math
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from perceptron_gui.base.errors import InputError
from perceptron_gui.data.dataset import Dataset
from perceptron_gui.files.project_file import read_project
from perceptron_gui.homework.worksheets import exercises
from perceptron_gui.homework.worksheets.assignment import Assignment
from perceptron_gui.learning.presets import PRESETS, settings_for
from tests.oracle import Oracle
from tests.printed import pages_of, picture_of, table_of

pytestmark = pytest.mark.usefixtures("qapp")

BOTH = "--out s.pdf --key k.pdf"


def data_of(variant):
    labels = (np.array(variant["labels"]) > 0).astype(np.uint8)
    return Dataset(np.array(variant["points"], float), labels, ("x1", "x2"), ("-1", "1"))


def hold_to_oracle(variant, settings, key, sheet):
    oracle = Oracle(data_of(variant), settings)
    outcome, rows = oracle.run(), table_of(key)
    assert outcome.converged and variant["updates"] == outcome.updates
    exported = np.column_stack([variant["bias"], variant["weights"]])
    assert exported == pytest.approx(np.array(outcome.kept), abs=1e-9)

    def as_printed(weights):
        numbers = [
            float(w) for own in weights for w in settings.symbols.arranged(own, settings.bias)
        ]
        return pytest.approx(numbers, rel=1e-5, abs=1e-12)

    width = len(outcome.kept) * (len(outcome.kept[0]) - (not settings.bias))
    before = oracle.start()
    assert [*map(float, rows[0][-width:])] == as_printed(before)
    for number, (row, step) in enumerate(zip(rows[1:], outcome.trace, strict=True), 1):
        if oracle.entry.batch:
            assert int(row[2]) == step.mistakes
        else:
            assert (row[-1] == "yes") == bool(step.mistakes)
        cells = [float(cell) for cell in row if cell != "yes"]
        assert cells[0] == number
        assert cells[-width:] == as_printed(step.weights)
        if len(before) == 1:
            change = [new - old for new, old in zip(step.weights[0], before[0], strict=True)]
            assert cells[-2 * width : -width] == as_printed([change])
        if step.point is not None:
            inputs = oracle.points[step.point][0][1:]
            expected = [*map(float, (step.point + 1, *inputs, *step.scores))]
            first = 3 if settings.order == "random-mistake" else 2
            assert cells[first : first + len(expected)] == pytest.approx(expected, rel=1e-5)
        before = step.weights
    answer = " ".join(key.partition("Answer: ")[2].partition("step")[0].replace("−", "-").split())
    stated = [float(n) for each in re.findall(r"= \((.*?)\)", answer) for n in each.split(",")]
    assert stated == as_printed(oracle.kept(oracle.start(), outcome.trace))
    assert f"with {outcome.updates} update" in answer
    for page in (key, sheet):
        assert re.search(rf"variant {variant['number']}\b", page)
        for number, (x, y) in enumerate(variant["points"], 1):
            assert re.search(rf"^ *{number} +{x} +{y} ", page.replace("−", "-"), re.MULTILINE)


@pytest.mark.parametrize(
    ("preset", "options"),
    [
        *((preset, {}) for preset in PRESETS),
        ("standard", {"rule": "batch", "combine": "mean", "seed": 3}),
        ("standard", {"rule": "kesler", "order": "shuffle-once"}),
        ("mit", {"bias": False}),
        ("cs188", {"init": "1,-2,1/2", "margin": 2, "threshold": 1}),
        ("li-hang", {"order": "first-mistake", "keep": "averaged"}),
        ("ntu", {"order": "5,3,1,2,4", "lift": "quadratic"}),
    ],
)
def test_every_key_agrees_with_the_oracle(cli, preset, options):
    words = " ".join("--no-bias" if v is False else f"--{n}={v}" for n, v in options.items())
    settings = settings_for(preset, **{"rate": 1, "order": "file"} | PRESETS[preset] | options)
    variants = cli(f"worksheet --variants 6 --seed 0 --preset {preset} {words} {BOTH} --json").json[
        "variants"
    ]
    sheets = pages_of("s.pdf")
    for variant, key, sheet in zip(variants, pages_of("k.pdf"), sheets, strict=True):
        hold_to_oracle(variant, settings, key, sheet)
        assert "Name" in sheet and "Answer" not in sheet
        assert table_of(sheet) == table_of(sheets[0]) and len(table_of(sheet)) == 26


def test_only_a_keys_grid_gives_the_answer_away(cli):
    cli(f"worksheet --seed 0 --variants 3 --preset mit {BOTH}")

    def different_grids(path):
        return len({picture_of(path, page)[120:620, 740:].tobytes() for page in (1, 2, 3)})

    assert (different_grids("s.pdf"), different_grids("k.pdf")) == (1, 3)


def test_a_key_shades_its_mistakes(cli):
    cli("worksheet --seed 0 --variants 1 --preset mit --key k.pdf")
    rows, edge = table_of(pages_of("k.pdf")[0]), picture_of("k.pdf", 1)[:, 77]
    rules = np.flatnonzero(np.diff((edge < 215).astype(int)) == 1)[-len(rows) - 1 :]
    shaded = edge[(rules[:-1] + rules[1:]) // 2] < 250
    assert shaded.tolist() == [row[-1] == "yes" for row in rows]


@pytest.mark.parametrize(
    ("options", "words", "mistakes"),
    [
        ("--tie positive", "if z ≥ 0, and otherwise −1. A score of 0 counts as positive.", "a"),
        ("--tie negative", "if z > 0, and otherwise −1. A score of 0 counts as negative.", "b"),
        ("--tie mistake", "A score of 0 gives y = 0, which is always a mistake.", "ab"),
        ("--tie mistake-positive", "A score of 0 gives y = 0, which is always a mistake.", "ab"),
        ("--rule adaline --tie mistake", "A score of 0 counts as a mistake.", "ab"),
    ],
)
def test_a_sheet_states_the_tie_that_its_key_follows(cli, options, words, mistakes):
    Path("line.csv").write_text("x,class\n-1,a\n1,b\n")
    for first, order in (("a", "1,2"), ("b", "2,1")):
        cli(f"worksheet line.csv {options} --epochs 1 --order {order} {BOTH}")
        sheet = " ".join(pages_of("s.pdf")[0].split())
        assert words in sheet and sheet.count("A score of 0") == 1
        # The weights start at 0, so the first step is a tie.
        assert (table_of(pages_of("k.pdf")[0])[1][-1] == "yes") == (first in mistakes)


def test_a_sheet_says_which_class_is_positive(cli):
    cli("worksheet pets.csv --positive dog --epochs 1 --out s.pdf")
    assert "is +1 for class dog, and −1 for class" in " ".join(pages_of("s.pdf")[0].split())


def test_two_hundred_are_all_different_and_begin_with_the_same_ten(cli):
    variants = cli(f"worksheet --variants 200 --seed 0 --preset mit {BOTH} --json").json["variants"]
    assert len({frozenset(map(tuple, variant["points"])) for variant in variants}) == 200
    for variant, key, sheet in zip(variants, pages_of("k.pdf"), pages_of("s.pdf"), strict=True):
        assert 4 <= variant["updates"] <= 8 and {*variant["labels"]} == {-1, 1}
        assert all(type(x) is int and abs(x) <= 4 for point in variant["points"] for x in point)
        hold_to_oracle(variant, settings_for("mit"), key, sheet)
    assert (
        cli("worksheet --variants 10 --seed 0 --preset mit --json").json["variants"]
        == variants[:10]
    )
    assert cli("worksheet --preset mit --seed 1 --json").json["variants"][0] != variants[0]


def test_the_same_places_never_come_twice_where_there_are_few(cli):
    variants = cli("worksheet --variants 300 --points 2 --updates 1-9 --seed 0 --json").json[
        "variants"
    ]
    assert len({frozenset(map(tuple, variant["points"])) for variant in variants}) == 300


def test_a_set_that_runs_out_says_how_far_it_got(monkeypatch):
    monkeypatch.setattr(exercises.SheetRequest, "reach", 2)
    monkeypatch.setattr(exercises, "_PATIENCE", 200)
    request = exercises.SheetRequest(settings_for("mit"), 0, points=2, updates=(1, 9))
    with pytest.raises(InputError, match=r"Only [0-9]+ different exercises of 2 points"):
        Assignment.made_up(request).given_to([], 400)


def test_a_shuffled_sheet_gives_its_order_past_the_end_of_the_run(cli):
    [variant] = cli("worksheet --variants 1 --order shuffle --seed 5 --out s.pdf --json").json[
        "variants"
    ]
    trace = Oracle(data_of(variant), settings_for(None, seed=5, all_epochs=True)).run().trace
    rows = table_of(pages_of("s.pdf")[0])[1:]
    assert [int(point) - 1 for _, _, point in rows] == [step.point for step in trace[:25]]


def test_a_student_who_follows_the_printed_draws_picks_the_same_mistakes(cli):
    line = "worksheet --seed 0 --variants 20 --points 9 --preset caltech --out s.pdf --json"
    for variant, page in zip(cli(line).json["variants"], pages_of("s.pdf"), strict=True):
        signed = np.insert(variant["points"], 0, 1, axis=1) * np.c_[variant["labels"]]
        weights = np.zeros(3, int)
        for _, draw in table_of(page)[1:]:
            if wrong := [x for x in signed if weights @ x <= 0]:
                weights += wrong[math.floor(Fraction(draw) * len(wrong))]
        assert weights.tolist() == variant["bias"] + variant["weights"][0]


def test_long_exercises_all_get_the_same_pages(cli):
    cli(
        f"worksheet --seed 0 --variants 3 --points 10 --updates 15-20 --preset mit "
        f"--paper letter {BOTH}"
    )
    sheets = pages_of("s.pdf")
    lengths = [
        sum(len(table_of(page)) for page in sheets if f"variant {n}" in page) for n in (1, 2, 3)
    ]
    assert lengths[0] == lengths[1] == lengths[2] > 26
    assert b"/MediaBox [0 0 612" in Path("s.pdf").read_bytes()


def test_each_project_trains_to_its_key(cli):
    line = "worksheet --variants 3 --preset zurada --order shuffle --seed 4 --projects p --json"
    for variant in cli(line).json["variants"]:
        path = f"p/variant-00{variant['number']}.perceptron"
        model = cli(f"train {path} --json").json
        assert (model["weights"], model["bias"]) == (variant["weights"], variant["bias"])
        assert read_project(Path(path)).scene.project.settings.notation == "zurada"


def test_a_file_gets_a_sheet_and_a_key(cli):
    [variant] = cli(f"worksheet and.csv --rate 0.1 {BOTH} --json").json["variants"]
    assert variant["updates"] == 11
    assert "w = (−0.6, 0.4, 0.2). Converged after 6 epochs" in pages_of("k.pdf")[0]
    assert cli(f"worksheet xor.csv --rule adaline --epochs 2 {BOTH}").status == 0
    assert len(table_of(pages_of("s.pdf")[0])) == len(table_of(pages_of("k.pdf")[0])) == 9


@pytest.mark.parametrize(
    ("words", "status", "reason"),
    [
        ("--updates 150-160", 1, "Hardly any exercise of 5 points"),
        ("--updates 8-4", 1, "more than the most"),
        ("--updates many", 2, "not a number of updates"),
        ("--points 1", 1, "from 2 to 20"),
        ("--variants 0", 1, "from 1 to 1,000"),
        ("--rule adaline", 1, "never converges"),
        ("--rule kernel", 1, "one weight for each input"),
        ("--init random", 1, "too many digits"),
        ("--standardize", 1, "by hand"),
        ("--order 1,2", 1, "each of the points 1 to 5"),
        ("--epochs 1", 1, "Allow more epochs"),
        ("--label y", 2, "for a FILE"),
        ("xor.csv", 1, "limit it to 6 epochs"),
        ("and.csv --variants 3", 2, "made-up exercises"),
        ("--key s.pdf", 1, "two outputs"),
        ("--projects and.csv", 1, "Cannot write"),
    ],
)
def test_a_refusal_says_why_and_writes_nothing(cli, words, status, reason):
    before = {*Path().iterdir()}
    result = cli(f"worksheet {BOTH} {words}")
    assert result.status == status and reason in result.err
    assert {*Path().iterdir()} == before


def test_one_file_that_cannot_be_written_keeps_the_whole_old_set(cli):
    Path("p/variant-002.perceptron").mkdir(parents=True)
    Path("s.pdf").write_text("old")
    before = {*Path().rglob("*")}
    assert "variant-002" in cli(f"worksheet {BOTH} --projects p").err
    assert {*Path().rglob("*")} == before and Path("s.pdf").read_text() == "old"


def test_a_smaller_set_leaves_no_variant_of_the_larger_one(cli):
    cli(f"worksheet --variants 4 {BOTH} --projects p")
    for name in ("notes.txt", "variant-mine.perceptron"):
        Path("p", name).write_text("mine")
    said = cli(f"worksheet --variants 2 --seed 1 {BOTH} --projects p").err
    assert "Removed 2 variants" in said and "no longer match" not in said
    left = sorted(path.stem for path in Path("p").iterdir())
    assert left == ["notes", "variant-001", "variant-002", "variant-mine"]


def test_replacing_the_sheets_alone_warns_of_the_old_key(cli):
    assert "no longer match" not in cli("worksheet --variants 1 --out s.pdf").err
    assert "Add --key" in cli("worksheet --variants 1 --seed 1 --out s.pdf").err
