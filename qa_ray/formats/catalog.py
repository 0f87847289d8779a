"""The articles of a run, numbered and cut into parts. They are streamed, never held together."""

import hashlib
from array import array
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest

from qa_ray.errors import InputError
from qa_ray.formats.articles import Record, read_articles
from qa_ray.records import Article

_SMALLEST_PART, _LARGEST_PART = 4, 250  # articles
_PARTS = 128  # where the sizes allow: enough to share out, and to lose little when a run is killed


class Catalog:
    """Parts go by position, so ids may be missing or repeated."""

    def __init__(self, sources: Sequence[str]) -> None:
        self._sources, self._hashes = sources, array("Q")
        has_article, first_fault = False, ""
        for record in read_articles(sources):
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
        for expected, record in zip_longest(self._hashes, read_articles(self._sources)):
            if record is None or _hash(record) != expected:
                raise InputError("The articles changed during the run. They are read more than once, so give files.")
            yield record

    def parts(self) -> Iterator[dict[int, Record]]:
        """Each part's articles, by number."""
        numbered = enumerate(self)
        while part := dict(islice(numbered, self.part_size)):
            yield part

    def size_of(self, part: int) -> int:
        return min(self.part_size, len(self) - part * self.part_size)


def _hash(record: Record) -> int:
    return int.from_bytes(hashlib.sha256(ascii(vars(record)).encode()).digest()[:8])
