"""The tabs, where the depth is."""
