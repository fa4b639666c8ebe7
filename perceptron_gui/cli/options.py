"""The options that subcommands share."""

import re
from argparse import BooleanOptionalAction, Namespace
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Any

from perceptron_gui.base.errors import InputError
from perceptron_gui.cli.console import Parser, comma_list, typed
from perceptron_gui.files.tables.options import ReadOptions
from perceptron_gui.learning.options import Choice, Switch
from perceptron_gui.learning.presets import PRESETS, settings_for
from perceptron_gui.learning.settings import DEFAULTS, OPTIONS, OWNERS, Settings, flag
from perceptron_gui.text.numbers import parse_number


def add_run_options(parser: Parser, *, needs_file: bool = True, has_seed: bool = True) -> None:
    """Add every option that a subcommand needs to read points and train on them."""
    parser.usage = "%(prog)s FILE... [options]"
    parser.add_argument(
        "file",
        type=Path,
        nargs=None if needs_file else "?",
        metavar="FILE",
        help="a table of points, or a project",
    )
    parser.add_argument(
        "more_files",
        type=Path,
        nargs="*",
        default=[],
        metavar="FILE",
        help="more tables; each is a class, unless they have a class column",
    )
    add_data_options(parser, labelled=True)
    _add_training_options(parser, has_seed)


def add_data_options(parser: Parser, *, labelled: bool) -> None:
    scene = "which of a project's scenes, from 1 (default: the one it was saved on)"
    number = _whole_number("a scene's number", 1)
    parser.add_argument("--scene", type=number, metavar="N", help=scene)
    title = "data (columns go by name, by number from 1, or by range: 3-32)"
    add = parser.add_argument_group(title).add_argument
    add("--label", metavar="COLUMN", help="the class column, or the one-hot columns")
    add("--features", type=comma_list, metavar="A,B", help="the columns to use")
    add("--ignore", type=comma_list, metavar="A,B", help="the columns to leave out")
    if labelled:
        add("--targets", metavar="A,B", help="columns of numbers to predict, in place of a class")
        add("--labels", type=Path, metavar="FILE", help="a file with each row's class or targets")
        add("--image", type=typed(_image), metavar="RxC", help="pixels in R rows of C, such as 9x7")
        add("--classes", type=comma_list, metavar="A,B", help="keep only these classes")
        add(
            "--all-classes",
            type=comma_list,
            metavar="A,B",
            help="the classes in order, even if some have no points",
        )
        add("--positive", metavar="CLASS", help="the class that is +1 (default: the second)")
        add("--drop-duplicates", action="store_true", help="leave out repeated rows")
        add("--keep-case", action="store_true", help="keep cat and Cat as two classes")
    add = parser.add_argument_group("file layout (found out unless given)").add_argument
    add("--separator", metavar="MARK", help="a punctuation mark, tab or blanks")
    add("--decimal", metavar="MARK", help="the decimal mark: . or ,")
    add("--encoding", metavar="NAME", help="such as utf-8 or cp1252")
    add("--header", action=BooleanOptionalAction, help="whether a row names the columns")
    add("--sheet", metavar="SHEET", help="a workbook's sheet, or an npz or mat file's array")
    lines = _whole_number("a number of lines", 0)
    add("--skip-lines", type=lines, metavar="N", help="pass over the first N lines")


def add_test_labels(parser: Parser) -> None:
    parser.add_argument(
        "--test-labels", type=Path, metavar="FILE", help="the classes or targets of --test"
    )


def _image(text: str) -> tuple[int, int]:
    shape = re.fullmatch(r"([1-9][0-9]{0,5}) ?[xX×] ?([1-9][0-9]{0,5})", text.strip())
    if shape is None:
        raise InputError(f"{text} is not rows x columns. Type them as in 9x7.")
    return int(shape[1]), int(shape[2])


def _whole_number(meaning: str, lowest: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not re.fullmatch(f"[{lowest}-9][0-9]{{0,8}}", text.strip()):
            raise InputError(f"{text} is not {meaning}. Type a whole number from {lowest}.")
        return int(text)

    return typed(parse)


def _add_training_options(parser: Parser, has_seed: bool) -> None:
    add = parser.add_argument_group("training").add_argument
    add(
        "--preset",
        type=str.lower,
        choices=PRESETS,
        metavar="COURSE",
        help=f"A course's conventions, which other options override: {', '.join(PRESETS)}",
    )
    for name, option in OPTIONS.items():
        if isinstance(option, Switch):
            add(flag(name), action=BooleanOptionalAction, help=_help(name))
        elif has_seed or name != "seed":
            value = "NAME" if isinstance(option, Choice) else "N"
            add(flag(name), type=typed(option.parsed), metavar=value, help=_help(name))
    add("--test-share", type=typed(parse_share), metavar="SHARE", help="Hold out 0.2, or 20%%")


def _help(name: str) -> str:
    option, default = OPTIONS[name], DEFAULTS[name]
    sentences = [option.help]
    if name in OWNERS:
        sentences.append(f"For --rule {OWNERS[name].name}")
    if isinstance(option, Choice):
        sentences.append(f"Names: {', '.join(option.titles)}")
    if not isinstance(option, Switch) and default is not None:
        sentences.append(f"Default: {option.written(default)}")
    return ". ".join(sentences)


def parse_share(text: str) -> float:
    share = parse_number(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    if not 0 <= share < 1:
        raise InputError(f"{text} is not between 0 and 1. For a fifth, type 0.2 or 20%.")
    return share


def typed_options(options: Namespace) -> dict[str, Any]:
    return {name: value for name in OPTIONS if (value := getattr(options, name)) is not None}


def settings_of(options: Namespace, base: Settings) -> Settings:
    return settings_for(options.preset, base, **typed_options(options))


def read_options_of(options: Namespace) -> ReadOptions:
    """Collect the options on how to read a table, except `bias`, which a preset may decide."""
    names = {field.name for field in fields(ReadOptions)} - {"bias"}
    given = {name: value for name in names if (value := getattr(options, name, None)) is not None}
    given["more_files"] = tuple(given.get("more_files", ()))
    return ReadOptions(**given)
