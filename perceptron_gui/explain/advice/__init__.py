"""Noticing that a run fell short, and offering the remedies that helped when they were tried."""
