"""This package notices that a run fell short, and offers remedies that helped when tried.

Start at `trying.advise`. `shortcomings` says how a run failed, `remedies` lists what might help,
and `offers` chooses which of the results to show.
"""
