"""The articles of a file that a client sent, as many as fit in one response."""

import gzip
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from itertools import accumulate
from typing import Any

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.formats.articles import read_upload
from qa_ray.formats.reading import ReadOptions
from qa_ray.formats.sources import ZIP, File, members
from qa_ray.formats.workbooks import WORKBOOK_KINDS
from qa_ray.streams import READ_ERRORS
from qa_ray.summarize.intake import admit

_MOST_RECORDS = 100
_UNPACKED_BYTES = 10 * limits.RECORD_BYTES


def articles_in(name: str, content: bytes) -> dict[str, Any]:
    """Raises `InputError` if there is none."""
    if any(size > _UNPACKED_BYTES for size in accumulate(_unpacked_sizes(File.held(name, content)))):
        raise InputError(f"{name}: It unpacks past the server's limit of {_UNPACKED_BYTES:,} bytes.")
    articles, characters = [], 0
    notes: list[str] = []
    for number, record in enumerate(read_upload(name, content, ReadOptions(say=notes.append))):
        if number == _MOST_RECORDS or characters > limits.RECORD_BYTES:  # a small archive may hold a great deal
            notes.append(f"Only the first {number} records were read. `qa-ray summarize` reads any number.")
            break
        if (admitted := admit(record, pairs=1, attention=False)).text:
            articles.append(asdict(record))
        else:
            notes.append(f"{admitted.id}: {admitted.error or ' '.join(admitted.notes)}")
        characters += sum(len(part or "") for part in (admitted.id, admitted.url, admitted.title, admitted.text))
    if not articles:
        raise InputError(" ".join(notes[:3]) or f"{name}: The file has no article.")
    return {"articles": articles, "notes": notes}


def _unpacked_sizes(file: File) -> Iterator[int]:
    """Of a zip, workbook or gzip, and of those within a zip, piece by piece. The readers explain one that is broken."""
    with suppress(*READ_ERRORS, ValueError, RuntimeError), file.open() as stream:
        if file.kind in (ZIP, *WORKBOOK_KINDS):
            archive = zipfile.ZipFile(stream)
            yield from (member.file_size for member in archive.infolist())
            for member in members(file.name, archive, lambda _: None) if file.kind == ZIP else ():
                yield from _unpacked_sizes(member)
        elif file.path.suffix.lower() == ".gz":
            content = gzip.GzipFile(fileobj=stream)
            while piece := content.read1(1 << 16):
                yield len(piece)
