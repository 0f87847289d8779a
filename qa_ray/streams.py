"""Files as bytes and as text, within the limits."""

import codecs
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any, BinaryIO, TextIO

from qa_ray import limits

STANDARD_INPUT = Path("-")
READ_ERRORS = (OSError, EOFError, zlib.error, zipfile.BadZipFile)
_PACKED_PIECE = 8192  # small, so that what has been read is near to what has been unpacked


def open_bytes(path: Path) -> BinaryIO:
    return open(0, "rb", closefd=False) if path == STANDARD_INPUT else path.open("rb")


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with open_bytes(path) as file:
        yield as_text(unpacked(file, path))


def as_text(file: BinaryIO, encoding: str = "utf-8", newline: str | None = "") -> TextIO:
    """Line ends are kept, so that offsets are those of the file.

    So are bytes that the encoding lacks, as lone surrogates, so that they fail their own record and no other.
    """
    encoding = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    return io.TextIOWrapper(file, encoding, errors="surrogateescape", newline=newline)


def unpacked(file: BinaryIO, path: PurePath) -> BinaryIO:
    """What the file holds, whether its name says that it is gzipped or not."""
    return joined(_gunzipped(file)) if path.suffix.lower() == ".gz" else file


def _gunzipped(file: BinaryIO) -> Iterator[bytes]:
    """The start is held back, so that a file which expands past the limit is refused before any of it is parsed."""
    read = given = 0

    def read_packed(size: int) -> bytes:
        nonlocal read
        read += len(piece := file.read(min(size, _PACKED_PIECE)))
        return piece

    content, held, fault = gzip.GzipFile(fileobj=_Pieces(read_packed)), [], None
    while True:
        try:
            piece = content.read1(1 << 16)
        except READ_ERRORS as error:
            # A parser may take an EOFError for the proper end.
            piece, fault = b"", OSError("it is cut short") if isinstance(error, EOFError) else error
        _check_expansion(read, given := given + len(piece))
        held.append(piece)
        if not piece or given > limits.RECORD_BYTES:
            yield from filter(None, held)
            held.clear()
        if fault:
            raise fault
        if not piece:
            return


def open_zip(file: IO[bytes]) -> zipfile.ZipFile:
    """`zipfile` gives no more of a member than the size that it declares, so the sizes can be checked beforehand."""
    archive = zipfile.ZipFile(file)
    _check_expansion(file.seek(0, io.SEEK_END), sum(member.file_size for member in archive.infolist()))
    return archive


def _check_expansion(packed: int, whole: int) -> None:
    if whole > max(limits.RECORD_BYTES, limits.EXPANSION * packed):
        raise OSError(f"it expands past the limit of {limits.EXPANSION} times its size")


def joined(pieces: Iterator[bytes]) -> BinaryIO:
    """A stream of the pieces, which ends at an empty one."""
    held = io.BytesIO()

    def read(size: int) -> bytes:
        nonlocal held
        return held.read(size) or (held := io.BytesIO(next(pieces, b""))).read(size)

    return io.BufferedReader(_Pieces(read))


class _Pieces(io.RawIOBase):
    """A stream of what a function gives."""

    def __init__(self, read: Callable[[int], bytes]) -> None:
        self._read = read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        piece = self._read(len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)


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
    """Office marks an open file with a hidden "~$" twin."""
    return not any(name.startswith((".", "~$")) for name in path.parts)


def is_uri(source: str) -> bool:
    return bool(re.match(r"[A-Za-z][\w+.-]+://", source))


def is_web_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def kind_of(path: PurePath) -> str:
    """The suffix that names the format: ".jsonl" for "A.JSONL.gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix
