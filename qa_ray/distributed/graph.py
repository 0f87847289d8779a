"""The Serve graph: an ingress, and attention -> question -> summarizer, each a deployment of its own."""

import asyncio
from collections.abc import Awaitable
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from fastapi import FastAPI
from ray import serve
from ray.exceptions import RayError
from ray.serve.exceptions import RayServeException
from ray.serve.handle import DeploymentHandle

from qa_ray.backends.models import Models, ModelSettings
from qa_ray.distributed.access import api_key
from qa_ray.distributed.http_api import UnavailableError, build_api
from qa_ray.records import Digest
from qa_ray.summarize.pipeline import BATCH_ARTICLES, STEPS

Result = TypeVar("Result")

# A request passes through the stages in turn, so they can share the cores. Whole ones would not fit on two.
_SHARE_OF_A_CORE = {"num_cpus": 0.1}
_HEALTH_SECONDS = 5


@serve.deployment(max_ongoing_requests=4 * BATCH_ARTICLES, ray_actor_options=_SHARE_OF_A_CORE)
class Stage:
    def __init__(self, step: str, settings: ModelSettings) -> None:
        self._step = STEPS[step](Models(settings))

    @serve.batch(max_batch_size=BATCH_ARTICLES, batch_wait_timeout_s=0)
    async def run(self, digests: list[Digest]) -> list[Digest]:
        return await asyncio.to_thread(self._step, digests)

    async def ping(self) -> None:
        """Returns once the replica's models are loaded."""


@serve.deployment(name="ingress", max_ongoing_requests=3 * BATCH_ARTICLES, ray_actor_options=_SHARE_OF_A_CORE)
@serve.ingress()
class Ingress:
    def __init__(self, stages: dict[str, DeploymentHandle[Any]], key: str | None) -> None:
        self._stages, self._key = stages, key

    def __serve_build_asgi_app__(self) -> FastAPI:
        return build_api(self._summarize, self._check_stages, self._key)

    async def _summarize(self, digest: Digest) -> Digest:
        for name, stage in self._stages.items():
            digest = await _answer_of(name, stage.run.remote(digest))
        return digest

    async def _check_stages(self) -> None:
        for name, stage in self._stages.items():
            await _answer_of(name, asyncio.wait_for(stage.ping.remote(), _HEALTH_SECONDS))


async def _answer_of(stage: str, call: Awaitable[Result]) -> Result:
    try:
        return await call
    except (RayError, RayServeException, TimeoutError) as error:
        raise UnavailableError(f"The {stage} stage cannot answer now ({type(error).__name__}).") from error


def build_graph(settings: ModelSettings) -> serve.Application:
    stages = {name: Stage.options(name=name).bind(name, settings) for name in STEPS}  # type: ignore[attr-defined]
    graph: serve.Application = Ingress.bind(stages, api_key())  # type: ignore[attr-defined]
    return graph


def application(args: dict[str, Any]) -> serve.Application:
    """For `serve deploy`. The arguments are `preset`, `models` and `threads`."""
    settings = ModelSettings(**args)
    return build_graph(replace(settings, models=Path(settings.models)) if settings.models else settings)
