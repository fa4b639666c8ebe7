"""The window's commands that open, save and restore work."""
