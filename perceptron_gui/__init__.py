"""Watch a perceptron learn, step by exact step, and export its weights."""
