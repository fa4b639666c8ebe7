"""Pictures as they look without red or green cones, or in grey."""

import numpy as np
from PySide6.QtGui import QImage

# Machado, Oliveira and Fernandes (2009), at full severity. They act on linear light.
SIGHTS = {
    "deuteranopia": [
        [0.367322, 0.860646, -0.227968],
        [0.280085, 0.672501, 0.047413],
        [-0.011820, 0.042940, 0.968881],
    ],
    "protanopia": [
        [0.152286, 1.052583, -0.204868],
        [0.114503, 0.786281, 0.099216],
        [-0.003882, -0.048116, 1.051998],
    ],
    "grey": [[0.2126, 0.7152, 0.0722]] * 3,
}


def seen(widget, sight):
    """The widget's pixels by row and column, with channels from 0 to 1."""
    image = widget.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    rgb = np.array(image.constBits()).reshape(image.height(), -1, 4)[..., :3] / 255
    light = np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4)
    light = (light @ np.transpose(SIGHTS[sight])).clip(0, 1)
    return np.where(light <= 0.0031308, 12.92 * light, 1.055 * light ** (1 / 2.4) - 0.055)
