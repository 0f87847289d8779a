"""The formats that articles come in. Each reader imports its libraries only when it is called."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import NamedTuple

from qa_ray.errors import InputError
from qa_ray.formats.delimited import read_delimited
from qa_ray.formats.feeds import read_feed
from qa_ray.formats.json_articles import read_json
from qa_ray.formats.markdown_articles import read_markdown
from qa_ray.formats.mhtml import read_mhtml
from qa_ray.formats.pages import read_page
from qa_ray.formats.parquet_articles import read_parquet_articles
from qa_ray.formats.plain_text import read_text
from qa_ray.formats.reading import Content
from qa_ray.formats.warc import read_warc
from qa_ray.formats.workbooks import WORKBOOK_KINDS, read_workbook
from qa_ray.records import Record
from qa_ray.streams import joined


class Format(NamedTuple):
    read: Callable[[Content], Iterator[Record]]
    kinds: tuple[str, ...]
    opening: str | None = None  # a pattern for how it begins, for where no suffix tells
    media_type: str | None = None  # a pattern for the Content-Type that a server gives it
    is_slow: bool = False  # to read, so that a run reads it once and keeps the articles
    seeks: bool = False


_PROLOG = r"(?:\s|<\?.*?\?>|<!--.*?-->|<!doctype (?!html)[^>]*>)*+"
_TEXT = Format(read_text, (".txt",), media_type=r"text/plain")
FORMATS = (
    _TEXT,
    Format(read_markdown, (".md", ".markdown"), media_type=r"text/markdown"),
    Format(
        read_page,
        (".html", ".htm", ".xhtml"),
        _PROLOG + r"<(?:!doctype html|html|head|body)[\s>]",
        r".*html(?:\+xml)?",
        is_slow=True,
    ),
    Format(read_mhtml, (".mhtml", ".mht"), is_slow=True),
    Format(read_feed, (".rss", ".atom", ".xml", ".rdf"), _PROLOG + r"<(?:rss|feed|rdf:rdf)\b", r".*xml", is_slow=True),
    Format(read_json, (".json", ".jsonl", ".ndjson"), r'\s*(?:\{\s*"|\[\s*\{|[\[{]\s*$)', r".*json"),
    Format(read_delimited, (".csv", ".tsv"), media_type=r"text/(?:csv|tab-separated-values)"),
    Format(read_workbook, WORKBOOK_KINDS, is_slow=True, seeks=True),
    Format(read_parquet_articles, (".parquet",), seeks=True),
    Format(read_warc, (".warc",), r"WARC/\d", is_slow=True),
)
BY_KIND = {kind: known for known in FORMATS for kind in known.kinds}
# These may well hold articles, so they are refused aloud where other files are passed over.
UNREAD_KINDS = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".xls", ".ods")

_OPENING_BYTES = 4096
_PIECE_BYTES = 1 << 16


def read_content(content: Content) -> Iterator[Record]:
    """A file's suffix names its format. A URL's often does not, nor does a server always know."""
    named = BY_KIND.get(content.kind)
    if named and (content.url is None or named.seeks):
        return named.read(content)
    if content.kind in UNREAD_KINDS:
        raise InputError(f"qa-ray does not read {content.kind} files. Save it as text, a web page, CSV or .xlsx.")
    start = _opening(content)
    begun = start.decode(content.options.encoding, errors="replace").lstrip("\ufeff")
    found = next((known for known in FORMATS if known.opening and re.match(f"(?is){known.opening}", begun)), named)
    whole = joined(chain([start], iter(partial(content.stream.readline, _PIECE_BYTES), b"")))  # a pipe cannot seek
    return (found or _served_as(content.media_type)).read(replace(content, stream=whole))


def _opening(content: Content) -> bytes:
    """No more than the first line of JSON Lines, since a pipe's next may be slow to come."""
    start = b""
    while len(start) < _OPENING_BYTES and (line := content.stream.readline(_OPENING_BYTES)):
        start += line
        if start.lstrip(b"\xef\xbb\xbf \t\r\n")[:1] not in (b"", b"<"):
            break
    return start


def _served_as(media_type: str) -> Format:
    if not (media_type := media_type.partition(";")[0].strip().lower()):
        return _TEXT
    if found := next((known for known in FORMATS if re.fullmatch(known.media_type or "", media_type)), None):
        return found
    raise InputError(f"The server gave {media_type[:100]}, which qa-ray does not read.")
