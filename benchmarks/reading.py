"""How well and how quickly articles are read: python benchmarks/reading.py pages|feeds|speed ..."""

import argparse
import gzip
import json
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from itertools import islice
from pathlib import Path
from statistics import mean

from processes import QA_RAY

from qa_ray import Article, read_articles
from qa_ray.summarize.intake import admit

sys.path.append(str(Path(__file__).parents[1] / "tests"))
import saved_files as saved

_SCRIPT = b"<script>" + b"var advert = {slot: 1};\n" * 4_000 + b"</script>"
_LINKS = b"<nav><ul>" + b'<li class="menu"><a href="/section"><span>Section</span></a></li>' * 500 + b"</ul></nav>"
# Reading in a fresh process, with the import of whatever libraries the pipeline does not need itself.
_READ = """
import sys, time
from qa_ray import Article, Pipeline, read_articles
began = time.perf_counter()
count = sum(isinstance(record, Article) for record in read_articles(sys.argv[1]))
print(count, time.perf_counter() - began)
"""


def heavy_page(article: Article) -> bytes:
    """With scripts and menus, as a publisher's has."""
    return saved.page(article).replace(b"<body>", b"<body>" + _SCRIPT + _LINKS)


FILE_EACH = {".txt": lambda article: article.text.encode(), ".md": saved.markdown, ".html": heavy_page}
FILE_FOR_ALL = {
    ".jsonl": saved.json_lines,
    ".jsonl.gz": lambda articles: gzip.compress(saved.json_lines(articles)),
    ".json": saved.json_feed,
    ".rss": saved.rss,
    ".atom": saved.atom,
    ".csv": lambda articles: saved.delimited(saved.rows_of(articles)),
    ".xlsx": lambda articles: saved.workbook(News=saved.rows_of(articles)),
    ".parquet": saved.parquet_of,
    ".warc.gz": lambda articles: saved.warc([saved.response(a.url, heavy_page(a)) for a in articles], gzip=True),
}


def pages(folder: Path, truth: Path) -> None:
    """`truth` has each page's text, under the `id` that its file is named for."""
    with gzip.open(truth) as lines:
        texts = {record["id"]: record["text"] for record in map(json.loads, lines)}
    began = time.perf_counter()
    found = {Path(record.id).name.partition(".")[0]: record.text for record in read_articles(folder)}
    seconds = time.perf_counter() - began
    precision, recall, f1 = zip(*(_overlap(found[name], text) for name, text in texts.items()), strict=True)
    scores = {"precision": mean(precision), "recall": mean(recall), "f1": mean(f1), "worst_f1": min(f1)}
    _report({"pages": len(texts), "s_a_page": seconds / len(texts)} | scores)


def _overlap(found: str, true: str) -> tuple[float, float, float]:
    ours, theirs = (Counter(re.findall(r"\w+", text.lower())) for text in (found, true))
    shared = (ours & theirs).total()
    return shared / max(1, ours.total()), shared / theirs.total(), 2 * shared / (ours.total() + theirs.total())


def feeds(folder: Path) -> None:
    for path in sorted(folder.iterdir()):
        digests = [admit(record, 5, attention=False) for record in read_articles(path)]
        notes = Counter(note for digest in digests for note in digest.notes)
        _report({"feed": path.name, "items": len(digests), "errors": sum(bool(d.error) for d in digests)} | notes)


def speed(source: Path, many: int, summarized: int) -> None:
    """Reading against the whole command: as run for one article, and scaled from `summarized` for `many`."""
    articles = [
        replace(
            article,
            id=str(number),
            url=f"https://news.example/{number}",
            text=re.sub("[\0-\b\v-\x1f]", "", article.text),
        )
        for number, article in enumerate(islice(read_articles(source), many))
    ]
    with tempfile.TemporaryDirectory() as scratch:
        few = _seconds_to_summarize(_write(Path(scratch, "few"), ".jsonl", articles[:summarized]))
        one = _seconds_to_summarize(_write(Path(scratch, "one"), ".jsonl", articles[:1]))
        each = (few - one) / (summarized - 1)
        _report({"s_an_article": each})
        for kind in (*FILE_EACH, *FILE_FOR_ALL):
            small, tenth, large = (
                _write(Path(scratch, f"{n}{kind}"), kind, articles[:n]) for n in (1, many // 10, many)
            )
            alone, most = _seconds_to_read(small, 1), _seconds_to_read(large, many)
            figures = {"one_s": alone, "one_share": alone / _seconds_to_summarize(small)}
            figures |= {"many_s": most, "many_share": most / (most + one + each * (many - 1))}
            _report({"format": kind} | figures | {"times_a_tenth": most / _seconds_to_read(tenth, many // 10)})


def _write(folder: Path, kind: str, articles: list[Article]) -> Path:
    folder.mkdir()
    files = map(FILE_EACH[kind], articles) if kind in FILE_EACH else [FILE_FOR_ALL[kind](articles)]
    for number, content in enumerate(files):
        (folder / f"{number}{kind}").write_bytes(content)
    return folder


def _seconds_to_read(path: Path, count: int) -> float:
    read, seconds = subprocess.check_output([sys.executable, "-c", _READ, path]).split()
    assert int(read) == count, path
    return float(seconds)


def _seconds_to_summarize(path: Path) -> float:
    began = time.perf_counter()
    subprocess.run([*QA_RAY, "summarize", path], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - began


def _report(figures: dict[str, object]) -> None:
    rounded = {name: round(value, 4) if isinstance(value, float) else value for name, value in figures.items()}
    print(json.dumps(rounded), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for measure, paths in ((pages, ["folder", "truth"]), (feeds, ["folder"]), (speed, ["source"])):
        command = commands.add_parser(measure.__name__, help=measure.__doc__)
        command.set_defaults(measure=measure)
        for name in paths:
            command.add_argument(name, type=Path)
    command.add_argument("--many", type=int, default=500, help="articles in the large file")
    command.add_argument("--summarized", type=int, default=12, help="articles that the models are timed on")
    options = vars(parser.parse_args())
    options.pop("measure")(**options)


if __name__ == "__main__":
    main()
