"""Steps 2 to 4: an article's queries become intents, each a cluster of questions that ask the same."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from qa_ray.mining.clusters import cluster
from qa_ray.mining.queries import is_question
from qa_ray.mining.report import KEPT, NOT_A_QUESTION, Stage
from qa_ray.mining.settings import MiningSettings
from qa_ray.mining.votes import Ballot
from qa_ray.protocols import Vectors
from qa_ray.records import Query
from qa_ray.tally import Tally
from qa_ray.terms import content_stems
from qa_ray.vectors import products


@dataclass(frozen=True, eq=False)
class Intent:
    queries: tuple[Query, ...]  # most demanded first and, among equals, most typical
    vectors: Vectors
    ballots: dict[str, Ballot] = field(default_factory=dict)  # of the queries that were read

    @classmethod
    def of(cls, queries: Sequence[Query], vectors: Vectors, ballots: dict[str, Ballot] | None = None) -> Intent:
        typical = products(vectors, vectors.mean(axis=0, keepdims=True))[:, 0].round(4)
        order = sorted(range(len(queries)), key=lambda n: (-queries[n].demand, -typical[n], queries[n].text))
        return cls(tuple(queries[n] for n in order), vectors[order], ballots or {})

    @cached_property
    def demand(self) -> int:
        return sum(query.demand for query in self.queries)

    @cached_property
    def centre(self) -> Vectors:
        """Its inner product with a vector is the mean cosine of that vector to the questions."""
        mean: Vectors = self.vectors.mean(axis=0)
        return mean

    def voters(self, most: int) -> list[str]:
        """The first of each real rewording: "what is a levy" tells nothing that "what is the levy" has not."""
        distinct: dict[frozenset[str], str] = {}
        for query in self.queries[: 10 * most]:
            distinct.setdefault(frozenset({query.text.split()[0], *content_stems(query.text)}), query.text)
        return list(distinct.values())[:most]

    def only(self, rows: list[int]) -> Intent:
        queries = [self.queries[row] for row in rows]
        ballots = {query.text: self.ballots[query.text] for query in queries if query.text in self.ballots}
        return Intent.of(queries, self.vectors[rows], ballots)

    def merged(self, other: Intent) -> Intent:
        vectors = np.concatenate([self.vectors, other.vectors])
        return Intent.of(self.queries + other.queries, vectors, self.ballots | other.ballots)


def sort_queries(
    queries: Sequence[Query], text: str, settings: MiningSettings, tally: Tally
) -> tuple[list[Query], list[Query]]:
    """The questions that pass the filters, and the other queries, each most demanded first."""
    questions, phrases = [], []
    for query in sorted(queries, key=lambda query: (-query.demand, query.text)):
        if query.demand < settings.least_impressions:
            fate = f"under {settings.least_impressions} impressions (least_impressions)"
        elif not is_question(query.text, text):
            fate = NOT_A_QUESTION
            phrases.append(query)
        elif len(query.text.split()) > settings.longest_question:
            fate = f"over {settings.longest_question} words (longest_question)"
        else:
            fate = KEPT
            questions.append(query)
        tally[Stage.QUESTIONS, fate] += 1
    return questions, phrases


def find_intents(questions: Sequence[Query], vectors: Vectors, threshold: float) -> list[Intent]:
    """Most demanded first."""
    intents = [Intent.of([questions[row] for row in rows], vectors[rows]) for rows in cluster(vectors, threshold)]
    return sorted(intents, key=lambda intent: (-intent.demand, -len(intent.queries), intent.queries[0].text))
