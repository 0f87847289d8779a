"""Files as text."""

import gzip
import zlib
from pathlib import Path
from typing import TextIO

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


def kind_of(path: Path) -> str:
    """The suffix that names the format: ".jsonl" for "A.JSONL.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
