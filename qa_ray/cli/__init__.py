"""Arguments in, library calls out. Each command imports what it needs, so that all start quickly."""

import os
import signal
import sys

import typer

from qa_ray.cli import batch, download, evaluate, mine, serve, summarize, train, tune
from qa_ray.cli.common import say
from qa_ray.errors import InputError, QaRayError

app = typer.Typer(
    help="Turn news articles into a headline and the questions that readers would ask.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    summarize.summarize,
    batch.batch,
    mine.mine,
    serve.serve,
    download.download,
    evaluate.evaluate,
    train.train,
    tune.tune,
):
    app.command()(command)
app.command(context_settings={"allow_interspersed_args": False})(serve.local)


def main() -> None:
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # clean up as after Ctrl-C
    try:
        if sys.stdout is None:
            raise InputError("Standard output is closed.")
        app(prog_name="qa-ray")
    except (QaRayError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(2 if isinstance(error, InputError) else 1)
