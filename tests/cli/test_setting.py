"""Homework for a class: its list, the secret seed, equal work, late students and Moodle."""

import html
import json
import math
import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from scipy.optimize import linprog

from perceptron_gui.data.dataset import Dataset
from perceptron_gui.homework.roster import Student, read_roster
from perceptron_gui.homework.worksheets import lines
from perceptron_gui.learning.presets import PRESETS
from perceptron_gui.learning.rules import RULES
from tests.printed import pages_of
from tests.students import save, worked

pytestmark = pytest.mark.usefixtures("qapp")

ANN, BO = (
    Student("Ann Lee", ("007",), "ann@x.example"),
    Student("Bo Núñez", ("12",), "bo@x.example"),
)
NAMES_ONLY = [Student("Ann Lee"), Student("Bo Núñez")]
ROSTERS = {
    "plain": ("name,id,email\nAnn Lee,007,ann@x.example\nBo Núñez,12,bo@x.example\n", [ANN, BO]),
    "moodle": (
        '"First name","Last name","ID number","Email address",Groups\n'
        "Ann,Lee,007,ann@x.example,A\nBo,Núñez,12,bo@x.example,B\n",
        [ANN, BO],
    ),
    "a title, gaps and semicolons": (
        "Students of the course, week 2\n\nNr;Name;Vorname;Matrikelnummer;E-Mail\n"
        "1;Lee;Ann;007;ann@x.example\n;;;;\n2;Núñez;Bo;12;bo@x.example",
        [ANN, BO],
    ),
    "canvas": (
        'Student,ID,Section,Quiz 1 (88)\n    Points Possible,,,10\n"Lee, Ann",5,A,\n',
        [Student("Lee, Ann", ("5",))],
    ),
    "spanish, with a footer": ("Nombre,Apellido(s)\nAnn,Lee\nBo,Núñez\nTotal: 2,\n", NAMES_ONLY),
    "no header": ("Ann Lee\t007\tann@x.example\nBo Núñez\t12\tbo@x.example\n", [ANN, BO]),
    "an unknown header": (
        "Nimi,Numero,Posti\nAnn Lee,007,ann@x.example\nBo Núñez,12,bo@x.example\n",
        [ANN, BO],
    ),
    "names alone": ("Ann Lee\n\nBo  Núñez\n", NAMES_ONLY),
    "commas in names": ("NAME\nLee, Ann\nNúñez, Bo\n", [Student("Lee, Ann"), Student("Núñez, Bo")]),
    "in two sections": (
        "name,id\nAnn Lee,1\nAnn Lee,1\nAnn Lee,2\n",
        [Student("Ann Lee", (n,)) for n in "12"],
    ),
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", ROSTERS)
def test_a_class_list_is_read_as_it_is_exported(name, encoding):
    text, students = ROSTERS[name]
    Path("class.csv").write_text(text, encoding)
    assert read_roster(Path("class.csv")) == students


def test_a_class_list_may_be_a_workbook():
    book = openpyxl.Workbook()
    for row in (
        ["Week 2"],
        [],
        ["Surname", "Given name", "Student number"],
        ["Lee", "Ann", 20270001],
    ):
        book.active.append(row)
    book.save("class.xlsx")
    assert read_roster(Path("class.xlsx")) == [Student("Ann Lee", ("20270001",))]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "lists no students"),
        ("name\n", "lists no students"),
        ('name\n"Ann\nBo\n', "Line 2 opens a quotation mark"),
        ("Ann,Lee\nBo,Li\n", "Put the heading Name"),
        ("name\n" + "Ann\n" * 1001, "from 1 to 1,000"),
    ],
)
def test_a_class_list_that_cannot_be_read_says_why(cli, text, reason):
    Path("class.csv").write_text(text)
    result = cli("worksheet --roster class.csv --set set.json")
    assert result.status == 1 and reason in result.err and not Path("set.json").exists()


def test_each_student_gets_a_pdf_with_their_own_name_and_variant(cli):
    names = ["王伟", "Дмитрий", "../../up", "CON", "Ann Lee", "ann lee", "<b>&amp;</b>", "é" * 150]
    save("class.csv", ["Name"], *([name] for name in names))
    line = "worksheet --roster class.csv --title 'Week <2>' --instructions 'Due Friday'"
    result = cli(f"{line} --each each --out all.pdf --json")
    assert [
        each["student"] for each in result.json["variants"]
    ] == names and "font" not in result.err
    files = sorted(Path("each").iterdir())
    assert len({file.name.casefold() for file in files}) == len(names)
    assert all(
        re.fullmatch(r"[\w-]+\.pdf", file.name) and len(file.name.encode()) < 150 for file in files
    )
    for number, (name, file, page) in enumerate(
        zip(names, files, pages_of("all.pdf"), strict=True), 1
    ):
        assert pages_of(file) == [page]
        assert f"Week <2>: variant {number}" in page and name[:20] in page and "Due Friday" in page


def test_a_name_that_no_font_has_is_reported(cli):
    save("class.csv", ["Name"], ["Ann"], ["\U00016fe4\U0001b170"])
    said = cli("worksheet --roster class.csv --out s.pdf").err.partition("no font for")[2]
    assert "\U0001b170" in said.splitlines()[0] and "Ann" not in said.splitlines()[0]


@pytest.mark.parametrize("options", ["--preset mit", "--preset caltech", "--order shuffle"])
def test_the_seed_is_secret_and_only_the_teacher_has_it(cli, options):
    line = f"worksheet --variants 2 {options} --json"
    made = cli(
        f"{line} --out s.pdf --key k.pdf --each e --moodle q.xml --set s.json --projects p"
    ).json
    seed = str(made["seed"])
    assert len(seed) == 19 and cli(line).json["variants"] != made["variants"]
    assert all(seed in page for page in pages_of("k.pdf")) and seed in Path("s.json").read_text()
    for path in (Path("s.pdf"), *Path("e").iterdir()):
        assert not re.search("seed|[0-9]{9}", "".join(pages_of(path)))
    for path in (Path("s.pdf"), Path("q.xml"), *Path("e").iterdir(), *Path("p").iterdir()):
        assert not any(seed.encode(code) in path.read_bytes() for code in ("ascii", "utf-16-be"))
    assert cli(f"{line} --seed {seed}").json == made


@pytest.mark.parametrize(
    "options",
    [*(f"--preset {name}" for name in PRESETS), "--updates 7", "--points 8 --updates 9-14"],
)
def test_all_variants_take_the_same_work(cli, options):
    variants = cli(f"worksheet --variants 12 --seed 3 {options} --json").json["variants"]
    updates = [variant["updates"] for variant in variants]
    fewest, most = {"--updates 7": (7, 7), "--points 8 --updates 9-14": (9, 14)}.get(
        options, (4, 8)
    )
    assert fewest <= min(updates) <= max(updates) <= min(most, min(updates) + 1)
    assert len({variant["epochs"] for variant in variants}) == 1


def test_unequal_work_covers_the_range(cli):
    variants = cli("worksheet --variants 40 --seed 3 --unequal --json").json["variants"]
    assert {variant["updates"] for variant in variants} == {4, 5, 6, 7, 8}


def test_the_defaults_are_a_rate_of_1_and_the_order_of_the_list(cli):
    for variant in cli("worksheet --seed 2 --tie mistake --json").json["variants"]:
        assert variant["bias"] + variant["weights"][0] == [2 * w for w in worked(variant)[-1]]


def test_a_late_student_changes_nobody_elses_sheet(cli):
    save("class.csv", ["Name", "ID"], ["Bo Li", 2], ["Cy Ng", 3], ["Di Wu", 4])
    line = "worksheet --roster class.csv --preset mit --title Two --set set.json --out s.pdf --json"
    first, before = cli(line).json["variants"], pages_of("s.pdf")
    save("class.csv", ["Name", "ID"], ["Al Ma", 1], ["DI WU", 4], ["Bo Li-Ross", 2])
    variants = cli(line).json["variants"]
    assert variants[:3] == first and pages_of("s.pdf")[:3] == before
    assert (variants[3]["student"], variants[3]["epochs"]) == ("Al Ma", first[0]["epochs"])
    save("late.csv", ["Name"], ["Ed Yu"])
    assert (
        cli("worksheet --set set.json --roster late.csv --out s.pdf --json").json["variants"][:4]
        == variants
    )
    assert "Two: variant 5" in pages_of("s.pdf")[4] and "θ ← θ + y x" in pages_of("s.pdf")[4]


@pytest.mark.parametrize(
    "other", ["--preset hagan", "--seed 9", "--preset mit --points 6", "and.csv"]
)
def test_a_set_file_is_not_replaced_by_other_exercises_unless_forced(cli, other):
    cli("worksheet --variants 2 --preset mit --set set.json --key k.pdf")
    before = [Path(name).read_bytes() for name in ("set.json", "k.pdf")]
    assert "--force" in cli(f"worksheet {other} --set set.json --key k.pdf").err
    assert [Path(name).read_bytes() for name in ("set.json", "k.pdf")] == before
    assert cli(f"worksheet {other} --set set.json --force").status == 0
    assert Path("set.json").read_bytes() != before[0]


def test_an_earlier_sets_pdfs_go_unless_somebody_has_written_on_one(cli):
    cli("worksheet --variants 3 --each e")
    cli("worksheet --variants 2 --each e")
    assert sorted(path.name for path in Path("e").iterdir()) == ["sheet-001.pdf", "sheet-002.pdf"]
    with Path("e/sheet-002.pdf").open("ab") as stream:
        stream.write(b"a comment\n%%EOF")
    assert "sheet-002.pdf has changed" in cli("worksheet --variants 1 --each e").err


def test_one_step_of_a_network_is_what_backpropagation_gives(cli):
    for variant in cli("worksheet --kind one-step --rule network --seed 1 --json").json["variants"]:
        hidden, out = np.reshape(variant["init"][:6], (2, 3)), np.array(variant["init"][6:])
        x = np.array([1, *variant["points"][0]])
        h = np.array([1, *(1 / (1 + np.exp(-hidden @ x)))])
        delta = (variant["labels"][0] > 0) - 1 / (1 + math.exp(-out @ h))
        assert variant["bias"] + variant["weights"][0] == pytest.approx(out + delta * h)
        moved = hidden + np.outer(delta * out[1:] * h[1:] * (1 - h[1:]), x)
        assert np.array(variant["hidden"]["weights"]) == pytest.approx(moved[:, 1:])


def is_separable(points, labels):
    signed = np.insert(points, 0, 1, axis=1) * np.c_[labels]
    return linprog(np.zeros(3), -signed, -np.ones(len(signed)), bounds=(None, None)).success


def test_lines_are_found_exactly_where_a_linear_program_finds_them():
    chance = np.random.default_rng(0)
    for _ in range(150):
        places = chance.choice(16, chance.integers(3, 7), replace=False)
        points, labels = np.c_[places // 4, places % 4], chance.permutation(len(places)) % 2
        data = Dataset(points.astype(float), labels.astype(np.uint8), ("x", "y"), ("a", "b"))
        expected = is_separable(points, 2 * labels - 1)
        assert lines.can_separate(data) == expected == (lines.simplest_lines(data)[0][0] == 0)
        assert bool(rows := [*lines.witness(data)]) != expected
        assert expected or not is_separable(points[rows], 2 * labels[rows] - 1)


def test_about_half_the_variants_have_a_line_and_their_sheets_look_alike(cli):
    variants = cli("worksheet --kind separable --variants 30 --seed 1 --out s.pdf --json").json[
        "variants"
    ]
    for variant in variants:
        assert variant["separable"] == is_separable(variant["points"], variant["labels"])
    assert 8 < sum(variant["separable"] for variant in variants) < 22
    assert len({re.sub(r"[\s0-9−-]", "", page) for page in pages_of("s.pdf")}) == 1


def questions_in(path):
    """Each question's text, and its fields as a kind and the options, by Moodle's cloze syntax."""
    category, *questions = ElementTree.parse(path).getroot()
    assert Path(path).read_bytes().startswith(b"<?xml") and category.get("type") == "category"
    assert {question.get("type") for question in questions} == {"cloze"}
    assert len({question.findtext("name/text") for question in questions}) == len(questions)
    for question in questions:
        text = question.findtext("questiontext[@format='html']/text")
        fields = re.findall(r"\{1:([A-Z_]+):([^}#]+)\}", text)
        assert text.count("{") == text.count("}") == len(fields)
        yield html.unescape(re.sub("<[^>]*>", " ", text)), fields


def test_moodle_gets_a_question_a_variant_with_the_keys_numbers(cli):
    line = "worksheet --variants 4 --preset mit --title 'A/B <&>' --instructions '{1:SA:=x} <i>'"
    variants = cli(f"{line} --moodle q.xml --json").json["variants"]
    assert ElementTree.parse("q.xml").findtext("question/category/text") == "$course$/top/A//B <&>"
    for variant, (text, fields) in zip(variants, questions_in("q.xml"), strict=True):
        bias, *slopes = worked(variant)[-1]
        assert fields == [("NUMERICAL", f"={n}:0") for n in (*slopes, bias, variant["updates"])]
        assert "{1:SA:=x} <i>" in text and "A score of 0 gives h = 0" in text
        for number, (point, label) in enumerate(
            zip(variant["points"], variant["labels"], strict=True), 1
        ):
            assert " ".join(map(str, [number, *point, label])) in " ".join(
                text.replace("−", "-").split()
            )


@pytest.mark.parametrize("rule", RULES)
def test_one_step_of_any_rule_is_set_and_moodles_numbers_are_marked_right(cli, rule):
    cli(
        f"worksheet --kind one-step --rule {rule} --variants 4 --seed 5 --moodle q.xml "
        "--set s.json --key k.pdf"
    )
    answers = []
    for text, fields in questions_in("q.xml"):
        assert "row 0" not in text or re.search(r"row .* 0 ", text)
        pairs = [
            re.fullmatch(r"=(-?[0-9.]+(?:e-[0-9]+)?):([0-9.]+)", each).groups()
            for _, each in fields
        ]
        answers.append([round(float(value), 4) for value, _ in pairs])
    for shift, verdict in ((0, "right"), (0.3, "wrong")):
        rows = ([n, ", ".join(f"{w + shift:.4f}" for w in own)] for n, own in enumerate(answers, 1))
        save("a.csv", ["variant", "answer"], *rows)
        assert {mark["verdict"] for mark in cli("mark s.json a.csv --json").json["marks"]} == {
            verdict
        }


def test_moodle_offers_one_right_choice_of_line(cli):
    variants = cli("worksheet --kind separable --seed 2 --moodle q.xml --json").json["variants"]
    for variant, (_, [(kind, options)]) in zip(variants, questions_in("q.xml"), strict=True):
        *offered, none = options.split("~")
        assert kind == "MULTICHOICE_V" and none.startswith("=") != variant["separable"]
        for option in offered:
            terms = re.findall(r"(−?) ?([0-9]*)(x₁|x₂|)", option.removesuffix(" = 0"))
            line = {name: int(f"{'-' * bool(s)}{n or 1}") for s, n, name in terms if n or name}
            scores = np.array(variant["points"]) @ [
                line.get("x₁", 0),
                line.get("x₂", 0),
            ] + line.get("", 0)
            assert option.startswith("=") == (
                abs(np.sign(scores) @ variant["labels"]) == len(scores)
            )
        assert sum(option.startswith("=") for option in options.split("~")) == 1
        assert all(first != second for first, second in combinations(offered, 2))


@pytest.mark.parametrize(
    ("damage", "reason"),
    [
        (lambda document: document.update(version=2), "newer"),
        (lambda document: document.update(format="other"), "damaged"),
        (lambda document: document["variants"][1]["points"].pop(), "damaged"),
        (lambda document: document["variants"].pop(0), "damaged"),
        (lambda document: document["variants"][0].update(labels=[0, 1, 2, 0, 1]), "damaged"),
    ],
)
def test_a_damaged_or_newer_set_file_is_refused(cli, damage, reason):
    cli("worksheet --variants 2 --set s.json")
    damage(document := json.loads(Path("s.json").read_text()))
    Path("s.json").write_text(json.dumps(document))
    assert reason in cli("mark s.json and.csv").err
