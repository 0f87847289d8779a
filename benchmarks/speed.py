"""Speed and memory of each interface, beside the peer in the same run: python benchmarks/speed.py ARTICLES"""

import argparse
import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import httpx

from qa_ray import Article, Pipeline
from qa_ray.formats.articles import read_articles

QA_RAY = [sys.executable, "-m", "qa_ray"]
CLIENTS = 8


def saved(articles: list[Article], path: Path) -> Path:
    path.write_text("".join(json.dumps(vars(article)) + "\n" for article in articles), encoding="utf-8")
    return path


def command_line(path: Path) -> dict[str, float]:
    began = time.perf_counter()
    process = subprocess.Popen([*QA_RAY, "summarize", path, "--format", "jsonl"], stdout=subprocess.PIPE)
    arrivals = [time.perf_counter() - began for _ in process.stdout]
    usage = os.wait4(process.pid, 0)[2]
    return {
        "first_digest_s": arrivals[0],
        "s_an_article": arrivals[-1] / len(arrivals),
        "peak_gb": usage.ru_maxrss / 1e6,
    }


def python(articles: list[Article]) -> dict[str, float]:
    pipeline = Pipeline.load()
    began = time.perf_counter()
    list(pipeline.summarize_many(articles))
    return {"s_an_article": (time.perf_counter() - began) / len(articles)}


def http(articles: list[Article]) -> dict[str, float]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]

    def post(article: Article) -> None:
        request = {"text": article.text, "title": article.title}
        httpx.post(f"http://127.0.0.1:{port}/v1/summarize", json=request, timeout=300).raise_for_status()

    with subprocess.Popen([*QA_RAY, "serve", "--port", str(port)], stderr=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stderr if line.startswith("Serving"))
            began = time.perf_counter()
            with ThreadPoolExecutor(CLIENTS) as clients:
                list(clients.map(post, articles))
            return {"s_an_article": (time.perf_counter() - began) / len(articles)}
        finally:
            server.terminate()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", help="anything that `qa-ray summarize` reads")
    parser.add_argument("--skip", type=int, default=0, help="articles to pass over")
    parser.add_argument("--count", type=int, default=16, help="articles that both the peer and qa-ray are timed on")
    parser.add_argument("--many", type=int, default=160, help="articles in the long run")
    options = parser.parse_args()
    many = list(islice(read_articles([options.articles]), options.skip, options.skip + options.many))
    few = many[: options.count]
    words = " ".join(article.text for article in many).split(" ")

    subprocess.run([*QA_RAY, "download"], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        same = saved(few, Path(scratch, "few.jsonl"))
        peer = float(subprocess.check_output([sys.executable, Path(__file__).with_name("peer.py"), same]))
        report("peer", {"s_an_article": peer, "words_an_article": sum(len(a.text.split()) for a in few) / len(few)})
        report("command line, with start-up", command_line(same), peer)
        report(f"command line, {len(many)} articles", command_line(saved(many, Path(scratch, "many.jsonl"))))
        for size in (100, 2_000, 20_000):
            one = saved([Article(text=" ".join(words[:size]))], Path(scratch, "one.jsonl"))
            report(f"command line, {size} words", command_line(one))
    report(f"http, {CLIENTS} clients", http(few), peer)
    report("python", python(few), peer)  # last, since a child's peak memory counts its parent's


def report(name: str, figures: dict[str, float], peer: float | None = None) -> None:
    if peer:
        figures["times_peer"] = peer / figures["s_an_article"]
    print(json.dumps({"run": name} | {key: round(value, 2) for key, value in figures.items()}), flush=True)


if __name__ == "__main__":
    main()
