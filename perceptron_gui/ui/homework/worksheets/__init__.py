"""The worksheet dialog, and the drawing of sheets and keys."""
