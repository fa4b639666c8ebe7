"""Checking a student's numbers, and making worksheets."""
