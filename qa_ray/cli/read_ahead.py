"""Batching that never makes an article wait for a slow pipe's next one."""

from collections.abc import Iterable, Iterator
from queue import Queue
from threading import Thread


def ready_batches[Item](items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """The first item alone, for a quick first result; then, each time, those that have arrived."""
    arrived: Queue[Item | Exception] = Queue(size)

    def read() -> None:
        try:
            for item in items:
                arrived.put(item)
            arrived.put(StopIteration())
        except Exception as error:
            arrived.put(error)

    Thread(target=read, daemon=True).start()
    most, batch = 1, []
    while not isinstance(item := arrived.get(), Exception):
        batch.append(item)
        if len(batch) == most or arrived.empty():
            yield batch
            most, batch = size, []
    if batch:
        yield batch
    if not isinstance(item, StopIteration):
        raise item
