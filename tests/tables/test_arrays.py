import io
import pickle
import struct
import zlib

import numpy as np
import pytest
from scipy.io import savemat
from scipy.sparse import csc_array

from perceptron_gui.base.errors import InputError
from perceptron_gui.files.tables.formats import refusals
from perceptron_gui.files.tables.options import OptionNeeded, ReadOptions
from perceptron_gui.files.tables.previewing import preview
from perceptron_gui.files.tables.reading import read_dataset
from tests.tables.pets import ROWS, rows_of

X = np.array([row[:2] for row in ROWS])
Y = np.array([0, 1] * 3)
WORDS = np.array([row[2] for row in ROWS])
TABLE = np.column_stack([X, Y])
EXPECTED = [(*point, str(label)) for point, label in zip(X.tolist(), Y, strict=True)]


def written(save, *values, **named):
    stream = io.BytesIO()
    save(stream, *values, **named)
    return stream.getvalue()


def npz(**arrays):
    return written(np.savez_compressed, **arrays)


def mat(**arrays):
    return written(savemat, arrays, do_compression=True)


def header_only(shape, kind="<f8"):
    fields = {"descr": kind, "fortran_order": False, "shape": shape}
    return written(np.lib.format.write_array_header_1_0, fields)


@pytest.mark.parametrize("save", [npz, mat])
@pytest.mark.parametrize(
    "arrays",
    [
        {"data": TABLE, "rate": 0.1, "weights": np.ones(3)},
        {"y": Y, "X": X},
        {"P": X.T, "T": Y[None]},
        {"y": Y, "a": X[:, 0], "b": X[:, 1]},
    ],
    ids=["matrix", "pair", "a point a column", "vectors"],
)
def test_named_arrays(saved, save, arrays):
    assert rows_of(read_dataset(saved(save(**arrays))).dataset) == EXPECTED


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (written(np.save, np.asfortranarray(TABLE.astype(">f8"))), EXPECTED),
        (written(np.save, np.array(ROWS)), ROWS),
        (written(np.save, np.rec.fromrecords(ROWS, names="h,w,class")), ROWS),
        (npz(images=X.reshape(6, 2, 1), labels=WORDS), ROWS),
        (mat(X=csc_array(X), y=WORDS), ROWS),
        (written(savemat, {"X": csc_array(X), "about": {"a": 1j}, "y": WORDS}), ROWS),
    ],
    ids=["numbers", "text", "fields", "pictures", "sparse", "not compressed"],
)
def test_kinds_of_array(saved, content, rows):
    assert rows_of(read_dataset(saved(content)).dataset) == rows


@pytest.mark.parametrize("save", [npz, mat])
def test_several_that_fit_are_a_question(saved, save):
    path = saved(save(X_train=X, y_train=Y, X_test=X[:4], y_test=Y[:4]))
    with pytest.raises(OptionNeeded, match=r"X_train\+y_train.*X_test\+y_test.*--sheet"):
        read_dataset(path)
    assert preview(path).sheets == ("X_train+y_train", "X_test+y_test")
    assert rows_of(read_dataset(path, ReadOptions(sheet="X_test+y_test")).dataset) == EXPECTED[:4]
    for sheet, message in [("Z", "no array"), ("X_train+y_test", "differ in length")]:
        with pytest.raises(OptionNeeded, match=message):
            read_dataset(path, ReadOptions(sheet=sheet))


def test_a_vector_with_no_telling_name_is_a_question(saved):
    with pytest.raises(OptionNeeded, match=r"arr_0\+arr_1"):
        read_dataset(saved(written(np.savez, X, Y)))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (written(np.save, np.array(ROWS, object)), "pickled"),
        (pickle.dumps(ROWS), "pickle"),
        (written(np.save, TABLE * 1j), "complex"),
        (written(np.save, TABLE)[:-9], "cut short"),
        (written(np.save, np.where(TABLE == 55, np.inf, TABLE)), 'Row 3, column "x2"'),
        (header_only((10**7, 2)), "5,000,000 rows"),
        (header_only((9, 2000)), "1,000 features"),
        (header_only((9, 9), "<U99999999"), "1 GB"),
        (b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM", "v7.3.*-v7"),
        (mat(X=X, y=WORDS.astype(object)), "cell array"),
        (mat(X=csc_array((10**6, 1000))), "100,000,000 cells"),
        (written(savemat, {"a": X}).replace(b"a\0\0\0\x09", b"a\0\0\0\x63"), "damaged"),
        (mat(rate=1), "no matrix"),
        (npz(**{f"a{n}": Y for n in range(201)}), "200 arrays"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(saved, content, message):
    with pytest.raises(InputError, match=message):
        read_dataset(saved(content))


@pytest.mark.parametrize("save", [npz, mat])
def test_the_limit_on_unpacking(saved, monkeypatch, save):
    monkeypatch.setattr(refusals, "MAX_FILE_BYTES", 10_000)
    with pytest.raises(InputError, match="unpacks"):
        read_dataset(saved(save(a=np.zeros((999, 3)))))


def test_an_array_with_every_row_skipped_has_an_empty_preview(tmp_path):
    np.save(path := tmp_path / "table.npy", TABLE)
    options = ReadOptions(skip_lines=len(TABLE))
    assert preview(path, options).rows == ()
    with pytest.raises(InputError, match="no rows"):
        read_dataset(path, options)


def with_object(content, name, compressed):
    """Put a MATLAB string before the other variables. Such an object has no dimensions."""

    def part(kind, body):
        return struct.pack("<II", kind, len(body)) + body + bytes(-len(body) % 8)

    def text(body):
        small = struct.pack("<HH", 1, len(body)) + body.ljust(4, b"\0")
        return small if len(body) <= 4 else part(1, body)

    reference = written(savemat, {"r": np.ones((6, 1), np.uint32)})[128:]
    names = b"".join(map(text, (name.encode(), b"MCOS", b"string")))
    variable = part(14, part(6, struct.pack("<II", 17, 0)) + names + reference)
    if compressed:
        packed = zlib.compress(variable)
        variable = struct.pack("<II", 15, len(packed)) + packed
    return content[:128] + variable + content[128:]


@pytest.mark.parametrize("save", [npz, mat])
@pytest.mark.parametrize(
    "needed", [{"X": X, "y": Y}, {"data": TABLE}, {"a": X[:, 0], "b": X[:, 1], "y": Y}]
)
@pytest.mark.parametrize(
    "unused",
    [np.array(["tall", "big"]), np.array(["a", "b"], object), np.eye(2).astype(object), {"a": 1}],
)
def test_an_unused_array_of_text_or_objects_is_passed_over(saved, save, needed, unused):
    reading = read_dataset(saved(save(about=unused, **needed)))
    assert rows_of(reading.dataset) == EXPECTED
    assert '"about"' in reading.notes[0]


@pytest.mark.parametrize("compressed", [False, True])
def test_a_matlab_string_is_refused_only_where_it_is_needed(saved, compressed):
    reading = read_dataset(saved(with_object(mat(X=X, y=Y), "description", compressed)))
    assert rows_of(reading.dataset) == EXPECTED and '"description"' in reading.notes[0]
    with pytest.raises(InputError, match='"y" is a string'):
        read_dataset(saved(with_object(mat(X=TABLE), "y", compressed)))


def test_objects_that_may_be_the_classes_are_not_passed_over(saved):
    path = saved(written(np.savez, TABLE, WORDS.astype(object)))
    with pytest.raises(OptionNeeded, match=r'"arr_1" holds pickled.*--sheet arr_0'):
        read_dataset(path)
    with pytest.raises(InputError, match="pickled"):
        read_dataset(path, ReadOptions(sheet="arr_0+arr_1"))
    assert rows_of(read_dataset(path, ReadOptions(sheet="arr_0")).dataset) == EXPECTED


def octave(name, matrix, kind="matrix"):
    head = f"# name: {name}\n# type: {kind}\n# rows: {len(matrix)}\n# columns: {matrix.shape[1]}\n"
    return head + written(np.savetxt, matrix).decode() + "\n\n"


def test_octave_text_is_read_only_as_one_plain_matrix(saved):
    assert rows_of(read_dataset(saved(octave("data", TABLE))).dataset) == EXPECTED
    for text in (octave("a", TABLE) + octave("b", TABLE), octave("a", TABLE, "sparse matrix")):
        with pytest.raises(InputError, match=r'Octave.*"a".*-v7'):
            read_dataset(saved(text))
