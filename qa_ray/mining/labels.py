"""Step 5: an intent's label is the nearest query that is not a question."""

import math
import re
from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from qa_ray.grounding import vocabulary
from qa_ray.mining.intents import Intent
from qa_ray.mining.space import StorySpace
from qa_ray.mining.votes import Vote, backers
from qa_ray.mining.wording import as_published, new_words
from qa_ray.protocols import Vectors
from qa_ray.records import Digest, Query
from qa_ray.terms import FUNCTION_WORDS, content_stems, roots, stem, terms, word_list
from qa_ray.vectors import products

_MOST_PHRASES = 300  # the most demanded
_BROKEN_QUESTION = re.compile(r"\b(?:what|where|when|why|how|is|are|does|did|can)\b")
_LOADED = word_list("loaded")
_NEAR_WITH_NEW_WORD = 0.3
_LEAST_HELP = 0.01


def labels_for(
    voted: Sequence[tuple[Intent, Vote]], phrases: Sequence[Query], space: StorySpace, threshold: float, digest: Digest
) -> list[str]:
    """For each intent, the phrase with the highest mean cosine to its questions, or "" if none is near and fair."""
    intents = [intent for intent, _ in voted]
    labels, candidates = [""] * len(intents), [phrase.text for phrase in phrases[:_MOST_PHRASES]]
    if not candidates:
        return labels
    cosines = products(np.array([_meaning(*both, digest.text) for both in voted]), space.embed(candidates))
    gains = np.maximum(cosines - _nearest_by_chance(len(candidates), threshold), 0)
    gains *= np.array([[_claim(*both)] for both in voted])
    while True:  # no two intents share a label, so one that is refused may change the others
        chosen = [place for place in zip(*linear_sum_assignment(gains, maximize=True), strict=True) if gains[place]]
        unfair = [(row, n) for row, n in chosen if not _is_fair(candidates[n], intents[row], space, digest)]
        if not unfair:
            break
        gains[tuple(zip(*unfair, strict=True))] = 0
    for row, column in chosen:
        labels[row] = as_published(candidates[column], digest)
    return labels


def _nearest_by_chance(phrases: int, threshold: float) -> float:
    """Among many phrases, some are fairly near to anything."""
    return max(threshold - 0.1, 0.2 + 0.1 * math.log(phrases / 12))


def _claim(intent: Intent, vote: Vote) -> float:
    """Where two intents want one label, it should go to the one that will be published."""
    return (1 + vote.support) * math.sqrt(min(len(intent.queries), 3))


def _meaning(intent: Intent, vote: Vote, text: str) -> Vectors:
    """The mean of its questions, where those that voted against the answer count for little."""
    backing = backers(text, intent.ballots, vote.answer) if vote.answer else {}
    weights = [0.1 + backing.get(query.text, vote.support) for query in intent.queries]
    return np.average(intent.vectors, axis=0, weights=weights).astype(np.float32)


def _is_fair(phrase: str, intent: Intent, space: StorySpace, digest: Digest) -> bool:
    """It is no mere name or mistyped question. It adds at most one word, which only restates the question."""
    written = terms(as_published(phrase, digest))
    if _BROKEN_QUESTION.search(phrase):
        return False
    is_name = not any(word.islower() and word not in FUNCTION_WORDS for word in written)
    if is_name and (len(written) < 3 or vocabulary(digest.text).has_phrase(*written)):
        return False
    new = new_words(phrase, digest)
    if not (new := [word for word in new if stem(word) not in content_stems(digest.text)]):
        return True  # "cancellation" is no invention after "cancelled"
    if len(new) > 1 or not new[0].isalpha() or roots(new[0]) & _LOADED:
        return False
    # "Fleet" brings a label nearer to "how many planes". A word that adds a claim takes it further away.
    grounded = intent.vectors[[n for n, query in enumerate(intent.queries[:10]) if not new_words(query.text, digest)]]
    if not len(grounded):
        return False
    whole, without = products(space.embed([phrase, re.sub(rf"\b{new[0]}\b", "", phrase)]), grounded).mean(axis=1)
    return bool(whole >= _NEAR_WITH_NEW_WORD and whole - without >= _LEAST_HELP)
