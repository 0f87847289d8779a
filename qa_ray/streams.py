"""Files as text."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import BinaryIO, TextIO

from qa_ray import limits

STANDARD_INPUT = Path("-")
READ_ERRORS = (OSError, EOFError, zlib.error)


def open_bytes(path: Path) -> BinaryIO:
    return open(0, "rb", closefd=False) if path == STANDARD_INPUT else path.open("rb")


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with open_bytes(path) as file:
        yield as_text(file, path)


def as_text(file: BinaryIO, path: PurePath) -> TextIO:
    """UTF-8, gzipped or not.

    Line ends are kept, so that offsets are those of the file. So are bytes that are not UTF-8, as lone
    surrogates, so that they fail their own record and no other.
    """
    content = gzip.GzipFile(fileobj=file) if path.suffix.lower() == ".gz" else file
    return io.TextIOWrapper(content, encoding="utf-8-sig", errors="surrogateescape", newline="")


def bounded_lines(stream: TextIO, longest: int = limits.RECORD_BYTES) -> Iterator[str]:
    """Each line, cut one character past the limit."""
    while line := stream.readline(longest + 1):
        rest = line
        while len(rest) > longest and not rest.endswith("\n"):
            rest = stream.readline(longest + 1)
        yield line


def visible_files(folder: Path) -> list[Path]:
    """At any depth, in order of name, without hidden ones."""
    return sorted(path for path in folder.rglob("*") if is_visible(path.relative_to(folder)) and path.is_file())


def is_visible(path: PurePath) -> bool:
    return not any(name.startswith(".") for name in path.parts)


def is_uri(source: str) -> bool:
    return bool(re.match(r"[A-Za-z][\w+.-]+://", source))


def kind_of(path: PurePath) -> str:
    """The suffix that names the format: ".jsonl" for "A.JSONL.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
