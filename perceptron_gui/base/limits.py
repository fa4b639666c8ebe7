"""The largest inputs the program takes on. docs/files.md states them for users."""

MAX_FILE_BYTES = 1_000_000_000
MAX_ROWS = 5_000_000
MAX_FEATURES = 1_000
MAX_CLASSES = 64
MAX_TARGETS = MAX_CLASSES
MAX_LAYERS, MAX_UNITS = 6, 256
"""The hidden layers of a network, and the units in each."""
MAX_CELLS = 100_000_000
MAX_SHEET_CELLS = MAX_CELLS // 5
"""A cell of a sheet or of JSON, even an empty one, takes several times the memory of a number."""
MAX_ARRAYS = 200
MAX_EPOCHS = 10_000_000
MAX_COUNTED_POINTS = 10_000
"""Beyond this many points, the updates that each point causes are not counted."""
MAX_SEED = 2**31 - 1
MAX_PINS = 3
MAX_SCENES = 200
MAX_CAPTION = 500
"""The most characters in a caption. More would not be read from the back of a room."""
MAX_COUNT = 2**62
"""A project file's step, and its other whole numbers, are below this."""
