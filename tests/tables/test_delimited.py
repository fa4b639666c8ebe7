import random
import re
import subprocess
import sys

import pytest

from perceptron_gui.base.errors import Cancelled, InputError
from perceptron_gui.files.tables.formats import delimited
from perceptron_gui.files.tables.options import OptionNeeded, Pasted, ReadOptions
from perceptron_gui.files.tables.reading import read_dataset
from tests.tables.pets import BODY, CSV, ROWS, each_line, read, rows_of

SPELLINGS = {
    "plain": CSV,
    "windows": CSV.replace("\n", "\r\n"),
    "old mac": CSV.replace("\n", "\r"),
    "doubled line ends": CSV.replace("\n", "\r\r\n"),
    "tabs": CSV.replace(",", "\t"),
    "blanks": each_line(CSV, lambda line: "  " + line.replace(",", " \t ")),
    "irregular tabs": CSV.replace(",", "\t").replace("\t55", "\t\t55"),
    "decimal commas": CSV.replace(",", ";").replace(".", ","),
    "blanks and decimal commas": CSV.replace(",", " ").replace(".", ","),
    "quoted decimal commas": each_line(CSV, lambda x: re.sub("[^,]+", r'"\g<0>"', x)).replace(
        ".", ","
    ),
    "spaces around cells": CSV.replace(",", " , "),
    "last separator": CSV.replace("\n", ",\n"),
    "title": f"Lab 3 measurements,,\n,,\n{CSV},,\n\n",
    "details above": f"Year,2024\nName,Ann\n\n{CSV}",
    "separator line": f"sep=;\n{CSV.replace(',', ';')}",
    "comments": f"# one, two, three, four\n{CSV}# the end, at last, it is, so\n",
    "numpy header": f"# {CSV}".replace(", ", ","),
    "units": CSV.replace("class\n", "class\n(m),(kg),\n"),
    "code fence": f"```csv\n{CSV}```\n",
    "markdown": each_line(CSV.replace("class\n", "class\n--,--,--\n"), "|{}|".format).replace(
        ",", "|"
    ),
    "blank rows": CSV.replace("dog\n", "dog\n,,\n  \n"),
    "row names from R": "height weight class\n"
    + "".join(f'"{n}" {h} {w} "{pet}"\n' for n, (h, w, pet) in enumerate(ROWS, 1)),
    "remarks": CSV.replace("class", "class,note").replace("55,cat", '55,cat,"two\nlines"'),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_points(saved, spelling):
    reading = read_dataset(saved(SPELLINGS[spelling]))
    assert rows_of(reading.dataset) == ROWS
    assert reading.dataset.features == ("height", "weight")
    assert reading.skipped_rows == 0
    assert reading.row_numbers.tolist() == [1, 2, 3, 4, 5, 6]


@pytest.mark.parametrize("above", ["", "My pets\n", "Lab 3, group B\n\n"])
def test_columns_without_a_header_are_numbered(above):
    reading = read(above + BODY)
    assert rows_of(reading.dataset) == ROWS
    assert reading.dataset.features == ("x1", "x2")
    assert "no header" in reading.summary


@pytest.mark.parametrize("separator", ",\t;")
def test_a_number_in_a_class_name_is_not_cut_off(separator):
    text = BODY.replace("cat", "group 1").replace("dog", "group 2").replace(",", separator)
    assert read(text).dataset.classes == ("group 1", "group 2")


def test_blanks_and_tabs_may_both_separate():
    assert read("0.5 0.25\t1\n0.75 2\t-1").dataset.points.tolist() == [[0.5, 0.25], [0.75, 2]]


@pytest.mark.parametrize("header", ["0,1,2", "2019,2020,class"])
def test_a_header_of_numbers_is_not_a_point(header):
    assert rows_of(read(f"{header}\n{BODY}").dataset) == ROWS


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("utf-8-sig", "größe gewicht art kätzchen hund"),
        ("utf-16", "height weight kind cat dog"),
        ("utf-16-le", "height weight kind cat dog"),
        ("cp1252", "taille poids espèce chat éléphant"),
        ("cp1251", "рост вес класс кот собака"),
        ("gbk", "密度 含糖率 好瓜 否 是"),
    ],
)
def test_encodings(saved, encoding, names):
    first, second, label, *classes = names.split()
    body = BODY.replace("cat", classes[0]).replace("dog", classes[1]) * 30
    data = read_dataset(saved(f"{first},{second},{label}\n{body}".encode(encoding))).dataset
    assert (data.features, set(data.classes)) == ((first, second), set(classes))


def test_a_code_page_that_few_words_cannot_settle_is_named_and_can_be_given(saved):
    body = BODY.replace("cat", "niña").replace("dog", "niño")
    path = saved(f"altura,peso,clase\n{body}".encode("cp1252"))
    assert "encoding cp125" in read_dataset(path).summary
    assert read_dataset(path, ReadOptions(encoding="cp1252")).dataset.classes == ("niña", "niño")


def test_the_only_accent_may_come_late(saved):
    data = read_dataset(saved(CSV + BODY * 5000 + "1,2,kätzchen\n")).dataset
    assert data.classes == ("cat", "dog", "kätzchen")


def test_a_wrong_encoding_is_named(saved):
    with pytest.raises(OptionNeeded, match=r"utf-8.*--encoding"):
        read_dataset(saved(f"{CSV}1,2,é\n".encode("cp1252")), ReadOptions(encoding="utf-8"))


@pytest.mark.parametrize("decimal", ".,")
def test_numbers_are_correctly_rounded(decimal):
    rng = random.Random(0)
    cells = [f"{rng.getrandbits(80)}.5e{rng.randint(-340, 280)}" for _ in range(2000)]
    text = "x;class\n" + "".join(f"{cell.replace('.', decimal)};a\n" for cell in cells)
    assert read(text).dataset.points[:, 0].tolist() == list(map(float, cells))


def test_thousands_are_read_only_when_certain():
    assert read('a,class\n"1,234.5",x\n−2,y').dataset.points.tolist() == [[1234.5], [-2]]
    doubtful = "a\tclass\n1,234\tx\n2,345\ty"
    with pytest.raises(OptionNeeded, match=r"1,234.*--decimal"):
        read(doubtful)
    assert read(doubtful, decimal=".").dataset.points.tolist() == [[1234], [2345]]
    assert read(doubtful, decimal=",").dataset.points.tolist() == [[1.234], [2.345]]


@pytest.mark.parametrize("gap", ["", "NA", "?", "NaN", "n/a", "None", "-"])
def test_rows_with_a_missing_value_are_left_out_and_counted(gap):
    text = CSV.replace("72.25", gap)
    reading = read(text)
    assert rows_of(reading.dataset) == ROWS[:1] + ROWS[2:]
    assert (reading.skipped_rows, reading.row_numbers.tolist()) == (1, [1, 3, 4, 5, 6])
    assert "line 3" in reading.notes[0]
    assert len(read(text, features=("height",)).dataset) == 6
    kept = read(text, keep_incomplete=True)
    assert (kept.dataset.complete_rows().sum(), len(kept.dataset), kept.notes) == (5, 6, ())


def test_values_of_a_short_row_between_blanks_are_not_shifted():
    reading = read("a 1.5 2.5\nb 3.5\nb 4.5 5.5\na 1 2", features=("2",))
    assert (reading.dataset.points.tolist(), reading.skipped_rows) == ([[1.5], [4.5], [1]], 1)


@pytest.mark.parametrize("typo", ["8O.5", "inf", "12%", "#DIV/0!", "eighty"])
@pytest.mark.parametrize(("value", "line"), [("60.5", 4), ("80.5", 7)])
def test_a_typo_is_an_error_with_its_place(saved, typo, value, line):
    message = f'table.csv: Line {line}, column "weight": "{typo}"'
    with pytest.raises(InputError, match=re.escape(message)):
        read_dataset(saved("Title\n\n" + CSV.replace(value, typo)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("height,weight,class\n", "no rows"),
        (BODY.replace("60.5", "6O.5"), 'Line 1, column "x2"'),
        (BODY.replace(",", " ").replace("1.5", "about 1.5"), "Line 1"),
        (CSV.replace("1.4", "1,4"), "Line 4 has more"),
        ("a,b,class\n41,5,60,x\n27,5,70,y\n", "Line 2 has more"),
        (CSV.replace("55,cat", '55,"cat'), "Line 4 opens a quotation"),
        (CSV.replace("55,cat", '55,"cat').replace("58,cat", '58,cat"'), "Line 4.*several lines"),
    ],
)
def test_faults_are_named(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_an_absent_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv"):
        read_dataset(tmp_path / "absent.csv")


@pytest.mark.parametrize("size", range(40, 70, 6))
def test_blocks_may_end_anywhere(monkeypatch, size):
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", size)
    text = SPELLINGS["remarks"] + "\n" + BODY * 10
    assert rows_of(read(text).dataset) == ROWS * 11
    for last, message in [("1,x,cat", "Line 70, "), ("1,2,cat,a,b,c,d", "Line 70 has more")]:
        with pytest.raises(InputError, match=message):
            read(text + last)


def test_progress_rises_and_cancels(monkeypatch):
    monkeypatch.setattr(delimited, "_BLOCK_CHARACTERS", 10_000)
    source, shares = Pasted(CSV + BODY * 1000), []
    read_dataset(source, progress=shares.append)
    assert len(shares) > 5
    assert (shares, shares[0], shares[-1]) == (sorted(shares), 0, 1)

    def cancel(share):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_dataset(source, progress=cancel)


def test_importing_the_reader_leaves_the_heavy_libraries_alone():
    heavy = "{'pandas', 'chardet', 'python_calamine'}"
    code = f"import sys, perceptron_gui.files.points_csv; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.parametrize("gap", ["", "\n", '""\n'])
def test_a_title_one_word_short_of_the_columns_is_no_header(gap):
    data = read(f"Lab report\n{gap}1.5 2.5 1\n2.5 3.1 -1\n0.5 2.2 1\n4.5 1.1 -1\n").dataset
    assert (data.features, data.labels.tolist()) == (("x1", "x2"), [1, 0, 1, 0])


@pytest.mark.parametrize("ending", ["\r\n", "\n", "\r"])
def test_blank_rows_and_comments_far_into_a_windows_file(saved, ending):
    start = (CSV + BODY * 12_000).replace("\n", "\r\n")
    rest = "1,2,cat\n\n,,\n# aside\n3,4,NA\n5,6,dog\n".replace("\n", ending)
    reading = read_dataset(saved((start + rest).encode()))
    assert (reading.dataset.points[-2:].tolist(), reading.skipped_rows) == ([[1, 2], [5, 6]], 1)
