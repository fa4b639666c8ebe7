"""A step in each book's symbols, against the arithmetic as the book would print it."""

from dataclasses import replace

import pytest

from perceptron_gui.explain.kinds import step_lines, table_for
from perceptron_gui.learning.presets import PRESETS, settings_for
from perceptron_gui.runs.run import Run
from perceptron_gui.runs.timeline import Timeline
from tests.engine.cases import dataset

TWO = replace(dataset([[2, 3], [1, -1]], [0, 1]), classes=("-1", "1"))
THREE = replace(dataset([[2, 3], [1, -1], [0, 4]], [1, 2, 0]), classes=("A", "B", "C"))


def worked(data, preset, number=1, **options):
    """The lines of a step, and its row of the table."""
    run = Run(data, settings_for(preset, **options))
    timeline = Timeline(run)
    timeline.seek(number)
    step, table = timeline.last_step(), table_for(run)
    lines = [" ".join(f"{line.name}: {line.text}".split()) for line in step_lines(step, run)]
    return lines, dict(zip(table.header, table.row(step), strict=True))


@pytest.mark.parametrize(
    ("preset", "guess", "update", "weights"),
    [
        ("mit", "z = 0, so h = 0: neither class", "y x = (−1)·x = (−2, −3, −1)", "θ₁ θ₂ θ₀"),
        ("cs188", "z = 0, so y = +1: class 1", "y* f = (−1)·f = (−1, −2, −3)", "w₀ w₁ w₂"),
        ("hagan", "n = 0, so a = 1: class 1", "e p = (0 − 1)·p = (−2, −3, −1)", "w₁ w₂ b"),
        (
            "fausett",
            "−0.2 ≤ y_in ≤ 0.2, so y = 0: neither class",
            "α t x = 1·(−1)·x = (−2, −3, −1)",
            "w₁ w₂ b",
        ),
        (
            "zurada",
            "net = 0, so o = +1: class 1",
            "½ c (d − o) y = 1·(−1)·y = (−2, −3, 1)",
            "w₁ w₂ w₃",
        ),
    ],
)
def test_a_first_mistake_in_each_notation(preset, guess, update, weights):
    lines, row = worked(TWO, preset)
    assert (lines[2], lines[4]) == (f"Guess: {guess}", f"Update: {update}")
    assert list(row)[-3:] == weights.split()
    assert update.endswith(
        f"({', '.join(f'{row[w]:g}' for w in weights.split())})".replace("-", "−")
    )


def test_a_tie_that_is_a_mistake_is_a_guess_of_0_even_beside_a_class_called_0():
    row = worked(TWO, None, tie="mistake", order="file")[1]
    assert (row["guess"], row["truth"]) == (0, "-1")
    row = worked(replace(TWO, classes=("0", "1")), None, tie="mistake", order="file")[1]
    assert (row["guess"], row["truth"]) == (0, -1)


def test_a_threshold_is_taken_from_the_score():
    lines, _ = worked(TWO, "zero-one", bias=False, threshold=0.2, init=(0.3, -0.1))
    assert lines[1] == "Score: z = 0.3·2 + (−0.1)·3 − 0.2 = 0.1"


def test_a_summed_batch_is_not_divided():
    lines, row = worked(TWO, "duda-hart")
    assert lines[1:3] == ["Sum: Σ t y = (0, −1, −4)", "Update: η·sum = 1·sum = (0, −1, −4)"]
    assert [row[name] for name in ("Σ t·y₂", "Δa₂", "a₂")] == [-4, -4, -4]


def test_all_rivals_lose():
    lines, _ = worked(THREE, "li-hang", rivals="all")
    assert "Update: B gains and A, C lose η x = (2, 3, 1)" in lines


def test_each_neuron_answers_for_itself():
    lines, row = worked(THREE, "hagan")
    assert lines[1] == "A: n = 0·2 + 0·3 + 0·1 = 0, so a = 1"
    assert "Update: A, C lose p = (2, 3, 1)" in lines
    assert [row[f"e({name})"] for name in "ABC"] == [-1, 0, -1]


def test_hebb_updates_on_a_right_guess():
    lines, _ = worked(TWO, "li-hang", rule="hebb", init=(-1, 0, 0))
    assert lines[3:5] == [
        "Truth: y = −1: class -1, right",
        "Update: η y x = 1·(−1)·x = (−2, −3, −1)",
    ]


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("data", [TWO, THREE])
def test_the_last_step_of_any_course_changes_nothing(preset, data):
    lines, row = worked(data, preset, 10**6)
    assert lines[-1].startswith("Update: none")
    assert not any(value for name, value in row.items() if name.startswith("Δ"))


def test_adaline_learns_from_a_point_that_is_already_right():
    lines, row = worked(TWO, None, rule="adaline", init=(0.5, 0.25, -1), rate=0.1, order="file")
    assert lines[1:] == [
        "Score: z = 0.5·1 + 0.25·2 + (−1)·3 = −2",
        "Truth: t = −1: class -1, right",
        "Loss: 1 on this point",
        "Update: η (t − z) x = 0.1·(−1 − (−2))·x = (0.1, 0.2, 0.3)",
        "New w: (0.5, 0.25, −1) → (0.6, 0.45, −0.7)",
    ]
    assert (row["t − z"], row["loss"], row["w₁"]) == (1, 1, 0.45)


def test_logistic_regression_writes_its_targets_as_0_and_1():
    lines, row = worked(TWO, None, rule="logistic", init=(1, -2, 1), rate=0.5, order="file")
    assert lines[2:6] == [
        "Output: σ(z) = 0.5, the chance of class 1",
        "Truth: t = 0: class -1, a mistake",
        "Loss: 0.693147 on this point",
        "Update: η (t − σ(z)) x = 0.5·(0 − 0.5)·x = (−0.25, −0.5, −0.75)",
    ]
    assert [row[name] for name in ("σ(z)", "truth", "w₀", "w₁", "w₂")] == [0.5, 0, 0.75, -2.5, 0.25]


def test_a_kernel_step_writes_its_sum_out():
    options = {"kernel": "polynomial", "degree": 2, "gamma": 1, "coef0": 3, "order": "file"}
    lines, row = worked(TWO, None, 2, rule="kernel", **options)
    assert lines[1:3] == [  # K = (2·1 + 3·(−1) + 3)²
        "K: row 1: 4",
        "Score: z = Σ α t (K + 1) = 1·(−1)·(4 + 1) = −5",
    ]
    assert lines[-1] == "Update: this row’s α: 0 → 1"
    assert (row["score"], row["α₁"], row["α₂"]) == (-5, 1, 1)


def test_a_step_of_backpropagation_as_on_paper():
    start = 0, 1, 0, 1, 0, -1, -1, 0.5, 2
    lines, row = worked(
        TWO, None, rule="network", hidden=2, activation="relu", init=start, rate=0.5, order="file"
    )
    assert lines[1:] == [
        "h₁: z = 0·1 + 1·2 + 0·3 = 2; relu(z) = 2",
        "h₂: z = 1·1 + 0·2 + (−1)·3 = −2; relu(z) = 0",
        "o: z = (−1)·1 + 0.5·2 + 2·0 = 0; σ(z) = 0.5",
        "Truth: t = 0: class -1, a mistake",
        "Error: E = −(t ln o + (1 − t) ln(1 − o)) = −ln(1 − 0.5) = 0.693147",
        "δ o: t − o = 0 − 0.5 = −0.5",
        "δ h₁: [h₁ > 0]·w δ = [2 > 0]·0.5·(−0.5) = −0.25",
        "δ h₂: [h₂ > 0]·w δ = [0 > 0]·2·(−0.5) = 0",
        "w o: ∂E/∂w = −δ h = −(−0.5)·(1, 2, 0) = (0.5, 1, 0)",
        ": gains −η ∂E/∂w = (−0.25, −0.5, 0), and is now (−1.25, 0, 2)",
        "w h₁: ∂E/∂w = −δ x = −(−0.25)·(1, 2, 3) = (0.25, 0.5, 0.75)",
        ": gains −η ∂E/∂w = (−0.125, −0.25, −0.375), and is now (−0.125, 0.75, −0.375)",
        "w h₂: ∂E/∂w = −δ x = −0·(1, 2, 3) = (0, 0, 0)",
        ": gains −η ∂E/∂w = (0, 0, 0), and is now (1, 0, −1)",
    ]
    assert [row[f"δ {unit}"] for unit in ("o", "h₁", "h₂")] == [-0.5, -0.25, 0]
    assert list(row.values())[-9:] == [-0.125, 0.75, -0.375, 1, 0, -1, -1.25, 0, 2]


@pytest.mark.parametrize("data", [TWO, THREE], ids=["two", "three"])
@pytest.mark.parametrize(
    "rule", ["adaline", "batch-adaline", "logistic", "batch-logistic", "kernel", "network"]
)
def test_every_notation_writes_a_full_row_for_the_later_rules(data, rule):
    for notation in ("standard", *PRESETS):
        lines, row = worked(data, None, 2, rule=rule, notation=notation)
        assert len(lines) > 2 and "nan" not in f"{lines}{row}"


def test_a_rules_own_quantities_are_worked_out_in_the_books_symbols():
    lines, row = worked(TWO, "hagan", 2, rule="passive-aggressive", aggressiveness=0.25)
    # Step 1 leaves w = −(2, 3, 1)/14, which scores the second point 0.
    assert "With: C = 0.25; ℓ = max(0, 1 − t n) = max(0, 1 − 1·0) = 1; ‖p‖² = 3" in lines
    assert "Update: min(C, ℓ/‖p‖²) t p = min(0.25, 1/3)·1·p = 0.25·p = (0.25, −0.25, 0.25)" in lines
    assert (row["ℓ"], row["‖p‖²"], row["Δw₂"]) == (1, 3, -0.25) and "C" not in row


def test_each_neuron_has_its_own_quantities():
    lines, row = worked(THREE, "standard", 2, rule="passive-aggressive", order=(1, 3))
    # Step 1 gives B (1, 2, 3)/14, so it scores the point (0, 4) at 13/14, and A at −13/14.
    gains = "= 1.92857; ‖x‖² = 17; so it gains min(1, 1.92857/17)·(−1)·x"
    assert f"B: C = 1; ℓ = max(0, 1 − t z) = max(0, 1 − (−1)·0.928571) {gains}" in lines
    assert [row[f"ℓ({name})"] for name in "ABC"] == pytest.approx([27 / 14, 27 / 14, 1 / 14])


def test_a_point_at_the_origin_without_a_bias_moves_nothing():
    data = dataset([[0, 0], [1, 1]], [0, 1])
    lines, _ = worked(data, "standard", rule="passive-aggressive", order="file", bias=False)
    assert lines[-2].endswith("= 1; ‖x‖² = 0") and lines[-1] == "Update: none: w stays (0, 0)"
