"""Articles from files, folders and standard input."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TextIO

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.formats.json_values import first_line, json_values
from qa_ray.records import Article, Digest
from qa_ray.streams import READ_ERRORS, STANDARD_INPUT, kind_of, open_text, visible_files

Record = Article | Digest  # a digest here is one that failed

_TEXT_KINDS = (".txt", ".md")
_JSON_LINES_KINDS = (".jsonl", ".ndjson")
_KINDS = (*_TEXT_KINDS, ".json", *_JSON_LINES_KINDS)
_UNREAD_KINDS = (".html", ".htm", ".xml", ".rss", ".atom", ".csv", ".tsv", ".rtf", ".pdf", ".docx", ".parquet")
_TEXT_FIELDS = ("text", "content", "maintext", "body")
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*\{|[\[{]\s*$)')
_ADVICE = "Give plain text, JSON or JSON Lines."


def read_articles(sources: Iterable[str]) -> Iterator[Record]:
    """Every article of the sources, lazily and in order. Whatever cannot be read becomes a failed digest."""
    for source in sources:
        if not source or re.match(r"https?://", source):
            yield Digest(id=source, error=f"This is not a file or folder, and qa-ray does not fetch URLs. {_ADVICE}")
        elif os.path.isdir(source):  # noqa: PTH112 (pathlib's raises on a name that is too long)
            yield from _read_folder(Path(source))
        else:
            yield from _read_file(Path(source))


def would_read(source: str, file: Path) -> bool:
    """Is `file`, which need not exist yet, among what `source` stands for?"""
    source_path, file = Path(os.path.realpath(source)), file.resolve()
    return file == source_path or (file.is_relative_to(source_path) and kind_of(file) in _KINDS)


def _read_folder(folder: Path) -> Iterator[Record]:
    files = [path for path in visible_files(folder) if kind_of(path) in _KINDS + _UNREAD_KINDS]
    if not files:
        yield Digest(id=str(folder), error=f"The folder has no {', '.join(_KINDS)} files.")
    for path in files:
        yield from _read_file(path)


def _read_file(path: Path) -> Iterator[Record]:
    name, kind = "stdin" if path == STANDARD_INPUT else str(path), kind_of(path)
    if kind in _UNREAD_KINDS:
        yield Digest(id=name, error=f"qa-ray does not read {kind} files. {_ADVICE}")
        return
    try:
        with open_text(path) as stream:
            records = _read_stream(stream, name, kind)
            yield next(records, Digest(id=name, error="The file is empty."))
            yield from records
    except READ_ERRORS as error:
        yield Digest(id=name, error=f"Could not read it: {getattr(error, 'strerror', None) or error}.")


def _read_stream(stream: TextIO, name: str, kind: str) -> Iterator[Record]:
    start = "" if kind in _TEXT_KINDS else first_line(stream)
    if kind in _TEXT_KINDS or (kind not in _KINDS and not _JSON_START.match(start)):
        # One character past the limit is enough to have it refused.
        yield Article(id=name, text=start + stream.read(max(0, limits.ARTICLE_CHARACTERS + 1 - len(start))))
    elif start.strip():
        yield from (_article(*placed) for placed in json_values(stream, name, kind in _JSON_LINES_KINDS, start))


def _article(place: str, value: Any) -> Record:
    if not isinstance(value, dict):
        cause = value if isinstance(value, InputError) else 'Expected a JSON object with a "text" field.'
        return Digest(id=place, error=str(cause))
    fields = {key.strip().lower(): item for key, item in value.items() if item is not None}
    name = str(fields.get("id", place))
    texts = [fields[key] for key in _TEXT_FIELDS if key in fields]
    if not texts:
        return Digest(id=name, error=f'No "text" field. Found: {", ".join(list(value)[:20]) or "none"}.')
    title = str(fields["title"]) if isinstance(fields.get("title"), int | float) else fields.get("title")
    return Article(id=name, text=next(filter(None, texts), ""), title=title, url=fields.get("url"))
