"""The names and first rows of a log's table, wherever in its file that begins."""

from collections.abc import Sequence
from itertools import islice, pairwise
from typing import Any, NamedTuple

from qa_ray.errors import InputError
from qa_ray.formats import tables
from qa_ray.formats.log_layouts import LogOptions, holds_data, named_layout
from qa_ray.formats.tables import Source

_ROWS = 50  # among which the header lies
_JSON_RECORDS = 20_000  # BigQuery leaves out a field that is null, and may put thousands of anonymized rows first

_Line = tuple[int, Sequence[str]]


class Sample(NamedTuple):
    names: Sequence[str]  # "1", "2"... where there is no header
    rows: Sequence[Sequence[Any]]
    separator: str = ""  # of a delimited file
    header_line: int = 0


def sample(source: Source, options: LogOptions) -> Sample | None:
    """None if the file has no rows."""
    if source.kind in (".xlsx", ".xls", ".ods"):
        raise InputError(
            f"{source} is a workbook that qa-ray cannot read here. Save it as CSV, or give an .xlsx alone."
        )
    if source.kind == ".parquet":
        names = tables.parquet_columns(source)
        return Sample(names, [cells for _, cells in islice(tables.parquet_rows(source, names), _ROWS) if cells])
    return _json_sample(source) if source.kind in tables.JSON_KINDS else _delimited_sample(source, options)


def _json_sample(source: Source) -> Sample | None:
    read = [record for _, record in islice(tables.json_records(source), _JSON_RECORDS)]
    records = [record for record in read if record and record.keys() != {"responseAggregationType"}]
    if None in read and not records:
        raise InputError(f"{source} holds no JSON objects.")
    names = list(dict.fromkeys(name for record in records for name in record))
    names += ["query"] if "is_anonymized_query" in names and "query" not in names else []
    return Sample(names, [list(map(record.get, names)) for record in records[:_ROWS]]) if records else None


def _delimited_sample(source: Source, options: LogOptions) -> Sample | None:
    candidates = []
    for separator in tables.SEPARATORS:
        lines = [(number, cells) for number, cells in islice(tables.delimited_rows(source, separator), _ROWS) if cells]
        if not lines:
            return None
        if "\x00" in "".join(lines[0][1]):
            raise InputError(f"{source} is not UTF-8 text. Save it as CSV in UTF-8.")
        candidates.append(_under(separator, lines, options))
    return max(candidates, key=lambda both: both[0])[1]


def _under(separator: str, lines: list[_Line], options: LogOptions) -> tuple[tuple[bool, bool, int], Sample]:
    """How well the separator explains the lines, and the table that it makes of them."""
    widths = [len(cells) for _, cells in lines]
    usual = max(widths, key=widths.count)
    full = [line for line in lines if len(line[1]) == usual]
    first = next((line for line in full if sum(map(bool, map(str.strip, line[1]))) > 1), full[0])

    query_only = LogOptions(None if (options.query_column or "").isdigit() else options.query_column)
    # A short table may have fewer lines than its title.
    wider = [line for line, following in pairwise(lines) if len(line[1]) == len(following[1]) > usual]
    possible = (*full[: 3 if usual == 1 else None], *lines[: lines.index(first)], *wider[:1])
    named = next((line for line in possible if not holds_data(line[1]) and named_layout(line[1], query_only)), None)
    header, names = named or first
    looks_like_the_rest = _are_numbers(options) and not any(holds_data(cells) for _, cells in full)
    if named is None and (holds_data(names) or looks_like_the_rest or (usual == 1 and _is_list(lines))):
        header, names = header - 1, [str(place) for place in range(1, usual + 1)]
    below = [cells for number, cells in lines if number > header and len(cells) == len(names)]
    return (named is not None, len(names) > 1, len(below)), Sample(names, below, separator, header)


def _are_numbers(options: LogOptions) -> bool:
    """The user gave columns, and none of them by name."""
    given = [options.query_column, options.page_column, options.count_column, *(name for name, _ in options.where)]
    return any(given) and all(column.isdecimal() for column in given if column)


def _is_list(lines: list[_Line]) -> bool:
    """Lines of words alone, with no sign of columns."""
    return 2 * sum(any(mark in cells[0] for mark in tables.SEPARATORS) for _, cells in lines) < len(lines)
