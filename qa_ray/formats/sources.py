"""The files that an input stands for: a path, a folder, a pattern, a URI, a URL or standard input."""

import glob
import io
import os
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import BinaryIO, NamedTuple, cast
from urllib.parse import urlsplit

from qa_ray.errors import InputError
from qa_ray.formats.readers import BY_KIND, UNREAD_KINDS
from qa_ray.records import Digest
from qa_ray.streams import STANDARD_INPUT, is_uri, is_visible, is_web_address, kind_of, open_bytes, visible_files

ZIP = ".zip"
# The folder that a browser saves a page's images, scripts and frames in is named in its user's language.
_PAGE_PARTS = re.compile(r"(.+)[_-](?:files?|Dateien|fichiers|archivos|arquivos|bestanden)")
_NAMES_SHOWN = 3

Say = Callable[[str], None]


class File(NamedTuple):
    name: str
    path: PurePath
    open: Callable[[], BinaryIO]
    url: str | None = None  # if it was fetched
    media_type: str = ""

    @classmethod
    def local(cls, path: Path) -> File:
        return cls("stdin" if path == STANDARD_INPUT else str(path), path, partial(open_bytes, path))

    @classmethod
    def held(cls, name: str, content: bytes) -> File:
        return cls(name, PurePosixPath(name), partial(io.BytesIO, content))

    @property
    def kind(self) -> str:
        return kind_of(self.path)


def find_files(source: str, say: Say) -> Iterator[File | Digest]:
    """In order of name. A source that cannot be listed or fetched gives a failed digest."""
    name = source
    try:
        if not source:
            raise InputError("This is not a file, folder or URL.")
        if is_web_address(source):
            from qa_ray.formats.fetch import fetch, without_password

            name = without_password(source)
            url, media_type, body = fetch(source)
            yield File(name, PurePosixPath(urlsplit(url).path), partial(io.BytesIO, body), url, media_type)
        elif is_uri(source):
            name = f"{source.partition('://')[0]}://"  # the rest may hold a password
            yield from _stored_files(source, say)
        elif os.path.isdir(source):  # noqa: PTH112 (pathlib's raises on a name that is too long)
            yield from worth_reading(source, [*map(File.local, visible_files(Path(source)))], say)
        elif is_pattern(source):
            yield from worth_reading(source, [*map(File.local, matches(source))], say)
        else:
            yield File.local(Path(source))
    except (InputError, OSError) as error:
        yield Digest(id=name, error=str(error))


def is_pattern(source: str) -> bool:
    """A file's own name comes first, whatever marks it holds."""
    return glob.escape(source) != source and not os.path.lexists(source)


def matches(pattern: str) -> list[Path]:
    found = map(Path, glob.glob(pattern, recursive=True))  # noqa: PTH207 (pathlib's takes no absolute pattern)
    return sorted({file for path in found for file in (visible_files(path) if path.is_dir() else [path])})


def members(name: str, archive: zipfile.ZipFile, say: Say) -> list[File]:
    """A zip is read as a folder, but for the zips within it."""
    paths = {PurePosixPath(member.filename): member for member in archive.infolist() if not member.is_dir()}
    files = [
        File(f"{name}/{path}", path, cast(Callable[[], BinaryIO], partial(archive.open, paths[path])))
        for path in sorted(filter(is_visible, paths))
    ]
    return worth_reading(name, files, say, (*BY_KIND, *UNREAD_KINDS))


def worth_reading(
    name: str, files: Sequence[File], say: Say, kinds: Sequence[str] = (*BY_KIND, *UNREAD_KINDS, ZIP)
) -> list[File]:
    """Those of a folder's files that may hold articles. `say` is told of the others."""
    pages = {file.path.with_suffix("") for file in files if file.kind in (".html", ".htm")}
    chosen: list[File] = []
    others: list[File] = []
    for file in files:
        (chosen if file.kind in kinds and not _is_part_of(pages, file.path) else others).append(file)
    if not chosen:
        found = f"only {_described(others)}" if others else "no files"
        raise InputError(f"No file here is of a kind that qa-ray reads: there are {found}.")
    if others:
        say(f"{name}: passed over {_described(others)}.")
    return chosen


def _is_part_of(pages: set[PurePath], path: PurePath) -> bool:
    folders = ((folder, _PAGE_PARTS.fullmatch(folder.name)) for folder in path.parents if pages)
    return any(named and folder.parent / named[1] in pages for folder, named in folders)


def _described(files: Sequence[File]) -> str:
    names = ", ".join(file.path.name for file in files[:_NAMES_SHOWN])
    if len(files) <= _NAMES_SHOWN:
        return names
    kinds = Counter(file.kind or "with no suffix" for file in files).most_common()
    return f"{len(files):,} files ({', '.join(f'{count:,} {kind}' for kind, count in kinds[:20])}), such as {names}"


def _stored_files(uri: str, say: Say) -> list[File]:
    from qa_ray.storage import Location

    if not (source := Location.of(uri)).is_folder():
        return [File(str(source), source.path, source.open)]
    return worth_reading(str(source), [File(str(file), file.path, file.open) for file in source.visible_files()], say)
