"""`fit()` on Ray Train, over shards of examples that Ray Data makes."""

import pickle
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa
import ray
import torch
from ray import train
from ray.data import Dataset
from ray.exceptions import RayError
from ray.train.v2.api.config import FailureConfig, RunConfig, ScalingConfig
from ray.train.v2.torch.torch_trainer import TorchTrainer
from ray.util.queue import Empty, Queue

from qa_ray.backends.bundle import MANIFEST
from qa_ray.distributed.crews import Crew
from qa_ray.distributed.process_group import OwnGroup, process_group
from qa_ray.errors import QaRayError
from qa_ray.training.blueprints import Blueprint
from qa_ray.training.course import Card, Course, keyed_examples, numbered, plan_course
from qa_ray.training.curves import curves
from qa_ray.training.fit import Report, fit
from qa_ray.training.places import logs_of
from qa_ray.training.split import Split

_BLOCK_ARTICLES = 500
_RESTARTS = 3
_REPORT_SECONDS = 1


def train_on_cluster(
    blueprint: Blueprint,
    articles: Split,
    output: Path,
    crew: Crew,
    max_steps: int | None,
    report: Callable[[Report], None],
) -> None:
    """The examples stay in the object store. Only their cards come here, to plan every worker's steps from."""
    examples = _examples(blueprint, articles, crew)
    cards = (Card(**row) for table in _tables(examples) for row in table.select(Card._fields).to_pylist())
    course = plan_course(blueprint, articles, cards, max_steps)
    reports = Queue(actor_options={"num_cpus": 0})
    with tempfile.TemporaryDirectory(prefix=".ray-train-", dir=logs_of(output), ignore_cleanup_errors=True) as storage:
        trainer = TorchTrainer(
            _work,
            train_loop_config={
                "course": [ray.put(course)],
                "output": output,
                "threads": crew.threads,
                "reports": reports,
            },
            torch_config=OwnGroup(),
            scaling_config=ScalingConfig(
                num_workers=crew.workers, use_gpu=crew.on_gpus, resources_per_worker={"CPU": crew.threads}
            ),
            # Ray's own split would drop examples to make the shards equal, which summed gradients do not need.
            datasets={f"shard-{rank}": shard for rank, shard in enumerate(examples.split(crew.workers))},
            dataset_config=train.DataConfig(datasets_to_split=[]),
            run_config=RunConfig(
                storage_path=storage,
                failure_config=FailureConfig(max_failures=_RESTARTS, controller_failure_limit=_RESTARTS),
            ),
        )
        ended = _in_background(trainer.fit)
        while not (ended.done() and reports.empty()):
            with suppress(Empty):
                report(reports.get(timeout=0.5))
    try:
        failure = ended.result().return_value
    except train.TrainingFailedError as error:
        raise RayError(str(error)) from error
    if failure:
        raise failure


def _examples(blueprint: Blueprint, articles: Split, crew: Crew) -> Dataset:
    """Articles are dealt round the blocks, so that each shard has its part of every batch."""
    every, shared = numbered(articles), ray.put(blueprint)
    blocks = crew.workers * -(-len(every) // (_BLOCK_ARTICLES * crew.workers))

    def featurize(block: pa.Table) -> pa.Table:
        made = keyed_examples(ray.get(shared).lesson(), pickle.loads(block["articles"][0].as_py()))
        rows = [Card.of(key, example)._asdict() | {"example": pickle.dumps(example)} for key, example in made]
        return pa.Table.from_pylist(rows)

    dealt = ray.data.from_arrow([pa.table({"articles": [pickle.dumps(every[n::blocks])]}) for n in range(blocks)])
    # By default Ray Data tries for ever, and a block that kills its worker would hang the run.
    lazy = dealt.map_batches(featurize, batch_size=None, batch_format="pyarrow", max_retries=_RESTARTS)
    made: Dataset = lazy.materialize()
    return made


def _work(config: dict[str, Any]) -> QaRayError | None:
    """One worker. A fault that every restart would meet again is returned, since Ray retries what is raised."""
    course: Course = ray.get(config["course"][0])
    output: Path = config["output"]
    if (output / MANIFEST).exists():  # restarted just as it ended
        return None
    torch.set_num_threads(config["threads"])
    shard = {key: pickle.loads(example) for key, example in _own_rows()}
    due = 0.0
    with process_group(), curves(logs_of(output)) as draw:

        def report(now: Report) -> None:
            nonlocal due
            draw(now)
            if now.metrics or time.monotonic() > due:
                config["reports"].put(now)
                due = time.monotonic() + _REPORT_SECONDS

        try:
            fit(course, shard, output, report=report)
        except QaRayError as error:
            return error
    return None


def _own_rows() -> Iterator[tuple[int, bytes]]:
    shard = train.get_dataset_shard(f"shard-{train.get_context().get_world_rank()}")
    for table in _tables(shard):
        yield from zip(table["key"].to_pylist(), table["example"].to_pylist(), strict=True)


def _tables(examples: Any) -> Iterator[pa.Table]:
    yield from examples.iter_batches(batch_size=None, batch_format="pyarrow")


def _in_background(work: Callable[[], Any]) -> Future[Any]:
    """Not an executor, whose threads would hold up the exit after Ctrl-C."""
    ended: Future[Any] = Future()

    def run() -> None:
        try:
            ended.set_result(work())
        except BaseException as error:
            ended.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return ended
