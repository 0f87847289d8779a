"""Options and output that the commands share."""

import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from qa_ray import limits
from qa_ray.errors import InputError, QaRayError
from qa_ray.files import staged
from qa_ray.formats.articles import would_read
from qa_ray.formats.reading import ReadOptions
from qa_ray.formats.writers.display import one_line

_LOG_SECONDS = 30

Pairs = Annotated[int, typer.Option(min=1, max=limits.PAIRS, metavar="N", help="Pairs an article.")]
Preset = Annotated[str, typer.Option(metavar="NAME", help="A shipped set of models.")]
ModelsFolder = Annotated[
    Path | None,
    typer.Option("--models", metavar="DIR", help="Your bundle, or folder of bundles, for the tasks they do."),
]
Threads = Annotated[int | None, typer.Option(min=1, metavar="N", help="Cores to use. [default: all, up to 8]")]
Vectors = Annotated[
    Path | None,
    typer.Option(exists=True, dir_okay=False, metavar="FILE", help="Embed queries with this fastText .bin or .vec."),
]
Address = Annotated[
    str | None, typer.Option(envvar="RAY_ADDRESS", help="A Ray cluster to use, in place of a private one.")
]
Columns = Annotated[
    list[str] | None,
    typer.Option(
        "--column", metavar="FIELD=NAME", help="The column of the articles' text, title, id or url. Repeatable."
    ),
]
Encoding = Annotated[str, typer.Option(metavar="NAME", help="That of articles in text, JSON or CSV, such as cp1252.")]


def reading(columns: list[str] | None, encoding: str) -> ReadOptions:
    named = {field.strip().lower(): name for field, _, name in (column.partition("=") for column in columns or ())}
    if not all(named.values()):
        raise InputError("--column takes FIELD=NAME, such as text=Story.")
    return ReadOptions(named, encoding, say)


def absolute(path: Path | None) -> Path | None:
    """Ray's workers have another working directory."""
    return path and path.absolute()


def say(message: str) -> None:
    print(one_line(message), file=sys.stderr)


def progress(hidden: bool = False) -> Progress:
    """A bar on standard error, if that is a terminal."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    disable = hidden or not console.is_terminal
    return Progress(*columns, console=console, transient=True, redirect_stdout=False, disable=disable)


@contextmanager
def counting(what: str) -> Iterator[Callable[[int, int], None]]:
    """Takes how many are done, and of how many. A terminal shows a bar; a job's log gets a line now and then."""
    with progress() as bar:
        task, due = bar.add_task(what, total=None), 0.0

        def show(done: int, total: int) -> None:
            nonlocal due
            bar.update(task, completed=done, total=total)
            if bar.disable and time.monotonic() >= due:
                say(f"{what}: {done:,} of {total:,} done")
                due = time.monotonic() + _LOG_SECONDS

        yield show


def refuse_to_replace(output: Path | None, inputs: Iterable[str]) -> None:
    """An output must not overwrite an input, nor be read as one by the next run."""
    if output and any(would_read(source, output) for source in inputs):
        raise InputError(f"{output} is also an input, or would be next time. Choose another place for the output.")


def write(pieces: Iterable[str], path: Path | None, file_encoding: str = "utf-8") -> None:
    """To standard output, or to a file that appears only when it is whole."""
    try:
        if path and (path.is_file() or not path.exists()):
            with staged(path.resolve()) as draft:
                _stream(pieces, draft, file_encoding)
                if path.exists():
                    shutil.copymode(path, draft)  # a private file stays private
        else:
            _stream(pieces, path or sys.stdout.fileno(), "utf-8")  # a pipe or device cannot be replaced
    except BrokenPipeError:
        raise typer.Exit(1) from None  # the reader has seen enough
    except OSError as error:
        raise QaRayError(f"Could not write {path or 'the output'}: {error.strerror or error}.") from error


def _stream(pieces: Iterable[str], file: Path | int, encoding: str) -> None:
    with open(file, "w", encoding=encoding, errors="replace", newline="", closefd=isinstance(file, Path)) as stream:
        for piece in pieces:
            stream.write(piece)
            stream.flush()
