"""The rows of one query log, streamed."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from qa_ray.formats import tables
from qa_ray.formats.log_layouts import Layout
from qa_ray.formats.tables import Row, Source
from qa_ray.privacy import is_personal

MALFORMED = "malformed"
NOT_UTF8 = "not UTF-8"
DAMAGED = "the rest of a damaged file"
UNREADABLE = (MALFORMED, NOT_UTF8, DAMAGED)

_GROUPED = re.compile(r"([1-9]\d{0,2}(?:,\d\d)*(?:[,.'’\s]\d{3})+)(?:[.,]00?)?")  # India writes 1,23,456
_NO_COUNT = ("", "-", "n/a", "na", "null", "none", "\\n")
_POWERS = {"k": "e3", "m": "e6"}
_LARGEST_COUNT = 10**12  # sums stay within 64 bits


class LogRow(NamedTuple):
    page: str | None  # None if the log names no pages
    query: str
    demand: int


class Skipped(NamedTuple):
    """A row that is no query. Its text is never kept: it may be personal."""

    reason: str
    place: str = ""


_ANONYMIZED = Skipped("anonymized or without a query")
_FILTERED = Skipped("left out by --where")


@dataclass(frozen=True)
class Log:
    source: Source
    columns: tuple[str, ...]
    layout: Layout
    page: str | None = None  # of every row
    separator: str = ""  # of a delimited file
    header_line: int = 0

    @property
    def names_pages(self) -> bool:
        return self.page is not None or self.layout.page is not None

    def describe(self) -> str:
        query, page, count = (None if at is None else shown(self.columns[at]) for at in self.layout[:3])
        pages = f"pages in {page!r}" if page else "all of one page" if self.page else "no pages, so they are retrieved"
        return f"{self.source}: queries in {query!r}; {pages}; {f'counts in {count!r}' if count else 'no counts'}."

    def rows(self) -> Iterator[LogRow | Skipped]:
        query_at, page_at, count_at, where = self.layout
        try:
            for number, cells in self._cells():
                count = 1 if cells is None or count_at is None else _count(cells[count_at])
                query = None if cells is None else _text(cells[query_at])
                if cells is None or count is None or query is None:
                    yield Skipped(MALFORMED, f"{self.source}:{number}")
                elif where and any((_text(cells[at]) or "").casefold() != value for at, value in where):
                    yield _FILTERED
                elif "\ufffd" in query:
                    yield Skipped(NOT_UTF8, f"{self.source}:{number}")
                elif not query:
                    yield _ANONYMIZED
                else:
                    yield LogRow(self.page if page_at is None else _text(cells[page_at]) or "", query, count)
        except tables.TABLE_ERRORS:
            yield Skipped(DAMAGED, str(self.source))

    def _cells(self) -> Iterator[Row]:
        if self.separator:
            rows = tables.delimited_rows(self.source, self.separator, len(self.columns))
            return (row for row in rows if row[0] > self.header_line)
        if self.source.kind == ".parquet":
            return tables.parquet_rows(self.source, self.columns)
        records = tables.json_records(self.source)
        return ((n, None if record is None else list(map(record.get, self.columns))) for n, record in records)


def shown(name: str) -> str:
    """A column's name for a message. What was taken for a header may be a row."""
    return "(personal data)" if is_personal(name[:1000]) else name[:40]


def _text(cell: Any) -> str | None:
    """None for a cell that cannot be text."""
    if isinstance(cell, str):
        return cell.strip()
    if isinstance(cell, bytes):  # as Hive writes strings to Parquet
        return cell.decode(errors="replace").strip()
    return "" if cell is None else None if isinstance(cell, list | dict) else str(cell)


def _count(cell: Any) -> int | None:
    """Counts are whole, so "1,234" and "1.234" both mean 1234. A missing one is 1, and "<10" is 10."""
    if isinstance(cell, str):
        if cell.isdecimal() and len(cell) < 12:
            return int(cell)
        cell = cell.strip(" \t<>+~").lower()
        if grouped := _GROUPED.fullmatch(cell):
            cell = re.sub(r"\D", "", grouped[1])
        cell = None if cell in _NO_COUNT else cell[:-1].replace(",", ".").strip() + _POWERS.get(cell[-1], cell[-1])
    try:
        number = 1.0 if cell is None else float(cell)
    except TypeError, ValueError, OverflowError:
        return None
    return 1 if math.isnan(number) else round(number) if 0 <= number <= _LARGEST_COUNT else None
