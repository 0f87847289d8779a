"""The paraphrases of a question vote on its answer (Wang and Yu, sections 3.2 and 4.1)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from qa_ray.records import Span
from qa_ray.text import same_answer, word_f1, words

# One paraphrase's answers, best first, with the reader's confidence in each. An empty one stands for those that
# cannot be published: it never wins, but it is no abstention.
Ballot = Sequence[Span]

_CANDIDATES = 8


class Vote(NamedTuple):
    answer: Span | None
    support: float  # the mean confidence, over the ballots, in answers like it
    answerable: float  # the mean confidence in any answer at all


def vote(text: str, ballots: Sequence[Ballot]) -> Vote:
    """The answer with most confidence in sum. Answers that differ by a word or two lend each other theirs."""
    summed: dict[tuple[int, int], float] = defaultdict(float)
    for span in (span for ballot in ballots for span in ballot):
        summed[span.start, span.end] += span.score / len(ballots)
    answerable, found = sum(summed.values()), (Span(*place, score) for place, score in summed.items() if place[1])
    if not (spans := sorted(found, key=lambda span: -span.score)[: 3 * _CANDIDATES]):
        return Vote(None, 0.0, answerable)

    def agreement(answer: Span) -> float:
        return sum(span.score * word_f1(span.of(text), answer.of(text)) for span in spans if span.overlaps(answer))

    best = max(spans[:_CANDIDATES], key=agreement)
    return Vote(best, _support(text, spans, best), answerable)


def backers(text: str, ballots: Mapping[str, Ballot], answer: Span) -> dict[str, float]:
    """Each paraphrase's confidence in answers like this one."""
    return {query: _support(text, ballot, answer) for query, ballot in ballots.items()}


def _support(text: str, ballot: Ballot, answer: Span) -> float:
    return sum(span.score for span in ballot if same_answer(span.of(text), answer.of(text)))


def attended(text: str, ballots: Sequence[Ballot]) -> list[Span]:
    """The words p with S(A, p) > 0.5, where A holds each paraphrase's best answer."""
    answers = [ballot[0] for ballot in ballots if ballot and ballot[0].end]
    total = sum(answer.score for answer in answers)
    held = {word for answer in answers for word in words(text, answer)}
    shares = (word._replace(score=sum(a.score for a in answers if a.overlaps(word)) / total) for word in sorted(held))
    return [word for word in shares if word.score > 0.5]
