"""The pages of a web crawl, such as CC-News."""

import io
from collections.abc import Iterator
from dataclasses import replace
from types import SimpleNamespace
from typing import Any, cast

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.formats.pages import page_record
from qa_ray.formats.reading import Content
from qa_ray.records import Digest, Record

_TRUNCATED = "The crawler cut this page short, so its end may be missing."


def read_warc(content: Content) -> Iterator[Record]:
    """Only responses that are pages, and that the server gave without an error."""
    from warcio.archiveiterator import WARCIterator
    from warcio.exceptions import ArchiveLoadFailed

    # `read` would lose the whole of its last block to damage at the end of it.
    stream = SimpleNamespace(read=cast(io.BufferedIOBase, content.stream).read1)
    number = pages = others = 0
    try:
        for number, record in enumerate(WARCIterator(stream), 1):
            if _is_page(record):
                pages += 1
                yield _page(f"{content.name}:{number}", record)
            else:
                others += record.rec_type == "response"
            if _bytes_missing(record):
                raise InputError(f"The archive is cut short in record {number:,}.")
    except (ArchiveLoadFailed, AttributeError) as error:  # the latter for a record that lacks a required header
        raise InputError(f"This is not a sound WARC file from record {number + 1:,} on.") from error
    if number and not pages:
        raise InputError("The archive has no response that is a web page.")
    if others:
        content.options.say(f"{content.name}: passed over responses that are errors or not pages: {others:,}.")


def _is_page(record: Any) -> bool:
    headers = record.http_headers
    if record.rec_type != "response" or not headers or headers.get_statuscode() != "200":
        return False
    return "html" in headers.get_header("Content-Type", "text/html").lower()


def _page(place: str, record: Any) -> Record:
    url, media_type = record.rec_headers.get_header("WARC-Target-URI"), record.http_headers.get_header("Content-Type")
    page = page_record(place, record.content_stream().read(limits.RECORD_BYTES + 1), media_type or "", url)
    if isinstance(page, Digest):
        return replace(page, error=f"{url}: {page.error}")
    is_cut = record.rec_headers.get_header("WARC-Truncated") or _bytes_missing(record)
    return replace(page, notes=(*page.notes, _TRUNCATED)) if is_cut else page


def _bytes_missing(record: Any) -> bool:
    while record.raw_stream.read(1 << 20):
        pass
    return bool(getattr(record.raw_stream, "limit", 0))
