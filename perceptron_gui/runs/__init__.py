"""Runs as timelines, and the thread that moves along them."""
