"""A model as Python source that needs nothing installed."""

from pprint import pformat

from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.data.words import columns_of, words_document
from perceptron_gui.files.exports.formats import choices_of, names_of
from perceptron_gui.learning.model import Model, layer_prefixes

# Names enter the source only as literals, never in a comment or a docstring.
_MODULE = '''\
"""A {title}, exported by Perceptron GUI.

predict(point) gives {answer}, and predict(points) a list of them.
A point is a sequence of {values} in the order of {columns}, or a dict with those keys,
in the data's own units.
"""

import math

{constants}
# A sum is a tie when it is at most this share of the summed sizes of its terms.
TOLERANCE = {tolerance!r}


def predict(points):
    """The prediction for one point, or a list of those for many."""
    return _for_each(points, _prediction)
{probabilities}

def _for_each(points, answer):
    if hasattr(points, "columns"):  # A data frame.
        named = {{str(name): points[name] for name in points.columns}}
        points = zip(*(named[name] for name in {columns}))
    elif hasattr(points, "keys"):
        return answer(_scores(points))
    points = list(points)
    if points and (isinstance(points[0], str) or not hasattr(points[0], "__len__")):
        return answer(_scores(points))
    return [answer(_scores(point)) for point in points]


def _prediction(scores):
{decision}

def _scores(point):
    if hasattr(point, "keys"):
        point = [point[name] for name in {columns}]
    point = list(point)
    if len(point) != len({columns}):
        raise ValueError(f"A point needs {{len({columns})}} values, not {{len(point)}}.")
    values = [float(value) for value in {numbers}]
    if not all(map(math.isfinite, values)):
        raise ValueError("A value is missing or infinite.")
    terms = _terms(values)
    return [_score(bias, weights, terms) for bias, weights in zip(BIAS, WEIGHTS)]


def _terms(values):
{terms}

def _score(bias, weights, terms):
    """The score, and the summed sizes of its terms."""
    score, size = bias, abs(bias)
    for weight, term in zip(weights, terms):
        score += weight * term
        size += abs(weight * term)
    if not math.isfinite(size):
        raise ValueError("A value is too large to score.")
    return score, size
{helpers}'''

_WORDS = '''

def _features(point):
    """Of two words, the second is 1. Of more, each is a feature that is 1 or 0."""
    values = dict(zip(COLUMNS, point))
    for name, words in WORDS.items():
        typed = str(values[name])
        alike = [word for word in words if word.casefold() == typed.strip().casefold()]
        if typed not in words and len(alike) != 1:
            raise ValueError(f"{name} must be one of {words}, not {typed!r}.")
        own = typed if typed in words else alike[0]
        values.update({f"{name}={word}": word == own for word in words})
        values[name] = words.index(own)
    return [values[name] for name in FEATURES]
'''

_HIDDEN = '    """The values of the hidden units."""\n'
_LAYER = """\
    sums = _sums(_score(bias, weights, values) for bias, weights in zip({0}BIAS, {0}WEIGHTS))
    {1} [{2} for z in sums]
"""
_ACTIVATIONS = {
    "tanh": "math.tanh(z)",
    "sigmoid": "_sigmoid(z)",
    "relu": "max(z, 0.0)",
    "linear": "z",
    "bipolar": "math.tanh(z / 2)",
    "step": "float(z >= 0)",
    "softmax": "math.exp(z - max(sums)) / sum(math.exp(y - max(sums)) for y in sums)",
}
_OUTPUTS = """\
    sums = _sums(scores)
    outputs = [{} for z in sums]
    return outputs{}
"""

_HELPERS = {
    "_sums(": '''

def _sums(scores):
    """The scores alone, with 0 for a tie."""
    return [0.0 if abs(score) <= TOLERANCE * size else score for score, size in scores]
''',
    "_sigmoid(": """

def _sigmoid(z):
    small = math.exp(-abs(z))
    return (1.0 if z >= 0 else small) / (1.0 + small)
""",
}
"""The functions that a module has only if it calls them."""

_KERNEL = '''\
    """How alike the point is to each of KERNEL_POINTS."""

    def scaled(point):
        return [(x - mean) / scale for x, mean, scale in zip(point, KERNEL_CENTRE, KERNEL_SCALE)]

    def similarity(first, second):
{}

    inputs = scaled(values)
    return [similarity(scaled(point), inputs) for point in KERNEL_POINTS]
'''

_TERMS = {
    "none": "    return values\n",
    "quadratic": '''\
    """The quadratic lift: a, b become a, b, a*a, a*b, b*b."""
    return values + [first * second for i, first in enumerate(values) for second in values[i:]]
''',
    "gaussian": _KERNEL.format(
        "        distance = sum((a - b) * (a - b) for a, b in zip(first, second))\n"
        "        return math.exp(-KERNEL_GAMMA * distance)"
    ),
    # A product overflows to infinity, which _score refuses; ** would raise another error.
    "polynomial": _KERNEL.format(
        "        base = KERNEL_GAMMA * sum(a * b for a, b in zip(first, second)) + COEF0\n"
        "        return math.prod([base] * DEGREE)"
    ),
}

_TWO_CLASSES = """\
    [(score, size)] = scores
    if abs(score) <= TOLERANCE * size:  # On the boundary.
        return CLASSES[{}]
    return CLASSES[1] if score > 0 else CLASSES[0]
"""

_DECISIONS = {
    "negative": _TWO_CLASSES.format(0),
    "positive": _TWO_CLASSES.format(1),
    "first": """\
    top, top_size = max(scores, key=lambda pair: pair[0])
    # The first class that ties with the highest score wins.
    for name, (score, size) in zip(CLASSES, scores):
        if top - score <= TOLERANCE * (top_size + size):
            return name
""",
}

_PROBABILITIES = '''

def probabilities(points):
    """For one point, a probability for each of CLASSES. For many, a list of those."""
    return _for_each(points, _probabilities)


def _probabilities(pairs):
    scores = _sums(pairs)
{}
    return [share / sum(shares) for share in shares]
'''

_SHARES = {
    "sigmoid": "    shares = [_sigmoid(-scores[0]), _sigmoid(scores[0])]",
    "softmax": "    shares = [math.exp(score - max(scores)) for score in scores]",
    "sigmoids": """\
    # Far below 0, a shift changes no sigmoid's share, and keeps them from vanishing.
    shift = min(max(scores) + 50, 0)
    shares = [_sigmoid(score - shift) for score in scores]""",
}


def module_source(model: Model) -> str:
    choices = choices_of(model)
    kind, terms = choices.get("probabilities"), choices.get("kernel", choices["lift"])
    words = {
        "columns": list(columns_of(model.features, model.words)),
        "words": words_document(model.words),
    }
    constants: dict[str, object] = {
        **names_of(model),
        **(words if model.words else {}),
        **{name: values.tolist() for name, values in model.numbers().items()},
        **{name: choices[name] for name in ("degree", "coef0") if name in choices},
    }
    if model.targets:
        title, is_one = "model of numbers", model.outputs == 1
        answer = "a number" if is_one else "a number for each of TARGETS"
        decision = _OUTPUTS.format(_ACTIVATIONS[choices["output"]], "[0]" if is_one else "")
    else:
        title, answer, decision = "classifier", "a class name", _DECISIONS[choices["tie"]]
    code = {
        "probabilities": _PROBABILITIES.format(_SHARES[kind]) if kind else "",
        "decision": decision,
        "terms": _hidden_code(model) if model.hidden_layers else _TERMS[terms],
    }
    helpers = [source for call, source in _HELPERS.items() if call in "".join(code.values())]
    return _MODULE.format(
        title=title,
        answer=answer,
        constants="\n".join(
            f"{name.upper()} = {_literal(value)}" for name, value in constants.items()
        ),
        tolerance=TOLERANCE,
        columns="COLUMNS" if model.words else "FEATURES",
        values="values" if model.words else "numbers",
        numbers="_features(point)" if model.words else "point",
        helpers="".join([*helpers, _WORDS if model.words else ""]),
        **code,
    )


def _hidden_code(model: Model) -> str:
    *prefixes, _ = layer_prefixes(len(model.layers))
    activation = _ACTIVATIONS[model.settings.activation]
    return _HIDDEN + "".join(
        _LAYER.format(each.upper(), "return" if each == prefixes[-1] else "values =", activation)
        for each in prefixes
    )


def _literal(value: object) -> str:
    return pformat(value, width=88, compact=True).replace("\n", "\n    ")
