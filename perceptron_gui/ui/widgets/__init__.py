"""Widgets and helpers that know nothing of perceptrons."""
