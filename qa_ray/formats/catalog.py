"""The articles of a run, numbered and cut into parts. They are streamed, never held together."""

import hashlib
import os
import pickle
import tempfile
import weakref
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice, zip_longest

from qa_ray.errors import InputError
from qa_ray.formats.articles import read_file
from qa_ray.formats.readers import BY_KIND
from qa_ray.formats.reading import DEFAULT_READING, ReadOptions
from qa_ray.formats.sources import File, find_files
from qa_ray.records import Article, Record

_SMALLEST_PART, _LARGEST_PART = 4, 250  # articles
_PARTS = 128  # where the sizes allow: enough to share out, and to lose little when a run is killed


class Catalog:
    """Parts go by position, so ids may be missing or repeated."""

    def __init__(self, sources: Sequence[str], options: ReadOptions = DEFAULT_READING) -> None:
        self._options, self._hashes, self._spool = options, array("Q"), _Spool()
        self._readers: list[Callable[[], Iterator[Record]]] = []
        has_article, first_fault = False, ""
        for record in self._first_reading(sources):
            self._hashes.append(_hash(record))
            if isinstance(record, Article):
                has_article = True
            else:
                first_fault = first_fault or f"{record.id}: {record.error}"
        if not has_article:
            raise InputError(f"No article could be read. {first_fault}")
        self.fingerprint = hashlib.sha256(self._hashes).hexdigest()
        self.part_size = min(max(len(self) // _PARTS, _SMALLEST_PART), _LARGEST_PART)
        self.part_count = -(-len(self) // self.part_size)

    def __len__(self) -> int:
        return len(self._hashes)

    def __iter__(self) -> Iterator[Record]:
        records = (record for read in self._readers for record in read())
        for expected, record in zip_longest(self._hashes, records):
            if record is None or _hash(record) != expected:
                raise InputError("The articles changed during the run. Their files are read more than once.")
            yield record

    def parts(self) -> Iterator[dict[int, Record]]:
        """Each part's articles, by number."""
        numbered = enumerate(self)
        while part := dict(islice(numbered, self.part_size)):
            yield part

    def size_of(self, part: int) -> int:
        return min(self.part_size, len(self) - part * self.part_size)

    def _first_reading(self, sources: Sequence[str]) -> Iterator[Record]:
        """A file that is quick to read is read again each time. All else is fetched or extracted once, and kept."""
        for found in (found for source in sources for found in find_files(source, self._options.say)):
            records = read_file(found, self._options) if isinstance(found, File) else [found]
            if (
                isinstance(found, File)
                and found.url is None
                and found.kind in BY_KIND
                and not BY_KIND[found.kind].is_slow
            ):
                self._readers.append(partial(read_file, found, self._options))
                yield from records
            else:
                self._readers.append(partial(self._spool.read, *self._spool.write(records)))
                yield from self._readers[-1]()


class _Spool:
    """Records in a temporary file, which has no name and so cannot be left behind."""

    def __init__(self) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 (closed with its owner)
        weakref.finalize(self, self._file.close)

    def write(self, records: Iterable[Record]) -> tuple[int, int]:
        """Where they start and end."""
        start = self._file.seek(0, os.SEEK_END)
        for record in records:
            pickle.dump(record, self._file)
        return start, self._file.tell()

    def read(self, position: int, end: int) -> Iterator[Record]:
        while position < end:
            self._file.seek(position)
            record, position = pickle.load(self._file), self._file.tell()
            yield record


def _hash(record: Record) -> int:
    return int.from_bytes(hashlib.sha256(ascii(vars(record)).encode()).digest()[:8])
