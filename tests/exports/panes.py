"""Something for each pane to draw, and whether two drawings of it agree."""

import numpy as np

from perceptron_gui.document.scene import Lecture
from perceptron_gui.files.project_file import save_project
from perceptron_gui.lessons.examples import EXAMPLES

_EXAMPLE_FOR = {"hidden-space": "xor-hidden", "pictures": "letters"}


def project_for(plot, folder):
    example = EXAMPLES[_EXAMPLE_FOR.get(plot, "blobs")]
    save_project(path := folder / "a.perceptron", Lecture.of(example.project()))
    return path


def is_alike(drawing, picture):
    """In blocks, since each program smooths edges its own way, and far closer than bare paper."""
    own, wanted = (np.asarray(image.convert("RGB").reduce(30), int) for image in (drawing, picture))
    paper = picture.convert("RGB").getpixel((0, 0))
    return np.abs(own - wanted).mean() < np.abs(wanted - paper).mean() / 4
