"""The formats that digests are written in, for the command line and the server alike."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

from qa_ray.formats.writers.faq_page import as_json_ld
from qa_ray.formats.writers.json_text import as_json, as_json_lines
from qa_ray.formats.writers.markdown import as_markdown
from qa_ray.formats.writers.report import as_html
from qa_ray.formats.writers.spreadsheet import as_csv
from qa_ray.formats.writers.terminal import as_text
from qa_ray.records import Digest

FormatName = Literal["text", "json", "jsonl", "markdown", "html", "jsonld", "csv"]


class Format(NamedTuple):
    write: Callable[[Iterable[Digest]], Iterator[str]]
    media_type: str
    file_encoding: str = "utf-8"


FORMATS: dict[FormatName, Format] = {
    "text": Format(as_text, "text/plain"),
    "json": Format(as_json, "application/json"),
    "jsonl": Format(as_json_lines, "application/x-ndjson"),
    "markdown": Format(as_markdown, "text/markdown"),
    "html": Format(as_html, "text/html"),
    "jsonld": Format(as_json_ld, "application/ld+json"),
    "csv": Format(as_csv, "text/csv", "utf-8-sig"),  # without the byte-order mark, Excel garbles accents
}
