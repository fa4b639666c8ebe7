"""Speed for large runs: numba, and shortcuts that change no bit of the result.

Only `learning/trainer.py` imports this, and everything works without it, only more slowly. Start at
`accelerator.py`.
"""
