"""qa-ray evaluate"""

import json
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from qa_ray.cli.common import (
    Columns,
    Encoding,
    ModelsFolder,
    Preset,
    Threads,
    Vectors,
    progress,
    reading,
    refuse_to_replace,
    write,
)
from qa_ray.errors import InputError
from qa_ray.formats.writers.json_text import as_json_lines

EvaluatedTask = Literal["pairs", "attention", "questions", "labels", "answers", "headlines", "embeddings", "mining"]


def evaluate(
    task: Annotated[EvaluatedTask, typer.Argument(help="What to predict.")],
    data: Annotated[Path, typer.Option(exists=True, metavar="PATH", help="Digests, SQuAD or titled articles.")],
    predictions: Annotated[
        Path | None, typer.Option(dir_okay=False, metavar="FILE", help="Write the predictions here, as JSON Lines.")
    ] = None,
    queries: Annotated[
        Path | None,
        typer.Option(exists=True, metavar="PATH", help="For mining: a log, in place of the data's own."),
    ] = None,
    config: Annotated[str, typer.Option(metavar="C", help="For mining: as for `mine`.")] = "default",
    vectors: Vectors = None,
    preset: Preset = "default",
    models: ModelsFolder = None,
    threads: Threads = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Score the models on reference digests, and print the figures as JSON."""
    from qa_ray.backends.models import Models, ModelSettings
    from qa_ray.evaluation import mining, tasks
    from qa_ray.formats.corpora import read_corpus
    from qa_ray.mining.settings import load_settings

    refuse_to_replace(predictions, [str(data)])
    references = read_corpus(data, reading(columns, encoding))
    loaded = Models(ModelSettings(preset, models, threads, vectors))
    options: dict[str, Any] = {}
    if task == "mining":
        options["settings"] = load_settings(config)
        if queries:
            options["asked"] = mining.logged_queries(queries, references, options["settings"])
    elif queries or config != "default":
        raise InputError("--queries and --config are for the task `mining`.")
    with progress() as bar:
        figures, predicted = tasks.evaluate(
            task, references, loaded, lambda todo: bar.track(todo, description="Batches"), **options
        )
    if predictions:
        write(as_json_lines(predicted), predictions)
    print(json.dumps(figures))
