"""The Serve graph: an ingress, and attention -> question -> summarizer, each a deployment of its own."""

import asyncio
import time
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from pydantic import BaseModel, ConfigDict, PositiveInt
from ray import serve
from ray.exceptions import RayActorError, RayError
from ray.serve import metrics
from ray.serve.config import BackpressureConfig
from ray.serve.context import _get_global_client
from ray.serve.exceptions import RayServeException
from ray.serve.handle import DeploymentHandle

from qa_ray.backends.models import Models, ModelSettings
from qa_ray.configs import validated
from qa_ray.distributed import access
from qa_ray.distributed.admission import Admission, is_heavy
from qa_ray.distributed.http_api import RETRY_SECONDS, build_api
from qa_ray.errors import UnavailableError
from qa_ray.limits import DEFAULT_QUEUE
from qa_ray.records import Digest
from qa_ray.summarize.pipeline import BATCH_ARTICLES, STEPS

DRAIN_SECONDS = 120
_HEALTH_SECONDS = 5
_STAGE_SECONDS = 300
_ATTEMPTS = 3
_SPARE_REQUESTS = 64  # beyond the queue, so that health checks and refusals never wait behind it
_SECONDS_BUCKETS = [0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120]

# A request passes through the stages in turn, so they can share the cores. Whole ones would not fit on two.
_REPLICA: dict[str, Any] = {"ray_actor_options": {"num_cpus": 0.1}, "graceful_shutdown_timeout_s": DRAIN_SECONDS}


@serve.deployment(**_REPLICA)
class Stage:
    def __init__(self, step: str, settings: ModelSettings) -> None:
        self._step = STEPS[step](Models(settings))
        self._heavy_lane = ThreadPoolExecutor(1)

    # A second batch uses the cores that the first leaves idle between its models' calls.
    @serve.batch(max_batch_size=BATCH_ARTICLES, batch_wait_timeout_s=0, max_concurrent_batches=2)
    async def run(self, digests: list[Digest]) -> list[Digest]:
        return await asyncio.to_thread(self._step, digests)

    async def run_heavy(self, digest: Digest) -> Digest:
        """One at a time, beside the batches and not in them."""
        return (await asyncio.wrap_future(self._heavy_lane.submit(self._step, [digest])))[0]

    async def ping(self) -> None:
        """Returns once the replica's models are loaded."""


@serve.deployment(name="ingress", backpressure_config=BackpressureConfig(retry_after_s=RETRY_SECONDS), **_REPLICA)
@serve.ingress()
class Ingress:
    def __init__(self, stages: dict[str, DeploymentHandle[Any]], key: str | None, queue: int) -> None:
        access.require_key(listening_on()[0], key)
        self._stages, self._key, self._admission = stages, key, Admission(queue)
        self._held = metrics.Gauge("qa_ray_requests_held", "Requests that are waiting or being worked on.")
        tags: Any = ("stage", "outcome")  # Ray's annotation allows only one
        self._articles = metrics.Counter("qa_ray_stage_articles", "Articles, by outcome.", tags)
        self._seconds = metrics.Histogram(
            "qa_ray_stage_seconds", "An article's time in a stage, waiting included.", _SECONDS_BUCKETS, ("stage",)
        )

    def __serve_build_asgi_app__(self) -> FastAPI:
        return build_api(self._summarize, self._check_health, self._key)

    async def drain(self) -> None:
        await self._admission.drain()

    async def _summarize(self, digest: Digest) -> Digest:
        try:
            with self._admission.place_for(digest):
                self._held.set(len(self._admission))
                for stage in self._stages:
                    digest = await self._through(stage, digest) if digest.pairs_wanted else digest
                return digest
        finally:
            self._held.set(len(self._admission))

    async def _through(self, stage: str, digest: Digest) -> Digest:
        """A step changes nothing but its result, so it can be run again when its replica dies."""
        handle, began = self._stages[stage], time.monotonic()
        async with _answering(stage, _STAGE_SECONDS):
            for attempt in range(1, _ATTEMPTS + 1):
                try:
                    digest = await (handle.run_heavy if is_heavy(digest) else handle.run).remote(digest)
                    break
                except RayActorError:
                    if attempt == _ATTEMPTS:
                        raise
                    self._articles.inc(tags={"stage": stage, "outcome": "retried"})
        self._articles.inc(tags={"stage": stage, "outcome": "done" if digest.error is None else "failed"})
        self._seconds.observe(time.monotonic() - began, {"stage": stage})
        return digest

    async def _check_health(self) -> None:
        self._admission.check_open()
        for stage, handle in self._stages.items():
            async with _answering(stage, _HEALTH_SECONDS):
                await handle.ping.remote()


@asynccontextmanager
async def _answering(stage: str, seconds: float) -> AsyncIterator[None]:
    try:
        async with asyncio.timeout(seconds):
            yield
    except (RayError, RayServeException, TimeoutError) as error:
        raise UnavailableError(f"The {stage} stage cannot answer now ({type(error).__name__}).") from error


def listening_on() -> tuple[str, int]:
    """The host and port of this cluster's Serve, whoever started it. Ray has no public call for them."""
    client = _get_global_client()
    assert client is not None
    return client.http_config.host or "localhost", client.http_config.port


def build_graph(settings: ModelSettings, queue: int) -> serve.Application:
    room = {"max_ongoing_requests": queue + _SPARE_REQUESTS, "max_queued_requests": queue + _SPARE_REQUESTS}
    stages = {name: Stage.options(name=name, **room).bind(name, settings) for name in STEPS}  # type: ignore[attr-defined]
    graph: serve.Application = Ingress.options(**room).bind(stages, access.api_key(), queue)  # type: ignore[attr-defined]
    return graph


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")

    preset: str = "default"
    models: Path | None = None
    threads: PositiveInt | None = None
    queue: PositiveInt = DEFAULT_QUEUE


def application(args: dict[str, Any]) -> serve.Application:
    """For `serve deploy`."""
    given = validated(Arguments, args, "args")
    return build_graph(ModelSettings(given.preset, given.models, given.threads), given.queue)
