"""Articles from files, folders, pyarrow's filesystems and standard input."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path, PurePath
from typing import Any, BinaryIO, NamedTuple, TextIO

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.formats.json_values import first_line, json_values
from qa_ray.records import Article, Digest
from qa_ray.streams import READ_ERRORS, STANDARD_INPUT, as_text, is_uri, kind_of, open_bytes, visible_files

Record = Article | Digest  # a digest here is one that failed

_TEXT_KINDS = (".txt", ".md")
_JSON_LINES_KINDS = (".jsonl", ".ndjson")
_KINDS = (*_TEXT_KINDS, ".json", *_JSON_LINES_KINDS, ".parquet")
_UNREAD_KINDS = (".html", ".htm", ".xml", ".rss", ".atom", ".csv", ".tsv", ".rtf", ".pdf", ".docx")
_TEXT_FIELDS = ("text", "content", "maintext", "body")
_FIELDS = ("id", "title", "url", *_TEXT_FIELDS)
_JSON_START = re.compile(r'\s*(?:\{\s*"|\[\s*\{|[\[{]\s*$)')
_ADVICE = "Give plain text, JSON, JSON Lines or Parquet."


class _File(NamedTuple):
    name: str
    path: PurePath
    open: Callable[[], BinaryIO]

    @classmethod
    def local(cls, path: Path) -> "_File":
        return cls("stdin" if path == STANDARD_INPUT else str(path), path, lambda: open_bytes(path))


def read_articles(sources: Iterable[str]) -> Iterator[Record]:
    """Every article of the sources, lazily and in order. Whatever cannot be read becomes a failed digest."""
    for source in sources:
        if not source or re.match(r"https?://", source):
            yield Digest(id=source, error=f"This is not a file or folder, and qa-ray does not fetch URLs. {_ADVICE}")
        elif is_uri(source):
            yield from _read_uri(source)
        elif os.path.isdir(source):  # noqa: PTH112 (pathlib's raises on a name that is too long)
            yield from _read_folder(source, [*map(_File.local, visible_files(Path(source)))])
        else:
            yield from _read_file(_File.local(Path(source)))


def would_read(source: str, file: Path) -> bool:
    """Is `file`, which need not exist yet, among what `source` stands for?"""
    source_path, file = Path(os.path.realpath(source)), file.resolve()
    return file == source_path or (file.is_relative_to(source_path) and kind_of(file) in _KINDS)


def _read_uri(uri: str) -> Iterator[Record]:
    from qa_ray.storage import Location

    try:
        source = Location.of(uri)
    except InputError as error:
        yield Digest(id=f"{uri.partition('://')[0]}://", error=str(error))
        return
    if source.is_folder():
        yield from _read_folder(str(source), [_File(str(f), f.path, f.open) for f in source.visible_files()])
    else:
        yield from _read_file(_File(str(source), source.path, source.open))


def _read_folder(name: str, files: list[_File]) -> Iterator[Record]:
    files = [file for file in files if kind_of(file.path) in _KINDS + _UNREAD_KINDS]
    if not files:
        yield Digest(id=name, error=f"The folder has no {', '.join(_KINDS)} files.")
    for file in files:
        yield from _read_file(file)


def _read_file(file: _File) -> Iterator[Record]:
    name, kind = file.name, kind_of(file.path)
    if kind in _UNREAD_KINDS:
        yield Digest(id=name, error=f"qa-ray does not read {kind} files. {_ADVICE}")
        return
    try:
        with file.open() as content:
            is_table = kind == ".parquet"
            records = _read_table(content, name) if is_table else _read_stream(as_text(content, file.path), name, kind)
            yield next(records, Digest(id=name, error="The file is empty."))
            yield from records
    except (*READ_ERRORS, ValueError) as error:  # Arrow's errors are among these
        yield Digest(id=name, error=f"Could not read it: {getattr(error, 'strerror', None) or error}".rstrip(".") + ".")


def _read_table(content: BinaryIO, name: str) -> Iterator[Record]:
    from qa_ray.formats.parquet import read_columns

    rows = read_columns(content, lambda column: column.strip().lower() in _FIELDS)
    return (_article(f"{name}:{number}", row) for number, row in enumerate(rows, 1))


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
