"""The menu bar. `table` has its titles, hints and keys, and `commands` has what they do."""
