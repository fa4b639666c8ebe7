import numpy as np
import pytest

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.tables.options import OptionNeeded, Pasted, ReadOptions
from perceptron_gui.files.tables.previewing import preview
from perceptron_gui.files.tables.reading import read_dataset
from tests.tables.pets import BODY, CSV, ROWS, read, rows_of

NUMBERED = BODY.replace("cat", "1").replace("dog", "2")


@pytest.mark.parametrize("separator", ", \t;")
@pytest.mark.parametrize("first", ["6", "6,2", "2,2,6", "6,2,0.25,0.75,50", "0.1,1000"])
def test_counts_and_settings_are_skipped_with_a_note(first, separator):
    reading = read(f"{first}\n{NUMBERED}\n".replace(",", separator))
    assert (rows_of(reading.dataset), reading.skipped_rows) == (rows_of(read(NUMBERED).dataset), 0)
    assert "line 1" in reading.notes[0]


@pytest.mark.parametrize("first", ["6,2,2", "0.1,1000,50"])
def test_a_line_that_could_be_either_is_a_question(first):
    text = f"{first}\n{NUMBERED}"
    with pytest.raises(OptionNeeded, match="--skip-lines 1"):
        read(text)
    assert len(preview(Pasted(text)).rows) == len(read(text, header=False).dataset) == 7
    assert len(read(text, skip_lines=1).dataset) == 6


@pytest.mark.parametrize("first", ["0,0,1", "6,60,1", "1.5,60,3", "2,5,2", "900,9000,1"])
def test_an_ordinary_first_row_is_a_point(first):
    assert len(read(f"{first}\n{NUMBERED}").dataset) == 7


def test_a_first_row_without_its_class_is_a_missing_value():
    assert read(f"2,60\n{NUMBERED}").skipped_rows == 1


def test_small_tables_of_whole_numbers_keep_their_first_row():
    rng = np.random.default_rng(0)
    for count in rng.integers(3, 9, 200):
        rows = np.column_stack([rng.integers(0, 9, (count, 2)), 1 + np.arange(count) % 2])
        text = "\n".join(" ".join(map(str, row)) for row in rows)
        assert len(read(text, label="3").dataset) == count


@pytest.mark.parametrize("header", ["", "p,q,y\n", "y,n,class\n"])
def test_a_table_of_words_may_lack_a_header(header):
    seen = preview(Pasted(f"{header}y,n,owl\nn,n,y\ny,y,y\nn,y,owl\n"))
    assert (seen.header, len(seen.rows)) == (bool(header), 4)


def test_skipped_lines_keep_their_numbers():
    assert rows_of(read(f'1,2,cat\n"open\n{CSV}', skip_lines=2).dataset) == ROWS
    assert rows_of(read("1,2,cat\n" * 3000 + CSV, skip_lines=3000).dataset) == ROWS
    with pytest.raises(InputError, match="Line 5, "):
        read("a\nb\n" + CSV.replace("72.25", "7O"), skip_lines=2)
    for count in (-1, 7, 10**30):
        with pytest.raises(OptionNeeded, match="--skip-lines"):
            read(CSV, skip_lines=count)


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (f"1/2,3/4,a\n{BODY}", (0.5, 0.75, "a")),
        (f"−1/2,60,cat\n{BODY}", (-0.5, 60, "cat")),
        ("1/2,3/4,a\n1/4,1/2,b\n3/4,1/8,a\n", (0.5, 0.75, "a")),
        ("1/2,3/4,a\n1,1/2,b\n2,1/8,a\n", (0.5, 0.75, "a")),
    ],
)
def test_fractions_are_numbers_and_no_header(text, first):
    reading = read(text)
    assert (rows_of(reading.dataset)[0], "fractions" in reading.summary) == (first, True)


@pytest.mark.parametrize("text", ["1/2,a\n1/3,b\n1/4,a", "½,¾,a\n¼,½,b", f"1/0,60,cat\n{BODY}"])
def test_fractions_in_doubt_are_refused(text):
    with pytest.raises(InputError, match=r'Line 1.*"(1/[02]|½)"'):
        read(text)


def test_dates_and_scores_are_no_fractions():
    data = read("day,mass,class\n1/2,.5,1\n1/3,.6,1/2\n1/4,.7,0\n1/5,.8,1/2").dataset
    assert (data.features, set(data.classes)) == (("mass",), {"0", "1/2", "1"})
    assert "1/2" in read("class,mass\n1,.5\n1/2,.6\n0,.7\n1/2,.8").dataset.classes


@pytest.mark.parametrize(
    "content",
    [
        b'Dear all,\nthe lab is at 5, in "room 2\nBring a pen\nand, if you can, a, b, c\nBye\n',
        b"map 1\n3 3\n0 1 0 0 1 0 0 1 0\nmap 2\n3 3\n0 0 0 1 1 1 0 0 0\n",
        b"<!DOCTYPE html>\n<p>1,2</p>",
        b"%PDF-1.4\n1 0 obj",
        b"\x89PNG\r\n\x1a\n" + bytes(99),
    ],
)
def test_what_is_not_a_table_is_told_so(saved, content):
    with pytest.raises(InputError, match=r"^(?!.*quotation).*not a table"):
        read_dataset(saved(content))


def test_portuguese_is_not_taken_for_vietnamese(saved):
    text = "pressão,duração,classe\n" + BODY.replace("cat", "não").replace("dog", "cão")
    data = read_dataset(saved(text.encode("cp1252")), ReadOptions()).dataset
    assert (data.features, data.classes) == (("pressão", "duração"), ("cão", "não"))


WALKS = "sun,low,go\nsun,high,go\nrain,low,stay\nrain,high,stay\n"


@pytest.mark.parametrize("body", [BODY, WALKS])
@pytest.mark.parametrize("separator", ",\t")
@pytest.mark.parametrize(
    "types",
    [
        "discrete,continuous,string",
        "d,c,d\n,,c",
        "discrete,discrete,discrete\n,,class",
        "<dbl>,<chr>,<fct>",
        "float64,object,category",
        "Nominal,Numeric,Class",
    ],
)
def test_column_types_under_the_header_are_no_point(body, separator, types):
    plain = read(f"p,q,r\n{body}", label="r").dataset
    reading = read(f"p,q,r\n{types}\n{body}".replace(",", separator), label="r")
    assert (rows_of(reading.dataset), reading.dataset.features) == (rows_of(plain), plain.features)
    assert reading.skipped_rows == 0 and "from line 2" in reading.notes[0]


def test_the_roles_under_the_types_name_the_class_and_the_unused_columns():
    head = "sky,wind,walk,day\nrain sun,high low,go stay,continuous\nclass,,,meta\n"
    data = read(head + WALKS.replace("\n", ",1.5\n")).dataset
    assert (len(data), data.classes) == (4, ("rain", "sun"))
    assert [column.name for column in data.words] == ["wind", "walk"]


@pytest.mark.parametrize(
    "rows", ["T,T,T T,F,F F,T,F F,F,F", "t,t,t f,f,f f,f,f", "c,d,s c,d,s a,b,e a,b,e"]
)
def test_a_first_point_of_letters_is_not_taken_for_types(rows):
    assert len(read("\n".join(["p,q,class", *rows.split()])).dataset) == len(rows.split())


@pytest.mark.parametrize("titles", ["Walks in May\n\n", "Weather,,\n", "sep=,\n"])
@pytest.mark.parametrize("types", ["", "discrete,my own kind,discrete\n"])
def test_titles_above_a_table_of_words_are_skipped(titles, types):
    data = read(f"{titles}sky,wind,class\n{types}{WALKS}").dataset
    assert (len(data), data.features, data.classes) == (4, ("sky", "wind"), ("go", "stay"))
