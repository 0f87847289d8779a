"""What the cluster's nodes have, and whether they are fit for a run."""

import os
from collections.abc import Sequence
from importlib.metadata import distributions, version
from pathlib import Path
from typing import NamedTuple

import ray
from ray._private.state import available_resources_per_node
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from qa_ray.errors import InputError


class Node(NamedTuple):
    cpus: int
    gpus: int = 0
    memory: float = 0  # bytes that Ray offers to actors
    free_cpus: float = 0
    id: str = ""
    name: str = ""


def worker_nodes() -> list[Node]:
    free = available_resources_per_node()  # type: ignore[no-untyped-call]
    return [
        Node(
            int(has["CPU"]),
            int(has.get("GPU", 0)),
            has.get("memory", 0),
            free.get(node["NodeID"], {}).get("CPU", 0),
            node["NodeID"],
            node["NodeManagerHostname"],
        )
        for node in ray.nodes()  # type: ignore[no-untyped-call]
        if node["Alive"] and (has := node["Resources"]).get("CPU", 0) >= 1
    ]


def check_nodes(shared: Sequence[Path]) -> None:
    """Fail now if a node has another qa-ray or cannot see `shared`, and not when a task first lands there."""
    paths, ours = list(map(str, shared)), version("qa-ray")

    def look() -> tuple[list[str], list[bool]]:
        return [found.version for found in distributions(name="qa-ray")], list(map(os.path.exists, paths))

    nodes, task = worker_nodes(), ray.remote(num_cpus=0)(look)
    places = (NodeAffinitySchedulingStrategy(node.id, soft=False) for node in nodes)
    found = ray.get([task.options(scheduling_strategy=place).remote() for place in places])
    for node, (versions, seen) in zip(nodes, found, strict=True):
        if versions[:1] != [ours]:
            has = f"qa-ray {versions[0]}" if versions else "no qa-ray"
            raise InputError(f"The node {node.name} has {has}. Install {ours} on every node.")
        if not all(seen):
            raise InputError(
                f"The node {node.name} cannot see {paths[seen.index(False)]}. "
                "On a cluster it must be on storage that every node has at that path."
            )
