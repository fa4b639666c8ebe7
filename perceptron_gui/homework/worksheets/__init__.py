"""Exercises to work on paper: making them up, and what their sheets and keys say."""
