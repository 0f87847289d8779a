"""Articles in JSON, JSON Lines or a JSON Feed."""

from collections.abc import Iterator
from typing import Any

from qa_ray.errors import InputError
from qa_ray.formats.feeds import json_feed_item
from qa_ray.formats.json_values import first_line, json_values
from qa_ray.formats.reading import UNDECODED, Content, ReadOptions
from qa_ray.formats.rows import article_from_text_row, field_in
from qa_ray.records import Digest, Record

_WRAPPERS = ("items", "articles", "posts", "results", "data")  # where APIs put their articles


def read_json(content: Content) -> Iterator[Record]:
    stream = content.text()
    if UNDECODED.match(start := first_line(stream)) and "\0" in start:
        raise InputError(f"It {content.options.encoding_fault}")
    if not start.strip():
        return
    unseen = content.options.columns.keys() & {"title", "url"}  # any one object may lack these
    for place, value in json_values(stream, content.name, content.kind in (".jsonl", ".ndjson"), start):
        for record in articles_in(place, value, content.options):
            unseen = {field for field in unseen if getattr(record, field) is None}
            yield record
    for field in sorted(unseen):
        content.options.say(f'{content.name}: no article has a "{content.options.columns[field]}" field.')


def articles_in(place: str, value: Any, options: ReadOptions) -> Iterator[Record]:
    """One article, or those that the value wraps."""
    if (items := _wrapped(value, options)) is None:
        yield _article(place, value, options)
        return
    is_feed = "jsonfeed.org" in version if isinstance(version := value.get("version"), str) else False
    for number, item in enumerate(items, 1):
        if is_feed and isinstance(item, dict):
            yield json_feed_item(f"{place}:{number}", item)
        else:
            yield _article(f"{place}:{number}", item, options)


def _wrapped(value: Any, options: ReadOptions) -> list[Any] | None:
    if not isinstance(value, dict) or any(field_in(name, options) == "text" for name in value):
        return None
    return next((value[name] for name in _WRAPPERS if value.get(name) and isinstance(value[name], list)), None)


def _article(place: str, value: Any, options: ReadOptions) -> Record:
    if isinstance(value, dict):
        # WordPress's API wraps each field.
        cells = ((name, cell.get("rendered", cell) if isinstance(cell, dict) else cell) for name, cell in value.items())
        return article_from_text_row(place, cells, options)
    cause = value if isinstance(value, InputError) else 'Expected a JSON object with a "text" field.'
    return Digest(id=place, error=str(cause))
