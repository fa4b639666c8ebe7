"""A model as an ONNX graph in double precision. Importing this needs the onnx extra."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, ValueInfoProto, helper, numpy_helper

from perceptron_gui.base.arrays import Floats
from perceptron_gui.base.ties import TOLERANCE
from perceptron_gui.data.terms import terms
from perceptron_gui.data.words import words_document
from perceptron_gui.files.exports.formats import choices_of, names_of
from perceptron_gui.learning.model import Model
from perceptron_gui.learning.settings import Settings
from perceptron_gui.learning.terms import Kernel

# These versions are old enough for most runtimes in use.
_OPSET = 13
_IR_VERSION = 7


class _Graph:
    """The nodes and constants so far. Each method returns the name of the value that it made."""

    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def constant(self, value: Any, dtype: type = np.float64) -> str:
        name = f"constant_{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.array(value, dtype), name))
        return name

    def apply(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"{operator.lower()}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output


def onnx_bytes(model: Model, sums: Callable[[_Graph, Model, list[str]], tuple[str, str]]) -> bytes:
    """Build the graph. `sums` adds the scores and sizes of `Model.sums`, given the columns."""
    graph, choices = _Graph(), choices_of(model)
    scores, sizes = sums(graph, model, _columns(graph, "X", len(model.features)))
    snapped = _snapped(graph, scores, sizes, output="scores")
    if model.targets:
        graph.apply("Identity", _activated(graph, snapped, model.output_function), output="outputs")
        outputs = [_table("outputs", model.outputs)]
    else:
        outputs = _decisions(graph, model, scores, sizes, snapped)
    inputs = [_table("X", len(model.features))]
    document = helper.make_model(
        helper.make_graph(graph.nodes, "perceptron", inputs, outputs, graph.constants),
        producer_name="Perceptron GUI",
        opset_imports=[helper.make_opsetid("", _OPSET)],
        ir_version=_IR_VERSION,
    )
    names = {key: json.dumps(own) for key, own in names_of(model).items()}
    if model.words:
        names["words"] = json.dumps(words_document(model.words))
    helper.set_model_props(document, names | {name: str(value) for name, value in choices.items()})
    return bytes(document.SerializeToString())


def _decisions(
    graph: _Graph, model: Model, scores: str, sizes: str, snapped: str
) -> list[ValueInfoProto]:
    """Add the class and any probabilities, and describe a classifier's outputs."""
    choices = choices_of(model)
    winner = choices["tie"]
    index = _highest(graph, scores, sizes) if winner == "first" else _side(graph, snapped, winner)
    graph.apply("Squeeze", index, graph.constant([1], np.int64), output="class_index")
    graph.apply("Gather", graph.constant(model.classes, object), "class_index", output="label")
    outputs = [
        helper.make_tensor_value_info("label", TensorProto.STRING, ["points"]),
        helper.make_tensor_value_info("class_index", TensorProto.INT64, ["points"]),
        _table("scores", model.outputs),
    ]
    if kind := choices.get("probabilities"):
        _shares(graph, snapped, kind, output="probabilities")
        outputs.append(_table("probabilities", len(model.classes)))
    return outputs


def _table(name: str, columns: int) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, TensorProto.DOUBLE, ["points", columns])


def _snapped(graph: _Graph, sums: str, sizes: str, output: str = "") -> str:
    is_tie = _is_tie(graph, graph.apply("Abs", sums), sizes)
    return graph.apply("Where", is_tie, graph.constant(0.0), sums, output=output)


def _activated(graph: _Graph, sums: str, activation: str) -> str:
    match activation:
        case "tanh" | "relu":
            return graph.apply(activation.capitalize(), sums)
        case "sigmoid":
            return _sigmoids(graph, sums)
        case "bipolar":
            return graph.apply("Tanh", graph.apply("Mul", sums, graph.constant(0.5)))
        case "step":
            return graph.apply("Cast", _side(graph, sums, "positive"), to=TensorProto.DOUBLE)
        case "softmax":
            return _shares(graph, sums, "softmax")
    return sums


def layer_sums(graph: _Graph, model: Model, columns: list[str]) -> tuple[str, str]:
    columns = [
        graph.apply("Mul", *(columns[feature] for feature in term))
        if term[1:]
        else columns[term[0]]
        for term in terms(len(columns), model.settings.lift)
    ]
    for layer in model.hidden_layers:
        sums = _snapped(graph, *_layer(graph, layer, columns))
        values = _activated(graph, sums, model.settings.activation)
        columns = _columns(graph, values, len(layer))
    return _layer(graph, model.matrix, columns)


def _columns(graph: _Graph, table: str, count: int) -> list[str]:
    return [
        graph.apply("Gather", table, graph.constant([column], np.int64), axis=1)
        for column in range(count)
    ]


def _layer(graph: _Graph, matrix: Floats, columns: list[str]) -> tuple[str, str]:
    """Sum the bias and then term by term. A MatMul would leave the order to the runtime."""
    scores, sizes = graph.constant(matrix[:, 0]), graph.constant(np.abs(matrix[:, 0]))
    for column, weights in zip(columns, matrix[:, 1:].T, strict=True):
        products = graph.apply("Mul", column, graph.constant(weights))
        scores = graph.apply("Add", scores, products)
        sizes = graph.apply("Add", sizes, graph.apply("Abs", products))
    return scores, sizes


def kernel_sums(graph: _Graph, model: Model, columns: list[str]) -> tuple[str, str]:
    if not len(model.kernel.points):
        # Runtimes differ over empty tensors.
        return _layer(graph, np.column_stack([model.bias, np.zeros(model.outputs)]), columns[:1])
    similar = _similarities(graph, model.kernel, model.settings, columns)

    def summed(values: str, weights: Floats, bias: Floats) -> str:
        products = graph.apply("MatMul", values, graph.constant(weights.T))
        return graph.apply("Add", products, graph.constant(bias))

    sizes = summed(graph.apply("Abs", similar), np.abs(model.weights), np.abs(model.bias))
    return summed(similar, model.weights, model.bias), sizes


def _similarities(graph: _Graph, kernel: Kernel, settings: Settings, columns: list[str]) -> str:
    """Add K, with a row for each point and a column for each stored point."""
    total = graph.constant(0.0)
    for column, values, centre, scale in zip(
        columns, kernel.scaled_points.T, kernel.centre, kernel.scale, strict=True
    ):
        centred = graph.apply("Sub", column, graph.constant(centre))
        factors = graph.apply("Div", centred, graph.constant(scale)), graph.constant(values)
        if settings.kernel == "gaussian":
            gaps = graph.apply("Sub", *factors)
            factors = gaps, gaps
        total = graph.apply("Add", total, graph.apply("Mul", *factors))
    total = graph.apply("Mul", total, graph.constant(kernel.gamma))
    if settings.kernel == "gaussian":
        return graph.apply("Exp", graph.apply("Neg", total))
    base = graph.apply("Add", total, graph.constant(settings.coef0))
    return graph.apply("Pow", base, graph.constant(settings.degree))


def _sigmoids(graph: _Graph, scores: str) -> str:
    """Add sigmoids without the Sigmoid operator, which may round a small value to 0."""
    one, powers = graph.constant(1.0), graph.apply("Exp", graph.apply("Neg", scores))
    return graph.apply("Div", one, graph.apply("Add", one, powers))


def _shares(graph: _Graph, scores: str, kind: str, output: str = "") -> str:
    parts = _parts(graph, scores, kind)
    total = graph.apply("ReduceSum", parts, graph.constant([1], np.int64))
    return graph.apply("Div", parts, total, output=output)


def _parts(graph: _Graph, scores: str, kind: str) -> str:
    """Add the probabilities, before they are scaled to a sum of 1."""
    if kind == "sigmoid":
        return _sigmoids(graph, graph.apply("Mul", scores, graph.constant([-1.0, 1.0])))
    top = graph.apply("ReduceMax", scores, axes=[1])
    if kind == "softmax":
        return graph.apply("Exp", graph.apply("Sub", scores, top))
    # Far below 0, a shift changes no sigmoid's share, and keeps them from vanishing.
    shift = graph.apply("Min", graph.apply("Add", top, graph.constant(50.0)), graph.constant(0.0))
    return _sigmoids(graph, graph.apply("Sub", scores, shift))


def _is_tie(graph: _Graph, gap: str, size: str) -> str:
    allowance = graph.apply("Mul", size, graph.constant(TOLERANCE))
    return graph.apply("Not", graph.apply("Greater", gap, allowance))


def _side(graph: _Graph, score: str, winner: str) -> str:
    zero = graph.constant(0.0)
    positive = (
        graph.apply("Not", graph.apply("Less", score, zero))
        if winner == "positive"
        else graph.apply("Greater", score, zero)
    )
    return graph.apply("Cast", positive, to=TensorProto.INT64)


def _highest(graph: _Graph, scores: str, sizes: str) -> str:
    top = graph.apply("ArgMax", scores, axis=1)
    gaps = graph.apply("Sub", graph.apply("GatherElements", scores, top, axis=1), scores)
    both = graph.apply("Add", graph.apply("GatherElements", sizes, top, axis=1), sizes)
    ties = graph.apply("Cast", _is_tie(graph, gaps, both), to=TensorProto.INT32)
    return graph.apply("ArgMax", ties, axis=1)
