import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from perceptron_gui.base.errors import InputError
from perceptron_gui.explain.equation import equation_latex, equation_lines, equation_text
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.text.markup import pretty_name
from perceptron_gui.text.numbers import parse_number, show
from tests.exports.samples import AND, model_of


@pytest.mark.parametrize(
    ("value", "digits", "text"),
    [
        (0.6000000000000001, 6, "0.6"),
        (0.6000000000000001, 17, "0.6"),
        (-0.0, 6, "0"),
        (-6e-10, 6, "−6e−10"),
        (1234.5, 3, "1230"),
        (100, 6, "100"),
        (999999.9, 6, "1e6"),
        (0.00012345678, 3, "0.000123"),
        (-float("inf"), 6, "−∞"),
    ],
)
def test_show(value, digits, text):
    assert show(value, digits) == text


@given(st.floats(-1e308, 1e308, allow_subnormal=False))
def test_what_is_shown_can_be_typed_back(value):
    assert parse_number(show(value)) == pytest.approx(value, rel=5.1e-6, abs=0)


@pytest.mark.parametrize(("text", "value"), [(" −0,5 ", -0.5), ("0,125", 0.125), ("+.5E1", 5)])
def test_typed_numbers(text, value):
    assert parse_number(text) == value


@pytest.mark.parametrize("text", ["", "nan", "inf", "1e999", "1_0", "1,000", "1,2,3", "8O"])
def test_what_is_not_one_finite_number_is_refused(text):
    with pytest.raises(InputError):
        parse_number(text)


def test_only_numbered_names_get_subscripts():
    assert [pretty_name(name) for name in ("x12", "CO2", "x")] == ["x₁₂", "CO2", "x"]


def test_and_gate():
    model = model_of(AND, order="file")
    assert equation_lines(model) == ["0.4·x₁ + 0.2·x₂ − 0.6 = 0"]
    assert equation_text(model) == "0.4*x1 + 0.2*x2 - 0.6 = 0"
    assert equation_latex(model) == r"0.4 \cdot x_{1} + 0.2 \cdot x_{2} - 0.6 = 0"


def test_kesler_with_a_lift_and_odd_names():
    matrix = np.array([[0, -1 / 3, 6e-10], [0, 0, -2]])
    model = Model(("50% a",), ("A", "b_}"), Settings(lift="quadratic", bias=False), (matrix,))
    assert equation_lines(model, 2)[0] == "z(A) = −0.33·50% a + 6e−10·50% a²"
    assert equation_text(model).splitlines() == [
        "z(A) = -0.333333333333*[50% a] + 6e-10*[50% a]^2",
        "z(b_}) = 0*[50% a] - 2*[50% a]^2",
    ]
    latex = equation_latex(model).splitlines()
    assert latex[1].endswith(r"+ 6 \times 10^{-10} \cdot \text{50\% a}^2 \\")
    assert latex[2].startswith(r"z(\text{b\_\}}) &= 0")
