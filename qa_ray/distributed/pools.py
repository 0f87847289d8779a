"""Running a model's work over a Dataset, on as many actors as the cluster has room for."""

import logging
import math
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import ray
from ray.data import ActorPoolStrategy, DataContext, Dataset
from ray.exceptions import RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from qa_ray.backends.models import ModelSettings
from qa_ray.errors import InputError, WorkerError

_RETRIES = 3
_MOST_THREADS = 4  # past these, another actor does more than more threads


def on_actors(blocks: Dataset, worker: type, models: ModelSettings, *arguments: Any) -> Dataset:
    """Give each block, as an Arrow table, to a `worker(models, *arguments)`.

    The blocks are made first, since actors that hold every CPU would leave none to make them, and wait for ever.
    """
    ready = blocks.materialize()
    nodes = [node["Resources"] for node in worker_nodes()]
    cpus, gpus = (int(sum(node.get(kind, 0) for node in nodes)) for kind in ("CPU", "GPU"))
    actors = max(1, min(gpus or cpus, ready.num_blocks()))
    smallest_node = min((int(node["CPU"]) for node in nodes), default=1)
    threads = max(1, min(models.threads or min(cpus // actors, _MOST_THREADS), smallest_node))
    actors = max(1, min(actors, math.ceil(cpus / threads)))
    done: Dataset = ready.map_batches(
        worker,
        fn_constructor_args=(replace(models, threads=threads), *arguments),
        batch_size=None,
        batch_format="pyarrow",
        compute=ActorPoolStrategy(min_size=1, initial_size=actors, max_size=actors, max_tasks_in_flight_per_actor=1),
        num_cpus=threads,
        num_gpus=min(gpus, 1),
        memory=models.vectors.stat().st_size if models.vectors and models.vectors.suffix == ".bin" else None,
        # By default Ray Data tries for ever, and a block that kills its worker hangs the run.
        max_restarts=_RETRIES * 2,
        max_task_retries=_RETRIES,
    )
    return done


def require_shared(paths: Sequence[Path]) -> None:
    """Fail now if some node cannot see these, and not when a task first lands there."""
    exist = ray.remote(num_cpus=0)(lambda: [os.path.exists(path) for path in paths])  # noqa: PTH110
    nodes = worker_nodes()
    places = (NodeAffinitySchedulingStrategy(node["NodeID"], soft=False) for node in nodes)
    for node, seen in zip(
        nodes, ray.get([exist.options(scheduling_strategy=at).remote() for at in places]), strict=True
    ):
        if not all(seen):
            raise InputError(
                f"The node {node['NodeManagerHostname']} cannot see {paths[seen.index(False)]}. "
                "On a cluster it must be on storage that every node has at that path."
            )


@contextmanager
def quiet_ray() -> Iterator[None]:
    """Our own progress and errors, in place of Ray's."""
    context = DataContext.get_current()
    context.enable_progress_bars = context.print_on_execution_start = False
    warnings.filterwarnings("ignore", "`ray_remote_args`")  # nothing else bounds retries; see the pin on Ray
    for library in ("data", "train", "tune"):
        logging.getLogger(f"ray.{library}").setLevel(logging.CRITICAL)
    try:
        yield
    except RayError as error:
        cause = f"{WorkerError.OPENING} {last_line(error)}"
        raise WorkerError(f"{cause} The same command goes on from where this stopped.") from error


def last_line(error: BaseException | str) -> str:
    """Ray's errors hold a remote traceback, which ends with the cause."""
    return re.sub(r"^qa_ray\.errors\.\w+: ", "", str(error).strip().splitlines()[-1])


def worker_nodes() -> list[dict[str, Any]]:
    nodes = ray.nodes()  # type: ignore[no-untyped-call]
    return [node for node in nodes if node["Alive"] and node["Resources"].get("CPU", 0) >= 1]
