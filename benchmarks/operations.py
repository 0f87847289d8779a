"""`batch` and `serve` under bounded load, on loopback: python benchmarks/operations.py RUN ARTICLES

load     both against `summarize` on the same articles, and latency at 1, 8 and 64 clients
soak     15 minutes of 8 clients, some of whom send long or bad articles, or hang up
schema   schemathesis (pip install schemathesis) against /openapi.json
"""

import argparse
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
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
    """From when Ray is up to the last part. Starting the actors and loading their models is counted."""
    output, began = path.with_name("digests"), time.time()
    with subprocess.Popen(
        [*QA_RAY, "batch", path, "--output", output], stderr=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True
    ) as process:
        up, *_ = [time.time() for line in process.stderr if line.startswith("Articles: 0 of")]
    last = max(part.stat().st_mtime for part in output.glob("*.parquet"))
    return {"articles_a_second": count / (last - up), "start_up_s": up - began}


def serve_rate(url: str, articles: list[Article], clients: int) -> dict[str, float]:
    def post(article: Article) -> float:
        response = client.post("/v1/summarize", json={"text": article.text, "title": article.title})
        return response.raise_for_status().elapsed.total_seconds()

    with httpx.Client(base_url=url, timeout=600, trust_env=False) as client, ThreadPoolExecutor(clients) as pool:
        began = time.perf_counter()
        waits = list(pool.map(post, articles))
        rate = len(articles) / (time.perf_counter() - began)
    return {"articles_a_second": rate, "p50_s": np.percentile(waits, 50), "p99_s": np.percentile(waits, 99)}


def load(articles: list[Article], options: argparse.Namespace) -> None:
    same = articles[: options.count]

    def against_summarize(name: str, figures: dict[str, float]) -> None:
        report(name, figures | {"times_summarize": figures["articles_a_second"] / alone})

    with tempfile.TemporaryDirectory() as scratch:
        alone = summarize_rate(path := saved(same, Path(scratch, "articles.jsonl")))
        report("summarize", {"articles_a_second": alone})
        against_summarize("batch", batch_rate(path, len(same)))
    with serving() as (_, url):
        for clients in options.clients:
            against_summarize(f"serve, {clients} clients", serve_rate(url, same, clients))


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
    runs = {run.__name__: run for run in (load, soak, schema)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", choices=runs)
    parser.add_argument("articles", nargs="*", help="anything that `qa-ray summarize` reads")
    parser.add_argument("--skip", type=int, default=0, help="articles to pass over")
    parser.add_argument("--count", type=int, default=128, help="articles of `load`, or examples of `schema`")
    parser.add_argument("--clients", type=int, nargs="*", default=[1, CLIENTS, 64])
    parser.add_argument("--minutes", type=float, default=15)
    options = parser.parse_args()
    subprocess.run([*QA_RAY, "download"], check=True)
    runs[options.run](list(islice(read_articles(options.articles), options.skip, None)), options)


if __name__ == "__main__":
    main()
