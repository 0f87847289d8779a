"""Writing files and folders whole or not at all, and telling files apart."""

import hashlib
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath


@contextmanager
def staged(destination: Path) -> Iterator[Path]:
    """A path to write a file or folder at, which becomes `destination` if the block succeeds."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=staging_prefix(destination), dir=destination.parent) as scratch:
        draft = Path(scratch, destination.name)
        yield draft
        for path in filter(Path.is_file, (draft, *draft.rglob("*"))):
            with path.open("r+b") as file:
                os.fsync(file.fileno())  # or a power cut could leave the name without the content
        draft.replace(destination)


def file_hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def staging_prefix(destination: PurePath) -> str:
    return f".{destination.name}.partial-"
