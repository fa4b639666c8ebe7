"""python -m perceptron_gui"""

from perceptron_gui.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
