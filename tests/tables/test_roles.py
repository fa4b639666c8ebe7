import pytest

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.tables.options import OptionNeeded, Pasted, ReadOptions
from perceptron_gui.files.tables.previewing import preview
from tests.tables.pets import BODY, CSV, ROWS, read, rows_of

TWO_CANDIDATES = "a,colour,shape\n1.5,red,o\n2.5,tan,o\n3.5,red,x\n4.5,tan,x\n"


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("0,0,-1\n0,1,-1\n1,0,-1\n1,1,1", "x3"),
        ("1,.5,10\n1,.6,20\n2,.7,35\n2,.8,41", "x1"),
        (".5,a,.1\n.6,b,.2\n.7,a,.3", "x2"),
        ("y,x0,x1\n1,0,1\n-1,1,1\n1,1,0", "y"),
        ("x,y,z\n1.5,1,0\n2.5,2,1\n3.5,1,1\n4,2,0", "z"),
        ("species,island,mass\na,u,1.5\nb,v,2.5\na,v,3.5", "species"),
        ("name,mass,pet\nAl,1.5,a\nBo,2.5,b\nCy,3.5,a\nDi,1,b", "pet"),
        ("mass,pet,note\n1.5,a,ok\n2.5,b,ok\n3.5,a,ok", "pet"),
        ("1.5,a\n2.5,a", "x2"),
        (TWO_CANDIDATES, None),
        ("1,.5,0\n0,.2,1\n1,.7,1\n0,.1,0", None),
    ],
)
def test_the_class_column_is_found_from_names_and_contents(text, label):
    assert preview(Pasted(text)).label == label


def test_equal_candidates_are_named_with_the_option():
    with pytest.raises(OptionNeeded, match=r'"colour", "shape".*--label') as caught:
        read(TWO_CANDIDATES)
    assert "colour" in caught.value.cause
    assert "--" not in caught.value.cause
    assert read(TWO_CANDIDATES, label=" Shape").dataset.classes == ("o", "x")
    assert read(TWO_CANDIDATES, label="2").dataset.classes == ("red", "tan")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,b\n.1,.2\n.3,.4\n", {}, "class column"),
        (".1 .2 .5,1\n.3 .4 .6,0\n.2 .1 .7,1\n.5 .5 .8,0", {}, '"\\.5,1"'),
        (CSV, {"label": "colour"}, "colour.*height"),
        (CSV, {"features": ("4",)}, "from 1 to 3"),
        (CSV, {"label": "1", "features": ("1", "2")}, "both"),
        (CSV, {"classes": ("cow",)}, "cow.*cat"),
        (CSV, {"separator": "ab"}, "--separator"),
        (CSV, {"decimal": "x"}, "--decimal"),
    ],
)
def test_choices_that_do_not_fit_ask_for_an_option(text, options, message):
    with pytest.raises(OptionNeeded, match=message):
        read(text, **options)


@pytest.mark.parametrize(
    ("heading", "first", "rows", "dropped"),
    [
        ("", 0, 6, True),
        ("Unnamed: 0", 0, 6, True),
        ("PetId", 40, 6, True),
        ("day", 1, 10, True),
        ("day", 1, 9, False),
        ("Year", 1990, 12, False),
        ("age (years)", 1, 12, False),
        ("student", 1001, 12, True),
        ("NO", 0.5, 12, False),
    ],
)
def test_row_numbers_are_not_features(heading, first, rows, dropped):
    lines = [f"{first + n},{line}" for n, line in enumerate((BODY * 2).splitlines()[:rows])]
    reading = read("\n".join([f"{heading},height,weight,class", *lines]))
    assert len(reading.dataset.features) == (2 if dropped else 3)
    assert any("row numbers" in note for note in reading.notes) == dropped


def test_an_unnamed_index_may_come_last():
    assert read("class,mass,\na,1.5,0\nb,2.5,1\na,2,2").dataset.features == ("mass",)


def test_row_numbers_may_skip_a_deleted_row():
    text = "".join(f"{n},0.5,{n % 2}\n" for n in range(20) if n != 7)
    assert read(text).dataset.features == ("x2",)


def test_the_only_feature_may_count():
    text = "hours,passed\n" + "".join(f"{n},{int(n > 5)}\n" for n in range(12))
    assert read(text).dataset.features == ("hours",)


def test_a_sum_beside_the_table_costs_no_rows():
    text = CSV.replace("\n", ",,\n").replace("55,cat,,", "55,cat,,403.25")
    assert rows_of(read(text).dataset) == ROWS


def test_spellings_of_a_class_are_merged_and_told():
    text = CSV.replace("60.5,cat", "60.5, Cat ")
    reading = read(text)
    assert rows_of(reading.dataset) == ROWS
    assert "Cat" in reading.notes[0]
    assert read(text, keep_case=True).dataset.classes == ("Cat", "cat", "dog")


@pytest.mark.parametrize(
    ("cells", "classes"),
    [
        ("+1 1.0 1e0 -1 10 2", ("-1", "1", "2", "10")),
        ("None dog NA ?", ("None", "dog")),
        ("+ - +", ("-", "+")),
        ("TRUE FALSE", ("FALSE", "TRUE")),
        ("1 2 3 other other", ("1", "2", "3", "other")),
    ],
)
def test_class_names(cells, classes):
    text = "x,class\n" + "".join(f"0.5,{cell}\n" for cell in cells.split())
    assert read(text).dataset.classes == classes


def test_a_typo_among_numbered_classes_is_an_error():
    with pytest.raises(InputError, match=r'Line 4, column "y".*"l"'):
        read("a,y\n.1,1\n.2,0\n.3,l\n.4,1\n.5,0")


def test_classes_features_and_duplicates_are_chosen():
    text = f"{CSV}1.5,99,cat\n1,,cow\n1,2,cow\n"
    reading = read(
        text, classes=("dog", "CAT"), features=("height",), positive="cat", drop_duplicates=True
    )
    assert rows_of(reading.dataset) == [(height, pet) for height, _, pet in ROWS]
    assert (reading.dataset.classes, reading.skipped_rows) == (("dog", "cat"), 0)
    assert read(text, features=("2", "1"), classes=("cow",)).dataset.points.tolist() == [[2, 1]]


def test_preview_shows_the_choices_in_spite_of_a_typo():
    text = (CSV.replace("80.5", "8O.5") + BODY * 100 + "1,2,cow").replace(",", ";")
    seen = preview(Pasted(text), ReadOptions(classes=("cat",)))
    assert (seen.separator, seen.decimal, seen.header) == (";", ".", True)
    assert (seen.label, seen.features) == ("class", ("height", "weight"))
    assert seen.classes == ("cat", "cow", "dog")
    assert (len(seen.rows), seen.rows[3]) == (50, ("1.9", "8O.5", "dog"))


@pytest.mark.parametrize("separator", [None, ";", " ", "\t"])
def test_preview_survives_rows_that_do_not_fit(separator):
    seen = preview(Pasted(CSV.replace("1.4", "1,4")), ReadOptions(separator=separator, label="z"))
    assert seen.label is None
    assert {len(row) for row in seen.rows} == {len(seen.columns)}


def test_repeated_headings_get_names_of_their_own():
    text = CSV.replace("weight", "height")
    second = preview(Pasted(text)).columns[1]
    assert read(text, features=(second,)).dataset.points[0].tolist() == [60.5]


@pytest.mark.parametrize("negative", ["(1)", "1-", "-1;"])
def test_a_dressed_up_number_does_not_become_a_class_of_text(negative):
    rows = [f"0.{row} 1.{row} {negative if row % 2 else 1}" for row in range(6)]
    with pytest.raises(InputError, match=r"Line 2.*marks around it"):
        read("\n".join(rows))
