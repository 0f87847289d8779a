"""Articles from wherever they are, in whatever format."""

import os
from collections.abc import Iterable, Iterator
from fnmatch import fnmatch
from pathlib import Path
from typing import BinaryIO

from qa_ray.errors import InputError
from qa_ray.formats.readers import BY_KIND, read_content
from qa_ray.formats.reading import DEFAULT_READING, Content, ReadOptions
from qa_ray.formats.sources import ZIP, File, find_files, is_pattern, members
from qa_ray.records import Digest, Record
from qa_ray.streams import READ_ERRORS, open_zip, unpacked

Source = str | os.PathLike[str]


def read_articles(sources: Source | Iterable[Source], options: ReadOptions = DEFAULT_READING) -> Iterator[Record]:
    """Every article of the files, folders, patterns and URLs, lazily and in order.

    Whatever cannot be read becomes a digest with an `error`, which `Pipeline.summarize_many` passes on.
    """
    for source in [sources] if isinstance(sources, str | os.PathLike) else sources:
        for found in find_files(os.fspath(source), options.say):
            yield from read_file(found, options) if isinstance(found, File) else [found]


def read_upload(name: str, content: bytes, options: ReadOptions = DEFAULT_READING) -> Iterator[Record]:
    """The articles of a file that is held in memory. `name` only tells its format: no disk or network is touched."""
    return read_file(File.held(name, content), options)


def read_file(file: File, options: ReadOptions) -> Iterator[Record]:
    try:
        with file.open() as stream:
            records = _records(file, stream, options)
            yield next(records, Digest(id=file.name, error="The file is empty, or has no rows."))
            yield from records
    except InputError as error:
        yield Digest(id=file.name, error=str(error))
    # Arrow's errors are among these. zipfile raises RuntimeError for a member that is encrypted.
    except (*READ_ERRORS, ValueError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or error
        yield Digest(id=file.name, error=f"Could not read it: {cause}".rstrip(".") + ".")


def would_read(source: str, file: Path) -> bool:
    """Is `file`, which need not exist yet, among what `source` stands for?"""
    place, file = Path(os.path.realpath(source)), file.resolve()
    is_read = File.local(file).kind in BY_KIND
    if is_pattern(source):
        return is_read and any(_fits(path, place) for path in (file, *file.parents))
    return file == place or (is_read and file.is_relative_to(place))


def _fits(path: Path, pattern: Path) -> bool:
    if "**" in pattern.parts:
        return fnmatch(str(path), str(pattern).replace(f"**{os.sep}", "*"))
    return path.match(str(pattern))


def _records(file: File, stream: BinaryIO, options: ReadOptions) -> Iterator[Record]:
    if file.kind == ZIP:
        within = members(file.name, open_zip(stream), options.say)
        return (record for member in within for record in read_file(member, options))
    # In "a.parquet.gz", the ".gz" tells how the columns are packed.
    if not (file.kind in BY_KIND and BY_KIND[file.kind].seeks):
        stream = unpacked(stream, file.path)
    return read_content(Content(file.name, file.kind, stream, options, file.url, file.media_type))
