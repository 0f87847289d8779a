"""What `batch` and `mine` both take."""

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from qa_ray.errors import InputError
from qa_ray.formats.articles import would_read
from qa_ray.formats.sources import is_pattern, matches
from qa_ray.streams import is_uri, is_web_address

if TYPE_CHECKING:
    from qa_ray.storage import Location

Output = Annotated[str, typer.Option(metavar="DIR", help="A new folder, or that of an interrupted run. May be a URI.")]
Format = Annotated[Literal["parquet", "jsonl"], typer.Option("--format", case_sensitive=False, help="How to write.")]
Workers = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Actors to ask for. [default: one for each GPU, or each CPU]")
]
WorkerThreads = Annotated[int | None, typer.Option("--threads", min=1, metavar="N", help="Cores of each actor.")]


def apart_from(inputs: Iterable[str], output: str) -> Location:
    """The output's location, once every input is known to exist outside it."""
    from qa_ray.storage import Location

    if not output:
        raise InputError("--output is empty.")
    folder = Location.of(output)
    for source in inputs:
        if _holds(source, folder):
            raise InputError(f"{folder} is also an input, or would be next time. Choose another place for the output.")
    return folder


def _holds(source: str, folder: Location) -> bool:
    from qa_ray.storage import Location

    if is_web_address(source) or source == "-":
        return False
    if is_uri(source):
        if not (stored := Location.of(source)).is_file() and not stored.is_folder():
            raise InputError(f"{stored} is not a file or folder.")
        return stored.holds(folder)
    if not (matches(source) if is_pattern(source) else os.path.exists(source)):  # noqa: PTH110 (as for a long name)
        raise InputError(f"{source} is not a file or folder.")
    written = (
        [folder.local, *(folder.local / f"part-00000.{kind}" for kind in ("parquet", "jsonl"))] if folder.local else []
    )
    return any(would_read(source, path) for path in written)
