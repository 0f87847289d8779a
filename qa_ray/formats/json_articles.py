"""Articles in JSON, JSON Lines or a JSON Feed."""

from collections.abc import Iterator
from typing import Any

from qa_ray.errors import InputError
from qa_ray.formats.feeds import json_feed_item
from qa_ray.formats.json_values import json_values
from qa_ray.formats.reading import UNDECODED, Content, ReadOptions
from qa_ray.formats.rows import article_from_text_row, field_in
from qa_ray.records import Digest, Record

_WRAPPERS = ("items", "articles", "posts", "results", "data")  # where APIs put their articles


def read_json(content: Content) -> Iterator[Record]:
    unseen = content.options.columns.keys() - {"text"}  # any one object may lack these
    for place, value in json_values(content, by_line=content.kind in (".jsonl", ".ndjson")):
        for record in articles_in(place, value, content.options):
            # An article with no id is given its place.
            unseen = {field for field in unseen if (getattr(record, field) or place).startswith(place)}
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
        if not (is_feed and isinstance(item, dict)):
            yield _article(f"{place}:{number}", item, options)
        elif any(isinstance(cell, str) and UNDECODED.search(cell) for cell in item.values()):  # cleaning would hide it
            yield Digest(id=f"{place}:{number}", error=f"The item {options.encoding_fault}")
        else:
            yield json_feed_item(f"{place}:{number}", item)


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
