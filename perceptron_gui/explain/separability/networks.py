"""The verdict on a network: whether its boundary can bend, and whether it has to."""

from perceptron_gui.explain.separability.deciding import find
from perceptron_gui.explain.separability.setup import Setup
from perceptron_gui.explain.separability.verdict import Verdict
from perceptron_gui.learning.settings import Settings

_NO_PROMISE = (
    "Backpropagation only follows the slope from its start, so nothing promises that it gets "
    "every point right."
)


def why_straight(settings: Settings) -> str:
    """Say why a network separates no more than straight boundaries do, or nothing if it can."""
    units = settings.hidden_units
    if not units:
        return "there is no hidden layer to bend it"
    if settings.activation == "linear":
        return "linear units cannot bend it, since a sum of straight scores is straight"
    if max(units) == 1:
        return f"one hidden unit{' a layer' * (len(units) > 1)} cannot bend it"
    return ""


def network_verdict(setup: Setup) -> Verdict:
    settings = setup.settings
    finding, opening = find(setup.changed(rule="auto", bias=True)), ""
    if finding.separable:
        proviso = "" if settings.learns_bias else "with a bias that learns, "
        lines = f"{proviso}straight boundaries"
        opening = f"These classes need no hidden layer: {lines} can keep them apart."
    elif finding.separable is not None:
        opening = "No straight boundary can keep these classes apart"
        if reason := why_straight(settings):
            sentence = f"{opening}, and {reason}."
            return Verdict(separable=False, sentence=sentence, witness=finding.witness)
        if settings.hidden_units[0] == 1:
            opening += ", and a first layer of one unit allows only parallel ones."
        else:
            opening += ", but hidden units can bend it."
    ending = _NO_PROMISE
    if reason := settings.why_untrainable:
        ending = f"{reason} The network only runs forwards, from its starting weights."
    return Verdict(separable=None, sentence=f"{opening} {ending}".strip())
