"""Running a model's work over a Dataset, on as many actors as the cluster has room for."""

import pickle
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, cast

import pyarrow as pa
from ray.data import ActorPoolStrategy, Dataset

from qa_ray.backends.models import Models, ModelSettings
from qa_ray.distributed.nodes import Node, check_nodes, worker_nodes
from qa_ray.distributed.sent_models import SentModels, not_sent
from qa_ray.errors import InputError
from qa_ray.formats.digest_folder import Part

_RESTARTS = 10
_MOST_THREADS = 4  # past these, another actor does more than more threads
_ACTOR_BYTES = 1.2e9


class Plan(NamedTuple):
    actors: int
    threads: int  # of each
    on_gpus: bool


def plan_actors(nodes: Sequence[Node], blocks: int, actors: int | None = None, threads: int | None = None) -> Plan:
    """An actor for each GPU or else each CPU, as far as memory and the work allow. Spare CPUs become threads."""
    on_gpus = any(node.gpus for node in nodes)
    nodes = [node for node in nodes if node.gpus or not on_gpus]

    def room(each: int) -> int:
        most = (node.gpus if on_gpus else max(1, int(node.memory // _ACTOR_BYTES)) for node in nodes)
        return sum(min(node.cpus // each, limit) for node, limit in zip(nodes, most, strict=True))

    # An actor that needs more CPUs than other work has left on any node would wait for ever.
    widest = max([1, *(int(node.free_cpus) for node in nodes)])
    wanted = max(1, min(blocks, actors or room(1)))
    spread = (each for each in range(_MOST_THREADS, 0, -1) if room(each) >= min(wanted, max(1, room(1))))
    threads = min(widest, threads or next(spread, 1))
    return Plan(wanted if actors else max(1, min(wanted, room(threads))), threads, on_gpus)


class Pool:
    def __init__(
        self, models: ModelSettings, actors: int | None, is_joined: bool, shared: list[Path], say: Callable[[str], None]
    ) -> None:
        """`is_joined` is for a cluster that we did not start, whose nodes may not have the driver's disk."""
        self._nodes, self._actors = worker_nodes(), actors
        if not self._nodes and not actors:
            raise InputError("The cluster has no CPUs to work on. If it scales itself, give --workers.")
        if is_joined:
            check_nodes([*shared, *not_sent(models)])
        if not any(node.free_cpus >= 1 for node in self._nodes):
            say("Waiting for the cluster: no CPU is free.")
        self._models = SentModels.pack(models) if is_joined else SentModels(models)

    def plan(self, blocks: int) -> Plan:
        return plan_actors(self._nodes, blocks, self._actors, self._models.settings.threads)

    def map(self, blocks: Dataset, worker: type[Worker], *arguments: Any) -> Dataset:
        """Give each block, as an Arrow table, to a `worker(models, *arguments)`.

        The blocks are made first, since actors that hold every CPU would leave none to make them, and wait for ever.
        """
        ready, settings = blocks.materialize(), self._models.settings
        size, threads, on_gpus = self.plan(ready.num_blocks())
        done: Dataset = ready.map_batches(
            cast(Any, worker),
            fn_constructor_args=(replace(self._models, settings=replace(settings, threads=threads)), *arguments),
            batch_size=None,
            batch_format="pyarrow",
            compute=ActorPoolStrategy(min_size=1, initial_size=size, max_size=size, max_tasks_in_flight_per_actor=1),
            num_cpus=threads,
            num_gpus=int(on_gpus),
            memory=settings.vectors.stat().st_size if settings.vectors and settings.vectors.suffix == ".bin" else None,
            # By default Ray Data tries for ever, and a block that kills its worker hangs the run.
            # A task's own retries stay unbounded: they are all spent before Ray finds that a node is lost.
            max_restarts=_RESTARTS,
        )
        return done


class Worker:
    """Models load at first use: Ray reports a call's failure, but restarts an actor that fails to start."""

    def __init__(self, models: SentModels) -> None:
        self._sent_models = models

    @cached_property
    def _models(self) -> Models:
        return self._sent_models.load()


def as_row(part: Part) -> pa.Table:
    return pa.table({"part": [pickle.dumps(part)]})


def parts_of(rows: Dataset) -> Iterator[Part]:
    """Each as soon as it is made."""
    for table in rows.iter_batches(batch_size=None, batch_format="pyarrow", prefetch_batches=0):
        yield from (pickle.loads(row["part"]) for row in cast(pa.Table, table).to_pylist())
