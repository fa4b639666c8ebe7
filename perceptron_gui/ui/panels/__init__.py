"""The panes that are always on screen."""
