"""What `batch` and `mine` both take."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from qa_ray.errors import InputError

if TYPE_CHECKING:
    from qa_ray.storage import Location

Output = Annotated[str, typer.Option(metavar="DIR", help="A new folder, or that of an interrupted run. May be a URI.")]
Format = Annotated[Literal["parquet", "jsonl"], typer.Option("--format", case_sensitive=False, help="How to write.")]
Workers = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Actors to ask for. [default: one for each GPU, or each CPU]")
]
WorkerThreads = Annotated[int | None, typer.Option("--threads", min=1, metavar="N", help="Cores of each actor.")]


def apart_from(inputs: Iterable[str], output: str) -> "Location":
    """The output's location, once every input is known to exist outside it."""
    from qa_ray.storage import Location

    if not output:
        raise InputError("--output is empty.")
    folder = Location.of(output)
    for source in map(Location.of, inputs):
        if not source.is_file() and not source.is_folder():
            raise InputError(f"{source} is not a file or folder.")
        if source.holds(folder):
            raise InputError(f"{folder} is also an input, or would be next time. Choose another place for the output.")
    return folder
