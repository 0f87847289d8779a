"""A page that a browser saved as a single file, with its images."""

from collections.abc import Iterator
from typing import cast

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.formats.pages import page_record
from qa_ray.formats.reading import Content
from qa_ray.records import Record

_BYTES_READ = 4 * limits.RECORD_BYTES  # the page comes first, and its encoding may treble it


def read_mhtml(content: Content) -> Iterator[Record]:
    from email import message_from_bytes

    parts = message_from_bytes(content.stream.read(_BYTES_READ)).walk()
    if (page := next((part for part in parts if part.get_content_type() == "text/html"), None)) is None:
        raise InputError("The file holds no web page.")
    url = page.get("Content-Location")
    yield page_record(
        content.name, cast(bytes, page.get_payload(decode=True)), str(page["Content-Type"]), url and str(url)
    )
