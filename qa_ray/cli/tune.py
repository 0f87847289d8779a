"""qa-ray tune"""

import json
from typing import TYPE_CHECKING, Annotated

import typer

from qa_ray.cli import training_options as takes
from qa_ray.cli.common import Address, Columns, Encoding, absolute, reading, say

if TYPE_CHECKING:
    from qa_ray.training.sweep import Trial


def tune(
    task: takes.Task,
    data: takes.Data,
    output: takes.Output,
    config: takes.Config = "default",
    trials: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Draws of the settings. [default: 8, or 1 for each point of a grid]"),
    ] = None,
    at_once: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Trials side by side. [default: one for each GPU or node]")
    ] = None,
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
    """Search a recipe's settings with Ray Tune, and keep the best bundle. The same command resumes a sweep."""
    from qa_ray.distributed.training_run import TrainingRun

    sources = data, pretraining or [], output.absolute(), absolute(start), from_base, absolute(vectors)
    run = TrainingRun(
        task, config, *sources, max_steps, workers or 1, threads, address, say, reading(columns, encoding)
    )
    trained, sweep = run.tune(trials, at_once, lambda trial: say(f"Trial {trial.number} {_ending(trial)}"))
    ranked = sweep.ranked()
    rows = [("Rank", "Trial", "Loss", *ranked[0].settings, "")]
    rows += [
        (str(rank), str(t.number), f"{t.loss:.4f}" if t.curve else "", *map(str, t.settings.values()), _ending(t))
        for rank, t in enumerate(ranked, 1)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        typer.echo("  ".join(map(str.ljust, row, widths, strict=True)).rstrip(), err=True)
    listed = [t.model_dump(exclude={"curve"}) | {"validation_loss": t.loss if t.curve else None} for t in ranked]
    print(json.dumps(takes.outcome(task, trained, output) | {"trials": listed}))


def _ending(trial: Trial) -> str:
    if trial.status == "stopped":
        return f"stopped at {max(trial.curve)}%, behind others"
    return f"failed: {trial.error}" if trial.error else trial.status
