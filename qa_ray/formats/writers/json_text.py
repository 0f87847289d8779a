"""JSON and JSON Lines, which `train` and `evaluate` read back."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

from qa_ray.records import Digest

# What is not UTF-8, what a terminal obeys, and what some line readers take for a line's end.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def as_json_lines(digests: Iterable[Digest]) -> Iterator[str]:
    return (json_value(digest.to_dict()) + "\n" for digest in digests)


def as_json(digests: Iterable[Digest]) -> Iterator[str]:
    return json_array(digest.to_dict() for digest in digests)


def json_array(values: Iterable[dict[str, Any]]) -> Iterator[str]:
    yield "["
    for number, value in enumerate(values):
        yield (",\n" if number else "\n") + textwrap.indent(json_value(value, indent=2), "  ")
    yield "\n]\n"


def json_value(value: dict[str, Any], indent: int | None = None) -> str:
    return escaped(_UNSAFE, json.dumps(value, ensure_ascii=False, indent=indent))


def escaped(characters: re.Pattern[str], written: str) -> str:
    """The same JSON, with `characters` spelled as escapes. They must be ones that occur only within strings."""
    return characters.sub(lambda match: f"\\u{ord(match[0]):04x}", written)
