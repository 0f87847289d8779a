"""What `train` and `tune` both take, and how both end."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from qa_ray.cli.common import say
from qa_ray.errors import InputError

if TYPE_CHECKING:
    from qa_ray.distributed.training_run import Trained

_ARTICLES_SCORED = 100

TrainedTask = Literal["attention", "questions", "labels", "answers", "embeddings", "headlines"]
Task = Annotated[TrainedTask, typer.Argument(help="The default generator learns its three tasks together.")]
Data = Annotated[
    list[Path], typer.Option(exists=True, metavar="PATH", help="Digests, SQuAD or titled articles. Repeatable.")
]
Output = Annotated[Path, typer.Option(metavar="DIR", help="Where the bundle goes.")]
Config = Annotated[str, typer.Option(metavar="C", help="default, paper, paper-small, or a YAML file of changes.")]
Pretraining = Annotated[
    list[Path] | None, typer.Option(exists=True, metavar="PATH", help="Data to see once, before --data.")
]
Start = Annotated[
    Path | None, typer.Option(exists=True, metavar="DIR", help="A bundle to begin from, not the shipped weights.")
]
FromBase = Annotated[bool, typer.Option("--from-base", help="Begin from the base model, not the shipped weights.")]
WordVectors = Annotated[
    Path | None,
    typer.Option(exists=True, metavar="PATH", help="For a paper's network: a fastText or GloVe file, or a bundle."),
]
MaxSteps = Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after this many batches.")]
Workers = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="They share each batch. [default: 1, or one for each GPU]")
]
WorkerThreads = Annotated[int | None, typer.Option(min=1, metavar="N", help="Of each worker. [default: up to 8]")]


def outcome(task: TrainedTask, trained: Trained, output: Path) -> dict[str, Any]:
    """The bundle's losses and, on the articles kept aside, the task's figures before and after."""
    from qa_ray.backends.models import Models, ModelSettings
    from qa_ray.evaluation.tasks import evaluate

    found: dict[str, Any] = dict(trained.bundle.manifest.metrics)
    say(f"Wrote {output}. Use it with --models {output}")
    if found.get("step") == 0:
        say("No step did better on the articles kept aside, so it has the weights that it began from.")
    titled = (replace(digest, title=digest.headline or digest.title) for digest in trained.validation)
    references = [d for d in titled if d.title] if task == "headlines" else [d for d in trained.validation if d.pairs]
    for name, bundle in (("before", trained.start), ("after", trained.bundle)):
        if bundle and references and task in bundle.manifest.tasks:
            try:
                found[name], _ = evaluate(
                    task, references[:_ARTICLES_SCORED], Models(ModelSettings(models=bundle.folder))
                )
            except InputError:  # these articles have nothing to score against
                break
            say(f"{name.title()}: {figures(found[name])}")
    return found


def figures(named: dict[str, float]) -> str:
    return ", ".join(f"{name} {value:.3f}" for name, value in named.items())
