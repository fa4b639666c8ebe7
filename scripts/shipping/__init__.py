"""The building of the packages that need no Python. `scripts/package` runs this."""
