import os

import pytest
from hypothesis import HealthCheck, settings

from perceptron_gui.learning import trainer

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["PYTEST_QT_API"] = "pyside6"

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.register_profile("quick", settings.get_profile("seeded"), max_examples=20)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _as_in_a_new_process():
    """The work of earlier tests must not decide whether this one's runs are compiled."""
    trainer._plain_seconds.clear()
