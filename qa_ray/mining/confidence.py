"""A mined pair's score: the chance that its answer is the right one."""

import math
from collections.abc import Sequence
from statistics import median

from qa_ray.mining.intents import Intent
from qa_ray.mining.space import StorySpace
from qa_ray.mining.votes import Vote
from qa_ray.terms import content_stems
from qa_ray.text import index_at

# A logistic regression on simulated logs and a real one. benchmarks/mining_calibrate.py remakes it.
WEIGHTS = {
    "bias": -1.14,
    "support": 0.55,
    "voters": 0.73,
    "seldom": -2.03,
    "relevance": 0.13,
    "outranked": -0.39,
    "shared_words": 0.87,
    "vague": -0.83,
    "vague_relevance": 0.46,
}
_OFTEN = 3
_VAGUE = 2  # content words


def features(intent: Intent, vote: Vote, usual: float, space: StorySpace) -> dict[str, float]:
    assert vote.answer is not None
    support, place = min(max(vote.support, 0.01), 0.99), index_at(space.index.sentences, vote.answer.start)
    relevance, told = space.relevance(intent.ballots), content_stems(space.index.sentences[place].of(space.index.text))
    stems = [content_stems(query) for query in intent.ballots]
    is_vague = min(map(len, stems)) <= _VAGUE
    return {
        "bias": 1.0,
        "support": math.log(support / (1 - support)),
        "voters": math.log(min(len(intent.ballots), _OFTEN)),
        # A question asked once, where the others were asked often, tends to be a stray wording of one of them.
        "seldom": max(0.0, math.log(usual / _times_asked(intent))),
        # A reader will find some answer even in a sentence that is about something else.
        "relevance": 10 * float(relevance[place]),
        "outranked": math.log1p((relevance > relevance[place]).sum()),
        "shared_words": max(len(told & asked) / (len(asked) or 1) for asked in stems),
        # Above all for a question of few words, such as "what does the levy do".
        "vague": float(is_vague),
        "vague_relevance": is_vague * 10 * (float(relevance[place]) - 0.5),
    }


def chances_right(voted: Sequence[tuple[Intent, Vote]], space: StorySpace) -> list[float]:
    usual = median(_times_asked(intent) for intent, _ in voted for _ in intent.queries[:_OFTEN])
    return [chance(features(intent, vote, usual, space)) if vote.answer else 0.0 for intent, vote in voted]


def chance(found: dict[str, float]) -> float:
    return round(1 / (1 + math.exp(-sum(WEIGHTS[name] * value for name, value in found.items()))), 3)


def _times_asked(intent: Intent) -> int:
    return min(max(intent.demand, len(intent.queries)), _OFTEN)
