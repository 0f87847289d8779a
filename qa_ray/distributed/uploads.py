"""The articles of a file that a client sent, as many as fit in one response."""

import gzip
import io
import zipfile
from contextlib import suppress
from dataclasses import asdict
from typing import Any

from qa_ray import limits
from qa_ray.errors import InputError
from qa_ray.formats.articles import read_upload
from qa_ray.formats.reading import ReadOptions
from qa_ray.streams import READ_ERRORS
from qa_ray.summarize.intake import admit

_MOST_RECORDS = 100
_UNPACKED_BYTES = 10 * limits.RECORD_BYTES


def articles_in(name: str, content: bytes) -> dict[str, Any]:
    """Raises `InputError` if there is none."""
    if _unpacked_bytes(content) > _UNPACKED_BYTES:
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


def _unpacked_bytes(content: bytes) -> int:
    """Of a zip, workbook or gzip; counted only up to the limit. The readers explain one that is broken."""
    with suppress(*READ_ERRORS, ValueError, RuntimeError):
        if content.startswith(b"PK"):
            return sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
        return gzip.GzipFile(fileobj=io.BytesIO(content)).seek(_UNPACKED_BYTES + 1)
    return len(content)
