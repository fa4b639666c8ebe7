"""perceptron-gui render"""

import re
from argparse import Namespace
from pathlib import Path

from perceptron_gui.base.errors import InputError
from perceptron_gui.cli.console import note, print_json, watching
from perceptron_gui.cli.options import add_run_options
from perceptron_gui.cli.parser import Parser, typed
from perceptron_gui.cli.work import check_outputs, read_work
from perceptron_gui.text.numbers import parse_number

_FORMATS = (".png", ".svg", ".gif")


def add_arguments(parser: Parser) -> None:
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="FILE", help=" ".join(_FORMATS))
    for name, choices in {"plot": ("plane", "errors"), "theme": ("light", "dark")}.items():
        default = choices[0]
        add(
            f"--{name}",
            type=str.lower,
            choices=choices,
            default=default,
            help=f"default: {default}",
        )
    add("--size", type=typed(_size), default=(800, 600), metavar="WxH", help="default: 800x600")
    add("--scale", type=typed(parse_number), default=1.0, help="pixels for each unit of --size")
    add("--step", type=int, metavar="N", help="the step to show; 0 is the start (default: the end)")
    add("--json", action="store_true", help="print the name of the file as JSON")
    add_run_options(parser)
    parser.usage = "%(prog)s FILE --out PICTURE [options]"


def _size(text: str) -> tuple[int, int]:
    sides = re.fullmatch(r"\s*([1-9][0-9]*)\s*[xX×,]\s*([1-9][0-9]*)\s*", text)
    if not sides:
        raise InputError(f'"{text}" is not a size. Type a width and a height, such as 800x600.')
    return int(sides[1]), int(sides[2])


def run(options: Namespace, parser: Parser) -> None:
    if options.scale <= 0:
        parser.error("--scale must be above 0.")
    if options.step is not None and options.step < 0:
        parser.error("--step must be 0 or more.")
    check_outputs(options, [(options.out, _FORMATS)])
    work = read_work(options)
    from perceptron_gui.plots.render import render_file

    with watching("Drawing") as progress:
        render_file(
            work.scene,
            work.run,
            options.out,
            plot=options.plot,
            theme=options.theme,
            size=options.size,
            scale=options.scale,
            step=options.step,
            progress=progress,
        )
    note(f"Wrote {options.out}")
    if options.json:
        print_json({"out": str(options.out)})
