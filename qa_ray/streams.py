"""Files as text."""

import gzip
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from qa_ray import limits

STANDARD_INPUT = Path("-")
READ_ERRORS = (OSError, EOFError, zlib.error)


def open_text(path: Path) -> TextIO:
    """UTF-8, gzipped or not.

    Line ends are kept, so that offsets are those of the file. So are bytes that are not UTF-8, as lone
    surrogates, so that they fail their own record and no other.
    """
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "rt", encoding="utf-8-sig", errors="surrogateescape", newline="")
    file = 0 if path == STANDARD_INPUT else path
    return open(file, encoding="utf-8-sig", errors="surrogateescape", newline="", closefd=file != 0)


def bounded_lines(stream: TextIO, longest: int = limits.RECORD_BYTES) -> Iterator[str]:
    """Each line, cut one character past the limit."""
    while line := stream.readline(longest + 1):
        rest = line
        while len(rest) > longest and not rest.endswith("\n"):
            rest = stream.readline(longest + 1)
        yield line


def visible_files(folder: Path) -> list[Path]:
    """At any depth, in order of name, without hidden ones."""
    visible = (path for path in folder.rglob("*") if "/." not in f"/{path.relative_to(folder).as_posix()}")
    return sorted(path for path in visible if path.is_file())


def kind_of(path: Path) -> str:
    """The suffix that names the format: ".jsonl" for "A.JSONL.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
