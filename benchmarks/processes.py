"""What the benchmarks share: running qa-ray's commands, and weighing them."""

import json
import socket
import subprocess
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from qa_ray import Article

QA_RAY = [sys.executable, "-m", "qa_ray"]


def saved(articles: Iterable[Article], path: Path) -> Path:
    path.write_text("".join(json.dumps(vars(article)) + "\n" for article in articles), encoding="utf-8")
    return path


def gigabytes(process: psutil.Process) -> float:
    """Of the process and all that it started, with shared pages counted once."""
    total = 0
    with suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += member.memory_full_info().pss
    return total / 1e9


@contextmanager
def serving() -> Iterator[tuple[psutil.Process, str]]:
    """`qa-ray serve`, and its URL."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with psutil.Popen([*QA_RAY, "serve", "--port", str(port)], stderr=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stderr if line.startswith("Serving"))
            yield server, f"http://127.0.0.1:{port}"
        finally:
            server.terminate()
            server.communicate()


def report(name: str, figures: dict[str, float]) -> None:
    print(json.dumps({"run": name} | {key: round(value, 2) for key, value in figures.items()}), flush=True)
