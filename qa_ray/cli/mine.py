"""qa-ray mine"""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from qa_ray.cli import folder_options as takes
from qa_ray.cli.common import (
    Address,
    Columns,
    Encoding,
    ModelsFolder,
    Preset,
    Vectors,
    absolute,
    counting,
    reading,
    say,
)
from qa_ray.errors import InputError


def mine(
    articles: Annotated[str, typer.Option(metavar="PATH", help="A file, folder, pattern, URL or URI.")],
    queries: Annotated[
        Path, typer.Option(exists=True, metavar="PATH", help="A query log, or a zip or folder of them.")
    ],
    output: takes.Output,
    config: Annotated[str, typer.Option(metavar="C", help="default, paper, or a YAML file of settings.")] = "default",
    output_format: takes.Format = "parquet",
    attention: Annotated[bool, typer.Option("--attention", help="Add the words that won the votes.")] = False,
    query_column: Annotated[str | None, typer.Option(metavar="NAME", help="Or its number, from 1.")] = None,
    page_column: Annotated[str | None, typer.Option(metavar="NAME", help="That of the article's URL or id.")] = None,
    count_column: Annotated[str | None, typer.Option(metavar="NAME", help="That of the impressions.")] = None,
    page: Annotated[str | None, typer.Option(metavar="URL", help="The page, or id, that the whole log is for.")] = None,
    where: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN=VALUE", help="Keep only such rows. Repeatable.")
    ] = None,
    vectors: Vectors = None,
    address: Address = None,
    preset: Preset = "default",
    models: ModelsFolder = None,
    workers: takes.Workers = None,
    threads: takes.WorkerThreads = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Mine digests from a log of search queries. The same command finishes an interrupted run."""
    from qa_ray.backends.models import ModelSettings
    from qa_ray.distributed.folder_run import FolderRun
    from qa_ray.distributed.mining_run import Mining
    from qa_ray.formats.log_layouts import LogOptions
    from qa_ray.mining.report import describe
    from qa_ray.mining.settings import load_settings

    folder = takes.apart_from([articles, str(queries)], output)
    if any("=" not in condition for condition in where or ()):
        raise InputError("--where takes COLUMN=VALUE.")
    conditions = tuple(condition.partition("=")[::2] for condition in where or ())
    options = LogOptions(query_column, page_column, count_column, page, conditions)
    settings = ModelSettings(preset, absolute(models), threads, absolute(vectors))
    run = FolderRun([articles], folder, output_format, settings, workers, address, say, reading(columns, encoding))
    work = Mining(queries, options, load_settings(config), attention, say)
    with counting("Articles") as progress:
        report = run(work, progress)
    print("", *describe(report), f"Wrote {report['digests']:,} digests to {folder}", sep="\n", file=sys.stderr)
    print(json.dumps(report))
    raise typer.Exit(1 if report["failures"] else 0)
