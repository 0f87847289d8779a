"""A run's losses, for TensorBoard."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from tensorboardX import SummaryWriter

from qa_ray.training.fit import Report


@contextmanager
def curves(folder: Path) -> Iterator[Callable[[Report], None]]:
    writer = None

    def draw(now: Report) -> None:
        nonlocal writer
        # What an interrupted run drew after its last checkpoint is dropped.
        writer = writer or SummaryWriter(str(folder), purge_step=now.step, flush_secs=10)
        for name, value in (now.metrics if now.loss is None else now.metrics | {"training_loss": now.loss}).items():
            writer.add_scalar(name, value, now.step)

    try:
        yield draw
    finally:
        if writer:
            writer.close()
