"""The widgets for building and presenting a lesson."""
