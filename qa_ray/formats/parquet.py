"""Parquet. A digest is a row, with the columns of its JSON."""

import io
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from qa_ray.records import Digest, Span

_TEXT, _TEXTS = pa.string(), pa.list_(pa.string())
_PLACE = {"start": pa.int64(), "end": pa.int64()}
_PAIR = {"question": _TEXT, "label": _TEXT, "answer": _TEXT, **_PLACE, "snippet": _TEXT, "score": pa.float64()}
SCHEMA = pa.schema(
    dict.fromkeys(("id", "url", "title", "text", "headline"), _TEXT)
    | {
        "pairs": pa.list_(pa.struct(_PAIR | {"queries": _TEXTS})),
        "notes": _TEXTS,
        "attention": pa.list_(pa.struct(_PLACE | {"weight": pa.float64()})),
        "unanswered": _TEXTS,
        "error": _TEXT,
    }
)


def as_parquet(digests: Iterable[Digest]) -> bytes:
    rows = []
    for digest in digests:
        row = digest.to_dict()
        # The id and cause of a failed record may hold its bytes that were not UTF-8.
        row |= {name: row[name].encode(errors="replace").decode() for name in ("id", "error") if row.get(name)}
        rows.append(row | {"attention": digest.attention and [tuple(word) for word in digest.attention]})
    pq.write_table(pa.Table.from_pylist(rows, SCHEMA), file := io.BytesIO(), compression="zstd")
    return file.getvalue()


def read_parquet(path: Path) -> Iterator[dict[str, Any]]:
    """Each row as the JSON values of its digest."""
    for batch in pq.ParquetFile(path).iter_batches(1024):
        for row in batch.to_pylist():
            if row.get("attention"):
                row["attention"] = [Span(*word.values()) for word in row["attention"]]
            yield {name: value for name, value in row.items() if value is not None}


def read_columns(content: BinaryIO, is_wanted: Callable[[str], bool]) -> Iterator[dict[str, Any]]:
    """Each row. The other columns are never decoded, and are None in it."""
    file = pq.ParquetFile(content, pre_buffer=False, buffer_size=1 << 20)
    blank = dict.fromkeys(file.schema_arrow.names)
    for batch in file.iter_batches(256, columns=list(filter(is_wanted, blank))):
        columns = {name: _values(batch[name]) for name in batch.schema.names}
        yield from (blank | {name: values[row] for name, values in columns.items()} for row in range(len(batch)))


def _values(column: pa.Array) -> list[Any]:
    """Text is decoded cell by cell, so that bytes which are not UTF-8 fail one row alone."""
    is_text = column.type in (pa.string(), pa.large_string(), pa.string_view())
    values = (column.cast(pa.large_binary()) if is_text else column).to_pylist()
    is_named = column.type == pa.binary(16)  # a UUID, as some writers store it
    return [
        (value.hex() if is_named else value.decode(errors="surrogateescape")) if isinstance(value, bytes) else value
        for value in values
    ]
