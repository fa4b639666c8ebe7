"""Training and prediction from Python, with the engine that the window uses."""

from perceptron_gui.api.perceptron import Perceptron, load_model
from perceptron_gui.api.training import repeat, train
from perceptron_gui.base.errors import InputError
from perceptron_gui.runs.seeds import SeedRuns

__all__ = ["InputError", "Perceptron", "SeedRuns", "load_model", "repeat", "train"]
