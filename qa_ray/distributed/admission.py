"""How many requests the server holds at once."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from qa_ray.errors import UnavailableError
from qa_ray.records import Digest

_LONG_CHARACTERS, _MANY_PAIRS = 25_000, 10
_HEAVY_SHARE = 0.25  # of the places, so that heavy requests cannot shut the others out


def is_heavy(digest: Digest) -> bool:
    return len(digest.text) > _LONG_CHARACTERS or digest.pairs_wanted > _MANY_PAIRS


class Admission:
    def __init__(self, places: int) -> None:
        self._places, self._held, self._is_open = places, Counter[bool](), True

    def __len__(self) -> int:
        return self._held.total()

    @contextmanager
    def place_for(self, digest: Digest) -> Iterator[None]:
        self.check_open()
        heavy = is_heavy(digest)
        if len(self) >= self._places or (heavy and self._held[True] >= _HEAVY_SHARE * self._places):
            raise UnavailableError(f"The server has all the {'long ' * heavy}requests that it can hold.")
        self._held[heavy] += 1
        try:
            yield
        finally:
            self._held[heavy] -= 1

    def check_open(self) -> None:
        if not self._is_open:
            raise UnavailableError("The server is shutting down.")

    async def drain(self) -> None:
        """Admit no more, and wait for those that are in."""
        self._is_open = False
        while len(self):
            await asyncio.sleep(0.05)
