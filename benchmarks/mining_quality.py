"""The quality figures of docs/mining.md: python benchmarks/mining_quality.py DATA [RUN...]

DATA holds digests/{train,dev}.jsonl.gz and their -queries.csv.gz, questions/comqa.json.gz and squad/dev-*.json.gz.
"""

import argparse
import gzip
import json
import math
import random
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from qa_ray.backends.bundle import Bundle
from qa_ray.backends.models import PRESETS, Models, ModelSettings
from qa_ray.evaluation import mining
from qa_ray.evaluation.tasks import evaluate
from qa_ray.formats.corpora import read_corpus
from qa_ray.mining.clusters import cluster
from qa_ray.mining.matching import Matcher, profile
from qa_ray.mining.queries import normalized
from qa_ray.mining.settings import MiningSettings
from qa_ray.nn.pretrained import NETWORKS, quieten_transformers
from qa_ray.protocols import Question
from qa_ray.records import Digest, Query
from qa_ray.text import word_f1
from qa_ray.training.recipe import load_recipe
from qa_ray.training.word_vectors import train_vectors

SHIPPED = Models(ModelSettings())
SQUAD_SAMPLE = 500


def untuned(name: str, scratch: Path) -> Models:
    """The shipped models, but with this one as it came from the hub."""
    manifest = Bundle.open(PRESETS / "default" / name).manifest
    network = NETWORKS[manifest.network](manifest.base.fetch()[1], manifest.rank)
    weights = {key: (w * (".lora_" not in key)).detach().numpy() for key, w in network.trained().items()}
    if not (scratch / name).exists():
        Bundle.write(scratch / name, manifest, weights)
    return Models(ModelSettings(models=scratch / name))


def table(data: Path, scratch: Path) -> None:
    dev = read_corpus(data / "digests/dev.jsonl.gz")
    asked = mining.logged_queries(data / "digests/dev-queries.csv.gz", dev, MiningSettings())
    train_vectors(load_recipe("embeddings", "paper-small"), read_corpus(data / "digests/train.jsonl.gz"), scratch / "v")
    rows = {
        "default": (SHIPPED, {}),
        "one question, never abstaining": (SHIPPED, {"voters": 1, "least_score": 0}),
        "vote, never abstaining": (SHIPPED, {"least_score": 0}),
        "one question": (SHIPPED, {"voters": 1}),
        "fastText": (Models(ModelSettings(models=scratch / "v")), {}),
        "MiniLM untuned": (untuned("embedder", scratch), {}),
    }
    show("small log", evaluate("mining", dev, SHIPPED, asked=small_log)[0])
    for name, (models, settings) in rows.items():
        show(name, evaluate("mining", dev, models, asked=asked, settings=MiningSettings(**settings))[0])


def comqa(data: Path, scratch: Path) -> None:
    """All its questions in one pool. Each embedder's threshold is chosen on one half, for the other."""
    clusters = json.loads(gzip.decompress((data / "questions/comqa.json.gz").read_bytes()))
    truth, questions = zip(*((n, normalized(q)) for n, c in enumerate(clusters) for q in c["questions"]), strict=True)

    def links(groups: Iterable[object]) -> int:
        return sum(math.comb(size, 2) for size in Counter(groups).values())

    def f1(vectors: np.ndarray, threshold: float, half: int) -> float:
        found = enumerate(cluster(vectors, threshold))
        both = [(number, truth[row]) for number, rows in found for row in rows if truth[row] % 2 == half]
        return 200 * links(both) / sum(map(links, zip(*both, strict=True)))

    for name, models in {"tuned": SHIPPED, "untuned": untuned("embedder", scratch)}.items():
        vectors = models.embedder().embed(questions)
        best = max((0.7, 0.75, 0.8, 0.85, 0.9), key=lambda threshold: f1(vectors, threshold, 0))
        show(f"ComQA, {name}", {"pairwise_f1": f1(vectors, best, 1), "threshold": best})


def retrieval(data: Path, _: Path) -> None:
    """The first two thirds of dev's articles, against the questions of all."""
    dev, embedder = read_corpus(data / "digests/dev.jsonl.gz"), SHIPPED.embedder()
    known = 2 * len(dev) // 3
    matcher = Matcher(profile(number, digest, embedder) for number, digest in enumerate(dev[:known]))
    owners, queries = zip(*((n, q) for n, d in enumerate(dev) for pair in d.pairs for q in pair.queries), strict=True)
    found = list(zip(owners, matcher.match(queries, embedder), strict=True))
    figures = {
        "right_article": np.mean([owner in ours for owner, ours in found if owner < known]),
        "wrong_article": np.mean([bool(set(ours) - {owner}) for owner, ours in found if owner < known]),
        "strays_left_out": np.mean([not ours for owner, ours in found if owner >= known]),
    }
    show("retrieval", {name: 100 * share for name, share in figures.items()})


def reader(data: Path, scratch: Path) -> None:
    """It abstains if its answers together have under half of its confidence."""
    news, squad = read_corpus(data / "digests/dev.jsonl.gz")[:60], read_corpus(data / "squad/dev-v1.1.json.gz")
    impossible = read_corpus(data / "squad/dev-v2.0-unanswerable.json.gz")
    cases = {
        "news": [(p.question, d.text, p.answer) for d in news for p in d.pairs],
        "news_unanswered": [(q, d.text, None) for d in news for q in d.unanswered],
        "squad": [(p.question, d.text, p.answer) for d in squad for p in d.pairs],
        "squad_unanswerable": [(q, d.text, None) for d in impossible for q in d.unanswered],
    }
    for name, models in {"tuned": SHIPPED, "untuned": untuned("reader", scratch)}.items():
        figures = {}
        for kind, every in cases.items():
            some = random.Random(0).sample(every, min(SQUAD_SAMPLE, len(every)))
            found = models.reader().read([Question(question, text) for question, text, _ in some])
            figures[f"{kind}_abstains"] = 100 * np.mean([sum(span.score for span in spans) < 0.5 for spans in found])
            if some[0][2]:
                scores = [
                    word_f1(s[0].of(text), gold) if s else 0 for s, (_, text, gold) in zip(found, some, strict=True)
                ]
                figures[f"{kind}_f1"] = 100 * np.mean(scores)
        show(f"reader, {name}", figures)


def small_log(digest: Digest) -> list[Query]:
    """One wording of each question, as on a small site."""
    chance = random.Random(digest.text)
    return [Query(query) for query in (*(chance.choice(pair.queries) for pair in digest.pairs), *digest.unanswered)]


def show(name: str, figures: dict[str, float]) -> None:
    print(json.dumps({"run": name} | {key: round(float(value), 2) for key, value in figures.items()}), flush=True)


def main() -> None:
    runs = {run.__name__: run for run in (table, comqa, retrieval, reader)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("runs", nargs="*", metavar="RUN", help=f"any of {', '.join(runs)}; all by default")
    options = parser.parse_args()
    quieten_transformers()
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.runs or runs:
            runs[name](options.data, Path(scratch))


if __name__ == "__main__":
    main()
