"""One-hot targets, questions, the bias input, words, ranges, and classes from elsewhere."""

import re

import numpy as np
import pytest

from perceptron_gui import train
from perceptron_gui.base.errors import InputError
from perceptron_gui.files.points_csv import save_points
from perceptron_gui.files.tables.options import OptionNeeded, Pasted, ReadOptions
from perceptron_gui.files.tables.previewing import Role, preview
from perceptron_gui.files.tables.reading import read_dataset, read_items, read_test_set
from tests.tables.pets import CSV, each_line, read, rows_of

ONE_HOT = ".5,1.5,1,0,0\n.6,2.5,0,1,0\n.7,3.5,0,0,1\n.8,4.5,0,1,0\n"
WEATHER = (
    "outlook,windy,play\nsunny,no,yes\nrain,yes,no\ncloudy,no,yes\nsunny,Yes,no\nrain,yes,no\n"
)
BIASED = "-1 .5 1.5 1\n-1 .6 2.5 1\n-1 .7 3.5 -1\n-1 .8 4.5 -1\n"
IDS = "730412,a,6.1,2.4\n5520981,a,6.8,2.9\n730977,b,3.2,1.1\n99817,b,2.9,1.4\n"


def classes_of(data):
    return [data.classes[label] for label in data.labels]


def items(text, data):
    return read_items(Pasted(text), data.features, words=data.words).points.tolist()


@pytest.mark.parametrize(("low", "high"), [("0", "1"), ("-1", "+1"), ("False", "True")])
@pytest.mark.parametrize("header", ["", "a,b,class 1,class 2,class 3\n"])
def test_one_hot_targets_are_the_class(header, low, high):
    text = header + ONE_HOT.replace(",1,0", f",{high},0").replace(",1\n", f",{high}\n")
    data = read(text.replace(",0", f",{low}")).dataset
    assert data.points.tolist() == [[0.5, 1.5], [0.6, 2.5], [0.7, 3.5], [0.8, 4.5]]
    assert [name[-1] for name in classes_of(data)] == list("1232")
    assert data.classes[0] == ("class 1" if header else "1")


@pytest.mark.parametrize("header", ["", "a,b,p,q,r\n"])
def test_one_row_of_one_hot_targets_can_be_tested_and_predicted(header):
    like = read(header + ONE_HOT).dataset
    test = read_test_set(Pasted(f"{header}.1,.2,0,1,0"), like).dataset
    assert (test.points.tolist(), test.labels.tolist()) == ([[0.1, 0.2]], [1])
    assert items(ONE_HOT, like) == like.points.tolist()


@pytest.mark.parametrize("units", ["-,-,-,-,-", "cm,-,-,-,-", "cm,kg,,,"])
def test_a_row_of_units_does_not_hide_one_hot_targets(units):
    data = read(f"a,b,p,q,r\n{units}\n{ONE_HOT}").dataset
    assert rows_of(data) == [(0.5, 1.5, "p"), (0.6, 2.5, "q"), (0.7, 3.5, "r"), (0.8, 4.5, "q")]


def test_a_faulty_row_of_one_hot_targets_is_named():
    with pytest.raises(InputError, match=r"Line 13.*one high value"):
        read(ONE_HOT * 3 + ".1,.2,1,1,0")


def test_a_named_class_wins_over_dummy_columns():
    text = "survived,age,c,q,s\n1,.5,1,0,0\n0,.6,0,1,0\n1,.7,0,0,1\n0,.8,0,1,0"
    assert read(text).dataset.features == ("age", "c", "q", "s")


@pytest.mark.parametrize(
    ("text", "question", "answer", "features"),
    [
        (".5,1,0\n.6,0,1\n.7,1,0\n.8,0,1", "one-hot.*--label 2-3", {"label": "2-3"}, "x1"),
        ("1,0,0,.5\n0,1,0,.6\n0,0,1,.7\n0,1,0,.8", "--label 1-3", {"label": "1,2,3"}, "x4"),
        (IDS, "--ignore 1.*--features 1,3-4", {"ignore": ("1",)}, "x3 x4"),
        (IDS, "an id", {"features": ("1", "3-4")}, "x1 x3 x4"),
        ("K,p,q\n" + "0,1,3\n1,2,1\n0,3,2\n" * 3, '"K", "q".*--label', {"label": "k"}, "p q"),
        (".5,1,1\n.6,-1,1\n.7,1,-1\n.8,-1,-1", '"x2", "x3"', {"label": "3"}, "x1 x2"),
        ("0,.5,7\n1,.6,7\n0,.7,7\n1,.8,7", "one class", {"all_classes": ("7", "8")}, "x1 x2"),
    ],
)
def test_a_question_names_the_option_that_answers_it(text, question, answer, features):
    with pytest.raises(OptionNeeded, match=question):
        read(text)
    assert read(text, **answer).dataset.features == tuple(features.split())


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("-2,-1,1\n2,0,-1\n-2,2.5,1", "x3"),
        ("0,1,1,1\n1,0,1,2\n1,1,0,3\n" * 3, "x4"),
        ("1,0,.5,0\n2,0,.6,0\n1,0,.7,0\n2,0,.8,0", "x1"),
        ("F,F,F\nF,T,F\nT,F,F\nT,T,T", "x3"),
    ],
)
def test_no_question_about_plain_points_bitmaps_or_truth_tables(text, label):
    data = read(text).dataset
    assert label not in data.features
    assert (len(data), len(data.features)) == (len(text.split()), text.split()[0].count(","))


def test_a_constant_column_is_the_bias_input():
    reading = read(BIASED)
    assert (reading.dataset.features, reading.bias_input) == (("x2", "x3"), -1)
    for options in ({"bias": False}, {"features": ("1-3",)}, {"image": (1, 3)}):
        assert read(BIASED, **options).dataset.features == ("x1", "x2", "x3")
    assert len(read(BIASED.split("\n", 1)[1]).dataset.features) == 3


@pytest.mark.parametrize("header", ["", "one a b class\n"])
def test_other_files_line_up_with_or_without_the_bias_input(header):
    like = read(header + BIASED).dataset
    for text in (".5 1.5", "-1 .5 1.5", "-1 .5 1.5 1", header + BIASED, BIASED):
        assert items(text, like)[0] == [0.5, 1.5]
    for text in (BIASED, header + BIASED, "-1 .5 1.5 1"):
        assert rows_of(read_test_set(Pasted(text), like).dataset)[0] == (0.5, 1.5, "1")


@pytest.mark.parametrize("header", ["", "a,class\n", "a,y\n"])
def test_a_measurement_is_not_a_class(header):
    with pytest.raises(InputError, match="regression"):
        read(header + "".join(f"{n % 2 if header else n / 3},{n / 7}\n" for n in range(8)))


def test_python_refuses_a_measurement_but_not_a_few_fractions():
    X = [[n] for n in range(8)]
    with pytest.raises(InputError, match="regression"):
        train(X, [n / 7 for n in range(8)])
    assert train(X, [0.1] * 4 + [0.9] * 4, epochs=1).classes == [0.1, 0.9]


def test_a_class_of_one_among_large_ones_is_told():
    assert '"7"' in read("a,class\n" + ".5,0\n.6,1\n" * 5 + ".7,7").notes[0]
    assert not read("a,class\n.5,0\n.6,0\n.7,7").notes


def test_words_become_features_and_are_matched_again():
    data = read(WEATHER, label="play").dataset
    assert data.features == ("outlook=cloudy", "outlook=rain", "outlook=sunny", "windy")
    assert data.points[[0, 3]].tolist() == [[0, 0, 1, 0], [0, 0, 1, 1]]
    for text in ("windy,outlook\nYES,rain", "rain,yes", "rain,yes,no\nrain,no,no"):
        assert items(text, data)[0] == [0, 1, 0, 1]
    assert np.isnan(items("outlook,windy\n?,no", data)[0][:3]).all()
    assert rows_of(read_test_set(Pasted(WEATHER), data).dataset) == rows_of(data)
    with pytest.raises(InputError, match=r'Line 2.*"snow"'):
        items("outlook,windy\nsnow,no", data)


def test_words_beside_numbers_are_used_only_when_named():
    text = "mass,fur,class\n1.5,y,a\n2.5,n,b\n3.5,y,a"
    assert read(text).dataset.features == ("mass",)
    assert read(text, features=("mass-fur",)).dataset.points[:, 1].tolist() == [1, 0, 1]


def test_counts_with_a_word_are_words_among_words():
    data = read("doors,boot,class\n" + "2,big,a\n4,small,b\nmore,big,a\n" * 2).dataset
    assert data.features == ("doors=2", "doors=4", "doors=more", "boot")


def test_numbers_left_joined_are_not_words():
    with pytest.raises(InputError, match="splits into"):
        read("a b,class\n" + "0 1,p\n1 0,q\n" * 2, separator=",")


def test_the_limit_covers_the_features_of_words():
    text = "name,class\n" + "".join(f"n{n},{n % 2}\n" for n in range(1001))
    with pytest.raises(InputError, match=r'"name".*1,000 features'):
        read(text, features=("name",))


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (WEATHER, {"label": "play"}),
        (BIASED, {"bias": False}),
        (ONE_HOT, {}),
        (ONE_HOT, {"label": "1", "all_classes": (".5", ".6", ".7", ".8")}),
    ],
)
def test_saved_points_read_back_and_can_be_predicted(tmp_path, text, options):
    data, path = read(text, **options).dataset, tmp_path / "points.csv"
    save_points(path, data)
    back = read_dataset(path).dataset
    assert (back.features, rows_of(back)) == (data.features, rows_of(data))
    assert read_items(path, data.features, words=data.words).points.tolist() == data.points.tolist()


def test_a_name_wins_over_a_range():
    assert read("a,b,1-2,class\n1,2,3,p", features=("1-2",)).dataset.features == ("1-2",)


def test_a_picture_needs_a_feature_a_pixel():
    assert read(CSV, image=(2, 1)).dataset.image == (2, 1)
    with pytest.raises(InputError, match="6 pixels"):
        read(CSV, image=(2, 3))


@pytest.mark.parametrize(
    ("labels", "classes"),
    [
        ("a\r\nb\r\na\r\n", "a,b,a"),
        ("kind\na\nb\na", "a,b,a"),
        ("y\n1\n-1\n1", "1,-1,1"),
        ("1 0 1", "1,0,1"),
        ("big cat\ndog\nbig cat", "big cat,dog,big cat"),
        ("id,label\n1,a\n2,b\n3,a", "a,b,a"),
        ("1 0\n0 1\n1 0", "1,2,1"),
    ],
)
def test_classes_from_a_labels_file(saved, labels, classes):
    data = read("1,.5\n0,.6\n1,.7", labels=saved(labels)).dataset
    assert (data.features, classes_of(data)) == (("x1", "x2"), classes.split(","))


@pytest.mark.parametrize("labels", ["a\nb", "a\nb\na\nb", "0\n1\n0\n1"])
def test_labels_must_be_as_many_as_rows(saved, labels):
    with pytest.raises(InputError, match="for 3 points"):
        read("1,.5\n0,.6\n1,.7", labels=saved(labels))


def two_files(saved, first, second, **options):
    more = (saved(second, "dog.txt"),)
    return read_dataset(saved(first, "cat.txt"), ReadOptions(more_files=more, **options)).dataset


@pytest.mark.parametrize(
    ("first", "second", "classes"),
    [
        (".1 .2\n.3 .4", ".5,.6", "cat cat dog"),
        ("a,b\n.1,.2\n.3,.4", "B,a\n.6,.5", "cat cat dog"),
        (".1 .2 4\n.3 .4 4", ".5 .6 7", "4 4 7"),
        (".1 .2 p\n.3 .4 q", ".5 .6 p", "p q p"),
    ],
)
def test_several_files_are_classes_unless_they_have_their_own(saved, first, second, classes):
    data = two_files(saved, first, second)
    assert data.points.tolist() == [[0.1, 0.2], [0.3, 0.4], [0.5, 0.6]]
    assert classes_of(data) == classes.split()


def test_several_files_in_doubt_or_at_fault(saved):
    bits = "0 1\n1 0\n1 1\n"
    with pytest.raises(OptionNeeded, match="--label file"):
        two_files(saved, bits, bits)
    assert two_files(saved, bits, bits, label="file").classes == ("cat", "dog")
    counted = "".join(f"{n},{n / 7}\n" for n in range(10))
    assert two_files(saved, counted, counted).features == ("x2",)
    with pytest.raises(InputError, match=r"dog\.txt has the columns"):
        two_files(saved, ".1 .2", ".1 .2 .3")
    with pytest.raises(InputError, match=r"Line 2.*dog\.txt"):
        two_files(saved, ".1 .2", ".1 .2\n.3 8O.5")


def test_the_preview_shows_roles_and_turns_clicks_into_options(saved):
    source = Pasted(each_line(ONE_HOT, lambda line: f"1,{line}"))
    options = ReadOptions()
    seen = preview(source)
    assert seen.roles == (Role.BIAS, *[Role.FEATURE] * 2, *[Role.CLASS] * 3)
    assert read_dataset(source, seen.confirmed(options)).bias_input == 1
    options = seen.with_role(options, 1, Role.LEFT_OUT)
    assert read_dataset(source, options).dataset.features == ("x3",)
    options = preview(source, options).with_role(options, 4, Role.CLASS)
    assert classes_of(read_dataset(source, options).dataset) == list("0101")
    for column in (3, 5):
        options = preview(source, options).with_role(options, column, Role.CLASS, one_hot=True)
    assert preview(source, options).classes == ("1", "2", "3")

    seen = preview(Pasted(IDS))
    assert len(read_dataset(Pasted(IDS), seen.confirmed(ReadOptions())).dataset.features) == 3
    seen = preview(Pasted("y,n\nn,y\ny,y"), ReadOptions(labels=saved("a\nb\na")))
    assert (seen.roles, seen.classes) == ((Role.WORDS, Role.WORDS), ("a", "b"))
    seen = preview(saved(".1 .2", "a"), ReadOptions(more_files=(saved(".3 .4", "b"),)))
    assert (seen.columns, seen.label, seen.classes) == (("x1", "x2"), "file", ("a", "b"))


def as_text(matrix, header=""):
    return header + "\n".join(",".join(map(str, row)) for row in matrix)


def bitmaps(count, paper=-1):
    return np.random.default_rng(0).choice([paper, 1], (20, count))


def grey_pictures():
    pixels = np.random.default_rng(0).integers(0, 17, (40, 16)) * (bitmaps(32, 0).reshape(40, 16))
    pixels[:, -1] = [0] * 36 + [1, 2, 1, 2]
    return pixels


@pytest.mark.parametrize("pixels", [bitmaps(35), bitmaps(9, paper=0), grey_pictures()])
@pytest.mark.parametrize("headed", [False, True])
def test_the_last_pixel_is_not_taken_for_the_class_unasked(pixels, headed):
    count = pixels.shape[1]
    text = as_text(pixels, as_text([[f"p{n}" for n in range(count)]]) + "\n" if headed else "")
    with pytest.raises(OptionNeeded, match=f"pixels.*--label {count}.*--labels"):
        read(text)
    assert read(text, label=str(count)).dataset.points.tolist() == pixels[:, :-1].tolist()


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (as_text(bitmaps(26)), {}),
        (as_text(bitmaps(36)), {"image": (7, 5)}),
        (as_text(bitmaps(9), "a,b,c,d,e,f,g,h,vote\n"), {}),
        (as_text(np.column_stack([bitmaps(35), [7, 8] * 10])), {}),
    ],
    ids=["one more than a picture", "a stated picture", "names", "other values"],
)
def test_a_class_after_pixels_raises_no_question(text, options):
    assert len(read(text, **options).dataset.features) == text.splitlines()[0].count(",")


@pytest.mark.parametrize("mark", ["|", " | ", "->"])
@pytest.mark.parametrize(
    "row", ["{0};{1};{0}@{1};{1}", "{0}.5;{1}.5;{0}@{1}", "{1}.5;{0}.5;{0}@c{1}"]
)
def test_a_second_separator_is_named(mark, row):
    text = "\n".join(row.format(a, b) for a in "01" for b in "0101").replace("@", mark)
    with pytest.raises(OptionNeeded, match=f'column 3 .*"{re.escape(mark.strip())}" betw'):
        read(text, separator=";")


@pytest.mark.parametrize("names", [("18-25", "26-40"), ("1 star", "2 stars"), ("a|b", "c")])
def test_classes_with_marks_in_their_names_are_no_joined_values(names):
    text = "\n".join(f"{n}.5,{n % 3}.25,{names[n % 2]}" for n in range(8))
    assert read(text).dataset.classes == names
