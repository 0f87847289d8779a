"""Refits the weights of qa_ray/mining/confidence.py: python benchmarks/mining_calibrate.py DATA

It mines three logs. Two are simulated, for the training digests that neither the reader nor the embedder learned
from; there the reference says which answers are right. The third is Bing's, in DATA/coronavirus; there
mining_labels.csv says, and its judgements are model-labelled.
"""

import csv
import hashlib
import sys
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import chain
from pathlib import Path
from unittest.mock import patch

import numpy as np
from calibrate import fit
from mining_quality import SHIPPED, show, small_log
from scipy.special import expit

from qa_ray.evaluation import metrics, mining
from qa_ray.formats.corpora import read_corpus
from qa_ray.formats.log_files import open_logs
from qa_ray.formats.log_layouts import LogOptions
from qa_ray.mining import confidence
from qa_ray.mining.joining import join
from qa_ray.mining.matching import Matcher, profile
from qa_ray.mining.pages import Pages
from qa_ray.mining.settings import MiningSettings
from qa_ray.records import Digest, Pair, Query
from qa_ray.text import same_answer
from qa_ray.training.course import validation_texts
from qa_ray.training.recipe import load_recipe

EVERYTHING = MiningSettings(least_score=0)
REAL_WEIGHT = 4  # copies of each real pair, so that the three logs count about alike
FOLDS = 7


def key(digest: Digest, pair: Pair) -> str:
    """Stands for the pair without any of its text."""
    return hashlib.sha256(f"{digest.id} {pair.start} {pair.end} {pair.question}".encode()).hexdigest()[:12]


def bing(data: Path) -> tuple[list[Digest], mining.Asked]:
    articles, embedder = read_corpus(data / "coronavirus/articles.jsonl.gz"), SHIPPED.embedder()
    (log,) = open_logs(data / "coronavirus/bing-queries.tsv.gz", LogOptions())
    demand, asked = Counter(), defaultdict(list)
    for row in (row for rows, _ in join(log.rows(), Pages([]), EVERYTHING) for row in rows):
        demand[row.query] += row.demand
    matcher = Matcher(profile(number, digest, embedder) for number, digest in enumerate(articles))
    for query, numbers in zip(demand, matcher.match(list(demand), embedder), strict=True):
        for number in numbers:
            asked[articles[number].id].append(Query(query, demand[query]))
    return articles, lambda digest: asked[digest.id]


def main(data: Path) -> None:
    train = read_corpus(data / "digests/train.jsonl.gz")
    kept_aside = validation_texts(train, load_recipe("answers").validation_share)
    held = [digest for digest in train if digest.text in kept_aside]
    logged = mining.logged_queries(data / "digests/train-queries.csv.gz", held, EVERYTHING)
    rows = []

    def recording(found: dict[str, float]) -> int:
        rows.append(list(found.values()))
        return len(rows) - 1  # the row's number, in place of a score

    with patch.object(confidence, "chance", recording):
        logs = (held, logged), (held, small_log), bing(data)
        full, small, real = (mining.mined(SHIPPED, *log, EVERYTHING) for log in logs)
    matched = (both for pair in zip(held * 2, full + small, strict=True) for both in metrics.matched_intents(*pair))
    right = {made.score for wanted, made in matched if same_answer(wanted.answer, made.answer)}
    simulated = [(pair.score, pair.score in right) for digest in full + small for pair in digest.pairs]
    with Path(__file__).with_name("mining_labels.csv").open(newline="") as file:
        labels = {row["pair"]: int(row["right"]) for row in csv.DictReader(file)}
    judged = [[(p.score, labels[key(d, p)]) for p in d.pairs if key(d, p) in labels] for d in real]
    features = np.array(rows)

    def fitted(articles: list[list[tuple[int, int]]]) -> np.ndarray:
        numbers, truth = zip(*simulated, *chain(*articles * REAL_WEIGHT), strict=True)
        return fit(features[list(numbers)], np.array(truth, dtype=float))

    show("weights", dict(zip(confidence.WEIGHTS, weights := fitted(judged), strict=True)))
    folds = [fitted([a for n, a in enumerate(judged) if n % FOLDS != fold]) for fold in range(FOLDS)]
    unseen = [(expit(features[row] @ folds[n % FOLDS]), truth) for n, a in enumerate(judged) for row, truth in a]
    for least in (0.3, 0.4, 0.45, 0.5, 0.55, 0.6, 0.7):
        passes = expit(features @ weights) >= least
        kept = [replace(digest, pairs=tuple(pair for pair in digest.pairs if passes[pair.score])) for digest in full]
        passed = [truth for chance, truth in unseen if chance >= least]
        figures = {"bing_pairs": len(passed), "bing_right": 100 * np.mean(passed)}
        show(f"least_score {least}", metrics.mining(list(zip(held, kept, strict=True))) | figures)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
