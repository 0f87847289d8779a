"""The server's own work, reading and writing, kept off its event loop and within a bound."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from qa_ray import limits
from qa_ray.errors import UnavailableError

_THREADS = 2  # so that one slow page does not hold up the rest
_HELD_BYTES = 4 * limits.RECORD_BYTES
_LEAST_BYTES = _HELD_BYTES // limits.DEFAULT_QUEUE  # what a small body counts for, which bounds their number


class Chores:
    def __init__(self) -> None:
        self._threads, self._held = ThreadPoolExecutor(_THREADS), 0

    async def run[Result](self, chore: Callable[[], Result], body_bytes: int) -> Result:
        weight = max(body_bytes, _LEAST_BYTES)
        if self._held + weight > _HELD_BYTES:
            raise UnavailableError("The server has all the pages, files and exports that it can hold.")
        self._held += weight
        try:
            return await asyncio.wrap_future(self._threads.submit(chore))
        finally:
            self._held -= weight
