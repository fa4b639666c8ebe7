"""This module loads any source as a `Table`. Its contents decide the format, not its name."""

import io
import re
from dataclasses import replace
from pathlib import Path

from perceptron_gui.base.errors import InputError, Progress
from perceptron_gui.base.limits import MAX_FILE_BYTES
from perceptron_gui.files.tables.formats.arff import is_arff, read_arff
from perceptron_gui.files.tables.formats.arrays import read_arrays
from perceptron_gui.files.tables.formats.brackets import has_brackets, read_brackets
from perceptron_gui.files.tables.formats.delimited import read_delimited
from perceptron_gui.files.tables.formats.libsvm import is_libsvm, read_libsvm
from perceptron_gui.files.tables.formats.matlab import check_octave_text, is_mat, mat_arrays
from perceptron_gui.files.tables.formats.numpy_files import is_numpy, numpy_arrays
from perceptron_gui.files.tables.formats.records import is_json, read_records
from perceptron_gui.files.tables.formats.refusals import no_rows, not_a_table
from perceptron_gui.files.tables.formats.text import Text
from perceptron_gui.files.tables.formats.workbook import is_workbook, read_sheet
from perceptron_gui.files.tables.options import Pasted, ReadOptions, Source
from perceptron_gui.files.tables.table import Table

_OTHER_FILES = {
    rb"\x80[\x02-\x05]": "a Python pickle, which could run code and is never opened",
    rb"\x89HDF": "an HDF5 file",
    rb"%PDF-": "a PDF document",
    rb"\{\\rtf": "rich text",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html)": "a web page or XML",
    rb"P[1-6]\s+(#.*\s+)*[0-9]+ [0-9]+\s*\n": "a picture",
}


def load_table(source: Source, options: ReadOptions, progress: Progress) -> Table:
    progress(0)
    data = source.text.encode(errors="replace") if isinstance(source, Pasted) else _bytes(source)
    if not data:
        raise InputError("It is empty. Give a table with one point a row.")
    if isinstance(source, Pasted):
        table = _from_text(Text(data), options, progress)
    elif is_mat(data):
        table = read_arrays("MATLAB", mat_arrays, data, options, progress)
    elif is_numpy(data):
        table = read_arrays("NumPy", numpy_arrays, data, options, progress)
    elif is_workbook(data):
        table = read_sheet(data, options, progress)
    else:
        for start, what in _OTHER_FILES.items():
            if re.match(start, data[:200]) and not options.skip_lines:
                raise not_a_table(f"it is {what}")
        text = Text(data, options.encoding) if options.encoding else Text.detected(data)
        table = replace(_from_text(text, options, progress), encoding=text.encoding)
    if not len(table) and not options.lenient:
        raise no_rows()
    return table


def _bytes(path: Path) -> bytes:
    data = io.BytesIO()
    try:
        with path.open("rb") as stream:
            size = path.stat().st_size
            # A pipe has no size until it is read.
            while max(size, data.tell()) <= MAX_FILE_BYTES and (piece := stream.read(1 << 20)):
                data.write(piece)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot open {path}: {cause}. Check the name and folder.") from error
    if max(size, data.tell()) > MAX_FILE_BYTES:
        raise InputError(
            f"It is larger than {MAX_FILE_BYTES / 1e9:g} GB, the limit. Use fewer rows."
        )
    return data.getvalue()


def _from_text(text: Text, options: ReadOptions, progress: Progress) -> Table:
    text = text.without_first(options.skip_lines)
    check_octave_text(text)
    if is_arff(text):
        return read_arff(text, progress)
    if options.separator is None:
        if is_json(text):
            return read_records(text, progress)
        if has_brackets(text):
            return read_brackets(text, options, progress)
        if is_libsvm(text):
            return read_libsvm(text, progress)
    return read_delimited(text, options, progress)
