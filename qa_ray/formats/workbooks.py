"""Excel's workbooks."""

import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import IO, Any

from qa_ray.errors import InputError
from qa_ray.formats.reading import Content
from qa_ray.formats.sheets import HEADER_ROWS, articles_under, find_header
from qa_ray.records import Article, Record
from qa_ray.streams import open_zip

WORKBOOK_KINDS = (".xlsx", ".xlsm")
_LAST_ROW = 1_048_576
_FULLEST_CELL = 32_767
_CUT = f"The text may be cut short: a cell of Excel holds {_FULLEST_CELL:,} characters."


def read_workbook(content: Content) -> Iterator[Record]:
    """Every sheet that has a column of text."""
    faults: dict[str, InputError] = {}
    has_table = False
    with open_workbook(content.stream) as sheets:
        for title, sheet in sheets.items():
            rows = sheet_rows(sheet)
            if not (opening := list(islice(rows, HEADER_ROWS))):
                continue
            try:
                header = find_header(opening, content.options)
            except InputError as error:
                faults[title] = error
                continue
            has_table = True
            below = chain((row for row in opening if row[0] > header.number), rows)
            name = f"{content.name}:{title}" if len(sheets) > 1 else content.name
            for record in articles_under(header, below, name, content.options):
                is_cut = isinstance(record, Article) and len(record.text) == _FULLEST_CELL
                yield replace(record, notes=(_CUT,)) if is_cut else record
    if faults and not has_table:
        raise next(iter(faults.values()))
    if faults:
        content.options.say(f"{content.name}: passed over sheets with no column of text: {', '.join(faults)}.")


@contextmanager
def open_workbook(stream: IO[bytes]) -> Iterator[dict[str, Any]]:
    """Its visible sheets, by title."""
    from openpyxl import load_workbook

    open_zip(stream)
    with _parsing(), warnings.catch_warnings(action="ignore"):  # of styles and extensions
        workbook = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
    with closing(workbook):
        yield {sheet.title: sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"}


def sheet_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """Those that are not blank, by number."""
    sheet.reset_dimensions()  # which many writers get wrong
    with _parsing():
        for number, row in enumerate(sheet.iter_rows(max_row=_LAST_ROW), 1):
            if any(cells := [_shown(cell) for cell in row]):
                yield number, cells


def sheet_as_csv(sheet: Any) -> Iterator[bytes]:
    """A line for each row, so that their numbers agree. A row's last cells are left out of a sheet if empty."""
    rows, last = sheet_rows(sheet), 0
    opening = list(islice(rows, HEADER_ROWS))
    width = max((len(cells) for _, cells in opening), default=0)
    for number, cells in chain(opening, rows):
        quoted = ('"' + " ".join(cell.split()).replace('"', '""') + '"' for cell in cells + [""] * (width - len(cells)))
        yield ("\n" * (number - last - 1) + ",".join(quoted) + "\n").encode(errors="replace")
        last = number


def _shown(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    if cell.value is None:
        return ""
    if cell.data_type == "n" and "%" in cell.number_format:
        return f"{cell.value:.2%}"
    return str(unescape(str(cell.value))).replace("\r\n", "\n").strip()


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl has no error of its own for a file that is damaged
        raise OSError(f"it is not a sound workbook ({str(error.__cause__ or error)[:200]})") from error
