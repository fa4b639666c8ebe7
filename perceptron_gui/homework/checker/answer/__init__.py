"""This package turns a student's text into arrays of weights. Start at `parsing.read_answer`."""
