"""The articles of a grid of cells, wherever in it the table begins."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from qa_ray.errors import InputError
from qa_ray.formats.reading import ReadOptions
from qa_ray.formats.rows import article_from_text_row, field_in, why_no_articles
from qa_ray.records import Digest, Record

HEADER_ROWS = 50  # among which the header lies
_LONGEST_NAME = 100

Row = tuple[int, Sequence[str] | InputError]  # its number, and its cells or what is wrong with them


class Header(NamedTuple):
    fields: int  # how many of an article's it names
    width: int  # how many of its cells are short enough to be names
    number: int
    names: Sequence[str]


def find_header(rows: Sequence[tuple[int, Sequence[str]]], options: ReadOptions) -> Header:
    """The row that names the most fields, since a title above it may name one by chance."""
    headers = [
        Header(len({field_in(cell, options) for cell in cells} - {None}), sum(map(_is_name, cells)), number, cells)
        for number, cells in rows
    ]
    # So may an article's own row, where its type is "story".
    headers = [header for header in headers if header.fields > 1 or all(len(n) <= _LONGEST_NAME for n in header.names)]
    usable = [header for header in headers if not why_no_articles(header.names, options)]
    best = max(usable or headers, key=lambda header: header[:2], default=Header(0, 0, 0, ()))
    if fault := why_no_articles(best.names, options):
        raise InputError(fault)
    return best


def _is_name(cell: str) -> bool:
    return bool(cell) and cell.count(" ") < 4


def articles_under(header: Header, rows: Iterable[Row], name: str, options: ReadOptions) -> Iterator[Record]:
    """`rows` are those below the header. Files that were joined repeat it."""
    for number, cells in rows:
        if isinstance(cells, InputError):
            yield Digest(id=f"{name}:{number}", error=str(cells))
        elif any(cells) and cells != header.names:
            row = zip_longest(header.names, cells, fillvalue="")
            yield article_from_text_row(f"{name}:{number}", ((column, cell or None) for column, cell in row), options)
