"""qa-ray evaluate"""

import json
from pathlib import Path
from typing import Annotated, Literal

import typer

from qa_ray.cli.common import ModelsFolder, Preset, Threads, progress, refuse_to_replace, write
from qa_ray.formats.digests import as_json_lines

EvaluatedTask = Literal["pairs", "attention", "questions", "labels", "answers", "headlines"]


def evaluate(
    task: Annotated[EvaluatedTask, typer.Argument(help="What to predict.")],
    data: Annotated[Path, typer.Option(exists=True, metavar="PATH", help="Reference digests, or SQuAD's JSON.")],
    predictions: Annotated[
        Path | None, typer.Option(dir_okay=False, metavar="FILE", help="Write the predictions here, as JSON Lines.")
    ] = None,
    preset: Preset = "default",
    models: ModelsFolder = None,
    threads: Threads = None,
) -> None:
    """Score the models on reference digests, and print the figures as JSON."""
    from qa_ray.backends.models import Models, ModelSettings
    from qa_ray.evaluation import tasks
    from qa_ray.formats.corpora import read_corpus

    refuse_to_replace(predictions, [str(data)])
    references, loaded = read_corpus(data), Models(ModelSettings(preset, models, threads))
    loaded.prepare()
    with progress() as bar:
        figures, predicted = tasks.evaluate(
            task, references, loaded, lambda todo: bar.track(todo, description="Batches")
        )
    if predictions:
        write(as_json_lines(predicted), predictions)
    print(json.dumps(figures))
