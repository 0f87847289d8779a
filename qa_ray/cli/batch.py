"""qa-ray batch"""

import json
from typing import Annotated

import typer

from qa_ray.cli import folder_options as takes
from qa_ray.cli.common import Address, Columns, Encoding, ModelsFolder, Pairs, Preset, absolute, counting, reading, say
from qa_ray.records import DEFAULT_PAIRS


def batch(
    inputs: Annotated[list[str], typer.Argument(metavar="INPUT...", help="Files, folders, patterns, URLs or URIs.")],
    output: takes.Output,
    output_format: takes.Format = "parquet",
    pairs: Pairs = DEFAULT_PAIRS,
    attention: Annotated[bool, typer.Option("--attention", help="Add the attention map.")] = False,
    workers: takes.Workers = None,
    threads: takes.WorkerThreads = None,
    address: Address = None,
    preset: Preset = "default",
    models: ModelsFolder = None,
    columns: Columns = None,
    encoding: Encoding = "utf-8",
) -> None:
    """Write a digest of each article, on Ray Data. The same command finishes an interrupted run."""
    from qa_ray.backends.models import ModelSettings
    from qa_ray.distributed.batch_run import Summarizing
    from qa_ray.distributed.folder_run import FolderRun

    folder, settings = takes.apart_from(inputs, output), ModelSettings(preset, absolute(models), threads)
    run = FolderRun(inputs, folder, output_format, settings, workers, address, say, reading(columns, encoding))
    with counting("Articles") as progress:
        report = run(Summarizing(pairs, attention), progress)
    say("Articles: {articles:,}. Digests: {digests:,}, with {pairs:,} pairs, in {0}".format(folder, **report))
    if report["without_pairs"]:
        say(f"Digests without pairs: {report['without_pairs']:,}. Their `notes` say why.")
    if report["failures"]:
        say(f"Failed: {report['failures']:,}. Each is in the output, with its `error`.")
    print(json.dumps(report))
    raise typer.Exit(1 if report["failures"] else 0)
