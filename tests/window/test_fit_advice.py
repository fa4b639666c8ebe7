"""The chart of the loss, and the Why tab, for numeric targets and for runs with test points."""

import pytest

from tests.engine.advising import curve
from tests.window.showing import load


@pytest.mark.parametrize("options", [{"rate": 5}, {"rule": "network", "hidden": (3, 2)}])
def test_numeric_targets_get_no_verdict(user, options):
    load(user, curve(12), "End", epochs=5, **options)
    why = user.open_tab(user.panes.why)
    assert not (why.sentence.text() or why.widest.isVisible())
    user.panes.errors.grab()
