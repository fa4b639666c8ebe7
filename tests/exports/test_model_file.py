import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from perceptron_gui import train
from perceptron_gui.base.errors import InputError
from perceptron_gui.files.exports import export_model
from perceptron_gui.files.model_file import is_model_file, model_document, read_model
from tests.exports.samples import AND, iris, model_of

VERSION_1 = Path(__file__).with_name("version_1.json")


def test_version_1_opens():
    model = read_model(VERSION_1)
    assert model.guesses(AND.points).tolist() == [0, 0, 0, 1]
    assert model.matrix.tolist() == [[-0.6, 0.4, 0.2]]
    assert (model.training.steps, model.training.updates) == (24, 11)


def test_saved_settings_repeat_the_run(tmp_path):
    data = iris(2)
    options = {"lift": "quadratic", "keep": "averaged", "init": np.arange(15) / 7, "seed": 5}
    model = model_of(data, standardize=True, rate=1 / 3, **options)
    export_model(model, tmp_path / "m.json")
    document = json.loads((tmp_path / "m.json").read_bytes())
    assert document == model_document(read_model(tmp_path / "m.json"))
    again = train(data.points, data.labels, **document["settings"])
    assert again.weights.tolist() == document["weights"]
    assert document["weights"] == model.weights.tolist()
    assert document["terms"][-1] == "class²"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 99}, "newer"),
        ({"version": "1"}, "version"),
        ({"format": "other"}, "not a model file"),
        ({"weights": [[0.4]]}, "1 by 2 finite numbers"),
        ({"weights": [[0.4, "0.2"]]}, "weights"),
        ({"bias": [float("nan")]}, "bias"),
        ({"bias": [10**400]}, "damaged"),
        ({"classes": ["a", "a"]}, "different names"),
        ({"classes": ["a", "b", "c"]}, "3 finite numbers"),
        ({"settings": {"tie": "toss"}}, "tie"),
        ({"rule": "winnow"}, "winnow.* newer"),
        ({"settings": {"hidden": {"conv": 3}}}, "hidden.* newer"),
        ({"settings": {"dropout": 0.9}}, "'dropout', which this Perceptron GUI does not know"),
    ],
)
def test_a_bad_field_is_named(tmp_path, change, message):
    path = tmp_path / "m.json"
    path.write_text(json.dumps(json.loads(VERSION_1.read_bytes()) | change))
    with pytest.raises(InputError, match=message):
        read_model(path)


@pytest.mark.parametrize("content", [b"", b"\xff\xfe\x00", b"[" * 10**5, b"9" * 10**4, b"a,b\n1,2"])
def test_other_bytes_are_not_a_model(tmp_path, content):
    (tmp_path / "m.json").write_bytes(content)
    with pytest.raises(InputError, match="not a model file"):
        read_model(tmp_path / "m.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_again_by_an_editor_opens(tmp_path, encoding):
    (tmp_path / "m.json").write_text(VERSION_1.read_text(), encoding)
    assert read_model(tmp_path / "m.json").classes == ("-1", "1")


def places(node):
    """Every (container, key) of a document."""
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.sampled_from(["", "\ud800", "1"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("1"), inner),
    max_leaves=5,
)


def damaged_file(document, tmp_path_factory, draws):
    every = list(places(document))
    container, key = every[draws.draw(st.integers(0, len(every) - 1))]
    container[key] = draws.draw(JSON)
    if draws.draw(st.integers(0, 4)) == 4:
        del container[key]
    path = tmp_path_factory.getbasetemp() / "damaged.json"
    path.write_text(json.dumps(document))
    return path


@settings(max_examples=400)
@given(st.data())
def test_any_damage_gives_a_usable_model_or_a_message(tmp_path_factory, draws):
    path = damaged_file(model_document(model_of(AND)), tmp_path_factory, draws)
    try:
        model = read_model(path)
    except InputError as error:
        assert "damaged.json" in str(error)
    else:
        assert model.matrix.shape == (1, 3) and np.isfinite(model.matrix).all()
        assert json.dumps(model_document(model), ensure_ascii=False, allow_nan=False).encode()


@pytest.mark.parametrize("padding", [0, 4070, 10_000])
def test_a_model_is_told_from_a_table_wherever_its_format_stands(tmp_path, padding):
    path = tmp_path / "m.json"
    path.write_text(" " * padding + VERSION_1.read_text("utf-8"), "utf-8")
    assert is_model_file(path)
    path.write_text(" " * padding + '[{"x": 1, "class": "a"}]')
    assert not is_model_file(path)
