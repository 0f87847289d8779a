"""Figures from (reference, predicted) digests. docs/models.md says what each means."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from operator import attrgetter
from statistics import fmean

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics.bleu import BLEU
from scipy.optimize import linear_sum_assignment
from scipy.stats import mannwhitneyu

from qa_ray.records import DEFAULT_PAIRS, Digest, Pair, Span
from qa_ray.text import answer_words, same_answer, word_f1

Compared = Sequence[tuple[Digest, Digest]]
Figures = dict[str, float]


def pairs(compared: Compared) -> Figures:
    hits: list[tuple[str, str]] = []
    made: list[tuple[Pair, str]] = []
    possible = 0
    for reference, predicted in compared:
        wanted, best = _distinct(reference.pairs), predicted.pairs[:DEFAULT_PAIRS]
        hits += _matched_questions(wanted, best)
        possible += min(DEFAULT_PAIRS, len(wanted))
        made += [(pair, reference.text) for pair in best]
    return {
        "hit_rate": 100 * len(hits) / possible,
        "pairs_per_article": len(made) / len(compared),
        "verbatim": _percent(pair.span.of(text) == pair.answer for pair, text in made),
        "grounded": _percent(_names_occur(pair, text) for pair, text in made),
        "hit_question_rougeL": _rouge("rougeL", hits),
    }


def attention(compared: Compared) -> Figures:
    areas = []
    for reference, predicted in compared:
        by_character = np.zeros(len(reference.text))
        for start, end, weight in predicted.attention or ():
            by_character[start:end] = weight
        inside: list[float] = []
        outside: list[float] = []
        for word in (Span(*match.span()) for match in re.finditer(r"\S+", reference.text)):
            side = inside if any(word.overlaps(pair.span) for pair in reference.pairs) else outside
            side.append(by_character[word.start : word.end].max())
        if inside and outside:  # ROC AUC is Mann and Whitney's U, scaled
            areas.append(mannwhitneyu(inside, outside, method="asymptotic").statistic / (len(inside) * len(outside)))
    return {"auc": fmean(areas or [0.5])}


def questions(compared: Compared) -> Figures:
    return overlap(_field(compared, "question"))


def labels(compared: Compared) -> Figures:
    return overlap(_field(compared, "label"))


def answers(compared: Compared) -> Figures:
    return {"f1": _percent(word_f1(*both) for both in _field(compared, "answer"))}


def headlines(compared: Compared) -> Figures:
    texts = [(reference.title or "", predicted.headline or "") for reference, predicted in compared]
    return {kind: _rouge(kind, texts) for kind in ("rouge1", "rouge2", "rougeL")}


def embeddings(compared: Compared) -> Figures:
    """F1 over the pairs of queries that share a cluster."""
    links = [(_links(reference), _links(predicted)) for reference, predicted in compared]
    shared, total = sum(len(one & other) for one, other in links), sum(len(one) + len(other) for one, other in links)
    return {"cluster_f1": 200 * shared / max(total, 1)}


def mining(compared: Compared) -> Figures:
    matched = [both for reference, predicted in compared for both in matched_intents(reference, predicted)]
    wanted, made = (max(1, sum(len(digest.pairs) for digest in side)) for side in zip(*compared, strict=True))
    answered = sum(same_answer(one.answer, other.answer) for one, other in matched)
    labelled = sum(answer_words(one.label) == answer_words(other.label) for one, other in matched)
    return embeddings(compared) | {
        "answer_precision": 100 * answered / made,
        "answer_recall": 100 * answered / wanted,
        "label_accuracy": 100 * labelled / made,
    }


def matched_intents(reference: Digest, predicted: Digest) -> Iterator[tuple[Pair, Pair]]:
    """Each reference pair in turn takes the mined pair that shares most of its queries."""
    left = list(predicted.pairs)
    for wanted in reference.pairs:
        shared = [len(_queries(wanted) & _queries(made)) for made in left]
        if any(shared):
            yield wanted, left.pop(shared.index(max(shared)))


def _queries(pair: Pair) -> set[str]:
    return {query.lower() for query in pair.queries}


def _links(digest: Digest) -> set[tuple[str, str]]:
    return {link for pair in digest.pairs for link in combinations(sorted(_queries(pair)), 2)}


def _percent(values: Iterable[float]) -> float:
    return 100 * fmean(list(values) or [0])


def _rouge(kind: str, texts: Sequence[tuple[str, str]]) -> float:
    scorer = RougeScorer([kind], use_stemmer=True)
    return _percent(scorer.score(wanted, made)[kind].fmeasure for wanted, made in texts)


def overlap(texts: Sequence[tuple[str, str]]) -> Figures:
    wanted, made = zip(*texts, strict=True)
    return {"bleu4": BLEU(lowercase=True).corpus_score(made, [wanted]).score, "rougeL": _rouge("rougeL", texts)}


def _field(compared: Compared, name: str) -> list[tuple[str, str]]:
    value = attrgetter(name)
    return [
        (value(wanted), value(made))
        for reference, predicted in compared
        for wanted, made in zip(reference.pairs, predicted.pairs, strict=True)
    ]


def _distinct(found: Sequence[Pair]) -> list[Pair]:
    distinct: list[Pair] = []
    for pair in found:
        if not any(same_answer(pair.answer, earlier.answer) for earlier in distinct):
            distinct.append(pair)
    return distinct


def _matched_questions(wanted: Sequence[Pair], made: Sequence[Pair]) -> list[tuple[str, str]]:
    """The questions of the largest one-to-one matching of answers."""
    same = np.array([same_answer(one.answer, other.answer) for one in wanted for other in made]).reshape(
        len(wanted), len(made)
    )
    matching = zip(*linear_sum_assignment(same, maximize=True), strict=True)
    return [(wanted[row].question, made[column].question) for row, column in matching if same[row, column]]


def _names_occur(pair: Pair, text: str) -> bool:
    """Deliberately not the pipeline's own rule, which would always agree with itself."""

    def beginnings(words: str) -> set[str]:
        return {word[:5].removesuffix("s") for word in answer_words(words)}

    later_words = re.findall(r"\w+", pair.question)[1:] + re.findall(r"\w+", pair.label)[1:]
    names = [word for word in later_words if len(word) > 1 and (word[0].isupper() or word[0].isdigit())]
    return beginnings(" ".join(names)) <= beginnings(text) | beginnings(text.replace(".", ""))
