"""The tabs beside the plane."""
