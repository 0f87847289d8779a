"""The command line and Python, beside the peer in the same run: python benchmarks/speed.py ARTICLES"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from itertools import islice
from pathlib import Path

import processes
from processes import QA_RAY, saved

from qa_ray import Article, Pipeline
from qa_ray.formats.articles import read_articles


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
    report("python", python(few), peer)  # last, since a child's peak memory counts its parent's


def report(name: str, figures: dict[str, float], peer: float | None = None) -> None:
    processes.report(name, figures | ({"times_peer": peer / figures["s_an_article"]} if peer else {}))


if __name__ == "__main__":
    main()
