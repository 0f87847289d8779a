"""Parquet. A digest is a row, with the columns of its JSON."""

import io
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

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


def holds_digests(path: Path) -> bool:
    with path.open("rb") as file:
        return "pairs" in pq.read_schema(file).names


def read_parquet(path: Path) -> Iterator[dict[str, Any]]:
    """Each row as the JSON values of its digest."""
    with path.open("rb") as file:
        for row in (row for batch in pq.ParquetFile(file).iter_batches(1024) for row in batch.to_pylist()):
            if row.get("attention"):
                row["attention"] = [Span(*word.values()) for word in row["attention"]]
            yield {name: value for name, value in row.items() if value is not None}
