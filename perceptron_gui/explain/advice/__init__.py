"""This package notices that a run fell short, and offers remedies that helped when tried.

Start at `trying.advise`. `shortcomings` and `overfitting` say how a run failed, `remedies` lists
what might help, and `offers` chooses which of the results to show. `measures` has all that differs
between counting wrong points and measuring the error of numeric targets.
"""
