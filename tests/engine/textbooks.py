"""Published exercises in descent. Their numbers are in the tests that use them."""

from perceptron_gui.learning.presets import settings_for
from perceptron_gui.learning.settings import Settings
from perceptron_gui.runs.run import Run
from tests.engine.cases import numeric


def run_of(data, preset=None, **options):
    plain = Settings(targets=len(data.target_names))
    return Run(data, settings_for(preset, plain, **{"order": "file"} | options))


MAZUR = run_of(
    numeric([[0.05, 0.1]], [[0.01, 0.99]]),
    rule="network",
    hidden=2,
    activation="sigmoid",
    output="sigmoid",
    rate=0.5,
    fixed_bias=True,
    init=(0.35, 0.15, 0.2, 0.35, 0.25, 0.3, 0.6, 0.4, 0.45, 0.6, 0.5, 0.55),
)
HAGAN = run_of(
    numeric([[1]], [[1.707]]),
    "hagan",
    rule="network",
    hidden=2,
    activation="sigmoid",
    rate=0.1,
    init=(-0.48, -0.27, -0.13, -0.41, 0.48, 0.09, -0.17),
)
