"""`batch` and `serve` under bounded load, on loopback: python benchmarks/operations.py RUN ARTICLES

batch    against `summarize` on the same articles
serve    the same, with 8 clients
latency  with other numbers of clients
soak     15 minutes of 8 clients, some of whom send long or bad articles, or hang up
schema   schemathesis (pip install schemathesis) against /openapi.json
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import httpx
import numpy as np
from processes import QA_RAY, gigabytes, report, saved, serving

from qa_ray import Article
from qa_ray.formats.articles import read_articles

CLIENTS = 8


def summarize_rate(path: Path) -> float:
    """Articles a second, from the first digest on, so without start-up."""
    with subprocess.Popen([*QA_RAY, "summarize", path, "--format", "jsonl"], stdout=subprocess.PIPE) as process:
        arrivals = [time.perf_counter() for _ in process.stdout]
    return (len(arrivals) - 1) / (arrivals[-1] - arrivals[0])


def batch_rate(path: Path, count: int) -> dict[str, float]:
    """From each actor's first part to its last, so without start-up."""
    output, actors, began = path.with_name("digests"), os.cpu_count() or 1, time.time()
    subprocess.run([*QA_RAY, "batch", path, "--output", output, f"--workers={actors}"], capture_output=True, check=True)
    seconds, ends = time.time() - began, sorted(part.stat().st_mtime for part in output.glob("*.parquet"))
    rate = count * (1 - actors / len(ends)) / (statistics.fmean(ends[-actors:]) - statistics.fmean(ends[:actors]))
    return {"articles_a_second": rate, "start_and_stop_s": seconds - count / rate}


def serve_rate(articles: list[Article], clients: int) -> dict[str, float]:
    def post(article: Article) -> float:
        response = client.post("/v1/summarize", json={"text": article.text, "title": article.title})
        return response.raise_for_status().elapsed.total_seconds()

    with (
        serving() as (_, url),
        httpx.Client(base_url=url, timeout=600, trust_env=False) as client,
        ThreadPoolExecutor(clients) as pool,
    ):
        began = time.perf_counter()
        waits = list(pool.map(post, articles))
        rate = len(articles) / (time.perf_counter() - began)
    return {"articles_a_second": rate, "p50_s": np.percentile(waits, 50), "p99_s": np.percentile(waits, 99)}


def against_summarize(name: str, articles: list[Article], run: Callable[[Path], dict[str, float]]) -> None:
    """`summarize` runs before and after, since a shared machine's speed drifts."""
    with tempfile.TemporaryDirectory() as scratch:
        path = saved(articles, Path(scratch, "articles.jsonl"))
        before, figures, after = summarize_rate(path), run(path), summarize_rate(path)
    alone = (before + after) / 2
    report(name, figures | {"summarize": alone, "times_summarize": figures["articles_a_second"] / alone})


def batch(articles: list[Article], options: argparse.Namespace) -> None:
    same = articles[: options.count]
    against_summarize("batch", same, lambda path: batch_rate(path, len(same)))


def serve(articles: list[Article], options: argparse.Namespace) -> None:
    same = articles[: options.count]
    against_summarize(f"serve, {CLIENTS} clients", same, lambda _: serve_rate(same, CLIENTS))


def latency(articles: list[Article], options: argparse.Namespace) -> None:
    for clients in options.clients:
        report(f"serve, {clients} clients", serve_rate(articles[: options.count], clients))


def soak(articles: list[Article], options: argparse.Namespace) -> None:
    def keep_asking(seed: int) -> Counter[str]:
        chance, outcomes = random.Random(seed), Counter[str]()
        with httpx.Client(base_url=url, trust_env=False) as client:
            while time.monotonic() < end:
                kind, text = chance.random(), chance.choice(articles).text
                if kind < 0.01:
                    text = "\n\n".join(article.text for article in chance.sample(articles, 100))[:250_000]
                request = {"text": text, "pears": 3} if 0.01 <= kind < 0.05 else {"text": text}
                try:
                    response = client.post("/v1/summarize", json=request, timeout=1 if kind > 0.95 else 600)
                    outcomes[str(response.status_code)] += 1
                    time.sleep(int(response.headers.get("Retry-After", 0)))
                except httpx.TimeoutException:
                    outcomes["hung_up"] += 1
        return outcomes

    with serving() as (server, url), ThreadPoolExecutor(CLIENTS) as pool:
        end, memory = time.monotonic() + 60 * options.minutes, []
        outcomes = pool.map(keep_asking, range(CLIENTS))
        while time.monotonic() < end:
            time.sleep(15)
            memory.append(gigabytes(server))
        report("responses", counts := sum(outcomes, Counter()))
    fifths = {f"fifth_{n}": statistics.fmean(part) for n, part in enumerate(np.array_split(memory, 5), 1)}
    report("gigabytes", fifths | {"peak": max(memory)})
    sys.exit("500" in counts)


def schema(_articles: list[Article], options: argparse.Namespace) -> None:
    checks = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
    with serving() as (_, url), tempfile.TemporaryDirectory() as scratch:
        command = ["schemathesis", "run", f"{url}/openapi.json", "--checks", checks, "--seed=0"]
        sys.exit(subprocess.call([*command, f"--max-examples={options.count}"], cwd=scratch))


def main() -> None:
    runs = {run.__name__: run for run in (batch, serve, latency, soak, schema)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", choices=runs)
    parser.add_argument("articles", nargs="*", help="anything that `qa-ray summarize` reads")
    parser.add_argument("--skip", type=int, default=0, help="articles to pass over")
    parser.add_argument("--count", type=int, default=64, help="articles, or examples of `schema`")
    parser.add_argument("--clients", type=int, nargs="*", default=[1, 64])
    parser.add_argument("--minutes", type=float, default=15)
    options = parser.parse_args()
    subprocess.run([*QA_RAY, "download"], check=True)
    runs[options.run](list(islice(read_articles(options.articles), options.skip, None)), options)


if __name__ == "__main__":
    main()
