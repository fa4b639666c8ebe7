"""This package looks for conventions that give a student's numbers. Start at `base.Search`."""
