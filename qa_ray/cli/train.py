"""qa-ray train"""

import json
from typing import TYPE_CHECKING

from qa_ray.cli import training_options as takes
from qa_ray.cli.common import Address, Columns, Encoding, absolute, progress, reading, say

if TYPE_CHECKING:
    from qa_ray.training.fit import Report


def train(
    task: takes.Task,
    data: takes.Data,
    output: takes.Output,
    config: takes.Config = "default",
    pretraining: takes.Pretraining = None,
    start: takes.Start = None,
    from_base: takes.FromBase = False,
    vectors: takes.WordVectors = None,
    max_steps: takes.MaxSteps = None,
    workers: takes.Workers = None,
    threads: takes.WorkerThreads = None,
    address: Address = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Train a model bundle, on Ray Train. The same command resumes an interrupted run."""
    from qa_ray.distributed.training_run import TrainingRun

    sources = data, pretraining or [], output.absolute(), absolute(start), from_base, absolute(vectors)
    run = TrainingRun(task, config, *sources, max_steps, workers, threads, address, say, reading(columns, encoding))
    with progress() as bar:
        steps = bar.add_task("Steps", total=None)

        def report(now: Report) -> None:
            bar.update(steps, completed=now.step, total=now.steps)
            if now.metrics:
                say(f"Step {now.step} of {now.steps}: {takes.figures(now.metrics)}")

        trained = run.train(report)
    print(json.dumps(takes.outcome(task, trained, output)))
