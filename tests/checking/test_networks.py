"""On random small networks, wrong work is not approved, and right work is not called wrong."""

from collections import Counter, defaultdict

import pytest

from tests.checking.networks import outcomes


@pytest.fixture(scope="module")
def counts():
    found = defaultdict(Counter)
    for work, _, digits, outcome in outcomes(0, 5):
        found["right" if work.startswith("right") else "wrong"][outcome] += 1
        found[work, digits > 4][outcome] += 1
    return found


def test_right_work_is_never_called_wrong_and_passes_with_enough_digits(counts):
    assert {*counts["right"]} == {"approved", "unconfirmed"}
    for work in ("right, exact", "right, rounded"):
        assert counts[work, True]["approved"] >= 0.8 * counts[work, True].total()


def test_wrong_work_is_not_approved(counts):
    assert counts["wrong"]["approved"] <= 0.02 * counts["wrong"].total()
    assert not counts["a slip", False]["approved"] + counts["a slip", True]["approved"]


def test_a_slip_is_named_as_what_it_is(counts):
    assert counts["a slip", True]["named"] >= 0.9 * counts["a slip", True].total()
    assert counts["wrong"]["misnamed"] <= 0.02 * counts["wrong"].total()
