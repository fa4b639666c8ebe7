"""Worksheets and their keys, on paper."""
