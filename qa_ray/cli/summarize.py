"""qa-ray summarize"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console

from qa_ray.cli.common import (
    Columns,
    Encoding,
    ModelsFolder,
    Pairs,
    Preset,
    Threads,
    progress,
    reading,
    refuse_to_replace,
    say,
    write,
)
from qa_ray.cli.read_ahead import ready_batches
from qa_ray.formats.articles import read_articles
from qa_ray.formats.digests import FORMATS, FormatName
from qa_ray.formats.writers.terminal import as_text
from qa_ray.records import DEFAULT_PAIRS, Article, Digest, Record

if TYPE_CHECKING:
    from qa_ray.summarize.pipeline import Pipeline


def summarize(
    inputs: Annotated[
        list[str], typer.Argument(metavar="INPUT...", help="Files, folders, patterns, URLs, or - for stdin.")
    ],
    pairs: Pairs = DEFAULT_PAIRS,
    output_format: Annotated[FormatName, typer.Option("--format", case_sensitive=False, help="How to write.")] = "text",
    attention: Annotated[bool, typer.Option("--attention", help="Add the attention map to json and jsonl.")] = False,
    output: Annotated[Path | None, typer.Option(dir_okay=False, metavar="PATH", help="Write to this file.")] = None,
    preset: Preset = "default",
    models: ModelsFolder = None,
    threads: Threads = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Write a digest of each article, in order."""
    from qa_ray.summarize.pipeline import Pipeline

    if attention and output_format not in ("json", "jsonl", "html"):
        say("--attention shows only in --format json, jsonl and html.")
    refuse_to_replace(output, inputs)
    records = read_articles(inputs, reading(columns, encoding))
    pipeline = Pipeline.load(preset, models, threads)
    digests = _digests(pipeline, records, pairs, attention or output_format == "html")
    chosen, is_on_terminal, failures = FORMATS[output_format], output is None and sys.stdout.isatty(), 0

    with progress(hidden=is_on_terminal) as bar:
        articles = bar.add_task("Articles", total=None)

        def reported() -> Iterator[Digest]:
            nonlocal failures
            for digest in digests:
                if digest.error is not None:
                    failures += 1
                    say(f"{digest.id}: {digest.error}")
                bar.advance(articles)
                yield digest

        if is_on_terminal and output_format == "text":
            write(as_text(reported(), Console()), None)
        else:
            write(chosen.write(reported()), output, chosen.file_encoding)
    raise typer.Exit(1 if failures else 0)


def _digests(pipeline: Pipeline, records: Iterable[Record], pairs: int, attention: bool) -> Iterator[Digest]:
    from qa_ray.summarize.pipeline import BATCH_ARTICLES

    for batch in ready_batches(records, BATCH_ARTICLES):
        made = pipeline.summarize_many([record for record in batch if isinstance(record, Article)], pairs, attention)
        yield from (next(made) if isinstance(record, Article) else record for record in batch)
