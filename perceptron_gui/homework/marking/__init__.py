"""This package marks a class's answers to a set of worksheets. Start at `marks.mark_class`.

`submissions` reads the answers, `roll` finds whose they are, and `judging` grades each one, by the
sheet's own conventions alone: `tables` if it is a table, and `separating` if it is a line.
"""
