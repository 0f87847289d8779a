"""qa-ray serve, and qa-ray local"""

import os
from typing import Annotated

import typer

from qa_ray.cli.common import Address, ModelsFolder, Preset, Threads, absolute, say
from qa_ray.limits import DEFAULT_QUEUE


def serve(
    host: Annotated[str, typer.Option(help="Beyond loopback, QA_RAY_API_KEY must be set.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=1, max=65535, metavar="N")] = 8000,
    queue: Annotated[int, typer.Option(min=1, metavar="N", help="Requests to hold; more get 503.")] = DEFAULT_QUEUE,
    metrics_port: Annotated[
        int | None, typer.Option(min=1, max=65535, metavar="N", help="For Prometheus, on loopback. [default: any]")
    ] = None,
    address: Address = None,
    preset: Preset = "default",
    models: ModelsFolder = None,
    threads: Threads = None,
) -> None:
    """Serve digests over HTTP until Ctrl-C."""
    from qa_ray.backends.models import ModelSettings
    from qa_ray.distributed.server import Server

    settings = ModelSettings(preset, absolute(models), threads)
    Server(settings, host, port, queue, metrics_port, address, say).run()


def local(command: Annotated[list[str], typer.Argument(metavar="COMMAND...")]) -> None:
    """Run one of Ray's commands so that Ray stays on loopback, needs a token and calls nobody."""
    from qa_ray.distributed.cluster import private_environment

    os.execvpe(command[0], command, os.environ | private_environment())
