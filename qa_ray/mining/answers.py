"""Step 6: each intent's paraphrases are put to the reader, and intents that prove to be one are merged."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from qa_ray.casing import casing
from qa_ray.furniture import is_in_story
from qa_ray.grounding import vocabulary
from qa_ray.mining.intents import Intent
from qa_ray.mining.settings import MiningSettings
from qa_ray.mining.space import StorySpace
from qa_ray.mining.votes import Vote, vote
from qa_ray.protocols import Question, Reader
from qa_ray.records import Span
from qa_ray.text import index_at, same_answer, sentences
from qa_ray.vectors import products

_KEYWORD_WEIGHT = 0.15  # against a sentence's cosine
_MERGE_SLACK = 0.3  # how far below the threshold two intents with one answer are still one question
_USUAL_SENTENCES = 20
_NEVER_APART = 0.8  # the cosine above which paraphrases are one question, whatever they are answered
_SURE = 0.2  # the support that an answer needs to join two intents
_SURE_APART = 0.85  # or to part them
_NO_ANSWER = 0.02


def read(intents: Sequence[Intent], space: StorySpace, reader: Reader, settings: MiningSettings) -> list[Intent]:
    """The intents with their ballots. Each is read against the sentences most likely to answer it."""
    index, text, voters = space.index, space.index.text, [intent.voters(settings.voters) for intent in intents]
    keywords = np.array([index.keyword_scores(queries) for queries in voters])
    scores = products(np.array([intent.centre for intent in intents]), space.sentences) + _KEYWORD_WEIGHT * keywords
    # A long article has more sentences that look right.
    longer = min(max(1.0, len(index.sentences) / _USUAL_SENTENCES) ** 0.5, 2)
    passages = [index.passage(row, round(settings.passage_words * longer)) for row in scores]

    asked = [(n, query) for n, queries in enumerate(voters) for query in queries]
    found = reader.read([Question(casing(text).restore(query), passages[n].text) for n, query in asked])
    polled = [replace(intent, ballots={}) for intent in intents]
    for (n, query), spans in zip(asked, found, strict=True):
        usable = [span for span in map(passages[n].to_article, spans) if span and _is_usable(text, span)]
        spoilt = sum(span.score for span in spans) - sum(span.score for span in usable)
        polled[n].ballots[query] = [*usable, Span(0, 0, spoilt)]
    return polled


def _is_usable(text: str, answer: Span) -> bool:
    """An answer that runs over a full stop is a reader's guess at two."""
    is_brief = index_at(sentences(text), answer.start) == index_at(sentences(text), answer.end - 1)
    return is_brief and is_in_story(text, answer)


def split(text: str, intent: Intent) -> list[Intent]:
    """Paraphrases that are sure of different answers, and not very alike, asked different things after all."""
    if _is_led_astray(text, intent):
        return [intent.only([0]), *split(text, intent.only(list(range(1, len(intent.queries)))))]
    camps: list[tuple[Vote, list[int]]] = []
    for row, query in enumerate(intent.queries):
        if query.text in intent.ballots and (own := vote(text, [intent.ballots[query.text]])).support >= _SURE_APART:
            allies = next((rows for theirs, rows in camps if _touch(text, own, theirs)), None)
            camps.append((own, [row])) if allies is None else allies.append(row)
    centres = np.array([intent.vectors[rows].mean(axis=0) for _, rows in camps])
    if len(camps) < 2 or products(centres, centres)[0, 1:].min() >= _NEVER_APART:
        return [intent]
    sides = products(intent.vectors, centres).argmax(axis=1)
    return [intent.only(np.flatnonzero(sides == side).tolist()) for side in np.unique(sides)]


def _is_led_astray(text: str, intent: Intent) -> bool:
    """Most of its demand is for "how many fans were arrested", and the article only tells how many came."""
    first = intent.queries[0]
    if len(intent.ballots) < 2 or 2 * first.demand <= intent.demand or first.text not in intent.ballots:
        return False
    abstained = vote(text, [intent.ballots[first.text]]).answerable < _NO_ANSWER
    return abstained and bool(vocabulary(text.lower()).inventions(first.text, "queries"))


def _touch(text: str, one: Vote, other: Vote) -> bool:
    return bool(one.answer and other.answer and one.answer.overlaps(other.answer)) or _agree(text, one, other)


def merge(text: str, intents: Sequence[Intent], threshold: float) -> list[tuple[Intent, Vote]]:
    """Intents that are fairly alike and have one answer become one, which votes again."""
    kept: list[tuple[Intent, Vote]] = []
    for intent in intents:
        voted = vote(text, list(intent.ballots.values()))
        twins = [n for n, (_, earlier) in enumerate(kept) if _agree(text, voted, earlier)]
        alike = {n: float((intent.centre * kept[n][0].centre).sum()) for n in twins}
        if twins and alike[twin := max(twins, key=alike.__getitem__)] >= threshold - _MERGE_SLACK:
            whole = kept[twin][0].merged(intent)
            kept[twin] = whole, vote(text, list(whole.ballots.values()))
        else:
            kept.append((intent, voted))
    return kept


def _agree(text: str, one: Vote, other: Vote) -> bool:
    if not one.answer or not other.answer or min(one.support, other.support) < _SURE:
        return False
    return same_answer(one.answer.of(text), other.answer.of(text))
