"""Which points a step looks at. Each file has a `take_steps`; see `compiled.hooks`."""

EPOCH_ORDERS = {"shuffle": "Shuffled", "shuffle-once": "Shuffled once", "file": "As in the file"}
BY_MISTAKE_ORDERS = {"first-mistake": "First mistake", "random-mistake": "Random mistake"}
SHUFFLES = "shuffle", "shuffle-once"
