"""Refusals that several formats share."""

from collections.abc import Iterator
from contextlib import contextmanager

from perceptron_gui.base.errors import Cancelled, InputError
from perceptron_gui.base.limits import MAX_FILE_BYTES


def no_rows() -> InputError:
    return InputError("There are no rows of data. Give a table with one point a row.")


def not_a_table(why: str) -> InputError:
    return InputError(f"This is not a table: {why}. Save the points as CSV, one point a row.")


def check_unpacked(size: int) -> None:
    if size > MAX_FILE_BYTES:
        raise InputError(
            f"It unpacks to more than {MAX_FILE_BYTES / 1e9:g} GB, the limit. Use fewer rows."
        )


@contextmanager
def any_fault_as(message: str) -> Iterator[None]:
    """Turn any failure of a library into this message, even a Rust panic, which is no Exception."""
    try:
        yield
    except (InputError, Cancelled, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:
        raise InputError(message) from error
