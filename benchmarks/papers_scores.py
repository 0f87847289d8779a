"""Each table's figures, from a network's own best output: none of the pipeline's checks or fallbacks applies."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
from rouge_score.rouge_scorer import RougeScorer
from sacrebleu.metrics.bleu import BLEU

from qa_ray.backends.models import Models
from qa_ray.evaluation import metrics
from qa_ray.prompts import headline_prompt, label_prompt, question_prompt
from qa_ray.protocols import Prompt, Question
from qa_ray.records import Digest
from qa_ray.text import sentence_around, word_f1

Figures = dict[str, float]


def attention(models: Models, test: Sequence[Digest]) -> Figures:
    """Precision is with the classes weighted equally, as the paper's 50.00 for "All-positive" implies."""
    maps = models.attention_mapper().map([digest.text for digest in test])
    mapped = [(digest, replace(digest, attention=tuple(m.words))) for digest, m in zip(test, maps, strict=True)]
    inside, marked = np.array(
        [(any(w.overlaps(p.span) for p in d.pairs), w.score > 0.5) for _, d in mapped for w in d.attention]
    ).T
    recall, false_alarms = marked[inside].mean(), marked[~inside].mean()
    return {"precision": 100 * recall / (recall + false_alarms), "recall": 100 * recall} | metrics.attention(mapped)


def questions(models: Models, test: Sequence[Digest]) -> Figures:
    pairs = [(digest, pair) for digest in test for pair in digest.pairs]
    written = best_drafts(models, [question_prompt(digest, pair.span) for digest, pair in pairs])
    by_sentence = defaultdict(list)
    for (digest, pair), question in zip(pairs, written, strict=True):
        by_sentence[digest.id, sentence_around(digest.text, pair.span)].append((pair.question, question))
    groups = list(by_sentence.values())
    references = [[g[n][0] if n < len(g) else None for g in groups] for n in range(max(map(len, groups)))]
    grouped = BLEU(lowercase=True).corpus_score([group[0][1] for group in groups], references).score
    return metrics.overlap([both for group in groups for both in group]) | {"grouped_bleu4": grouped}


def labels(models: Models, test: Sequence[Digest]) -> Figures:
    pairs = [pair for digest in test for pair in digest.pairs]
    wanted, written = [pair.label for pair in pairs], best_drafts(models, [*map(label_prompt, pairs)])
    shorter = {
        f"bleu{n}": BLEU(lowercase=True, max_ngram_order=n).corpus_score(written, [wanted]).score for n in (2, 3)
    }
    return shorter | metrics.overlap(list(zip(wanted, written, strict=True)))


def answers(models: Models, test: Sequence[Digest]) -> Figures:
    """The best over a question's reference answers, as in SQuAD's own script."""
    asked = [(digest.text, pair) for digest in test for pair in digest.pairs]
    found = models.reader().read([Question(pair.question, text) for text, pair in asked])
    scores = [
        max(word_f1(spans[0].of(text), answer) for answer in (pair.answer, *pair.other_answers)) if spans else 0
        for (text, pair), spans in zip(asked, found, strict=True)
    ]
    return {"f1": 100 * fmean(scores)}


def headlines(models: Models, test: Sequence[Digest]) -> Figures:
    shown = [(digest.title, headline_prompt(digest.text)) for digest in test]
    titles, prompts = zip(*(both for both in shown if both[0].lower() not in both[1].text.lower()), strict=True)
    scores = list(map(RougeScorer(["rouge1", "rouge2"]).score, titles, best_drafts(models, prompts), strict=True))
    return {kind: 100 * fmean(score[kind].recall for score in scores) for kind in ("rouge1", "rouge2")}


def best_drafts(models: Models, prompts: Sequence[Prompt]) -> list[str]:
    return [drafts[0].text if drafts else "" for drafts in models.generator(prompts[0].task).generate(prompts, 1)]


SCORES: dict[str, Callable[[Models, Sequence[Digest]], Figures]] = {
    score.__name__: score for score in (attention, questions, labels, answers, headlines)
}
