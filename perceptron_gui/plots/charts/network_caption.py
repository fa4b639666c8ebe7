"""The two lines under a network's diagram: what is being looked at, and what can be done."""

from perceptron_gui.explain.step_parts import Beat, WeightPlace
from perceptron_gui.explain.weight_table import weight_in_words
from perceptron_gui.plots.charts.diagram import Focus
from perceptron_gui.plots.charts.network_numbers import NetworkNumbers
from perceptron_gui.plots.charts.unit_pictures import has_pictures
from perceptron_gui.text.numbers import show

_LONGEST_NAMES = 12


def subject_line(
    numbers: NetworkNumbers, focus: Focus, unit: tuple[int, int] | None, weight: WeightPlace | None
) -> str:
    """Describe the `unit` or `weight` under the pointer, the chosen weight, or else the moment."""
    if focus.is_typing and focus.weight:
        units = ", in the data’s own units" * numbers.is_standardized
        return weight_in_words(numbers.frame.model, focus.weight) + units
    if unit:
        return _of_a_unit(numbers, *unit)
    if place := weight or focus.weight:
        return _of_a_weight(numbers, place)
    return _of_the_step(numbers) or _of_the_pictures(numbers)


def hint_line(numbers: NetworkNumbers, focus: Focus, is_summary: bool) -> str:
    if focus.is_typing:
        return "Enter or Tab goes on to the next, and Escape stops."
    if is_summary:
        return "⋮ A large layer shows only its strongest units."
    if not focus.shows_hints:
        return ""
    if numbers.frame.model.settings.why_untrainable and numbers.row is not None:
        return "Press → for the next row, or click a weight to type it."
    if numbers.step is None:
        return "Click a weight to type it, or press Enter to start typing."
    if focus.weight:
        return "Click it again to type another, or press Escape."
    return "Click a weight for its chain rule."


def _of_a_unit(numbers: NetworkNumbers, layer: int, unit: int) -> str:
    settings = numbers.frame.model.settings
    if (sums := numbers.layers[layer].sums) is not None:
        known = [(settings.symbols.score, sums[unit]), *numbers.known(layer, unit)]
        return ",  ".join(f"{name} = {show(number, 5)}" for name, number in known)
    if settings.bias:
        return _of_a_weight(numbers, WeightPlace(layer, unit, 0))
    return numbers.names[layer + 1][unit]


def _of_a_weight(numbers: NetworkNumbers, place: WeightPlace) -> str:
    weight, change = numbers.weight(place)
    before = f"{show(weight - change)} → " if change else ""
    return f"{weight_in_words(numbers.frame.model, place)}: {before}{show(weight)}"


def _of_the_step(numbers: NetworkNumbers) -> str:
    model, stage = numbers.frame.model, numbers.frame.stage
    if stage and stage.beat is Beat.SCORE:
        return "Forwards → each unit of this layer sums its inputs."
    if stage and stage.beat is Beat.DELTA:
        source = "the error" if stage.layer == len(model.hidden_layers) else "the next layer"
        return f"Backwards ← this layer gets its {model.settings.symbols.delta} from {source}."
    is_new = numbers.visit and numbers.is_after_update
    return "New weights, with the units’ numbers from before." if is_new else ""


def _of_the_pictures(numbers: NetworkNumbers) -> str:
    model, axes = numbers.frame.model, numbers.frame.project.shown_axes
    if not has_pictures(model):
        return "Each disc is a unit" + ", coloured by its output" * (numbers.row is not None) + "."
    over = " and ".join(numbers.names[0][axis] for axis in axes)
    if len(axes) == 1:
        return f"Each curve is a unit’s output over {over}."
    over = over if len(over) <= _LONGEST_NAMES else "two inputs"
    return f"Squares map outputs over {over}{'; purple is high' * bool(model.hidden_layers)}."
