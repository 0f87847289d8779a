"""How many workers train, and with what: worked out from the cluster, and refused at once if it cannot fit."""

import time
from dataclasses import dataclass

import ray

from qa_ray.backends.models import MOST_THREADS
from qa_ray.distributed.nodes import worker_nodes
from qa_ray.errors import InputError, QaRayError

_WAIT_SECONDS = 10  # for work that has just ended to give its resources back


@dataclass(frozen=True)
class Crew:
    workers: int
    threads: int  # of each
    on_gpus: bool
    at_once: int = 1  # how many such crews run side by side, in a sweep

    def describe(self) -> str:
        each = f"{'a GPU and ' if self.on_gpus else ''}{self.threads} CPU{'s' * (self.threads > 1)}"
        return f"{self.workers} workers, each with {each}" if self.workers > 1 else f"1 worker, with {each}"


def plan_crew(workers: int | None, threads: int | None, at_once: int | None = 1) -> Crew:
    """By default a worker for each GPU, or one on the CPUs. Without `at_once`, a crew for each GPU or node."""
    nodes = [(node.cpus, node.gpus) for node in worker_nodes()]
    cpus, gpus = sum(cpu for cpu, _ in nodes), sum(gpu for _, gpu in nodes)

    def room(each: int) -> int:
        return sum(min(cpu // each, gpu) if gpus else cpu // each for cpu, gpu in nodes)

    workers = workers or (max(1, room(threads or 1)) if gpus and at_once == 1 else 1)
    at_once = at_once or max(1, (room(threads or 1) if gpus or threads else len(nodes)) // workers)
    wanted = workers * at_once
    threads = threads or next((each for each in range(MOST_THREADS, 0, -1) if room(each) >= wanted), 1)
    crew = Crew(workers, threads, bool(gpus), at_once)
    plan = crew.describe() + (f", for each of {at_once} trials at once" if at_once > 1 else "")
    if room(threads) < wanted:
        raise InputError(
            f"The cluster cannot fit {plan}. It has {cpus} CPUs and {gpus} GPUs, which make room for {room(threads)}."
        )

    deadline = time.monotonic() + _WAIT_SECONDS
    while (free := _free())[0] < wanted * threads or free[1] < wanted * crew.on_gpus:
        if time.monotonic() > deadline:
            raise QaRayError(
                f"The cluster is too busy for {plan}: {free[0]:g} CPUs and {free[1]:g} GPUs are free. "
                "Wait, or ask for less with --workers and --threads."
            )
        time.sleep(0.5)
    return crew


def _free() -> tuple[float, float]:
    free = ray.available_resources()
    return free.get("CPU", 0), free.get("GPU", 0)
