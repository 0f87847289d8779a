"""Articles in CSV or TSV, where a cell may run over many lines."""

import csv
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.formats.reading import Content
from qa_ray.formats.sheets import HEADER_ROWS, Row, articles_under, find_header
from qa_ray.records import Record
from qa_ray.streams import bounded_lines

_SEPARATORS = ",;\t|"
_NO_SEPARATOR = "\x1f"  # for a single column, whose commas need no quotes
_LONGEST_HEADER = 20_000

_Line = tuple[int, str]


def read_delimited(content: Content) -> Iterator[Record]:
    csv.field_size_limit(max(csv.field_size_limit(), limits.RECORD_BYTES + 1))
    lines = enumerate(bounded_lines(content.text(newline=None)), 1)
    if not (first := next((numbered for numbered in lines if numbered[1].strip()), None)):
        return
    opening = [first, *islice(lines, HEADER_ROWS)]
    # The separator is the one under which a line reads best as a header.
    split = [
        (number, _stripped(next(csv.reader([line[:_LONGEST_HEADER]], delimiter=mark, skipinitialspace=True))), mark)
        for number, line in opening
        for mark in _SEPARATORS
    ]
    header = find_header([(number, cells) for number, cells, _ in split], content.options)
    separator = next(mark for _, cells, mark in split if cells is header.names)
    below = chain((line for line in opening if line[0] > header.number), lines)
    rows = _rows(below, separator if len(header.names) > 1 else _NO_SEPARATOR, len(header.names))
    yield from articles_under(header, rows, content.name, content.options)


def _rows(lines: Iterator[_Line], separator: str, width: int) -> Iterator[Row]:
    """A stray quotation mark would swallow the rows after it, so the lines of a broken row are read once more."""
    again: deque[_Line] = deque()
    while first := (again.popleft() if (is_retry := bool(again)) else next(lines, None)):
        taken = [first]
        try:
            yield first[0], _cells(_continued(taken, again, lines), separator, width)
        except InputError as error:
            # Many a TSV quotes nothing, and a story may open with a quotation.
            unquoted = first[1].split(separator)
            is_whole = (
                separator in "\t" + _NO_SEPARATOR and len(unquoted) == width and len(first[1]) < limits.RECORD_BYTES
            )
            if not is_retry or len(taken) == 2:
                again.extendleft(reversed(taken[1:]))
            elif len(taken) > 1:
                error, is_whole = InputError(f"{error} Lines up to {taken[-1][0]:,} are lost with it."), False
            yield first[0], _stripped(unquoted) if is_whole else error


def _continued(taken: list[_Line], again: deque[_Line], lines: Iterator[_Line]) -> Iterator[str]:
    """The lines of a row, for as long as they are asked for. `taken` has the first, and gets the others."""
    size = len(taken[0][1])
    while size <= limits.RECORD_BYTES:
        yield taken[-1][1]
        if not (following := again.popleft() if again else next(lines, None)):
            return
        taken.append(following)
        size += len(following[1])
    raise InputError(f"The row is over the limit of {limits.RECORD_BYTES:,} bytes.")


def _cells(lines: Iterable[str], separator: str, width: int) -> Sequence[str]:
    try:
        cells = _stripped(next(csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)))
    except csv.Error:
        raise InputError('A quoted cell is not closed, or has a quotation mark that is not doubled ("").') from None
    if any(cells[width:]):
        raise InputError(f"The row has {len(cells):,} cells, and the header {width:,}. Is a {separator!r} unquoted?")
    return cells


def _stripped(cells: list[str]) -> list[str]:
    return [cell.strip() for cell in cells]
