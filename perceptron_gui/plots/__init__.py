"""Everything that is drawn. This is the only package that imports pyqtgraph."""

# pyqtgraph takes whichever Qt binding is already imported, and PyQt6 otherwise.
import PySide6.QtWidgets  # noqa: F401
