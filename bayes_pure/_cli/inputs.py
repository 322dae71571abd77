"""From a command line to the things that `predict` classifies.

The readers are imported where they are used, so that one prediction starts quickly.
"""

import os
import sys
from argparse import Namespace
from collections.abc import Iterator
from itertools import islice
from typing import Any

from .._core.inputs import BayesError, brief
from .._reading.models import Item, columns_of
from .._reading.options import TABLE_KINDS, ReadingOptions
from .arguments import reading_options
from .output import note

BATCH_DOCUMENTS = 200


def unlabelled(model: Any, options: Namespace) -> Iterator[list[Item]]:
    """Yield batches: of the texts given, then the files, or else standard input."""
    reads_rows = columns_of(model) is not None
    if options.inputs:
        if reads_rows:
            raise BayesError(
                "this model classifies rows; give a table with --file, "
                "or on standard input"
            )
        yield list(map(text_item, options.inputs))
    paths = options.file or ([] if options.inputs else ["-"])
    reading = reading_options(options)
    for path in paths:
        if is_table(path, reading, reads_rows, is_named=bool(options.file)):
            yield from batches_of_table(path, model, reading)
        elif reads_rows:
            raise BayesError(f"this model classifies rows, and {path} is not a table")
        else:
            yield from batches_of_documents(path, model, reading)


def text_item(text: str) -> Item:
    looks_like_path = os.path.splitext(text)[1] or os.path.dirname(text).strip("/")
    if looks_like_path and os.path.exists(text):
        raise BayesError(
            f"{brief(text)} is a path; read it with --file, "
            "or send it as text on standard input"
        )
    return Item(text, {"text": text})


def is_table(
    path: str, options: ReadingOptions, reads_rows: bool, is_named: bool
) -> bool:
    from .._reading.documents.finding import kind_of
    from .._reading.documents.mail_files import mail_is_piped
    from .._reading.streams import suffix_of

    if kind_of(path, options) not in TABLE_KINDS:
        return False
    if reads_rows or options.kind or options.text or options.label or options.delimiter:
        return True
    # Unless something asks for a table, these hold a text a line.
    if not is_named or suffix_of(path) == ".txt":
        return False
    return path != "-" or not mail_is_piped()


def batches_of_table(
    path: str, model: Any, options: ReadingOptions
) -> Iterator[list[Item]]:
    from .._reading.tables.columns import ModelColumns
    from .._reading.tables.items import table_items

    matcher = ModelColumns(model, options)
    with matcher.open(path) as table:
        notes: list[str] = []
        batches = table_items(table, matcher, notes)
        for remark in notes:
            note(remark)
        yield from batches


def batches_of_documents(
    path: str, model: Any, options: ReadingOptions
) -> Iterator[list[Item]]:
    from .._reading.documents.finding import documents_in, with_saved_encoding

    documents = documents_in(path, with_saved_encoding(options, model, [path]))
    items = (
        Item(text, {"text": text} if is_line else {"file": name})
        for name, text, is_line in documents
    )
    # A program at the other end of a pipe may wait for each answer.
    is_pipe = not sys.stdin.seekable() if path == "-" else not os.path.isfile(path)
    size = 1 if is_pipe else BATCH_DOCUMENTS
    while batch := list(islice(items, size)):
        yield batch
