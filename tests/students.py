"""Students who work a sheet by hand, in whole numbers and with none of the program's code."""

import csv

SLIPS = {
    "missed": (lambda change, update: [0, 0, 0], "its update was missed"),
    "sign": (lambda change, update: [-c for c in change], "The update has the wrong sign"),
    "bias": (lambda change, update: [0, *change[1:]], "The bias was not updated"),
    "needless": (lambda change, update: update, "The guess was no mistake"),
}
"""What each slip makes of a step's change, and the words that should name it."""


def worked(variant, slips=None, rows=25):
    """The weights after each step, bias first, with a score of 0 as a mistake and a rate of 1."""
    points = [
        [t, t * x, t * y] for (x, y), t in zip(variant["points"], variant["labels"], strict=True)
    ]
    weights, table = [0, 0, 0], []
    while True:
        before = len(table)
        for update in points:
            is_mistake = sum(w * x for w, x in zip(weights, update, strict=True)) <= 0
            change = update if is_mistake else [0, 0, 0]
            if slip := (slips or {}).get(len(table) + 1):
                change = SLIPS[slip][0](change, update)
            weights = [w + c for w, c in zip(weights, change, strict=True)]
            table.append(weights)
        start = table[before - 1] if before else [0, 0, 0]
        if len(table) >= rows or all(row == start for row in table[before:]):
            return table[:rows]


def updating_steps(table):
    return [
        n
        for n, (old, new) in enumerate(zip([[0, 0, 0], *table], table, strict=False), 1)
        if old != new
    ]


def written(table):
    """Rows as MIT writes them, with the bias last."""
    return "\n".join(f"{w1}, {w2}, {bias}" for bias, w1, w2 in table)


def save(path, *rows, **dialect):
    with open(path, "w", newline="", encoding="utf-8") as stream:  # noqa: PTH123
        csv.writer(stream, **dialect).writerows(rows)


def class_answers(variants, chance):
    """A row for each student: half hand in tables, and a third of all have slipped once."""
    for variant in variants:
        table = worked(variant)
        if chance.random() < 1 / 3:
            step, slip = (
                chance.choice(updating_steps(table)),
                chance.choice(["missed", "sign", "bias"]),
            )
            table = worked(variant, {step: slip})
        yield "2027-01-08 10:15", variant["student"], written(table[-chance.choice([1, 99]) :])
