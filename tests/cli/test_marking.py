"""`mark`, on the answers of students who work by hand and slip in known ways."""

import csv
import html
import random
import re
from itertools import product
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from perceptron_gui.homework.marking.equations import read_equation
from tests.students import SLIPS, save, updating_steps, worked, written

CLASS = [
    ["Ann Lee", "0071", "ann@x.example"],
    ["José Núñez", "0072", "jose@x.example"],
    ["王 伟", "0073", "wang@x.example"],
    ["Ann Lee", "0074", "lee@x.example"],
    ["=cmd|' /C calc'!A0", "0075", "cmd@x.example"],
]
RELEASED = Path(__file__).parents[1] / "released" / "sets"


@pytest.fixture
def variants(cli):
    save("class.csv", ["Name", "ID", "Email"], *CLASS)
    line = "worksheet --roster class.csv --preset mit --seed 11 --title Two --set set.json --json"
    return cli(line).json["variants"]


def final(variant):
    return written(worked(variant)[-1:])


def marks_of(cli, *rows, **dialect):
    save("answers.csv", *rows, **dialect)
    return cli("mark set.json answers.csv --json").json["marks"]


def marks_by_variant(cli, pairs):
    """Mark answers to a set without names, each as if from another student."""
    rows = [[f"Student {n}", number, answer] for n, (number, answer) in enumerate(pairs)]
    marks = {m["student"]: m for m in marks_of(cli, ["Name", "Variant", "Answer"], *rows)}
    return [marks[name] for name, *_ in rows]


def verdicts(marks):
    return [(mark["variant"], mark["verdict"]) for mark in marks if mark["verdict"] != "missing"]


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("Email Address", [" JOSE@x.example", "Wang@X.example"]),
        ("What is your student ID?", ["72", "0073 "]),
        ("Your name", ["nunez,  jose", "王伟"]),
        ("Variant", ["Variant 2", "3"]),
        ("Kuka olet?", ["José Núñez", "wang@x.example"]),
    ],
)
@pytest.mark.parametrize("separator", ",;\t")
def test_a_row_is_matched_however_it_says_whose_it_is(cli, variants, heading, cells, separator):
    rows = [
        ["2027/01/08 9:15:02", who, final(own)]
        for who, own in zip(cells, variants[1:], strict=False)
    ]
    marks = marks_of(
        cli,
        ["Week 2"],
        [],
        ["Timestamp", heading, "Final weights"],
        *rows[::-1],
        delimiter=separator,
    )
    assert verdicts(marks) == [(2, "right"), (3, "right")]
    assert [mark["student"] for mark in marks] == [name for name, *_ in CLASS]
    assert [mark["score"] for mark in marks] == [None, 1, 1, None, None]


@pytest.mark.parametrize(
    ("headings", "order"),
    [
        (["bias", "w1", "w2"], [0, 1, 2]),
        (["θ2", "θ0", "θ1"], [2, 0, 1]),
        (["Weight 1", "Weight 2", "What is your bias (θ₀)?"], [1, 2, 0]),
    ],
)
def test_each_weight_may_have_a_column(cli, variants, headings, order):
    cells = [f"{worked(variants[1])[-1][place]},0" for place in order]
    marks = marks_of(
        cli, ["ID", *headings, "Comments"], ["0072", *cells, "took 2, 3 hours"], delimiter=";"
    )
    assert verdicts(marks) == [(2, "right")]


@pytest.mark.parametrize(("cell", "reason"), [("", "w1 is empty"), ("(3)", "no number")])
def test_a_weights_cell_that_is_no_number_gets_no_score(cli, variants, cell, reason):
    mark = marks_of(cli, ["ID", "w1", "w2", "bias"], ["0072", cell, 3, 3])[1]
    assert mark["score"] is None and reason in mark["sentence"]


def test_a_forms_own_counter_is_not_taken_for_an_id(cli):
    save("class.csv", ["Name", "ID"], ["Ann", 1], ["Bo", 2])
    variants = cli("worksheet --roster class.csv --preset mit --set set.json --json").json[
        "variants"
    ]
    book = openpyxl.Workbook()
    book.active.append(["ID", "Start time", "Completion time", "Email", "Name", "Your table"])
    for number, own in enumerate(variants[::-1], 1):
        book.active.append(
            [number, "9:00", "9:10", "anonymous", own["student"], written(worked(own))]
        )
    book.save("answers.xlsx")
    assert verdicts(cli("mark set.json answers.xlsx --json").json["marks"]) == [
        (1, "right"),
        (2, "right"),
    ]


def test_a_students_rows_with_a_step_column_are_their_table(cli, variants):
    rows = [
        [own["student"] * (step == 1), step, *weights]
        for own in variants[1:3]
        for step, weights in enumerate(worked(own), 1)
    ]
    marks = marks_of(cli, ["Name", "Step", "b", "w1", "w2"], *rows)
    assert verdicts(marks) == [(2, "right"), (3, "right")] and "rows agree" in marks[1]["sentence"]


def test_a_folder_has_a_file_for_each_student(cli, variants):
    names = [
        "0071.txt",
        "José Núñez_4412_assignsubmission_file_/week 2.csv",
        "variant-003.md",
        "hw2_lee@x.example.txt",
    ]
    for name, own in zip(names, variants, strict=False):
        Path("in", name).parent.mkdir(exist_ok=True)
        Path("in", name).write_text(written(worked(own)))
    Path("in/0071.txt").unlink()
    Path("in/0071.html").write_text(f"<p>{final(variants[0])}&nbsp;</p>")
    Path("in/0075.pdf").write_bytes(b"%PDF-1.4 scanned")
    Path("in/Ann Lee.txt").write_text("1, 2, 3")
    Path("in/.DS_Store").write_bytes(b"\0\1")
    marks = cli("mark set.json in --json").json["marks"]
    assert verdicts(marks) == [
        *product([1, 2, 3, 4], ["right"]),
        (5, "unreadable"),
        (None, "unmatched"),
    ]
    assert "fits 2 students" in marks[-1]["sentence"]


def test_nobody_is_dropped_or_given_0_for_what_could_not_be_read(cli, variants):
    marks = marks_of(
        cli,
        ["Name", "Email", "Answer"],
        ["Ann Lee", "", final(variants[0])],
        ["José Núñez", "", "see the attached photo"],
        ["王伟", "", "9, 9, 9"],
        ["王伟", "", final(variants[2])],
        ["José Núñez", "lee@x.example", final(variants[3])],
        ["Zed", "", "1, 2, 3"],
        ["", "cmd@x.example", ""],
    )
    expected = ["missing", "unreadable", "repeated", "missing", "missing", *["unmatched"] * 3]
    assert [mark["verdict"] for mark in marks] == expected
    assert {mark["score"] for mark in marks} == {None}
    assert "line 4: wrong; line 5: right" in marks[2]["sentence"]
    reasons = [
        "Line 2 gives",
        "fits 2 students",
        "different students",
        '"Zed" is not on the class list',
    ]
    assert all(reason in " ".join(mark["sentence"] for mark in marks[5:]) for reason in reasons)
    printed = cli("mark set.json answers.csv --out marks.csv").out.partition("For you to look at:")[
        2
    ]
    assert len(printed.strip().splitlines()) == len(marks)


def test_answers_that_agree_are_marked_once_and_still_listed(cli, variants):
    marks = marks_of(cli, ["ID", "Answer"], *[["0072", final(variants[1])]] * 2, ["0072", ""])
    assert marks[1]["score"] == 1 and "There are 3 answers" in marks[1]["sentence"]


def test_another_variants_key_is_noted_for_the_teacher_alone(cli, variants):
    marks = marks_of(
        cli, ["ID", "Answer"], ["0072", final(variants[2])], ["0073", final(variants[2])]
    )
    assert (
        marks[1]["score"] == 0 and "key to variant 3, which may be chance" in marks[1]["sentence"]
    )
    assert "variant" not in marks[2]["sentence"]
    cli("mark set.json answers.csv --feedback f")
    assert "variant 3" not in Path("f/feedback-002-José-Núñez.html").read_text("utf-8")


def test_no_other_convention_is_approved(cli):
    variants = cli("worksheet --preset mit --seed 1 --set set.json --json").json["variants"]
    pairs = []
    for own in variants:
        key = worked(own)[-1]
        backwards = worked({name: own[name][::-1] for name in ("points", "labels")}, rows=999)[-1]
        others = [
            [2 * w for w in key],
            [w / 10 for w in key],
            [-w for w in key],
            backwards,
            key[-1:] + key[:-1],
            key[1:] + key[:1],
        ]
        pairs += [(own["number"], written([other])) for other in others if other != key]
    marks = marks_by_variant(cli, pairs)
    assert {(mark["verdict"], mark["score"]) for mark in marks} == {("wrong", 0), ("review", None)}
    assert all("bias first" in m["sentence"] for m in marks if m["verdict"] == "review")


@pytest.mark.parametrize(
    "write",
    [
        "θ = ({1}, {2}), θ0 = {0}",
        "({1}, {2}, {0}), 5 updates",
        "θ = ({1}, {2}, {0}). Converged after 3 epochs, with 4 updates.",
        r"$\theta = \begin{{bmatrix}} {1} \\ {2} \\ {0} \end{{bmatrix}}$",
        "{1}*x1 + {2}*x2 + {0} = 0",
    ],
)
def test_right_weights_are_right_however_they_are_written(cli, variants, write):
    rows = [
        [cells[1], write.format(*worked(own)[-1])]
        for cells, own in zip(CLASS, variants, strict=True)
    ]
    assert {mark["score"] for mark in marks_of(cli, ["ID", "Answer"], *rows)} == {1}


def only_updates(table):
    return [table[step - 1] for step in updating_steps(table)]


def test_one_slip_carried_on_gets_three_quarters_and_its_step_is_named(cli):
    variants = cli("worksheet --preset mit --variants 8 --seed 4 --set set.json --json").json[
        "variants"
    ]
    cases = [
        (own, step, slip)
        for own in variants
        for step, slip in product(range(1, len(worked(own)) + 1), SLIPS)
        if (step in updating_steps(worked(own))) != (slip == "needless")
    ]
    tables = [worked(own, {step: slip}) for own, step, slip in cases]
    marks = marks_by_variant(
        cli, [(c[0]["number"], written(t)) for c, t in zip(cases, tables, strict=True)]
    )
    for (own, step, slip), table, mark in zip(cases, tables, marks, strict=True):
        if slip == "missed" and table == worked(own)[: len(table)]:
            continue
        assert (mark["score"], mark["step"]) == (0.75, step), mark
        is_twin = slip in ("sign", "bias") and own["points"][(step - 1) % 5] == [0, 0]
        assert is_twin or SLIPS[slip][1] in mark["sentence"]
    # A row for each update says less, but never earns more.
    short = [(c[0]["number"], written(only_updates(t))) for c, t in zip(cases, tables, strict=True)]
    for (own, *_), table, mark in zip(cases, tables, marks_by_variant(cli, short), strict=True):
        if len(only_updates(table)) > 1 and table[-1] != worked(own)[-1] and len(table) < 25:
            assert 0 < mark["score"] <= 0.75, mark


def test_two_slips_or_an_early_stop_get_half_the_share_of_updates_before_the_fault(cli):
    variants = cli("worksheet --preset mit --seed 6 --set set.json --json").json["variants"]
    pairs, expected = [], []
    for own in variants:
        steps = updating_steps(worked(own))
        again = next(n for n in updating_steps(worked(own, {steps[1]: "sign"})) if n > steps[1])
        twice = worked(own, {steps[1]: "sign", again: "sign"})
        pairs += [(own["number"], written(each)) for each in (twice, worked(own)[: steps[2]])]
        expected += [
            None if twice[-1] == worked(own)[-1] else round(0.5 / len(steps), 3),
            round(1.5 / len(steps), 3),
        ]
    assert [mark["score"] for mark in marks_by_variant(cli, pairs)] == expected


def test_a_table_that_leaps_to_some_separating_line_gets_nothing(cli):
    variants = cli("worksheet --preset mit --seed 6 --set set.json --json").json["variants"]
    leaps = [(own["number"], written([[7 * w for w in worked(own)[-1]]] * 10)) for own in variants]
    idle = [(own["number"], written([[0, 0, 0]] * 10)) for own in variants]
    assert {mark["score"] for mark in marks_by_variant(cli, leaps + idle)} == {0}


def test_one_weight_miscopied_in_one_row_is_one_slip(cli, variants):
    table = worked(variants[1])
    table[6] = [table[6][0], table[6][1] + 10, table[6][2]]
    mark = marks_of(cli, ["ID", "Table"], ["0072", written(table)])[1]
    assert (mark["score"], mark["step"]) == (0.75, 7) and "miscopied" in mark["sentence"]


def test_random_numbers_are_never_right(cli):
    variants = cli("worksheet --preset mit --seed 8 --set set.json --json").json["variants"]
    chance, pairs = random.Random(0), []
    for own in variants * 8:
        table = [
            [chance.randint(-5, 5) for _ in range(3)] for _ in range(chance.choice([1, 4, 15]))
        ]
        pairs += [(own["number"], written(table))] * (table[-1] != worked(own)[-1])
    assert max(mark["score"] or 0 for mark in marks_by_variant(cli, pairs)) < 0.2


@pytest.mark.parametrize(
    "options",
    [
        *(
            f"--preset {name}"
            for name in ("caltech", "duda-hart", "fausett", "hagan", "zero-one", "zurada")
        ),
        "--order shuffle",
        "--rule kesler",
        "--no-bias --threshold 1",
        "xor.csv --rule adaline --epochs 2",
        "xor.csv --rule network --hidden 2 --epochs 1 --init=.1,.2,-.3,.4,-.5,.6,.7,.8,-.9",
    ],
)
def test_the_programs_own_step_table_is_right_under_any_conventions(cli, options):
    is_own = "csv" in options
    cli(
        f"worksheet {options} --seed 3 --set set.json" + " --variants 1 --projects p" * (not is_own)
    )
    Path("in").mkdir()
    points = f"{options} --order file" if is_own else "p/variant-001.perceptron"
    cli(f"train {points} --steps in/variant-1.csv")
    assert verdicts(cli("mark set.json in --json").json["marks"]) == [(1, "right")]


def test_a_networks_step_needs_all_its_weights_and_enough_digits(cli):
    [own] = cli(
        "worksheet --kind one-step --rule network --variants 1 --seed 1 --set set.json --json"
    ).json["variants"]
    key = np.r_[
        np.c_[own["hidden"]["bias"], own["hidden"]["weights"]].ravel(),
        own["bias"],
        own["weights"][0],
    ]
    start = np.array(own["init"])
    answers = [key.round(4), key.round(2), start, 2 * start - key, np.r_[start[:6], key[6:]]]
    texts = [", ".join(f"{w:.6g}" for w in each) for each in answers] + [f"w5 = {key[7]:.6f}"]
    marks = marks_by_variant(cli, [(1, text) for text in texts])
    assert [mark["score"] for mark in marks] == [1, None, 0, 0, 0, None]
    assert (
        "wrong sign" in marks[3]["sentence"]
        and "hidden units’ weights are left" in marks[4]["sentence"]
    )


def test_any_line_that_separates_is_right_and_no_other(cli):
    variants = cli("worksheet --kind separable --seed 1 --set set.json --json").json["variants"]
    chance, pairs, expected = random.Random(1), [], []
    for own in variants:
        near = np.r_[own.get("bias", [1]), own.get("weights", [[2, -3]])[0]]
        for _ in range(12):
            c, a, b = (
                chance.choice([3, -3]) * near + [chance.randint(-2, 2) for _ in range(3)]
            ).tolist()
            forms = [f"{a}x1 + {b} x₂ + {c} = 0", f"{c}, {a}, {b}", f"{a}*x {b:+}y = {-c}"]
            forms += [f"y = {-a}/{b} x + {-c}/{b}"] * (b > 0)
            pairs.append((own["number"], chance.choice(forms)))
            sides = np.sign(np.array(own["points"]) @ [a, b] + c)
            expected.append(abs(sides @ own["labels"]) == len(sides))
    marks = marks_by_variant(cli, pairs)
    assert [mark["score"] == 1 for mark in marks] == expected and 10 < sum(expected) < 60
    assert "unreadable" not in {mark["verdict"] for mark in marks}


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("y = (8x-3)/6", [3, -8, 6]),
        ("8x-(6y+3)=0", [-3, 8, -6]),
        ("y=(4/3x-0.5)/100", [1.5, -4, 300]),
        ("-2(x₁ − 1) = x₂·0,5", [4, -4, -1]),
        (r"$x_2 = \frac{x_1 + 1}{2}$", [-1, -1, 2]),
        *(
            (text, None)
            for text in ("x y = 1", "y = 1/x", "y = (x", "y = x/0", "y = 2 3", "y =", "z = x")
        ),
    ],
)
def test_an_equations_brackets_count(text, line):
    read = read_equation(text, {"x": 1, "y": 2, "x1": 1, "x2": 2})
    assert read is line is None or np.cross(read, line) == pytest.approx([0, 0, 0])


def test_a_table_as_the_sheet_has_it_is_right(cli, variants):
    table = worked(variants[1])
    rows = [
        f"{step},{written([weights])},yes" if step in updating_steps(table) else f"{step},,,,"
        for step, weights in enumerate([*table, *table[-1:] * 5], 1)
    ]
    footer = f"Final weights: {final(variants[1])}\nUpdates: 4"
    ragged = [
        f"{n} {written([w])}".replace(",", "") + " yes" * (n in updating_steps(table))
        for n, w in enumerate([[0, 0, 0], *table])
    ]
    answers = [
        "\n".join(["step,θ1,θ2,θ0,mistake", *rows]),
        "\n".join(["step,θ1,θ2,θ0,mistake", *rows, footer]),
        "\n".join(["step w1 w2 b mistake", *ragged]),
        footer,
        "w1={1}, w2={2}, b={0}, θ=0.2, alpha=1".format(*table[-1]),
    ]
    for answer in answers:
        assert marks_of(cli, ["ID", "Answer"], ["0072", answer])[1]["score"] == 1, answer


def test_a_variant_forgives_a_misspelt_name_but_not_a_strangers(cli, variants):
    rows = [["Jose Nunes", 2, final(variants[1])], ["Somebody Else", 3, "9, 9, 9"]]
    assert verdicts(marks_of(cli, ["Name", "Variant", "Answer"], *rows)) == [
        (2, "right"),
        (None, "unmatched"),
    ]


def test_a_workbook_with_answers_on_two_sheets_is_refused(cli, variants):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Group B")):
        sheet.append(["ID", "Answer"])
    book.save("answers.xlsx")
    assert '"Group B" each have a table' in cli("mark set.json answers.xlsx").err


def test_none_is_right_only_with_points_that_show_it(cli):
    variants = cli("worksheet --kind separable --seed 1 --set set.json --json").json["variants"]
    crossed, apart = (
        next(own for own in variants if own["separable"] == wanted) for wanted in (False, True)
    )
    shown = ", ".join(map(str, crossed["witness"]))
    alike = [
        str(n)
        for n, label in enumerate(crossed["labels"], 1)
        if label == max(crossed["labels"], key=crossed["labels"].count)
    ]
    answers = [
        f"None: {shown}",
        f"not linearly separable (points {shown})",
        "none",
        f"none {' '.join(alike[:3])}",
        "none 1,2,3,4,5,6",
        "No, since two segments cross",
        "No line: " + ", ".join(str(tuple(crossed["points"][n - 1])) for n in crossed["witness"]),
        "no idea",
    ]
    marks = marks_by_variant(
        cli, [*product([crossed["number"]], answers), (apart["number"], "none: 1, 2, 3")]
    )
    assert [mark["score"] for mark in marks] == [1, 1, 0.5, 0.5, 0.5, None, 1, None, 0]
    assert marks[-2]["verdict"] == "unreadable"


def test_marks_open_in_a_spreadsheet_as_text(cli, variants):
    answers = ["-1, 2, 3", "=1+1", "1-2-3", "@x", final(variants[4])]
    save("answers.csv", ["ID", "Answer"], *zip([row[1] for row in CLASS], answers, strict=True))
    cli("mark set.json answers.csv --out marks.csv")
    with Path("marks.csv").open(encoding="utf-8-sig") as stream:
        rows = [*csv.DictReader(stream)]
    assert [row["student"].lstrip("'") for row in rows] == [name for name, *_ in CLASS]
    assert not any(re.match("[-=+@]", cell) for row in rows for cell in row.values())
    assert [row["answer"] for row in rows[:4]] == ["(-1, 2, 3)", "'=1+1", "(1-2-3)", "'@x"]
    assert [float(row["score"]) for row in rows[::4]] == [0, 1]
    assert "file being read" in cli("mark set.json answers.csv --out answers.csv").err


def test_feedback_has_the_step_that_slipped_and_no_key_without_a_score(cli, variants):
    step = updating_steps(worked(variants[1]))[2]
    table = worked(variants[1], {step: "sign"})
    marks_of(cli, ["ID", "Answer"], ["0072", written(table)], ["0073", "<script>x</script>"])
    cli("mark set.json answers.csv --feedback f")
    pages = [path.read_text("utf-8") for path in sorted(Path("f").iterdir())]
    text = html.unescape(re.sub("<[^>]*>", " ", pages[1])).replace("−", "-")
    assert len(pages) == 5 and "0.75 of 1" in text and f"Step {step}, worked correctly" in text
    assert f"Should be ({written(worked(variants[1])[step - 1 : step])})" in text
    assert f"Handed in ({written(table[step - 1 : step])})" in text
    assert all("The key" not in page and "<script" not in page for page in (pages[0], *pages[2:]))


def test_feedback_that_the_teacher_added_to_is_not_replaced(cli, variants):
    marks_of(cli, ["ID", "Answer"], ["0072", "1, 2, 3"])
    assert [cli("mark set.json answers.csv --feedback f").status for _ in range(2)] == [0, 0]
    page = Path("f/feedback-001-Ann-Lee.html")
    page.write_bytes(page.read_bytes().replace(b"<h2>", b"<h2>See me. "))
    assert "has changed" in cli("mark set.json answers.csv --feedback f --out marks.csv").err
    assert b"See me." in page.read_bytes() and not Path("marks.csv").exists()


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([], "no answers"),
        ([["Name", "Answer"]], "no answers"),
        ([["a", "b"], ["c", "d"]], "No column says whose"),
        ([["Name", "Q1", "Q2"], ["王伟", "1, 2, 3", "4, 5, 6"]], '"Q1", "Q2" could each'),
        ([["Name", "Mood"], ["王伟", "fine"]], "No column seems"),
    ],
)
def test_answers_that_cannot_be_found_are_refused_with_the_cause(cli, variants, rows, reason):
    save("answers.csv", *rows)
    assert reason in cli("mark set.json answers.csv").err


@pytest.mark.parametrize("kind", ["table", "one-step", "separable"])
def test_a_set_of_version_1_is_marked_and_added_to(cli, kind):
    marks = cli(f"mark '{RELEASED}/1/{kind}.json' '{RELEASED}/1/{kind}.csv' --json").json["marks"]
    assert [(mark["student"], mark["score"]) for mark in marks] == [("A", 1), ("B", 1), ("C", 0)]
    Path("set.json").write_bytes((RELEASED / "1" / f"{kind}.json").read_bytes())
    assert len(cli("worksheet --set set.json --variants 4 --json").json["variants"]) == 4
