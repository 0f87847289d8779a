"""Articles from files, folders and standard input."""

import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

from qa_ray import limits
from qa_ray.formats.streams import STANDARD_INPUT, kind_of, open_text
from qa_ray.records import Article, Digest

Record = Article | Digest  # a digest here is one that failed

_TEXT_FIELDS = ("text", "content", "maintext", "body")
_UNREAD_KINDS = (".html", ".htm", ".xml", ".rss", ".atom", ".csv", ".tsv", ".rtf", ".pdf", ".docx", ".parquet")
_JSON_OBJECT = re.compile(r'\s*\{\s*"')
_ADVICE = "Give plain text, JSON or JSON Lines."


def read_articles(sources: Iterable[str]) -> Iterator[Record]:
    """Every article of the sources, lazily and in order. Whatever cannot be read becomes a failed digest."""
    for source in sources:
        if re.match(r"https?://", source):
            yield Digest(id=source, error=f"qa-ray does not fetch URLs. {_ADVICE}")
        elif (path := Path(source)).is_dir():
            yield from _read_folder(path)
        else:
            yield from _read_file(path)


def _read_folder(folder: Path) -> Iterator[Record]:
    visible = (path for path in folder.rglob("*") if "/." not in f"/{path.relative_to(folder).as_posix()}")
    files = sorted(path for path in visible if path.is_file() and kind_of(path) in _READERS)
    if not files:
        yield Digest(id=str(folder), error=f"The folder has no {', '.join(_READERS)} files.")
    for path in files:
        yield from _read_file(path)


def _read_file(path: Path) -> Iterator[Record]:
    name = "stdin" if path == STANDARD_INPUT else str(path)
    if kind_of(path) in _UNREAD_KINDS:
        yield Digest(id=name, error=f"qa-ray does not read {kind_of(path)} files. {_ADVICE}")
        return
    try:
        with open_text(path) as stream:
            yield from _READERS.get(kind_of(path), _read_unnamed)(stream, name)
    except (OSError, EOFError, zlib.error) as error:
        yield Digest(id=name, error=f"Could not read it: {getattr(error, 'strerror', None) or error}.")


def _read_text(stream: TextIO, name: str, start: str = "") -> Iterator[Record]:
    # One character past the limit is enough to have it refused.
    yield Article(id=name, text=start + stream.read(max(0, limits.ARTICLE_CHARACTERS + 1 - len(start))))


def _read_json_lines(stream: TextIO, name: str, start: str = "") -> Iterator[Record]:
    found = False
    for number, line in enumerate(chain(filter(None, [start]), iter(lambda: _line(stream), "")), 1):
        if len(line) > limits.RECORD_BYTES:
            found = True
            yield Digest(id=f"{name}:{number}", error=f"The line is over the limit of {limits.RECORD_BYTES:,} bytes.")
        elif line.strip():
            found = True
            yield from _parse(line, f"{name}:{number}")
    if not found:
        yield Digest(id=name, error="The file is empty.")


def _read_json(stream: TextIO, name: str, start: str = "") -> Iterator[Record]:
    start = start or stream.readline()
    if re.fullmatch(r"\s*\{.*\}\s*", start):  # JSON Lines is often saved as .json
        return _read_json_lines(stream, name, start)
    return _parse(start + stream.read(), name)


def _read_unnamed(stream: TextIO, name: str) -> Iterator[Record]:
    """With no suffix to go by, the first line decides."""
    start = stream.readline(limits.RECORD_BYTES + 1)
    while start.isspace() and len(start) < 1000 and (more := stream.readline(limits.RECORD_BYTES + 1)):
        start += more
    if _JSON_OBJECT.match(start):
        return _read_json_lines(stream, name, start)
    is_json = start.strip() in ("{", "[") or re.match(r"\s*\[\s*\{", start)
    return (_read_json if is_json else _read_text)(stream, name, start)


def _line(stream: TextIO) -> str:
    """The next line, cut one character past the limit."""
    line = rest = stream.readline(limits.RECORD_BYTES + 1)
    while len(rest) > limits.RECORD_BYTES and not rest.endswith("\n"):
        rest = stream.readline(limits.RECORD_BYTES + 1)
    return line


def _parse(source: str, place: str) -> Iterator[Record]:
    try:
        value = json.loads(source)
    except (ValueError, RecursionError) as error:
        yield Digest(id=place, error=f"Not valid JSON: {error}.")
        return
    if isinstance(value, list) and value:
        yield from (_article(item, f"{place}:{number}") for number, item in enumerate(value, 1))
    else:
        yield _article(value, place)


def _article(value: Any, place: str) -> Record:
    if not isinstance(value, dict):
        return Digest(id=place, error='Expected a JSON object with a "text" field.')
    fields = {key.strip().lower(): item for key, item in value.items() if item is not None}
    name = str(fields.get("id", place))
    text = next((fields[key] for key in _TEXT_FIELDS if key in fields), None)
    if text is None:
        return Digest(id=name, error=f'No "text" field. Found: {", ".join(list(value)[:20]) or "none"}.')
    return Article(id=name, text=text, title=fields.get("title"), url=fields.get("url"))


_READERS: dict[str, Callable[[TextIO, str], Iterator[Record]]] = {
    ".txt": _read_text,
    ".md": _read_text,
    ".json": _read_json,
    ".jsonl": _read_json_lines,
    ".ndjson": _read_json_lines,
}
