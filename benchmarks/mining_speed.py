"""How fast `mine` is, and how it grows.

python benchmarks/mining_speed.py speed ARTICLES LOG    against one fp32 reading of the article for each question
python benchmarks/mining_speed.py scale ARTICLES        generated logs of 1 and 10 million rows
python benchmarks/mining_speed.py crowd ARTICLES        one article with 10,000 and 100,000 distinct questions
"""

import argparse
import gzip
import json
import random
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import psutil
from processes import QA_RAY, gigabytes

from qa_ray.backends.bundle import Bundle
from qa_ray.backends.models import PRESETS
from qa_ray.evaluation.mining import logged_queries
from qa_ray.formats.corpora import read_corpus
from qa_ray.mining.queries import is_question
from qa_ray.mining.settings import MiningSettings
from qa_ray.records import Digest

SAMPLE = 160  # questions that the baseline is timed on
OPENINGS = ("what is", "who is", "why did", "when will", "how many", "where is", "how much does", "is")


def mine(articles: Path, log: Path) -> dict[str, float]:
    """From the command's start to its end. Memory is the peak over all its processes, with shared pages once."""
    with tempfile.TemporaryDirectory() as output:
        began, peak = time.perf_counter(), 0
        command = [*QA_RAY, "mine", "--articles", articles, "--queries", log, "--output", output]
        process = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        while process.poll() is None:
            peak = max(peak, gigabytes(process))
            with suppress(psutil.TimeoutExpired):
                process.wait(3)
        report = json.load(process.stdout)
        return {"seconds": time.perf_counter() - began, "peak_gb": peak, "pairs": report["pairs"]}


def plain_reading(asked: list[tuple[str, str]]) -> float:
    """Seconds a question for our reader's base in fp32 transformers, at the better of two batch sizes."""
    import torch
    from transformers import AutoModelForQuestionAnswering, AutoTokenizer

    _, base = Bundle.open(PRESETS / "default" / "reader").manifest.base.fetch()
    tokenizer, model = AutoTokenizer.from_pretrained(base), AutoModelForQuestionAnswering.from_pretrained(base)
    windows = {"truncation": "only_second", "max_length": 512, "stride": 64, "return_overflowing_tokens": True}

    def timed(size: int) -> float:
        began = time.perf_counter()
        rows = sorted((ids for both in asked for ids in tokenizer(*both, **windows)["input_ids"]), key=len)
        with torch.inference_mode():
            for start in range(0, len(rows), size):
                model(**tokenizer.pad({"input_ids": rows[start : start + size]}, return_tensors="pt"))
        return (time.perf_counter() - began) / len(asked)

    return min(map(timed, (1, 4)))


def speed(articles: Path, log: Path) -> None:
    digests = read_corpus(articles)
    queries = logged_queries(log, digests, MiningSettings())
    asked = [(query.text, d.text) for d in digests for query in queries(d) if is_question(query.text, d.text)]
    ours = mine(articles, log)
    plain = len(asked) * plain_reading(random.Random(0).sample(asked, min(SAMPLE, len(asked))))
    show("speed", ours | {"questions": len(asked), "plain_seconds": plain, "times_plain": plain / ours["seconds"]})


def phrases(article: Digest, chance: random.Random) -> Iterator[str]:
    words = re.findall(r"[a-z]+", article.text.lower())
    while True:
        start = chance.randrange(len(words))
        yield " ".join([*words[start : start + chance.randint(2, 4)], chance.choice(words)])


def generated(folder: Path, articles: list[Digest], rows: int, distinct: int, questions: int) -> tuple[Path, Path]:
    """Each article has `rows` daily rows, of `distinct` queries, of which `questions` are questions."""
    chance, saved, log = random.Random(0), folder / "articles.jsonl", folder / "log.csv.gz"
    urls = [f"https://news.example/{number}" for number in range(len(articles))]
    saved.write_text(
        "".join(json.dumps({"url": u, "text": a.text}) + "\n" for u, a in zip(urls, articles, strict=True))
    )
    asked = []
    for url, article in zip(urls, articles, strict=True):
        for number, phrase in enumerate(islice(phrases(article, chance), distinct)):
            asked.append(f"{url},{chance.choice(OPENINGS)} {phrase}" if number < questions else f"{url},{phrase}")
    with gzip.open(log, "wt", compresslevel=1) as file:
        file.write("data_date,url,query,impressions\n")
        for day in range(rows // distinct):
            chance.shuffle(asked)
            file.writelines(f"2029-01-{day + 1:02},{row},{chance.randint(1, 50)}\n" for row in asked)
    return saved, log


def grow(name: str, runs: dict[str, tuple[list[Digest], int, int, int]]) -> None:
    seconds = []
    for size, shape in runs.items():
        with tempfile.TemporaryDirectory() as folder:
            figures = mine(*generated(Path(folder), *shape))
        seconds.append(figures["seconds"])
        show(f"{name}, {size}", figures | {"times_first": seconds[-1] / seconds[0]})


def show(name: str, figures: dict[str, float]) -> None:
    print(json.dumps({"run": name} | {key: round(value, 2) for key, value in figures.items()}), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", choices=("speed", "scale", "crowd"))
    parser.add_argument("articles", type=Path, help="JSON Lines; `scale` takes the first 100")
    parser.add_argument("log", type=Path, nargs="?")
    options = parser.parse_args()
    subprocess.run([*QA_RAY, "download"], check=True)
    if options.run == "speed":
        speed(options.articles, options.log)
    elif options.run == "scale":
        articles = read_corpus(options.articles)
        grow("scale", {f"{n // 10} million rows": (articles[:n], 100_000, 20_000, 200) for n in (10, 100)})
    else:
        first = read_corpus(options.articles)[:1]
        grow("crowd", {f"{n:,} questions": (first, n, n, n) for n in (10_000, 100_000)})


if __name__ == "__main__":
    main()
