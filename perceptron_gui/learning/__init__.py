"""How weights are learnt. Start at `rules/perceptron.py`, and go on to `loop`."""
