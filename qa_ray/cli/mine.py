"""qa-ray mine"""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from qa_ray.cli.common import Address, ModelsFolder, Preset, Threads, Vectors, absolute, progress, say
from qa_ray.errors import InputError


def mine(
    articles: Annotated[Path, typer.Option(exists=True, metavar="PATH", help="A file or folder of articles.")],
    queries: Annotated[
        Path, typer.Option(exists=True, metavar="PATH", help="A query log, or a zip or folder of them.")
    ],
    output: Annotated[Path, typer.Option(metavar="DIR", help="A new folder, or that of an interrupted run.")],
    config: Annotated[str, typer.Option(metavar="C", help="default, paper, or a YAML file of settings.")] = "default",
    output_format: Annotated[
        Literal["parquet", "jsonl"], typer.Option("--format", case_sensitive=False, help="How to write.")
    ] = "parquet",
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
    threads: Threads = None,
) -> None:
    """Mine digests from a log of search queries. The same command finishes an interrupted run."""
    from qa_ray.backends.models import ModelSettings
    from qa_ray.distributed.mining_run import MiningRun
    from qa_ray.formats.digest_folder import DigestFolder
    from qa_ray.formats.log_layouts import LogOptions
    from qa_ray.mining.report import describe
    from qa_ray.mining.settings import load_settings

    if any(output.resolve().is_relative_to(source.resolve()) for source in (articles, queries)):
        raise InputError(f"{output} is also an input, or would be next time. Choose another place for the output.")
    if any("=" not in condition for condition in where or ()):
        raise InputError("--where takes COLUMN=VALUE.")
    conditions = tuple(condition.partition("=")[::2] for condition in where or ())
    run = MiningRun(
        articles,
        queries.absolute(),
        LogOptions(query_column, page_column, count_column, page, conditions),
        DigestFolder(output.absolute(), output_format),
        ModelSettings(preset, absolute(models), threads, absolute(vectors)),
        load_settings(config),
        attention,
    )
    with progress() as bar:
        parts = bar.add_task("Parts", total=None)
        report = run(address, say, lambda done, total: bar.update(parts, completed=done, total=total))
    print("", *describe(report), f"Wrote {report['digests']:,} digests to {output}", sep="\n", file=sys.stderr)
    print(json.dumps(report))
    raise typer.Exit(1 if report["failures"] else 0)
