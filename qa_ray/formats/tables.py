"""The rows of a CSV, TSV, JSON, JSON Lines or Parquet file, streamed. A bad row costs no other."""

import csv
import gzip
import io
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, tee
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any

import ijson
import pyarrow
import pyarrow.parquet

from qa_ray import limits
from qa_ray.formats.workbooks import WORKBOOK_KINDS, open_workbook, sheet_as_csv
from qa_ray.streams import READ_ERRORS, bounded_lines, joined, kind_of, open_zip, unpacked

DELIMITED_KINDS = (".csv", ".tsv", ".txt")
JSON_KINDS = (".json", ".jsonl", ".ndjson")
KINDS = (*DELIMITED_KINDS, *JSON_KINDS, ".parquet")
JSON_ERROR = ijson.JSONError
# zipfile raises RuntimeError for a member that is encrypted, or packed in a way that it lacks.
TABLE_ERRORS = (*READ_ERRORS, UnicodeError, RuntimeError, JSON_ERROR, pyarrow.ArrowException)
SEPARATORS = ",\t;|"

Row = tuple[int, Sequence[Any] | None]  # its number, and its cells unless it is malformed

_LONGEST_RECORD = 4  # lines; a quoted cell may hold line breaks
_LONGEST_JSON_LINE = 64_000_000  # a line may be a whole response of 25,000 rows
_PARQUET = b"PAR1"
_NAN = re.compile(r'":\s*NaN(?=\s*[,}])')
_WRAPPERS = ("rows", "d")  # where Search Console's and Bing's APIs put their rows


@dataclass(frozen=True)
class Source:
    """A file, gzipped or not, one member of a zip, or one sheet of a workbook, which is read as CSV."""

    path: Path
    member: str | None = None

    def __str__(self) -> str:
        return f"{self.path}/{self.member}" if self.member else str(self.path)

    @cached_property
    def kind(self) -> str:
        """The suffix that names its format. A file with none is known by its first bytes."""
        if kind_of(self.path) in WORKBOOK_KINDS:
            return ".csv"
        if kind := kind_of(Path(self.member or self.path)):
            return kind
        with self.open() as stream:
            start = stream.read(4)
        return ".parquet" if start == _PARQUET else ".json" if start[:1] in (b"{", b"[") else ".csv"

    @contextmanager
    def open(self) -> Iterator[Any]:
        with ExitStack() as files:
            stream: Any = files.enter_context(self.path.open("rb"))
            if self.member and kind_of(self.path) in WORKBOOK_KINDS:
                yield joined(sheet_as_csv(files.enter_context(open_workbook(stream))[self.member]))
                return
            if self.member:
                stream = files.enter_context(files.enter_context(open_zip(stream)).open(self.member))
            path = Path(self.member or self.path)
            if not path.name.lower().endswith(".parquet.gz"):
                yield unpacked(stream, path)
            elif stream.peek(4).startswith(_PARQUET):  # the ".gz" tells only how its columns are packed
                yield stream
            else:  # Parquet seeks, which only gzip's own reader can
                yield files.enter_context(gzip.open(stream))


def delimited_rows(source: Source, separator: str, width: int | None = None) -> Iterator[Row]:
    """Rows that are not blank. With `width`, those that have another number of cells are malformed.

    A line is parsed on its own, since `csv.reader` lets one stray quotation mark swallow the rows after it.
    """
    with source.open() as stream:
        lines = _lines(stream)
        held: list[tuple[int, str]] = []
        while numbered := (held.pop(0) if held else next(lines, None)):
            number, line = numbered
            cells = line.rstrip("\r\n").split(separator)
            if '"' in line:
                held += islice(lines, _LONGEST_RECORD - 1 - len(held))
                quoted, taken = _quoted_record([line, *(following for _, following in held)], separator)
                if (
                    quoted
                    and _fits(quoted, width)
                    and not any(_is_row(row, separator, width) for _, row in held[:taken])
                ):
                    cells, held = quoted, held[taken:]
            if any(map(str.strip, cells)):
                yield number, cells if len(cells) == width or _fits(cells, width) else None


def _lines(stream: IO[bytes], longest: int = limits.RECORD_BYTES) -> Iterator[tuple[int, str]]:
    """A byte that is not UTF-8 becomes U+FFFD."""
    return enumerate(bounded_lines(io.TextIOWrapper(stream, "utf-8-sig", errors="replace"), longest), 1)


def _fits(cells: list[str], width: int | None) -> bool:
    """Spreadsheets pad rows with empty cells."""
    return width is None or (len(cells) >= width and not any(map(str.strip, cells[width:])))


def _is_row(line: str, separator: str, width: int | None) -> bool:
    """A line that is whole on its own does not continue the cell that a stray quotation mark opened."""
    return line.count(separator) + 1 == width and '"' not in line.split(separator)[0]


def _quoted_record(lines: list[str], separator: str) -> tuple[list[str] | None, int]:
    """The first record, and how many further lines it took."""
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    try:
        return next(reader), reader.line_num - 1
    except csv.Error:
        return None, 0


def json_records(source: Source) -> Iterator[tuple[int, dict[str, Any] | None]]:
    """Objects from JSON Lines, an array or an API's response. A list in `keys` becomes `keys.1`, `keys.2`..."""
    for number, value in _json_values(source):
        for item in _unwrapped(value):
            if isinstance(item, dict) and isinstance(item.get("keys"), list):
                item |= {f"keys.{place}": key for place, key in enumerate(item.pop("keys"), 1)}
            yield number, item if isinstance(item, dict) else None


def _unwrapped(value: Any) -> list[Any]:
    inner = (value.get(name) for name in _WRAPPERS) if isinstance(value, dict) else (value,)
    return next((items for items in inner if isinstance(items, list)), [value])


def _json_values(source: Source) -> Iterator[tuple[int, Any]]:
    with source.open() as stream:
        lines, ahead = tee((n, line) for n, line in _lines(stream, _LONGEST_JSON_LINE) if line.strip())
        opening = [line for _, line in islice(ahead, 3)]
        del ahead
        is_document = not opening or opening[0].strip() in ("[", "{")
        if len(opening) > 1 and not is_document and any(isinstance(_parsed(line), dict) for line in opening):
            yield from ((number, _parsed(line)) for number, line in lines)
            return
    if opening:
        yield from enumerate(_document_items(source), 1)


def _document_items(source: Source) -> Iterator[Any]:
    """The items of a document's array, without holding the document; or else its one object."""
    with source.open() as stream:
        events = islice(ijson.parse(_as_utf8(stream)), 1000)
        array = next((at for at, event, _ in events if event == "start_array" and at in ("", *_WRAPPERS)), None)
    prefix = "" if array is None else f"{array}.item".lstrip(".")
    with source.open() as stream:
        yield from ijson.items(_as_utf8(stream), prefix, multiple_values=True)


def _as_utf8(stream: IO[bytes]) -> Any:
    """Without a byte-order mark, a bad byte or Python's NaN, any of which would end the document."""
    text = io.TextIOWrapper(stream, "utf-8-sig", errors="replace")

    def read(size: int) -> bytes:
        piece = text.read(size)
        while piece and piece[-1] not in ",}" and len(piece) < size + 64 and (more := text.read(1)):
            piece += more  # so that no NaN is cut in two
        return _NAN.sub('": null', piece).encode()

    return SimpleNamespace(read=read)


def _parsed(line: str) -> Any:
    try:
        return json.loads(line, parse_constant=lambda _: None)
    except ValueError, RecursionError:
        return None


def parquet_rows(source: Source, columns: Sequence[str]) -> Iterator[Row]:
    with source.open() as stream:
        batches = pyarrow.parquet.ParquetFile(stream).iter_batches(columns=columns)
        rows = (zip(*map(_cells, batch.columns), strict=True) for batch in batches)
        yield from enumerate(chain.from_iterable(rows), 1)


def _cells(column: pyarrow.Array) -> list[Any]:
    """One byte that is not UTF-8, or one date that Python cannot hold, would otherwise lose the whole batch."""
    if pyarrow.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pyarrow.types.is_date(column.type) or pyarrow.types.is_timestamp(column.type):
        column = column.cast(pyarrow.string())
    if column.type not in (pyarrow.string(), pyarrow.large_string()):
        return list(column.to_pylist())
    cells = column.cast(pyarrow.large_binary()).to_pylist()
    return [None if cell is None else cell.decode(errors="replace") for cell in cells]


def parquet_columns(source: Source) -> list[str]:
    with source.open() as stream:
        return list(pyarrow.parquet.ParquetFile(stream).schema_arrow.names)
