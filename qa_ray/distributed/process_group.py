"""Joining Ray Train's workers into torch's process group, without listening on every interface."""

import socket
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import ray
import torch
from ray.train import get_context
from ray.train.backend import Backend
from ray.train.collective import broadcast_from_rank_zero
from ray.train.torch import TorchConfig
from torch import distributed


class _NoGroup(Backend):
    share_cuda_visible_devices = True  # as in Ray's own, so that NCCL can reach a node's other GPUs directly


@dataclass
class OwnGroup(TorchConfig):
    """Ray's set-up has torch bind its store to all interfaces, with no authentication. This leaves it to us."""

    @property
    def backend_cls(self) -> type[Backend]:
        return _NoGroup


@contextmanager
def process_group() -> Iterator[None]:
    """The store listens on the node's own address, which for a private Ray is loopback. One worker needs none."""
    rank, size = get_context().get_world_rank(), get_context().get_world_size()
    if size == 1:
        yield
        return
    address = ray.util.get_node_ip_address()  # type: ignore[no-untyped-call]
    listener = socket.create_server((address, 0)) if rank == 0 else None
    host, port = broadcast_from_rank_zero(listener.getsockname() if listener else ("", 0))
    descriptor = listener.detach() if listener else None
    store = distributed.TCPStore(host, port, size, rank == 0, master_listen_fd=descriptor)  # type: ignore[attr-defined]
    backend = "nccl" if torch.cuda.is_available() else "gloo"
    distributed.init_process_group(backend, store=store, rank=rank, world_size=size)
    yield
    distributed.destroy_process_group()
