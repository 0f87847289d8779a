"""The values in JSON or JSON Lines, each with its place."""

import io
import json
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TextIO

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.formats.reading import Content
from qa_ray.streams import bounded_lines

Placed = tuple[str, Any]  # the value is an InputError where there is none to be had


def json_values(content: Content, by_line: bool) -> Iterator[Placed]:
    """An array gives its items.

    Each is often saved under the suffix of the other, so `by_line` only decides where the content does not.
    """
    stream, name = content.text(), content.name
    if not (start := _first_line(stream)).strip():
        return iter(())
    if "\0" in start[:4]:  # as UTF-16 has
        raise InputError(f"It {content.options.encoding_fault}")
    if (by_line and start.strip() not in ("[", "{")) or isinstance(_parse(start), dict):
        if not start.endswith(("\n", "\r")):
            next(bounded_lines(stream), None)  # the rest of a first line that is too long
        return _by_line(chain(io.StringIO(start, newline=""), bounded_lines(stream)), name)
    whole = start + stream.read()
    value, lines = _parse(whole), io.StringIO(whole, newline="").readlines()
    if isinstance(value, InputError) and any(line[0] == "{" and isinstance(_parse(line), dict) for line in lines):
        return _by_line(lines, name)
    return _items(value, name)


def _first_line(stream: TextIO) -> str:
    """The first line that is not blank, after those that are. If it is too long, its rest is left unread."""
    lines = []
    while line := stream.readline(limits.RECORD_BYTES + 1):
        lines.append(line)
        if not line.isspace():
            break
    return "".join(lines)


def _by_line(lines: Iterable[str], name: str) -> Iterator[Placed]:
    for number, line in enumerate(lines, 1):
        if len(line) > limits.RECORD_BYTES:
            yield f"{name}:{number}", InputError(f"The line is over the limit of {limits.RECORD_BYTES:,} bytes.")
        elif line.strip():
            yield from _items(_parse(line), f"{name}:{number}")


def _items(value: Any, place: str) -> Iterator[Placed]:
    if isinstance(value, list):
        yield from ((f"{place}:{number}", item) for number, item in enumerate(value, 1))
    else:
        yield place, value


def _parse(source: str) -> Any:
    try:
        return json.loads(source, parse_constant=lambda _: None)  # pandas writes NaN for a missing value
    except (ValueError, RecursionError) as error:
        return InputError(f"Not valid JSON: {error}.")
