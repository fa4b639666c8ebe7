"""A way to tell an earlier export from a user's other files, so that only the first is replaced."""

import re
from pathlib import Path
from typing import Literal

from perceptron_gui.files.model_file import is_model_file

Kind = Literal["weights", "steps", "history"]

_HEAD_BYTES = 1 << 20
_MARKS: dict[tuple[Kind, str], bytes] = {
    ("weights", ".csv"): rb"\A(\xef\xbb\xbf)?class,bias,(.|\n)*,tie,lift\r?\n",
    ("weights", ".npz"): rb"(?s)\APK.{28}(weights|bias|hidden_\w+|kernel_\w+)\.npy",
    ("weights", ".py"): rb'\A"""A classifier, exported by Perceptron GUI',
    ("weights", ".onnx"): rb"(?s)\A.{,16}Perceptron GUI",
    ("steps", ".csv"): rb"\A(\xef\xbb\xbf)?epoch,(point|mistakes),",
    ("steps", ".md"): rb"(?m)^- \*\*Rows\.\*\* Row 0 is the start",
    ("steps", ".tex"): rb"\A% Needs \\usepackage\{longtable\}\r?\n\\begingroup",
    ("history", ".csv"): rb"\A(\xef\xbb\xbf)?epoch,mistakes during the epoch,",
}


def holds_something_else(path: Path, kind: Kind) -> bool:
    """Tell whether `path` is a file with content, which this program did not write as `kind`."""
    if not (path.is_file() and path.stat().st_size):
        return False
    if (suffix := path.suffix.lower()) == ".json":
        return not is_model_file(path)
    try:
        with path.open("rb") as stream:
            return re.search(_MARKS[kind, suffix], stream.read(_HEAD_BYTES)) is None
    except OSError:
        return True
