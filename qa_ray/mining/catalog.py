"""The articles of a run, numbered and cut into parts. They are streamed, never held together."""

import hashlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from qa_ray.errors import InputError
from qa_ray.formats.articles import Record, read_articles
from qa_ray.mining.pages import Pages
from qa_ray.records import Article

_SMALLEST_PART, _LARGEST_PART = 4, 1000  # articles
_PARTS = 64  # where the sizes allow: enough to share out, and to lose little when a run is killed


class Catalog:
    def __init__(self, path: Path) -> None:
        self._path = path
        content, keys = hashlib.sha256(), []
        faults: list[str] = []
        for number, record in enumerate(read_articles([str(path)])):
            content.update(ascii(vars(record)).encode())
            url = record.url if isinstance(record, Article) and isinstance(record.url, str) else None
            keys.append((number, record.id, url))
            faults += [] if isinstance(record, Article) else [f"{record.id}: {record.error}"]
        if len(faults) == len(keys):
            raise InputError(f"No article could be read. {next(iter(faults), '')}")
        self.pages = Pages(keys)
        self.fingerprint = content.hexdigest()
        self.part_size = min(max(len(keys) // _PARTS, _SMALLEST_PART), _LARGEST_PART)
        self.part_count = -(-len(keys) // self.part_size)

    def parts(self) -> Iterator[dict[int, Record]]:
        """Each part's articles, by number."""
        numbered = enumerate(read_articles([str(self._path)]))
        while part := dict(islice(numbered, self.part_size)):
            yield part
