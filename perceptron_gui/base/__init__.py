"""The arrays, errors, limits, ties and random numbers that everything else stands on."""
