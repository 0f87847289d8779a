"""Articles in Parquet, a row each."""

from collections.abc import Iterator
from typing import Any

from qa_ray.errors import InputError
from qa_ray.formats.reading import Content
from qa_ray.formats.rows import article_from_row, field_in, why_no_articles
from qa_ray.records import Record


def read_parquet_articles(content: Content) -> Iterator[Record]:
    """Columns that hold no field of an article are never decoded."""
    import pyarrow.parquet

    file = pyarrow.parquet.ParquetFile(content.stream, pre_buffer=False, buffer_size=1 << 20)
    if fault := why_no_articles(file.schema_arrow.names, content.options):
        raise InputError(fault)
    wanted = [name for name in dict.fromkeys(file.schema_arrow.names) if field_in(name, content.options)]
    rows = (
        zip(batch.schema.names, values, strict=True)
        for batch in file.iter_batches(256, columns=wanted)
        for values in zip(*map(_values, batch.columns), strict=True)
    )
    return (article_from_row(f"{content.name}:{n}", row, content.options) for n, row in enumerate(rows, 1))


def _values(column: Any) -> list[Any]:
    """Cell by cell, so that bytes which are not UTF-8, or a date that Python cannot hold, fail one row at most."""
    import pyarrow as pa

    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if column.type in (pa.string(), pa.large_string(), pa.string_view()):
        column = column.cast(pa.large_binary())
    is_uuid = column.type == pa.binary(16)  # as some writers store one
    return [
        (value.hex() if is_uuid else value.decode(errors="surrogateescape")) if isinstance(value, bytes) else value
        for value in map(_value, column)
    ]


def _value(cell: Any) -> Any:
    try:
        return cell.as_py()
    except (ValueError, OverflowError, KeyError) as error:
        return InputError(f"{error}.")
